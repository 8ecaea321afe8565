/* The key types that OpenSSL sees: every set, alone and paired with X25519. */
#ifndef FORESHORE_PROVIDER_ALGORITHM_H
#define FORESHORE_PROVIDER_ALGORITHM_H

#include "foreshore.h"
#include "provider.h"

struct algorithm {
    const char *name;
    const char *set;
    const char *oid;
    /* A hybrid's keys, ciphertexts and KEM secrets begin with this much X25519. Otherwise 0. */
    size_t x25519_bytes;
};

/* OpenSSL finds the decoder of a public key only if its OID is among its names. */
#define NAMES(name, oid) #name ":" oid

#define DECLARE(name, ...) extern const struct algorithm algorithm_##name;
FOR_EACH_ALGORITHM(DECLARE)

/* NULL if this build has none with that OID. */
const struct algorithm *algorithm_by_oid(const char *oid);

const foreshore_set *algorithm_set(const struct algorithm *algorithm);
size_t algorithm_public_bytes(const struct algorithm *algorithm); /* a ciphertext's too */
size_t algorithm_secret_bytes(const struct algorithm *algorithm);
size_t algorithm_shared_bytes(const struct algorithm *algorithm); /* of the KEM */

/* Against classical attacks only. */
unsigned algorithm_security_bits(const struct algorithm *algorithm);

#endif
