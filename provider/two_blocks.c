#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <string.h>

#include "key_file.h"
#include "two_blocks.h"

#define X25519_OID "1.3.101.110"
/* An X25519 PrivateKeyInfo has 48 bytes, and a cipher pads it with a block at most. */
#define MAX_SEALED_X25519_BYTES 64

enum half { NEITHER = 0, X25519_HALF = 1, OUR_HALF = 2, BOTH = X25519_HALF | OUR_HALF };

static enum half half_of_oid(const char *oid)
{
    const struct algorithm *algorithm = algorithm_by_oid(oid);

    if (algorithm)
        return algorithm->x25519_bytes ? NEITHER : OUR_HALF;
    return strcmp(oid, X25519_OID) == 0 ? X25519_HALF : NEITHER;
}

static enum half clear_half(const struct pem_block *block)
{
    return half_of_oid(key_file_type_of(block->data, block->size).oid);
}

static X509_SIG *parse_sealed(const struct pem_block *block)
{
    const uint8_t *next = block->data;

    return strcmp(block->label, PEM_STRING_PKCS8) ? NULL : d2i_X509_SIG(NULL, &next, block->size);
}

static bool may_be_sealed_x25519(const struct pem_block *block)
{
    X509_SIG *sealed = parse_sealed(block);
    const ASN1_OCTET_STRING *ciphertext = NULL;

    if (sealed)
        X509_SIG_get0(sealed, NULL, &ciphertext);

    const bool fits = ciphertext && ASN1_STRING_length(ciphertext) <= MAX_SEALED_X25519_BYTES;

    X509_SIG_free(sealed);
    return fits;
}

/* OpenSSL remembers the passphrase, so the user is asked once. */
static enum half sealed_half(const struct provider *provider, const struct pem_block *block,
                             struct passphrase_source source)
{
    char passphrase[PEM_BUFSIZE];
    char oid[KEY_FILE_OID_BYTES] = "";
    size_t size = 0;
    const ASN1_OBJECT *object = NULL;
    X509_SIG *sealed = parse_sealed(block);
    PKCS8_PRIV_KEY_INFO *info =
        sealed && source.ask &&
                source.ask(passphrase, sizeof passphrase, &size, NULL, source.argument)
            ? PKCS8_decrypt_ex(sealed, passphrase, (int)size, provider->libctx, NULL)
            : NULL;

    OPENSSL_cleanse(passphrase, sizeof passphrase);
    if (info && PKCS8_pkey_get0(&object, NULL, NULL, NULL, info))
        OBJ_obj2txt(oid, sizeof oid, object, 1);
    PKCS8_PRIV_KEY_INFO_free(info);
    X509_SIG_free(sealed);
    return half_of_oid(oid);
}

/* On a pipe or a socket, reading on could wait for ever, or take the caller's next message.
 * OpenSSL puts a buffer in front of those, which seeks only within what has been read. */
static bool can_read_ahead(BIO *in)
{
    const long here = BIO_tell(in);

    (void)BIO_seek(in, here + 1);

    const bool moved = here >= 0 && BIO_tell(in) == here + 1;

    (void)BIO_seek(in, here);
    return moved;
}

bool is_two_block_hybrid(const struct provider *provider, const struct pem_block *first, BIO *in,
                         struct passphrase_source source)
{
    struct pem_block second = {0};
    bool found = false;

    ERR_set_mark();

    const enum half half = clear_half(first);

    if ((half != NEITHER || may_be_sealed_x25519(first)) && can_read_ahead(in) &&
        pem_block_read(&second, in) && strcmp(first->label, second.label) == 0)
        found = half != NEITHER ? (half | clear_half(&second)) == BOTH
                                : sealed_half(provider, &second, source) == OUR_HALF &&
                                      sealed_half(provider, first, source) == X25519_HALF;
    ERR_pop_to_mark();
    pem_block_free(&second);
    return found;
}
