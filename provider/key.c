#include <openssl/rand.h>
#include <string.h>

#include "key.h"
#include "x25519.h"

static void *allocate_hook(void *libctx, size_t size)
{
    (void)libctx;
    return OPENSSL_malloc(size);
}

static void release_hook(void *libctx, void *memory, size_t size)
{
    (void)libctx;
    (void)size;
    OPENSSL_free(memory);
}

static int random_hook(void *libctx, uint8_t *out, size_t size)
{
    return RAND_priv_bytes_ex(libctx, out, size, 0) == 1 ? 0 : -1;
}

static struct key *key_new(const struct provider *provider, const struct algorithm *algorithm,
                           bool with_secret)
{
    const foreshore_hooks hooks = {allocate_hook, release_hook, random_hook, provider->libctx};
    struct key *key = allocate(provider, sizeof *key + algorithm_public_bytes(algorithm));
    int status = FORESHORE_ERROR_MEMORY;

    if (!key)
        return NULL;
    key->provider = provider;
    key->algorithm = algorithm;
    atomic_init(&key->references, 1);
    key->lock = CRYPTO_THREAD_lock_new();
    if (with_secret)
        key->secret = OPENSSL_secure_zalloc(algorithm_secret_bytes(algorithm));
    if (key->lock && (key->secret || !with_secret))
        status = foreshore_ctx_new(&key->ctx, algorithm->set, NULL, &hooks);
    if (succeeded(provider, status))
        return key;
    key_release(key);
    return NULL;
}

static bool has_size(const struct provider *provider, const struct algorithm *algorithm,
                     struct bytes half, size_t size, enum reason reason)
{
    return !half.data || half.size == size ||
           FAIL(provider, reason, "%zu bytes, where %s has %zu", half.size, algorithm->name, size);
}

struct key *key_from_bytes(const struct provider *provider, const struct algorithm *algorithm,
                           struct bytes sk, struct bytes pk)
{
    if (!sk.data && !pk.data) {
        (void)FAIL(provider, REASON_MISSING_KEY, "neither a secret nor a public key was given");
        return NULL;
    }
    if (!has_size(provider, algorithm, sk, algorithm_secret_bytes(algorithm), REASON_SECRET_KEY) ||
        !has_size(provider, algorithm, pk, algorithm_public_bytes(algorithm), REASON_PUBLIC_KEY))
        return NULL;

    struct key *key = key_new(provider, algorithm, sk.data != NULL);

    if (!key)
        return NULL;
    if (pk.data) {
        memcpy(key->public_bytes, pk.data, pk.size);
        key->public_half = sk.data ? PUBLIC_UNCHECKED : PUBLIC_READY;
    }
    if (!sk.data)
        return key;
    memcpy(key->secret, sk.data, sk.size);
    if ((!algorithm->x25519_bytes || x25519_check_secret_key(provider, key->secret)) &&
        succeeded(provider,
                  foreshore_check_secret_key(key->ctx, key->secret + algorithm->x25519_bytes)))
        return key;
    key_release(key);
    return NULL;
}

struct key *key_generate(const struct provider *provider, const struct algorithm *algorithm,
                         const uint8_t *seed)
{
    struct key *key = key_new(provider, algorithm, true);

    if (!key)
        return NULL;

    uint8_t *pk = key->public_bytes + algorithm->x25519_bytes;
    uint8_t *sk = key->secret + algorithm->x25519_bytes;

    key->public_half = PUBLIC_READY;
    if ((!algorithm->x25519_bytes || x25519_keypair(provider, key->public_bytes, key->secret)) &&
        succeeded(provider, seed ? foreshore_keypair_from_seed(key->ctx, pk, sk, seed)
                                 : foreshore_keypair(key->ctx, pk, sk)))
        return key;
    key_release(key);
    return NULL;
}

struct key *key_retain(struct key *key)
{
    if (key)
        atomic_fetch_add(&key->references, 1);
    return key;
}

void key_release(struct key *key)
{
    if (!key || atomic_fetch_sub(&key->references, 1) > 1)
        return;
    OPENSSL_secure_clear_free(key->secret, algorithm_secret_bytes(key->algorithm));
    foreshore_peer_free(key->peer);
    foreshore_ctx_free(key->ctx);
    CRYPTO_THREAD_lock_free(key->lock);
    OPENSSL_free(key);
}

bool key_take(struct key **holder, const struct key_slot *slot, bool need_secret)
{
    if (!slot->key || (need_secret && !slot->key->secret))
        return FAIL(slot->provider, REASON_MISSING_KEY, "a %s key is needed",
                    need_secret ? "private" : "public");
    key_release(*holder);
    *holder = key_retain(slot->key);
    return true;
}

static enum public_half compute_public(struct key *key)
{
    const size_t skip = key->algorithm->x25519_bytes;
    uint8_t *pk = key->public_bytes;
    const bool ok =
        (!skip || x25519_public_key(key->provider, pk, key->secret)) &&
        succeeded(key->provider, foreshore_public_key(key->ctx, pk + skip, key->secret + skip));

    return ok ? PUBLIC_READY : PUBLIC_ABSENT;
}

/* A failure that is no verdict, such as a lack of memory, leaves the half unchecked. */
static enum public_half check_public(const struct key *key)
{
    const size_t skip = key->algorithm->x25519_bytes;
    const uint8_t *pk = key->public_bytes;
    uint8_t point[X25519_BYTES];

    if (skip && !x25519_public_key(key->provider, point, key->secret))
        return PUBLIC_UNCHECKED;
    if (skip && CRYPTO_memcmp(point, pk, skip) != 0)
        return PUBLIC_FOREIGN;

    const int status = foreshore_check_keypair(key->ctx, pk + skip, key->secret + skip);

    if (status == FORESHORE_ERROR_PUBLIC_KEY)
        return PUBLIC_FOREIGN;
    return succeeded(key->provider, status) ? PUBLIC_READY : PUBLIC_UNCHECKED;
}

const uint8_t *key_public(struct key *key)
{
    if (!CRYPTO_THREAD_write_lock(key->lock))
        return NULL;
    if (key->public_half == PUBLIC_ABSENT)
        key->public_half = compute_public(key);
    else if (key->public_half == PUBLIC_UNCHECKED)
        key->public_half = check_public(key);

    const enum public_half state = key->public_half;

    CRYPTO_THREAD_unlock(key->lock);
    if (state == PUBLIC_FOREIGN)
        (void)FAIL(key->provider, REASON_KEY_MISMATCH, "%s", key->algorithm->name);
    return state == PUBLIC_READY ? key->public_bytes : NULL;
}

const foreshore_peer *key_peer(struct key *key)
{
    const uint8_t *pk = key_public(key);

    if (!pk || !CRYPTO_THREAD_write_lock(key->lock))
        return NULL;
    if (!key->peer && !key->refusal) {
        const char *why = NULL;
        const int status =
            foreshore_peer_new(key->ctx, &key->peer, &why, pk + key->algorithm->x25519_bytes);

        /* Only a verdict is remembered: a lack of memory may pass. */
        if (status == FORESHORE_ERROR_PUBLIC_KEY)
            key->refusal = why;
        else
            succeeded(key->provider, status);
    }
    if (key->refusal)
        (void)FAIL(key->provider, REASON_PUBLIC_KEY, "%s", key->refusal);

    const foreshore_peer *peer = key->peer;

    CRYPTO_THREAD_unlock(key->lock);
    return peer;
}

bool key_is_valid(struct key *key)
{
    const uint8_t *pk = key_public(key);

    /* The public key of a valid secret key is valid. */
    if (!pk || key->secret)
        return pk != NULL;
    return (!key->algorithm->x25519_bytes || x25519_check_public_key(key->provider, pk)) &&
           key_peer(key);
}

uint8_t *key_join_halves(struct key *key, size_t skip, size_t *size)
{
    const size_t secret_bytes = algorithm_secret_bytes(key->algorithm) - skip;
    const size_t public_bytes = algorithm_set(key->algorithm)->public_key_bytes;
    const uint8_t *pk = key_public(key);
    uint8_t *joined = pk ? allocate(key->provider, secret_bytes + public_bytes) : NULL;

    *size = secret_bytes + public_bytes;
    if (joined) {
        memcpy(joined, key->secret + skip, secret_bytes);
        memcpy(joined + secret_bytes, pk + key->algorithm->x25519_bytes, public_bytes);
    }
    return joined;
}
