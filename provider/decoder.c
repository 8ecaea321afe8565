/* The decoders, from DER to a key. The default provider takes off PEM and encryption first. */
#include <openssl/core_names.h>
#include <openssl/core_object.h>
#include <openssl/params.h>
#include <string.h>

#include "diagnose.h"
#include "key_file.h"
#include "keymgmt.h"

struct decoder {
    const struct provider *provider;
    const struct algorithm *algorithm;
    bool is_private;
};

static void *decoder_new(const struct provider *provider, const struct algorithm *algorithm,
                         bool is_private)
{
    struct decoder *decoder = allocate(provider, sizeof *decoder);

    if (decoder)
        *decoder = (struct decoder){provider, algorithm, is_private};
    return decoder;
}

static void decoder_free(void *decoder)
{
    OPENSSL_free(decoder);
}

/* Takes over the reference to key. OpenSSL passes the slot to key management, which copies it. */
static int deliver(struct key *key, OSSL_CALLBACK *callback, void *argument)
{
    if (!key)
        return 0;

    struct key_slot slot = {key->provider, key->algorithm, key};
    int type = OSSL_OBJECT_PKEY;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &type),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)key->algorithm->name,
                                         0),
        OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &slot, sizeof slot),
        OSSL_PARAM_END,
    };
    const int ok = callback(params, argument);

    key_release(key);
    return ok;
}

/* For anything but a key of our type, succeeds without calling back: others then have a try. */
static int decode(void *context, OSSL_CORE_BIO *core_in, int selection, OSSL_CALLBACK *callback,
                  void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument)
{
    const struct decoder *decoder = context;
    BIO *in = BIO_new_from_core_bio(decoder->provider->libctx, core_in);

    (void)selection;
    (void)ask;
    (void)ask_argument;
    if (!in)
        return 0;

    const struct key_file_type type = key_file_peek(in);
    int ok = 1;

    if (type.is_private == decoder->is_private && !strcmp(type.oid, decoder->algorithm->oid))
        ok = deliver(key_file_read(decoder->provider, decoder->algorithm, &type, in), callback,
                     argument);
    BIO_free(in);
    return ok;
}

static int export_object(void *decoder, const void *reference, size_t size, OSSL_CALLBACK *callback,
                         void *argument)
{
    (void)decoder;
    return size == sizeof(struct key_slot) &&
           keymgmt_export((void *)reference, PRIVATE | PUBLIC, callback, argument);
}

/* ---- Tables ---- */

#define DECODER(half, name, is_private)                                                            \
    static void *new_##half##_##name(void *provider)                                               \
    {                                                                                              \
        return decoder_new(provider, &algorithm_##name, is_private);                               \
    }                                                                                              \
    static const OSSL_DISPATCH half##_##name[] = {                                                 \
        FUNCTION(DECODER_NEWCTX, new_##half##_##name),    FUNCTION(DECODER_FREECTX, decoder_free), \
        FUNCTION(DECODER_DOES_SELECTION, selects_##half), FUNCTION(DECODER_DECODE, decode),        \
        FUNCTION(DECODER_EXPORT_OBJECT, export_object),   {0, NULL},                               \
    };
#define DECODERS(name, ...) DECODER(private, name, true) DECODER(public, name, false)
FOR_EACH_ALGORITHM(DECODERS)

#define ROW(names, structure, functions)                                                           \
    {names, PROPERTIES ",input=der,structure=" structure, functions, NULL},
#define ROWS(name, oid, ...)                                                                       \
    ROW(NAMES(name, oid), "PrivateKeyInfo", private_##name)                                        \
    ROW(NAMES(name, oid), "SubjectPublicKeyInfo", public_##name)
const OSSL_ALGORITHM decoder_algorithms[] = {
    {"PEM", PROPERTIES ",input=pem", diagnose_functions, "explains bad keys"},
    FOR_EACH_ALGORITHM(ROWS){NULL, NULL, NULL, NULL}};
