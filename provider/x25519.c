#include <openssl/evp.h>
#include <openssl/rand.h>

#include "foreshore.h"
#include "x25519.h"

static EVP_PKEY *private_key(const struct provider *provider, const uint8_t *sk)
{
    return EVP_PKEY_new_raw_private_key_ex(provider->libctx, "X25519", NULL, sk, X25519_BYTES);
}

bool x25519_keypair(const struct provider *provider, uint8_t *pk, uint8_t *sk)
{
    if (RAND_priv_bytes_ex(provider->libctx, sk, X25519_BYTES, 0) != 1)
        return succeeded(provider, FORESHORE_ERROR_RANDOM);
    return x25519_public_key(provider, pk, sk);
}

bool x25519_public_key(const struct provider *provider, uint8_t *pk, const uint8_t *sk)
{
    EVP_PKEY *own = private_key(provider, sk);
    size_t size = X25519_BYTES;
    const bool ok = own && EVP_PKEY_get_raw_public_key(own, pk, &size) == 1;

    EVP_PKEY_free(own);
    return ok || FAIL(provider, REASON_X25519, "is the default provider loaded?");
}

bool x25519_check_secret_key(const struct provider *provider, const uint8_t *sk)
{
    static const uint8_t zeros[X25519_BYTES];

    return CRYPTO_memcmp(sk, zeros, X25519_BYTES) != 0 ||
           FAIL(provider, REASON_SECRET_KEY, "the X25519 half is all zeros, as a wiped key is");
}

/* Every scalar is clamped to a multiple of the cofactor, so any one finds a small order. */
bool x25519_check_public_key(const struct provider *provider, const uint8_t *pk)
{
    static const uint8_t scalar[X25519_BYTES] = {8};
    uint8_t product[X25519_BYTES];

    return x25519_derive(provider, product, pk, scalar);
}

bool x25519_derive(const struct provider *provider, uint8_t *ss, const uint8_t *pk,
                   const uint8_t *sk)
{
    EVP_PKEY *own = private_key(provider, sk);
    EVP_PKEY *peer =
        EVP_PKEY_new_raw_public_key_ex(provider->libctx, "X25519", NULL, pk, X25519_BYTES);
    EVP_PKEY_CTX *ctx = own ? EVP_PKEY_CTX_new_from_pkey(provider->libctx, own, NULL) : NULL;
    size_t size = X25519_BYTES;
    const bool ok = ctx && peer && EVP_PKEY_derive_init(ctx) == 1 &&
                    EVP_PKEY_derive_set_peer(ctx, peer) == 1 &&
                    EVP_PKEY_derive(ctx, ss, &size) == 1;

    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(peer);
    EVP_PKEY_free(own);
    return ok || FAIL(provider, REASON_X25519, "no secret can be derived from the peer's point");
}
