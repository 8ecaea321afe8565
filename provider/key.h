/* A key, counted by reference. Its value never changes, so threads and operations may share it.
 * The costly facts about its public half (its bytes, that it belongs to the secret half, that it is
 * valid) are each worked out at most once, when first needed. A function that fails has queued an
 * error. */
#ifndef FORESHORE_PROVIDER_KEY_H
#define FORESHORE_PROVIDER_KEY_H

#include <openssl/crypto.h>
#include <stdatomic.h>

#include "algorithm.h"

enum public_half {
    PUBLIC_ABSENT,    /* the key came as its secret half alone */
    PUBLIC_UNCHECKED, /* it came beside the secret half, and may be another key's */
    PUBLIC_FOREIGN,   /* it is not the secret half's */
    PUBLIC_READY      /* computed here, checked, or all that the key has */
};

struct key {
    const struct provider *provider;
    const struct algorithm *algorithm;
    foreshore_ctx *ctx;
    uint8_t *secret; /* NULL in a public key */
    atomic_uint references;

    CRYPTO_RWLOCK *lock; /* guards the rest: use key_public() and key_peer() */
    foreshore_peer *peer;
    const char *refusal;
    enum public_half public_half;
    uint8_t public_bytes[];
};

/* What an EVP_PKEY holds. It starts empty, and OpenSSL may put another key in it later. */
struct key_slot {
    const struct provider *provider;
    const struct algorithm *algorithm;
    struct key *key;
};

struct bytes {
    const uint8_t *data; /* NULL if absent */
    size_t size;
};

#define NO_BYTES ((struct bytes){NULL, 0})

/* From either half or both. Checks the sizes and the secret half, and runs no group action. */
struct key *key_from_bytes(const struct provider *provider, const struct algorithm *algorithm,
                           struct bytes sk, struct bytes pk);

/* seed is NULL for a random key. It does not cover a hybrid's X25519 half. */
struct key *key_generate(const struct provider *provider, const struct algorithm *algorithm,
                         const uint8_t *seed);

struct key *key_retain(struct key *key); /* accepts NULL */
void key_release(struct key *key);       /* accepts NULL */

/* Points *holder at the slot's key instead of its old one, if the key has the half needed. */
bool key_take(struct key **holder, const struct key_slot *slot, bool need_secret);

/* The only way to the public half. A private key that was not generated here pays an action the
 * first time: to compute that half, or to check the one that it came with. */
const uint8_t *key_public(struct key *key);

/* The public half, validated. It lives as long as the key. */
const foreshore_peer *key_peer(struct key *key);

/* Whether the public half is a valid key, and belongs to the secret half if there is one. */
bool key_is_valid(struct key *key);

/* The secret half less its first `skip` bytes, and then the set's public key, for
 * OPENSSL_clear_free(). */
uint8_t *key_join_halves(struct key *key, size_t skip, size_t *size);

#endif
