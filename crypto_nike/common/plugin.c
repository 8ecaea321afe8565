/* The entry points of an implementation directory, for PLUGIN_SET on PLUGIN_BACKEND, whose
 * shape in lanes is PLUGIN_LANES or NULL. */
#include "keys/space.h"
#include "nike.h"
#include "operations/operations.h"
#include "randombytes.h"

#include <stdlib.h>

static void *plugin_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void plugin_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static const call_setup plugin = {
    &PLUGIN_SET, PLUGIN_BACKEND, {plugin_allocate, plugin_release, NULL}, NULL, PLUGIN_LANES};

int crypto_nike_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed)
{
    return nike_keypair(&plugin, pk, sk, seed);
}

int crypto_nike_keypair(uint8_t *pk, uint8_t *sk)
{
    uint8_t seed[KEY_SEED_BYTES];
    randombytes(seed, sizeof seed);
    const int status = nike_keypair(&plugin, pk, sk, seed);
    ct_wipe(seed, sizeof seed);
    return status;
}

int crypto_nike_public_key(uint8_t *pk, const uint8_t *sk)
{
    return nike_act(&plugin, pk, RESULT_PUBLIC_KEY, NULL, PEER_VALIDATED, sk);
}

int crypto_nike_validate(const uint8_t *pk)
{
    key_verdict verdict = KEY_VALID;
    return nike_validate(&plugin, &verdict, pk);
}

int crypto_nike(uint8_t *ss, const uint8_t *pk, const uint8_t *sk)
{
    return nike_act(&plugin, ss, RESULT_SECRET, pk, PEER_UNCHECKED, sk);
}

int crypto_nike_raw(uint8_t *shared, const uint8_t *pk, const uint8_t *sk)
{
    return nike_act(&plugin, shared, RESULT_CURVE, pk, PEER_UNCHECKED, sk);
}

int crypto_nike_blind(uint8_t *out, const uint8_t *pk, const uint8_t *sk)
{
    return nike_act(&plugin, out, RESULT_PUBLIC_KEY, pk, PEER_UNCHECKED, sk);
}

int crypto_nike_kem_keypair_derand(uint8_t *pk, uint8_t *kem_sk, const uint8_t *seed)
{
    return kem_keypair(&plugin, pk, kem_sk, seed);
}

int crypto_nike_kem_keypair(uint8_t *pk, uint8_t *kem_sk)
{
    uint8_t seed[KEY_SEED_BYTES];
    randombytes(seed, sizeof seed);
    const int status = kem_keypair(&plugin, pk, kem_sk, seed);
    ct_wipe(seed, sizeof seed);
    return status;
}

int crypto_nike_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *seed)
{
    return kem_encapsulate(&plugin, ct, ss, pk, PEER_UNCHECKED, seed);
}

int crypto_nike_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    uint8_t seed[KEY_SEED_BYTES];
    randombytes(seed, sizeof seed);
    const int status = kem_encapsulate(&plugin, ct, ss, pk, PEER_UNCHECKED, seed);
    ct_wipe(seed, sizeof seed);
    return status;
}

int crypto_nike_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *kem_sk)
{
    return kem_decapsulate(&plugin, ss, ct, kem_sk);
}
