/* Writes key files, as docs/key-files.md specifies them, and the text of `openssl pkey -text`. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "keymgmt.h"

enum structure { PRIVATE_KEY_INFO, ENCRYPTED_PRIVATE_KEY_INFO, SUBJECT_PUBLIC_KEY_INFO, TEXT };

struct encoder {
    const struct provider *provider;
    enum structure structure;
    bool pem;
    /* Stays set when the cipher cannot be had, so that a caller who overlooks that error gets
     * nothing, rather than a key in the clear. */
    bool encrypt;
    EVP_CIPHER *cipher;
};

static void *encoder_new(const struct provider *provider, enum structure structure, bool pem)
{
    struct encoder *encoder = allocate(provider, sizeof *encoder);

    if (encoder)
        *encoder = (struct encoder){provider, structure, pem, false, NULL};
    return encoder;
}

static void encoder_free(void *context)
{
    struct encoder *encoder = context;

    if (encoder)
        EVP_CIPHER_free(encoder->cipher);
    OPENSSL_free(encoder);
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    struct encoder *encoder = context;
    const OSSL_PARAM *cipher = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_PROPERTIES);
    const char *name = NULL;
    const char *properties = NULL;

    if (!cipher)
        return 1;
    EVP_CIPHER_free(encoder->cipher);
    encoder->cipher = NULL;
    encoder->encrypt = true;
    if (!OSSL_PARAM_get_utf8_string_ptr(cipher, &name) ||
        (query && !OSSL_PARAM_get_utf8_string_ptr(query, &properties)))
        return FAIL(encoder->provider, REASON_PARAMETER, "a cipher is named by a string");
    if (!name) {
        encoder->encrypt = false;
        return 1;
    }
    encoder->cipher = EVP_CIPHER_fetch(encoder->provider->libctx, name, properties);
    return encoder->cipher ||
           FAIL(encoder->provider, REASON_ENCRYPTION, "no provider has the cipher %s", name);
}

static const OSSL_PARAM *settable_params(void *provider)
{
    static const OSSL_PARAM types[] = {
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };

    (void)provider;
    return types;
}

static bool write_public(const struct encoder *encoder, BIO *out, struct key *key)
{
    const size_t size = algorithm_public_bytes(key->algorithm);
    const uint8_t *pk = key_public(key);
    uint8_t *copy = pk ? OPENSSL_memdup(pk, size) : NULL;
    ASN1_OBJECT *oid = OBJ_txt2obj(key->algorithm->oid, 1);
    X509_PUBKEY *info = X509_PUBKEY_new();
    bool ok = copy && oid && info &&
              X509_PUBKEY_set0_param(info, oid, V_ASN1_UNDEF, NULL, copy, (int)size);

    if (ok) {
        ok = encoder->pem ? PEM_write_bio_X509_PUBKEY(out, info) : i2d_X509_PUBKEY_bio(out, info);
    } else {
        ASN1_OBJECT_free(oid);
        OPENSSL_free(copy);
    }
    X509_PUBKEY_free(info);
    return ok;
}

static PKCS8_PRIV_KEY_INFO *private_key_info(struct key *key)
{
    size_t size = 0;
    uint8_t *contents = key_join_halves(key, 0, &size);
    ASN1_OBJECT *oid = OBJ_txt2obj(key->algorithm->oid, 1);
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();

    if (contents && oid && info &&
        PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, contents, (int)size))
        return info;
    PKCS8_PRIV_KEY_INFO_free(info);
    ASN1_OBJECT_free(oid);
    OPENSSL_clear_free(contents, size);
    return NULL;
}

static bool write_encrypted(const struct encoder *encoder, BIO *out, PKCS8_PRIV_KEY_INFO *info,
                            OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    char passphrase[PEM_BUFSIZE];
    size_t size = 0;

    if (!encoder->cipher)
        return FAIL(encoder->provider, REASON_ENCRYPTION, "no usable cipher was given");

    const bool asked = ask && ask(passphrase, sizeof passphrase, &size, NULL, argument);
    X509_SIG *sealed = asked ? PKCS8_encrypt_ex(-1, encoder->cipher, passphrase, (int)size, NULL, 0,
                                                0, info, encoder->provider->libctx, NULL)
                             : NULL;

    OPENSSL_cleanse(passphrase, sizeof passphrase);
    if (!asked)
        return FAIL(encoder->provider, REASON_ENCRYPTION, "no passphrase was given");
    if (!sealed)
        return FAIL(encoder->provider, REASON_ENCRYPTION, "PKCS #8 failed with %s",
                    EVP_CIPHER_get0_name(encoder->cipher));

    const bool ok = encoder->pem ? PEM_write_bio_PKCS8(out, sealed) : i2d_PKCS8_bio(out, sealed);

    X509_SIG_free(sealed);
    return ok;
}

static bool write_private(const struct encoder *encoder, BIO *out, struct key *key,
                          OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    PKCS8_PRIV_KEY_INFO *info = private_key_info(key);
    bool ok = false;

    if (!info)
        return false;
    if (encoder->encrypt || encoder->structure == ENCRYPTED_PRIVATE_KEY_INFO)
        ok = write_encrypted(encoder, out, info, ask, argument);
    else if (encoder->pem)
        ok = PEM_write_bio_PKCS8_PRIV_KEY_INFO(out, info);
    else
        ok = i2d_PKCS8_PRIV_KEY_INFO_bio(out, info);
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}

static bool write_hex(BIO *out, const char *label, const uint8_t *bytes, size_t size)
{
    return BIO_printf(out, "%s:\n", label) > 0 && ASN1_buf_print(out, bytes, size, 4);
}

static bool write_text(const struct encoder *encoder, BIO *out, struct key *key, bool with_secret)
{
    const struct algorithm *algorithm = key->algorithm;

    if (with_secret && encoder->encrypt)
        return FAIL(encoder->provider, REASON_ENCRYPTION, "text cannot be encrypted");

    const uint8_t *pk = key_public(key);

    return pk &&
           BIO_printf(out, "%s %s-Key:\n", algorithm->name, with_secret ? "Private" : "Public") >
               0 &&
           (!with_secret ||
            write_hex(out, "priv", key->secret, algorithm_secret_bytes(algorithm))) &&
           write_hex(out, "pub", pk, algorithm_public_bytes(algorithm));
}

static int encode(void *context, OSSL_CORE_BIO *core_out, const void *slot,
                  const OSSL_PARAM abstract[], int selection, OSSL_PASSPHRASE_CALLBACK *ask,
                  void *argument)
{
    const struct encoder *encoder = context;
    const bool with_secret = encoder->structure == TEXT
                                 ? (selection & PRIVATE) != 0
                                 : encoder->structure != SUBJECT_PUBLIC_KEY_INFO;
    struct key *key = NULL;

    if (abstract || !slot)
        return FAIL(encoder->provider, REASON_MISSING_KEY, "only a key can be encoded");
    if (!key_take(&key, slot, with_secret))
        return 0;

    BIO *out = BIO_new_from_core_bio(encoder->provider->libctx, core_out);
    bool ok = false;

    if (out && encoder->structure == TEXT)
        ok = write_text(encoder, out, key, with_secret);
    else if (out && with_secret)
        ok = write_private(encoder, out, key, ask, argument);
    else if (out)
        ok = write_public(encoder, out, key);
    BIO_free(out);
    key_release(key);
    return ok;
}

/* ---- Tables ---- */

static int selects_any(void *provider, int selection)
{
    (void)provider;
    return !selection || (selection & (PRIVATE | PUBLIC));
}

#define ENCODER(name, structure, pem, selects)                                                     \
    static void *new_##name(void *provider)                                                        \
    {                                                                                              \
        return encoder_new(provider, structure, pem);                                              \
    }                                                                                              \
    static const OSSL_DISPATCH name[] = {                                                          \
        FUNCTION(ENCODER_NEWCTX, new_##name),                                                      \
        FUNCTION(ENCODER_FREECTX, encoder_free),                                                   \
        FUNCTION(ENCODER_SET_CTX_PARAMS, set_params),                                              \
        FUNCTION(ENCODER_SETTABLE_CTX_PARAMS, settable_params),                                    \
        FUNCTION(ENCODER_DOES_SELECTION, selects),                                                 \
        FUNCTION(ENCODER_ENCODE, encode),                                                          \
        {0, NULL},                                                                                 \
    };
ENCODER(private_der, PRIVATE_KEY_INFO, false, selects_private)
ENCODER(private_pem, PRIVATE_KEY_INFO, true, selects_private)
ENCODER(encrypted_der, ENCRYPTED_PRIVATE_KEY_INFO, false, selects_private)
ENCODER(encrypted_pem, ENCRYPTED_PRIVATE_KEY_INFO, true, selects_private)
ENCODER(public_der, SUBJECT_PUBLIC_KEY_INFO, false, selects_public)
ENCODER(public_pem, SUBJECT_PUBLIC_KEY_INFO, true, selects_public)
ENCODER(text, TEXT, false, selects_any)

/* If the caller names no structure, OpenSSL tries the later rows first. */
#define ROW(names, output, functions) {names, PROPERTIES ",output=" output, functions, NULL},
#define ROWS(name, oid, ...)                                                                       \
    ROW(NAMES(name, oid), "text", text)                                                            \
    ROW(NAMES(name, oid), "der,structure=EncryptedPrivateKeyInfo", encrypted_der)                  \
    ROW(NAMES(name, oid), "pem,structure=EncryptedPrivateKeyInfo", encrypted_pem)                  \
    ROW(NAMES(name, oid), "der,structure=PrivateKeyInfo", private_der)                             \
    ROW(NAMES(name, oid), "pem,structure=PrivateKeyInfo", private_pem)                             \
    ROW(NAMES(name, oid), "der,structure=SubjectPublicKeyInfo", public_der)                        \
    ROW(NAMES(name, oid), "pem,structure=SubjectPublicKeyInfo", public_pem)
const OSSL_ALGORITHM encoder_algorithms[] = {FOR_EACH_ALGORITHM(ROWS){NULL, NULL, NULL, NULL}};
