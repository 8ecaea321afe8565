/* The KEM, alone or after X25519. TLS uses it for every group. */
#include "operation.h"
#include "x25519.h"

static int encapsulate_init(void *context, void *slot, const OSSL_PARAM params[])
{
    struct operation *operation = context;

    (void)params;
    return key_take(&operation->peer, slot, false);
}

static bool x25519_encapsulate(struct key *key, uint8_t *ct, uint8_t *ss)
{
    const uint8_t *pk = key_public(key);
    uint8_t sk[X25519_BYTES];
    const bool ok =
        pk && x25519_keypair(key->provider, ct, sk) && x25519_derive(key->provider, ss, pk, sk);

    OPENSSL_cleanse(sk, sizeof sk);
    return ok;
}

static bool encapsulate_to(struct key *key, uint8_t *ct, uint8_t *ss)
{
    const size_t skip = key->algorithm->x25519_bytes;
    const foreshore_peer *peer = key_peer(key);

    return peer && (!skip || x25519_encapsulate(key, ct, ss)) &&
           succeeded(key->provider, foreshore_peer_encapsulate(peer, ct + skip, ss + skip));
}

static int encapsulate(void *context, unsigned char *ct, size_t *ct_size, unsigned char *ss,
                       size_t *ss_size)
{
    const struct operation *operation = context;
    const size_t ct_bytes = algorithm_public_bytes(operation->peer->algorithm);
    const size_t ss_bytes = algorithm_shared_bytes(operation->peer->algorithm);

    if (ct) {
        if (!ss || !ct_size || !ss_size)
            return FAIL(operation->provider, REASON_PARAMETER, "an output or its size is NULL");
        if (!operation_fits(operation, *ct_size, ct_bytes) ||
            !operation_fits(operation, *ss_size, ss_bytes))
            return 0;
        if (!encapsulate_to(operation->peer, ct, ss)) {
            OPENSSL_cleanse(ct, ct_bytes);
            OPENSSL_cleanse(ss, ss_bytes);
            return 0;
        }
    }
    if (ct_size)
        *ct_size = ct_bytes;
    if (ss_size)
        *ss_size = ss_bytes;
    return 1;
}

/* The library validates the ciphertext. */
static bool decapsulate_with(struct key *key, uint8_t *ss, const uint8_t *ct)
{
    const size_t skip = key->algorithm->x25519_bytes;

    if (skip && !x25519_derive(key->provider, ss, ct, key->secret))
        return false;

    size_t size = 0;
    uint8_t *kem_sk = key_join_halves(key, skip, &size);

    if (!kem_sk)
        return false;

    const int status = foreshore_kem_decapsulate(key->ctx, ss + skip, ct + skip, kem_sk);

    OPENSSL_clear_free(kem_sk, size);
    if (status == FORESHORE_ERROR_PUBLIC_KEY)
        return FAIL(key->provider, REASON_CIPHERTEXT, "not a valid %s key", key->algorithm->set);
    return succeeded(key->provider, status);
}

static int decapsulate(void *context, unsigned char *ss, size_t *ss_size, const unsigned char *ct,
                       size_t ct_size)
{
    const struct operation *operation = context;
    const struct algorithm *algorithm = operation->own->algorithm;
    const size_t ss_bytes = algorithm_shared_bytes(algorithm);

    if (!ss_size)
        return FAIL(operation->provider, REASON_PARAMETER, "the output's size is NULL");
    if (ss) {
        if (ct_size != algorithm_public_bytes(algorithm))
            return FAIL(operation->provider, REASON_CIPHERTEXT, "%zu bytes, where %s has %zu",
                        ct_size, algorithm->name, algorithm_public_bytes(algorithm));
        if (!operation_fits(operation, *ss_size, ss_bytes))
            return 0;
        if (!decapsulate_with(operation->own, ss, ct)) {
            OPENSSL_cleanse(ss, ss_bytes);
            return 0;
        }
    }
    *ss_size = ss_bytes;
    return 1;
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(KEM_NEWCTX, operation_new),    FUNCTION(KEM_DUPCTX, operation_duplicate),
    FUNCTION(KEM_FREECTX, operation_free),  FUNCTION(KEM_ENCAPSULATE_INIT, encapsulate_init),
    FUNCTION(KEM_ENCAPSULATE, encapsulate), FUNCTION(KEM_DECAPSULATE_INIT, operation_init_private),
    FUNCTION(KEM_DECAPSULATE, decapsulate), {0, NULL},
};

#define ROW(name, oid, ...) {NAMES(name, oid), PROPERTIES, functions, NULL},
const OSSL_ALGORITHM kem_algorithms[] = {FOR_EACH_ALGORITHM(ROW){NULL, NULL, NULL, NULL}};
