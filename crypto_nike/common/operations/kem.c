/* Hashed Diffie-Hellman as a KEM. */
#include "../base/shake.h"
#include "key_action.h"

/* Overwrites the shared curve with the secret. */
static void kem_hash(workspace *ws, uint8_t *shared, const uint8_t *ct, const uint8_t *pk)
{
    shake *hash = arena_take(&ws->memory, sizeof *hash);
    shake_start(hash, "foreshore/kem/v1/", ws->set->name);
    shake_absorb(hash, shared, ws->set->field_bytes);
    shake_absorb(hash, ct, set_public_key_bytes(ws->set));
    shake_absorb(hash, pk, set_public_key_bytes(ws->set));
    shake_squeeze(hash, shared, SHARED_SECRET_BYTES);
}

INTERNAL int kem_keypair(const call_setup *setup, uint8_t *pk, uint8_t *kem_sk, const uint8_t *seed)
{
    uint8_t *stored = kem_sk + setup->set->exponent_count;
    const int status = nike_keypair(setup, stored, kem_sk, seed);
    memmove(pk, stored, set_public_key_bytes(setup->set));
    return status;
}

static int encapsulate_work(workspace *ws, void *job)
{
    request *r = job;
    const uint8_t *sk = expand_seed(ws, r->seed);
    int status = key_action(ws, &r->result, RESULT_CURVE, r->pks, r->state, sk);
    if (status == STATUS_OK)
        status = key_action(ws, &r->ciphertext, RESULT_PUBLIC_KEY, NULL, PEER_VALIDATED, sk);
    if (status == STATUS_OK)
        kem_hash(ws, r->result, r->ciphertext, r->pks[0]);
    return status;
}

INTERNAL int kem_encapsulate(const call_setup *setup, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                             peer_state state, const uint8_t *seed)
{
    workspace ws;
    request r = {.pks = &pk, .seed = seed, .state = state};
    const int status = call_run(&ws, setup, encapsulate_work, &r);
    deliver(status, ct, r.ciphertext, set_public_key_bytes(setup->set));
    deliver(status, ss, r.result, SHARED_SECRET_BYTES);
    call_end(&ws, setup);
    return status;
}

static int decapsulate_work(workspace *ws, void *job)
{
    request *r = job;
    const size_t size = set_public_key_bytes(ws->set);
    uint8_t *pk = memcpy(arena_take(&ws->memory, size), r->sk + ws->set->exponent_count, size);
    /* Public: this half of a KEM secret key is the public key. */
    ct_declassify(pk, size);
    if (!public_check_quickly(ws, r->verdicts, fp_new(&ws->f), (const uint8_t *const[]){pk}))
        return STATUS_SECRET_KEY;
    const int status = key_action(ws, &r->result, RESULT_CURVE, r->pks, PEER_UNCHECKED, r->sk);
    if (status == STATUS_OK)
        kem_hash(ws, r->result, r->pks[0], pk);
    return status;
}

INTERNAL int kem_decapsulate(const call_setup *setup, uint8_t *ss, const uint8_t *ct,
                             const uint8_t *kem_sk)
{
    const call_setup plain = call_without_search(setup);
    workspace ws;
    request r = {.pks = &ct, .sk = kem_sk};
    const int status = call_run(&ws, &plain, decapsulate_work, &r);
    deliver(status, ss, r.result, SHARED_SECRET_BYTES);
    call_end(&ws, &plain);
    return status;
}
