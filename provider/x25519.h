/* The classical half of a hybrid: libcrypto's X25519, on raw bytes. Failures queue an error. */
#ifndef FORESHORE_PROVIDER_X25519_H
#define FORESHORE_PROVIDER_X25519_H

#include "provider.h"

#define X25519_BYTES 32

bool x25519_keypair(const struct provider *provider, uint8_t *pk, uint8_t *sk);
bool x25519_public_key(const struct provider *provider, uint8_t *pk, const uint8_t *sk);

/* Refuses 32 zeros, which is what a wiped key holds. */
bool x25519_check_secret_key(const struct provider *provider, const uint8_t *sk);

/* Refuses what x25519_derive() would. */
bool x25519_check_public_key(const struct provider *provider, const uint8_t *pk);

/* Refuses a point of small order, as TLS requires. */
bool x25519_derive(const struct provider *provider, uint8_t *ss, const uint8_t *pk,
                   const uint8_t *sk);

#endif
