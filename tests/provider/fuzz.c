/* A libFuzzer target for the decoders: any bytes are either refused, or give a key of the right
 * size that is written and read back unchanged. */
#include <openssl/x509.h>

#include "common.h"

#define HYBRID "x25519_"

OSSL_provider_init_fn OSSL_provider_init;

/* Linked with --wrap. Writing a private key checks its halves, at the cost of an action, and
 * hardly any mutated key would pass. The linker chooses the name. NOLINTNEXTLINE */
int __wrap_foreshore_check_keypair(const foreshore_ctx *ctx, const uint8_t *pk, const uint8_t *sk)
{
    (void)ctx, (void)pk, (void)sk;
    return FORESHORE_OK;
}

/* Building a decoder chain costs far more than running it, so there is one for all inputs. */
static OSSL_DECODER_CTX *decoder;
static EVP_PKEY *decoded;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    CHECK(OSSL_PROVIDER_add_builtin(NULL, "foreshore", OSSL_provider_init));
    CHECK(OSSL_PROVIDER_load(NULL, "foreshore") && OSSL_PROVIDER_load(NULL, "default"));
    /* Without libcrypto's own key types; with no passphrase, nothing is decrypted either. */
    decoder =
        OSSL_DECODER_CTX_new_for_pkey(&decoded, NULL, NULL, NULL, 0, NULL, "provider=foreshore");
    CHECK(OSSL_DECODER_CTX_get_num_decoders(decoder) >= 4 * (int)foreshore_set_count());
    return 0;
}

static EVP_PKEY *decode(const uint8_t *data, size_t size)
{
    decoded = NULL;
    OSSL_DECODER_from_data(decoder, &data, &size);
    return decoded;
}

/* Whether data holds the set's public key, which ends pk. */
static bool contains(const uint8_t *data, size_t size, const foreshore_set *set,
                     const struct buffer *pk)
{
    const size_t length = set->public_key_bytes;

    for (size_t at = 0; at + length <= size; at++)
        if (memcmp(data + at, pk->data + pk->size - length, length) == 0)
            return true;
    return false;
}

static void try_file(const uint8_t *data, size_t size)
{
    EVP_PKEY *key = decode(data, size);

    /* OpenSSL 3.0 decodes its own key types in spite of the query. */
    if (key && strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "foreshore") == 0) {
        const char *type = EVP_PKEY_get0_type_name(key);
        const bool is_hybrid = strncmp(type, HYBRID, strlen(HYBRID)) == 0;
        const foreshore_set *set = foreshore_set_by_name(is_hybrid ? type + strlen(HYBRID) : type);
        struct buffer pk = {.size = sizeof pk.data};
        struct buffer file;
        struct buffer again;
        size_t sk_size = 0;
        const bool is_private = EVP_PKEY_get_raw_private_key(key, NULL, &sk_size);

        CHECK(set && EVP_PKEY_get_raw_public_key(key, pk.data, &pk.size));
        CHECK(pk.size == set->public_key_bytes + (is_hybrid ? 32 : 0));
        CHECK(encode_key(&file, key, is_private, "DER"));
        /* BER may cut a string into pieces, but only by making the file longer. */
        CHECK(size > file.size || (size == file.size && contains(data, size, set, &pk)));

        EVP_PKEY *read = decode(file.data, file.size);

        CHECK(read && encode_key(&again, read, is_private, "DER") && same(&file, &again));
        EVP_PKEY_free(read);
    }
    EVP_PKEY_free(key);
    ERR_clear_error();
}

/* Mutation seldom keeps nested lengths in step, so this puts sound ASN.1 around any contents. */
static void try_contents(const char *type, bool is_private, const uint8_t *contents, size_t size)
{
    ASN1_OBJECT *oid = OBJ_txt2obj(type, 0);
    uint8_t *copy = OPENSSL_memdup(contents, size);
    uint8_t *der = NULL;
    int der_size = 0;

    if (is_private) {
        PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();

        CHECK(PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, copy, (int)size));
        der_size = i2d_PKCS8_PRIV_KEY_INFO(info, &der);
        PKCS8_PRIV_KEY_INFO_free(info);
    } else {
        X509_PUBKEY *info = X509_PUBKEY_new();

        CHECK(X509_PUBKEY_set0_param(info, oid, V_ASN1_UNDEF, NULL, copy, (int)size));
        der_size = i2d_X509_PUBKEY(info, &der);
        X509_PUBKEY_free(info);
    }
    CHECK(der_size > 0);
    try_file(der, (size_t)der_size);
    OPENSSL_free(der);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_file(data, size);
    if (size > 2) {
        const char *set = foreshore_set_at(data[0] % foreshore_set_count())->name;
        char type[64];

        CHECK(snprintf(type, sizeof type, "%s%s", data[1] & 2 ? HYBRID : "", set) > 0);
        try_contents(type, data[1] & 1, data + 2, size - 2);
    }
    return 0;
}
