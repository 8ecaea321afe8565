/* The provider through libcrypto's API: what the openssl program cannot reach.
 * Usage: evp CASE SET. test_evp.py runs the cases and counts their library calls. */
#include <openssl/core_names.h>
#include <openssl/pem.h>
#include <pthread.h>

#include "common.h"

/* Empties the error queue. */
static bool error_was(const char *reason)
{
    bool found = false;

    for (unsigned long error = ERR_get_error(); error; error = ERR_get_error()) {
        const char *text = ERR_reason_error_string(error);

        found = found || (text && strcmp(text, reason) == 0);
    }
    return found;
}

static bool is_zero(const struct buffer *buffer)
{
    static const unsigned char zero[sizeof buffer->data];

    return memcmp(buffer->data, zero, buffer->size) == 0;
}

static size_t x25519_bytes(const char *type)
{
    return strncmp(type, "x25519_", 7) == 0 ? 32 : 0;
}

static struct buffer raw(const EVP_PKEY *key, bool is_private)
{
    struct buffer bytes = {.size = sizeof bytes.data};

    CHECK(is_private ? EVP_PKEY_get_raw_private_key(key, bytes.data, &bytes.size)
                     : EVP_PKEY_get_raw_public_key(key, bytes.data, &bytes.size));
    return bytes;
}

static EVP_PKEY *from_raw(const char *type, const struct buffer *bytes, bool is_private)
{
    return is_private ? EVP_PKEY_new_raw_private_key_ex(NULL, type, NULL, bytes->data, bytes->size)
                      : EVP_PKEY_new_raw_public_key_ex(NULL, type, NULL, bytes->data, bytes->size);
}

static EVP_PKEY *public_half(const EVP_PKEY *key)
{
    const struct buffer pk = raw(key, false);

    return from_raw(EVP_PKEY_get0_type_name(key), &pk, false);
}

/* Key number `index` of a set, made with no group action. */
static EVP_PKEY *secret_only(const char *set, struct buffer *sk, uint8_t index)
{
    const uint8_t seed[FORESHORE_SEED_BYTES] = {index};
    foreshore_ctx *ctx = NULL;

    CHECK(foreshore_ctx_new(&ctx, set, NULL, NULL) == 0);
    CHECK(foreshore_secret_key_from_seed(ctx, sk->data, seed) == 0);
    sk->size = foreshore_ctx_set(ctx)->secret_key_bytes;
    foreshore_ctx_free(ctx);
    return from_raw(set, sk, true);
}

static bool encapsulate(struct buffer *ct, struct buffer *ss, EVP_PKEY *key)
{
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    const bool ok = ctx && EVP_PKEY_encapsulate_init(ctx, NULL) == 1 &&
                    EVP_PKEY_encapsulate(ctx, NULL, &ct->size, NULL, &ss->size) == 1 &&
                    EVP_PKEY_encapsulate(ctx, ct->data, &ct->size, ss->data, &ss->size) == 1;

    EVP_PKEY_CTX_free(ctx);
    return ok;
}

static bool decapsulate(struct buffer *ss, const struct buffer *ct, EVP_PKEY *key)
{
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    const bool ok = ctx && EVP_PKEY_decapsulate_init(ctx, NULL) == 1 &&
                    EVP_PKEY_decapsulate(ctx, NULL, &ss->size, ct->data, ct->size) == 1 &&
                    EVP_PKEY_decapsulate(ctx, ss->data, &ss->size, ct->data, ct->size) == 1;

    EVP_PKEY_CTX_free(ctx);
    return ok;
}

/* Every set of the library offers every operation, with the library's sizes. Runs no action. */
static void test_every_set(const char *unused)
{
    (void)unused;
    for (size_t i = 0; i < foreshore_set_count(); i++) {
        const foreshore_set *set = foreshore_set_at(i);
        struct buffer sk;
        EVP_PKEY *key = secret_only(set->name, &sk, 1);
        EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
        const struct buffer exported = raw(key, true);
        size_t ct_size = 0;
        size_t ss_size = 0;

        CHECK(same(&exported, &sk));
        CHECK(EVP_PKEY_get_bits(key) == (int)set->prime_bits);
        CHECK(EVP_PKEY_get_size(key) == (int)set->public_key_bytes);
        CHECK(EVP_PKEY_get_security_bits(key) > 0 && EVP_PKEY_get_security_bits(key) <= 128);
        CHECK(EVP_PKEY_private_check(ctx) == 1 && EVP_PKEY_keygen_init(ctx) == 1);
        CHECK(EVP_PKEY_derive_init(ctx) == 1 && EVP_PKEY_derive_set_peer_ex(ctx, key, 0) == 1);
        CHECK(EVP_PKEY_derive(ctx, NULL, &ss_size) == 1 && ss_size == 32);
        CHECK(EVP_PKEY_decapsulate_init(ctx, NULL) == 1);
        CHECK(EVP_PKEY_encapsulate_init(ctx, NULL) == 1);
        CHECK(EVP_PKEY_encapsulate(ctx, NULL, &ct_size, NULL, &ss_size) == 1);
        CHECK(ct_size == set->public_key_bytes && ss_size == 32);
        EVP_PKEY_CTX_free(ctx);
        EVP_PKEY_free(key);
    }
}

/* A key imported from its secret half computes the other half once, when asked for it. */
static void test_raw(const char *set)
{
    struct buffer sk;
    struct buffer expected = {.size = foreshore_set_by_name(set)->public_key_bytes};
    EVP_PKEY *key = secret_only(set, &sk, 1);
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    foreshore_ctx *ctx = NULL;

    CHECK(foreshore_ctx_new(&ctx, set, NULL, NULL) == 0);
    CHECK(foreshore_public_key(ctx, expected.data, sk.data) == 0);

    const struct buffer pk = raw(copy, false);
    EVP_PKEY *half = public_half(key);

    CHECK(same(&pk, &expected) && EVP_PKEY_eq(key, half) == 1 && EVP_PKEY_eq(key, copy) == 1);
    CHECK(!EVP_PKEY_get_raw_private_key(half, sk.data, &sk.size));
    expected.data[0] ^= 1;

    EVP_PKEY *other = from_raw(set, &expected, false);

    CHECK(other && EVP_PKEY_eq(key, other) == 0);
    expected.size--;
    CHECK(!from_raw(set, &expected, false) && error_was("invalid public key"));
    sk.size++;
    CHECK(!from_raw(set, &sk, true) && error_was("invalid secret key"));
    sk.size--;
    memset(sk.data, 127, sk.size);
    CHECK(!from_raw(set, &sk, true) && error_was("invalid secret key"));
    EVP_PKEY_free(other);
    EVP_PKEY_free(half);
    EVP_PKEY_free(copy);
    EVP_PKEY_free(key);
    foreshore_ctx_free(ctx);
}

/* The secret is the library's, after X25519's in a hybrid. */
static void test_kem(const char *type)
{
    const size_t skip = x25519_bytes(type);
    EVP_PKEY *key = generate_key(type);
    struct buffer ct;
    struct buffer sent;
    struct buffer received;
    struct buffer expected;
    foreshore_ctx *ctx = NULL;

    CHECK(key && encapsulate(&ct, &sent, key) && decapsulate(&received, &ct, key));

    struct buffer sk = raw(key, true);
    const struct buffer pk = raw(key, false);

    if (skip) {
        EVP_PKEY *own = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, sk.data, skip);
        EVP_PKEY *peer = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, ct.data, skip);

        CHECK(derive(&expected, own, peer, true));
        EVP_PKEY_free(own);
        EVP_PKEY_free(peer);
    }
    memcpy(sk.data + sk.size, pk.data + skip, pk.size - skip);
    CHECK(foreshore_ctx_new(&ctx, skip ? type + 7 : type, NULL, NULL) == 0);
    CHECK(!foreshore_kem_decapsulate(ctx, expected.data + skip, ct.data + skip, sk.data + skip));
    expected.size = skip + 32;
    CHECK(same(&sent, &received) && same(&sent, &expected));
    foreshore_ctx_free(ctx);
    EVP_PKEY_free(key);
}

static void test_kem_refusals(const char *type)
{
    EVP_PKEY *key = generate_key(type);
    EVP_PKEY *half = public_half(key);
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    struct buffer ct = raw(key, false);
    struct buffer ss = {.size = 31};
    struct buffer out = {.size = ct.size - 1};

    CHECK(EVP_PKEY_decapsulate_init(ctx, NULL) == 1);
    CHECK(EVP_PKEY_decapsulate(ctx, ss.data, &ss.size, ct.data, ct.size) != 1);
    CHECK(error_was("output buffer too small") && EVP_PKEY_encapsulate_init(ctx, NULL) == 1);
    CHECK(EVP_PKEY_encapsulate(ctx, ct.data, &ct.size, ss.data, &ss.size) != 1);
    CHECK(error_was("output buffer too small"));
    ss.size = 64;
    CHECK(EVP_PKEY_encapsulate(ctx, out.data, &out.size, ss.data, &ss.size) != 1);
    CHECK(error_was("output buffer too small"));
    CHECK(!decapsulate(&ss, &ct, half) && error_was("missing key"));
    ct.size--;
    CHECK(!decapsulate(&ss, &ct, key) && error_was("invalid ciphertext"));
    ct.size++;
    ct.data[40] ^= 1;
    memset(ss.data, 1, 64);
    CHECK(!decapsulate(&ss, &ct, key) && error_was("invalid ciphertext") && is_zero(&ss));

    EVP_PKEY *bad = from_raw(type, &ct, false);

    CHECK(bad && !encapsulate(&out, &ss, bad) && error_was("invalid public key"));
    EVP_PKEY_free(bad);
    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(half);
    EVP_PKEY_free(key);
}

/* Turning OpenSSL's check off does not let a bad peer through, and a refusal is remembered. */
static void test_unchecked_peer(const char *set)
{
    struct buffer sk;
    struct buffer ss = {.size = FORESHORE_SHARED_SECRET_BYTES};
    struct buffer pk = {.size = foreshore_set_by_name(set)->public_key_bytes, .data = {3}};
    EVP_PKEY *key = secret_only(set, &sk, 1);
    EVP_PKEY *bad = from_raw(set, &pk, false);

    memset(ss.data, 1, 32);
    CHECK(bad && !derive(&ss, key, bad, false) && error_was("invalid public key") && is_zero(&ss));
    CHECK(!derive(&ss, key, bad, true) && error_was("invalid public key"));
    CHECK(!derive(&ss, bad, key, true) && error_was("missing key"));
    EVP_PKEY_free(bad);
    EVP_PKEY_free(key);
}

/* A context outlives its keys and its original, and refuses calls that are out of order. */
static void test_lifetimes(const char *set)
{
    struct buffer sk;
    struct buffer expected;
    struct buffer ss = {.size = 31};
    EVP_PKEY *own = secret_only(set, &sk, 1);
    EVP_PKEY *peer = secret_only(set, &sk, 2);
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL);

    CHECK(derive(&expected, own, peer, true) && EVP_PKEY_derive_init(ctx) == 1);
    CHECK(EVP_PKEY_derive(ctx, ss.data, &ss.size) != 1 && error_was("missing key"));
    CHECK(EVP_PKEY_derive_set_peer(ctx, peer) == 1);
    CHECK(EVP_PKEY_derive(ctx, ss.data, &ss.size) != 1 && error_was("output buffer too small"));

    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(ctx);

    EVP_PKEY_CTX_free(ctx);
    EVP_PKEY_free(own);
    EVP_PKEY_free(peer);
    ss.size = sizeof ss.data;
    CHECK(EVP_PKEY_derive(copy, ss.data, &ss.size) == 1 && same(&ss, &expected));
    EVP_PKEY_CTX_free(copy);
}

#define WORKERS 4

struct worker {
    pthread_t thread;
    EVP_PKEY *own, *peer;
    struct buffer ss;
};

static void run_workers(struct worker workers[WORKERS], void *(*job)(void *), EVP_PKEY *own,
                        EVP_PKEY *peer)
{
    for (size_t i = 0; i < WORKERS; i++) {
        workers[i] = (struct worker){.own = own, .peer = peer};
        CHECK(pthread_create(&workers[i].thread, NULL, job, &workers[i]) == 0);
    }
    for (size_t i = 0; i < WORKERS; i++)
        CHECK(pthread_join(workers[i].thread, NULL) == 0 && same(&workers[i].ss, &workers[0].ss));
}

static void *work(void *argument)
{
    struct worker *worker = argument;

    CHECK(derive(&worker->ss, worker->own, worker->peer, true));
    return NULL;
}

/* Threads race for both lazy facts about one peer. */
static void test_threads(const char *set)
{
    struct buffer sk;
    struct worker workers[WORKERS];
    EVP_PKEY *own = secret_only(set, &sk, 1);
    EVP_PKEY *peer = secret_only(set, &sk, 2);

    run_workers(workers, work, own, peer);
    EVP_PKEY_free(own);
    EVP_PKEY_free(peer);
}

static EVP_PKEY *from_halves(const char *type, struct buffer *sk, struct buffer *pk)
{
    OSSL_PARAM params[] = {
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, sk->data, sk->size),
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, pk->data, pk->size),
        OSSL_PARAM_END,
    };
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    EVP_PKEY *key = NULL;

    CHECK(EVP_PKEY_fromdata_init(ctx) == 1);
    EVP_PKEY_fromdata(ctx, &key, EVP_PKEY_KEYPAIR, params);
    EVP_PKEY_CTX_free(ctx);
    return key;
}

/* Zeros in either half of the secret are refused, with or without the public half. */
static void test_wiped(const char *type)
{
    EVP_PKEY *key = generate_key(type);
    struct buffer pk = raw(key, false);
    const size_t skip = x25519_bytes(type);
    const size_t size = raw(key, true).size;
    const size_t wiped[][2] = {{0, 0}, {0, skip}, {skip, size}, {0, size}};

    for (size_t i = 0; i < sizeof wiped / sizeof *wiped; i++) {
        const bool whole = wiped[i][0] == wiped[i][1];
        struct buffer sk = raw(key, true);

        memset(sk.data + wiped[i][0], 0, wiped[i][1] - wiped[i][0]);
        for (int with_public = 0; with_public < 2; with_public++) {
            EVP_PKEY *read = with_public ? from_halves(type, &sk, &pk) : from_raw(type, &sk, true);

            CHECK(whole ? read != NULL : !read && error_was("invalid secret key"));
            EVP_PKEY_free(read);
        }
    }
    EVP_PKEY_free(key);
}

static const char mismatch[] = "the public key does not belong to the secret key";

/* Every use of a foreign public half fails, and one check serves them all. */
static void test_halves_differ(const char *type)
{
    EVP_PKEY *first = generate_key(type);
    EVP_PKEY *second = generate_key(type);
    struct buffer sk = raw(first, true);
    struct buffer pk = raw(second, false);
    struct buffer out = {.size = sizeof out.data};
    struct buffer ss = {.size = 1, .data = {1}};
    OSSL_PARAM *exported = NULL;
    uint8_t *share = NULL;

    memcpy(pk.data, raw(first, false).data, x25519_bytes(type));

    EVP_PKEY *key = from_halves(type, &sk, &pk);
    EVP_PKEY *copy = EVP_PKEY_dup(key);

    CHECK(key && !decapsulate(&ss, &pk, key) && error_was(mismatch) && is_zero(&ss));
    CHECK(!EVP_PKEY_get_raw_public_key(copy, out.data, &out.size) && error_was(mismatch));
    CHECK(!EVP_PKEY_get1_encoded_public_key(key, &share) && error_was(mismatch));
    CHECK(!EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &exported) && error_was(mismatch));
    CHECK(!encode_key(&out, key, false, "DER") && error_was(mismatch));
    CHECK(!encapsulate(&out, &ss, key) && error_was(mismatch));
    CHECK(!derive(&ss, second, key, false) && error_was(mismatch));
    CHECK(EVP_PKEY_eq(key, second) != 1 && error_was(mismatch));
    CHECK(!x25519_bytes(type) || (!derive(&ss, key, second, false) && error_was(mismatch)));
    EVP_PKEY_free(copy);
    EVP_PKEY_free(key);
    EVP_PKEY_free(second);
    EVP_PKEY_free(first);
}

/* No file stores a private key's X25519 public key, but raw halves do. */
static void test_x25519_halves_differ(const char *type)
{
    EVP_PKEY *fresh = generate_key(type);
    struct buffer sk = raw(fresh, true);
    struct buffer pk = raw(fresh, false);

    pk.data[0] ^= 1;

    EVP_PKEY *key = from_halves(type, &sk, &pk);

    CHECK(key && !EVP_PKEY_get_raw_public_key(key, pk.data, &pk.size) && error_was(mismatch));
    EVP_PKEY_free(key);
    EVP_PKEY_free(fresh);
}

static void *open_ciphertext(void *argument)
{
    struct worker *worker = argument;
    const struct buffer ct = raw(worker->peer, false);

    CHECK(decapsulate(&worker->ss, &ct, worker->own));
    return NULL;
}

/* Threads race for the one check of a key whose halves agree. */
static void test_halves_match(const char *type)
{
    struct worker workers[WORKERS];
    EVP_PKEY *fresh = generate_key(type);
    struct buffer sk = raw(fresh, true);
    struct buffer pk = raw(fresh, false);
    EVP_PKEY *key = from_halves(type, &sk, &pk);

    run_workers(workers, open_ciphertext, key, fresh);
    EVP_PKEY_free(key);
    EVP_PKEY_free(fresh);
}

/* Even for a caller who ignores errors, a request to encrypt writes ciphertext or nothing. */
static void test_encryption(const char *set)
{
    static const struct {
        const char *format, *structure, *cipher, *passphrase;
        bool written;
    } requests[] = {
        {"DER", "PrivateKeyInfo", "AES-256-CBC", "open", true},
        {"DER", "EncryptedPrivateKeyInfo", "AES-256-CBC", "open", true},
        {"DER", "PrivateKeyInfo", "no-such-cipher", "open", false},
        {"PEM", "PrivateKeyInfo", "no-such-cipher", "open", false},
        {"PEM", "PrivateKeyInfo", "ChaCha20", "open", false},
        {"PEM", "PrivateKeyInfo", "AES-256-CBC", NULL, false},
        {"PEM", "EncryptedPrivateKeyInfo", NULL, "open", false},
        {"TEXT", NULL, "AES-256-CBC", "open", false},
    };
    struct buffer sk;
    EVP_PKEY *key = secret_only(set, &sk, 1);

    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        OSSL_ENCODER_CTX *encoder = OSSL_ENCODER_CTX_new_for_pkey(
            key, EVP_PKEY_KEYPAIR, requests[i].format, requests[i].structure, NULL);
        const char *passphrase = requests[i].passphrase;
        BIO *out = BIO_new(BIO_s_mem());

        OSSL_ENCODER_CTX_set_cipher(encoder, requests[i].cipher, NULL);
        if (passphrase)
            OSSL_ENCODER_CTX_set_passphrase(encoder, (const uint8_t *)passphrase, 4);
        CHECK(OSSL_ENCODER_to_bio(encoder, out) == requests[i].written);
        if (requests[i].written) {
            EVP_PKEY *read = d2i_PKCS8PrivateKey_bio(out, NULL, NULL, "open");

            CHECK(read && EVP_PKEY_eq(key, read) == 1);
            EVP_PKEY_free(read);
        } else {
            CHECK(BIO_pending(out) == 0 && error_was("cannot encrypt the key"));
        }
        BIO_free(out);
        OSSL_ENCODER_CTX_free(encoder);
    }
    EVP_PKEY_free(key);
}

/* Two sets of one size: neither a decoder nor an exchange takes one for the other. */
static void test_two_sets(const char *unused)
{
    struct buffer sk;
    struct buffer file;
    struct buffer ss;
    EVP_PKEY *a = secret_only("highctidh511", &sk, 1);
    EVP_PKEY *b = secret_only("highctidh512", &sk, 1);

    (void)unused;
    CHECK(!derive(&ss, a, b, true) && ERR_peek_error());
    CHECK(!derive(&ss, a, b, false) && EVP_PKEY_eq(a, b) != 1);
    CHECK(encode_key(&file, a, false, "DER") && !decode_key(&file, "highctidh512"));

    EVP_PKEY *read = decode_key(&file, "highctidh511");

    CHECK(read && EVP_PKEY_eq(read, a) == 1);
    EVP_PKEY_free(read);
    EVP_PKEY_free(a);
    EVP_PKEY_free(b);
}

/* Fails the n-th allocation that the provider's own sources make. libcrypto's are left alone,
 * since it does not survive every failure itself. */
static long allocations_until_failure = -1;

static void *failing_malloc(size_t size, const char *file, int line)
{
    (void)line;
    if (file && strncmp(file, "provider/", 9) == 0 && allocations_until_failure-- == 0)
        return NULL;
    return malloc(size);
}

static void test_out_of_memory(const char *set)
{
    char hybrid[64];
    long failures = 0;

    CHECK(snprintf(hybrid, sizeof hybrid, "x25519_%s", set) > 0);

    EVP_PKEY *peer = generate_key(set);
    struct buffer file;

    CHECK(peer && encode_key(&file, peer, true, "DER"));
    for (int step = 0; step < 2; step++) {
        for (long n = 0;; n++) {
            struct buffer ct;
            struct buffer sent;
            struct buffer received;

            allocations_until_failure = n;

            EVP_PKEY *key = step ? generate_key(hybrid) : decode_key(&file, set);
            const bool ok =
                key && (step ? encapsulate(&ct, &sent, key) && decapsulate(&received, &ct, key)
                             : encode_key(&ct, key, false, "DER") &&
                                   encode_key(&received, key, true, "DER") &&
                                   derive(&sent, peer, key, true));
            const bool injected = allocations_until_failure < 0;

            allocations_until_failure = -1;
            CHECK(ok ? same(&received, step ? &sent : &file) : injected && ERR_peek_error());
            failures += !ok;
            ERR_clear_error();
            EVP_PKEY_free(key);
            if (!injected)
                break;
        }
    }
    CHECK(failures >= 20);
    EVP_PKEY_free(peer);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const char *set);
    } cases[] = {
        {"every_set", test_every_set},
        {"raw", test_raw},
        {"kem", test_kem},
        {"kem_refusals", test_kem_refusals},
        {"unchecked_peer", test_unchecked_peer},
        {"lifetimes", test_lifetimes},
        {"threads", test_threads},
        {"wiped", test_wiped},
        {"halves_differ", test_halves_differ},
        {"x25519_halves_differ", test_x25519_halves_differ},
        {"halves_match", test_halves_match},
        {"encryption", test_encryption},
        {"two_sets", test_two_sets},
        {"out_of_memory", test_out_of_memory},
    };
    bool found = false;

    CHECK(argc == 3 && CRYPTO_set_mem_functions(failing_malloc, NULL, NULL));

    OSSL_PROVIDER *ours = OSSL_PROVIDER_load(NULL, "foreshore");
    OSSL_PROVIDER *builtin = OSSL_PROVIDER_load(NULL, "default");

    CHECK(ours && builtin);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run(argv[2]);
            found = true;
        }
    }
    CHECK(found && OSSL_PROVIDER_unload(builtin) && OSSL_PROVIDER_unload(ours));
    puts(OpenSSL_version(OPENSSL_VERSION));
    return 0;
}
