#include <string.h>

#include "diagnose.h"
#include "key_file.h"
#include "two_blocks.h"

static bool is_good_or_foreign(const struct provider *provider, BIO *der)
{
    const struct key_file_type type = key_file_peek(der);

    if (strncmp(type.oid, OID_PREFIX, strlen(OID_PREFIX)) != 0)
        return true;

    const struct algorithm *algorithm = algorithm_by_oid(type.oid);

    if (!algorithm)
        return FAIL(provider, REASON_UNKNOWN_SET, "this build has no set with the OID %s",
                    type.oid);

    struct key *key = key_file_read(provider, algorithm, &type, der);
    const bool ok = key != NULL;

    key_release(key);
    return ok;
}

static bool check_der(const struct provider *provider, BIO *in)
{
    uint8_t rest[4096];

    if (is_good_or_foreign(provider, in))
        return true;
    /* After an error, callers read on until the input ends. */
    while (BIO_read(in, rest, sizeof rest) > 0)
        OPENSSL_cleanse(rest, sizeof rest);
    return false;
}

/* Looks again at the text from `start` to here, in which no PEM block was found. */
static bool check_escapes(const struct provider *provider, BIO *in, long start)
{
    const long end = BIO_tell(in);
    char line[4096];
    bool escaped = false;

    (void)BIO_seek(in, start);
    while (BIO_tell(in) < end && BIO_gets(in, line, sizeof line) > 0)
        escaped = escaped || strstr(line, " KEY-----\\n") || strstr(line, " KEY-----\\r");
    OPENSSL_cleanse(line, sizeof line);
    return !escaped || FAIL(provider, REASON_KEY_FILE,
                            "its line ends are written as \\n: make them real line ends");
}

static bool check_block(const struct provider *provider, const struct pem_block *block, BIO *in,
                        struct passphrase_source source)
{
    if (is_two_block_hybrid(provider, block, in, source))
        return FAIL(provider, REASON_KEY_FILE,
                    "a two-block hybrid key, of which OpenSSL would use one half: convert it as "
                    "foreshore's docs/key-files.md says");

    BIO *der = BIO_new_mem_buf(block->data, (int)block->size);
    const bool ok = !der || is_good_or_foreign(provider, der);

    BIO_free(der);
    return ok;
}

static bool check_pem(const struct provider *provider, BIO *in, struct passphrase_source source)
{
    const long start = BIO_tell(in);
    struct pem_block block;
    const bool ok = pem_block_read(&block, in) ? check_block(provider, &block, in, source)
                                               : check_escapes(provider, in, start);

    pem_block_free(&block);
    return ok;
}

static void *context_new(void *provider)
{
    return provider;
}

static void context_free(void *provider)
{
    (void)provider;
}

/* OpenSSL offers us DER as well, unless the caller has said which format it has. */
static int diagnose(void *context, OSSL_CORE_BIO *core_in, int selection, OSSL_CALLBACK *callback,
                    void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument)
{
    const struct provider *provider = context;
    BIO *in = BIO_new_from_core_bio(provider->libctx, core_in);
    const struct passphrase_source source = {ask, ask_argument};
    const bool ok =
        !in || (*key_file_peek(in).oid ? check_der(provider, in) : check_pem(provider, in, source));

    (void)selection, (void)callback, (void)argument;
    BIO_free(in);
    return ok;
}

const OSSL_DISPATCH diagnose_functions[] = {
    FUNCTION(DECODER_NEWCTX, context_new),
    FUNCTION(DECODER_FREECTX, context_free),
    FUNCTION(DECODER_DECODE, diagnose),
    {0, NULL},
};
