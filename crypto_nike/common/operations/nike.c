#include "../keys/space.h"
#include "key_action.h"

INTERNAL int nike_check_secret_key(const call_setup *setup, const uint8_t *sk)
{
    workspace unopened = {0};
    const bool valid = key_is_valid(setup->set, (const int8_t *)sk);
    workspace_close(&unopened); /* for the stack */
    return valid ? STATUS_OK : STATUS_SECRET_KEY;
}

INTERNAL int nike_secret_key(const call_setup *setup, uint8_t *sk, const uint8_t *seed)
{
    workspace ws;
    const int status = call_begin(&ws, setup) ? STATUS_OK : STATUS_MEMORY;
    deliver(status, sk, status ? NULL : expand_seed(&ws, seed), setup->set->exponent_count);
    call_end(&ws, setup);
    return status;
}

INTERNAL int nike_keypair(const call_setup *setup, uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    workspace ws;
    uint8_t *secret = NULL, *public_key = NULL;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup)) {
        secret = expand_seed(&ws, seed);
        status = key_action(&ws, &public_key, RESULT_PUBLIC_KEY, NULL, PEER_VALIDATED, secret);
    }
    deliver(status, pk, public_key, set_public_key_bytes(setup->set));
    deliver(status, sk, secret, setup->set->exponent_count);
    call_end(&ws, setup);
    return status;
}

INTERNAL int nike_validate(const call_setup *setup, key_verdict *verdict, const uint8_t *pk)
{
    workspace ws;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup)) {
        *verdict = validate_public_key(&ws, pk);
        status = *verdict == KEY_VALID ? STATUS_OK : STATUS_PUBLIC_KEY;
    }
    call_end(&ws, setup);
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

INTERNAL int nike_check_keypair(const call_setup *setup, const uint8_t *pk, const uint8_t *sk)
{
    workspace ws;
    uint8_t *own = NULL;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup))
        status = key_action(&ws, &own, RESULT_CURVE, NULL, PEER_VALIDATED, sk);
    /* A curve that the walk reached needs no validation, but a seed does. */
    if (status == STATUS_OK &&
        (!curves_match(setup->set, own, pk) ||
         (setup->set->seed_bytes && validate_public_key(&ws, pk) != KEY_VALID)))
        status = STATUS_PUBLIC_KEY;
    call_end(&ws, setup);
    return status;
}

INTERNAL int nike_act(const call_setup *setup, uint8_t *out, result_form form, const uint8_t *pk,
                      peer_state state, const uint8_t *sk)
{
    workspace ws;
    uint8_t *result = NULL;
    int status = STATUS_MEMORY;
    if (call_begin(&ws, setup))
        status = key_action(&ws, &result, form, pk ? &pk : NULL, state, sk);
    deliver(status, out, result, result_bytes(setup->set, form));
    call_end(&ws, setup);
    return status;
}
