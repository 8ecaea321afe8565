/* Hashed Diffie-Hellman as a KEM. */
#include "../base/shake.h"
#include "key_action.h"

/* Overwrites the shared curve with the secret. */
static NO_INLINE void kem_hash(workspace *ws, uint8_t *shared, const uint8_t *ct, const uint8_t *pk)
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

INTERNAL int kem_encapsulate(const call_setup *setup, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                             peer_state state, const uint8_t *seed)
{
    workspace ws;
    uint8_t *shared = NULL, *ciphertext = NULL;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup)) {
        const uint8_t *sk = expand_seed(&ws, seed);
        status = key_action(&ws, &shared, RESULT_CURVE, &pk, state, sk);
        if (status == STATUS_OK)
            status = key_action(&ws, &ciphertext, RESULT_PUBLIC_KEY, NULL, PEER_VALIDATED, sk);
        if (status == STATUS_OK)
            kem_hash(&ws, shared, ciphertext, pk);
    }
    deliver(status, ct, ciphertext, set_public_key_bytes(setup->set));
    deliver(status, ss, shared, SHARED_SECRET_BYTES);
    call_end(&ws, setup);
    return status;
}

INTERNAL int kem_decapsulate(const call_setup *setup, uint8_t *ss, const uint8_t *ct,
                             const uint8_t *kem_sk)
{
    workspace ws;
    uint8_t *shared = NULL;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup)) {
        const size_t size = set_public_key_bytes(setup->set);
        uint8_t *pk =
            memcpy(arena_take(&ws.memory, size), kem_sk + setup->set->exponent_count, size);
        /* Public: this half of a KEM secret key is the public key. */
        ct_declassify(pk, size);
        status = STATUS_SECRET_KEY;
        if (public_check_quickly(&ws, fp_new(&ws.f), pk) == KEY_VALID)
            status = key_action(&ws, &shared, RESULT_CURVE, &ct, PEER_UNCHECKED, kem_sk);
        if (status == STATUS_OK)
            kem_hash(&ws, shared, ct, pk);
    }
    deliver(status, ss, shared, SHARED_SECRET_BYTES);
    call_end(&ws, setup);
    return status;
}
