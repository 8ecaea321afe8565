#include "apply.h"
#include "keys/space.h"

INTERNAL int exchange_check_secret_key(const instance *in, const uint8_t *sk)
{
    engine unopened = {0};
    const bool valid = key_is_valid(in->set, (const int8_t *)sk);
    engine_close(&unopened); /* for the stack */
    return valid ? STATUS_OK : STATUS_SECRET_KEY;
}

INTERNAL int exchange_secret_key(const instance *in, uint8_t *sk, const uint8_t *seed)
{
    engine e;
    const int status = instance_open(&e, in) ? STATUS_OK : STATUS_MEMORY;
    deliver(status, sk, status ? NULL : apply_seed(&e, seed), in->set->exponent_count);
    instance_close(&e, in);
    return status;
}

INTERNAL int exchange_keypair(const instance *in, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    engine e;
    uint8_t *secret = NULL, *public_key = NULL;
    int status = STATUS_MEMORY;
    if (instance_open(&e, in)) {
        secret = apply_seed(&e, seed);
        status = apply_key(&e, &public_key, RESULT_PUBLIC_KEY, NULL, PEER_VALIDATED, secret);
    }
    deliver(status, pk, public_key, set_public_key_bytes(in->set));
    deliver(status, sk, secret, in->set->exponent_count);
    instance_close(&e, in);
    return status;
}

INTERNAL int exchange_validate(const instance *in, key_verdict *verdict, const uint8_t *pk)
{
    engine e;
    int status = STATUS_MEMORY;
    if (instance_open(&e, in)) {
        *verdict = apply_validate(&e, pk);
        status = *verdict == KEY_VALID ? STATUS_OK : STATUS_PUBLIC_KEY;
    }
    instance_close(&e, in);
    return status;
}

static NO_INLINE bool curves_match(const nike_set *set, const uint8_t *own, const uint8_t *pk)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < set->field_bytes; i++)
        difference |= (uint8_t)(own[i] ^ pk[i]);
    /* Public: the caller is told whether pk is this key's public curve. */
    return ct_reveal(ct_is_zero(difference)) != 0;
}

INTERNAL int exchange_check_keypair(const instance *in, const uint8_t *pk, const uint8_t *sk)
{
    engine e;
    uint8_t *own = NULL;
    int status = STATUS_MEMORY;
    if (instance_open(&e, in))
        status = apply_key(&e, &own, RESULT_CURVE, NULL, PEER_VALIDATED, sk);
    /* A curve that the walk reached needs no validation, but a seed does. */
    if (status == STATUS_OK && (!curves_match(in->set, own, pk) ||
                                (in->set->seed_bytes && apply_validate(&e, pk) != KEY_VALID)))
        status = STATUS_PUBLIC_KEY;
    instance_close(&e, in);
    return status;
}

INTERNAL int exchange_act(const instance *in, uint8_t *out, result_form form, const uint8_t *pk,
                          peer_state state, const uint8_t *sk)
{
    engine e;
    uint8_t *result = NULL;
    int status = STATUS_MEMORY;
    if (instance_open(&e, in))
        status = apply_key(&e, &result, form, pk ? &pk : NULL, state, sk);
    deliver(status, out, result, result_bytes(in->set, form));
    instance_close(&e, in);
    return status;
}
