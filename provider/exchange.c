/* Non-interactive key exchange: EVP_PKEY_derive(). */
#include <openssl/evp.h>
#include <string.h>

#include "operation.h"
#include "x25519.h"

#define HYBRID_LABEL "foreshore/hybrid-x25519/v1/"

static int set_peer(void *context, void *slot)
{
    struct operation *operation = context;

    return key_take(&operation->peer, slot, false);
}

static bool derive_plain(uint8_t *ss, const struct key *own, struct key *other)
{
    /* OpenSSL has usually had the peer validated by now, but a caller can turn that off. */
    const foreshore_peer *peer = key_peer(other);
    const uint8_t *sk = own->secret + own->algorithm->x25519_bytes;

    return peer && succeeded(own->provider, foreshore_peer_derive(peer, ss, sk));
}

/* SHAKE256 of the label, the set's name, a zero, both secrets, and both public keys with the
 * smaller first, so that the two sides agree. */
static bool bind_hybrid(uint8_t *ss, const struct key *own, const uint8_t *shared,
                        const uint8_t *own_pk, const uint8_t *peer_pk)
{
    const struct algorithm *algorithm = own->algorithm;
    const size_t pk_bytes = algorithm_public_bytes(algorithm);
    const bool own_first = memcmp(own_pk, peer_pk, pk_bytes) < 0;
    EVP_MD *shake = EVP_MD_fetch(own->provider->libctx, "SHAKE256", NULL);
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    const bool ok = shake && hash && EVP_DigestInit_ex2(hash, shake, NULL) &&
                    EVP_DigestUpdate(hash, HYBRID_LABEL, strlen(HYBRID_LABEL)) &&
                    EVP_DigestUpdate(hash, algorithm->set, strlen(algorithm->set) + 1) &&
                    EVP_DigestUpdate(hash, shared, algorithm_shared_bytes(algorithm)) &&
                    EVP_DigestUpdate(hash, own_first ? own_pk : peer_pk, pk_bytes) &&
                    EVP_DigestUpdate(hash, own_first ? peer_pk : own_pk, pk_bytes) &&
                    EVP_DigestFinalXOF(hash, ss, FORESHORE_SHARED_SECRET_BYTES);

    EVP_MD_CTX_free(hash);
    EVP_MD_free(shake);
    return ok || FAIL(own->provider, REASON_LIBRARY, "SHAKE256 failed");
}

static bool derive_hybrid(uint8_t *ss, struct key *own, struct key *other)
{
    uint8_t shared[X25519_BYTES + FORESHORE_SHARED_SECRET_BYTES];
    const uint8_t *own_pk = key_public(own);
    const uint8_t *peer_pk = own_pk ? key_public(other) : NULL;
    const bool ok = peer_pk && x25519_derive(own->provider, shared, peer_pk, own->secret) &&
                    derive_plain(shared + X25519_BYTES, own, other) &&
                    bind_hybrid(ss, own, shared, own_pk, peer_pk);

    OPENSSL_cleanse(shared, sizeof shared);
    return ok;
}

static int derive(void *context, unsigned char *ss, size_t *size, size_t capacity)
{
    const struct operation *operation = context;
    struct key *own = operation->own;

    if (!own || !operation->peer)
        return FAIL(operation->provider, REASON_MISSING_KEY, "no peer was set");
    if (own->algorithm != operation->peer->algorithm)
        return FAIL(operation->provider, REASON_DIFFERENT_SETS, "%s and %s", own->algorithm->name,
                    operation->peer->algorithm->name);
    if (ss) {
        if (!operation_fits(operation, capacity, FORESHORE_SHARED_SECRET_BYTES))
            return 0;
        if (!(own->algorithm->x25519_bytes ? derive_hybrid(ss, own, operation->peer)
                                           : derive_plain(ss, own, operation->peer))) {
            OPENSSL_cleanse(ss, FORESHORE_SHARED_SECRET_BYTES);
            return 0;
        }
    }
    *size = FORESHORE_SHARED_SECRET_BYTES;
    return 1;
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(KEYEXCH_NEWCTX, operation_new),
    FUNCTION(KEYEXCH_DUPCTX, operation_duplicate),
    FUNCTION(KEYEXCH_FREECTX, operation_free),
    FUNCTION(KEYEXCH_INIT, operation_init_private),
    FUNCTION(KEYEXCH_SET_PEER, set_peer),
    FUNCTION(KEYEXCH_DERIVE, derive),
    {0, NULL},
};

#define ROW(name, oid, ...) {NAMES(name, oid), PROPERTIES, functions, NULL},
const OSSL_ALGORITHM exchange_algorithms[] = {FOR_EACH_ALGORITHM(ROW){NULL, NULL, NULL, NULL}};
