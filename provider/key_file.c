#include <openssl/asn1t.h>
#include <openssl/err.h>
#include <openssl/x509.h>
#include <string.h>

#include "key_file.h"
#include "x25519.h"

#define MAX_FILE_BYTES 1048576
#define HEAD_BYTES 48 /* enough to reach the end of an OID of ours */

/* Passes the header of a DER element, even one that is cut short. Gives its tag, or -1. */
static int enter(const uint8_t **next, const uint8_t *end, long *size)
{
    int tag = -1;
    int tag_class = -1;

    ASN1_get_object(next, size, &tag, &tag_class, end - *next);
    return tag_class == V_ASN1_UNIVERSAL ? tag : -1;
}

static void parse_head(struct key_file_type *type, const uint8_t *next, const uint8_t *end)
{
    long size = 0;

    if (enter(&next, end, &type->size) != V_ASN1_SEQUENCE)
        return;

    ASN1_INTEGER *version = d2i_ASN1_INTEGER(NULL, &next, end - next);

    type->is_private = version != NULL;
    ASN1_INTEGER_free(version);
    if (enter(&next, end, &size) != V_ASN1_SEQUENCE)
        return;

    ASN1_OBJECT *oid = d2i_ASN1_OBJECT(NULL, &next, end - next);

    if (oid)
        OBJ_obj2txt(type->oid, sizeof type->oid, oid, 1);
    ASN1_OBJECT_free(oid);
}

struct key_file_type key_file_type_of(const uint8_t *der, long size)
{
    struct key_file_type type = {0};

    ERR_set_mark();
    if (size > 0)
        parse_head(&type, der, der + (size < HEAD_BYTES ? size : HEAD_BYTES));
    ERR_pop_to_mark();
    return type;
}

struct key_file_type key_file_peek(BIO *in)
{
    uint8_t head[HEAD_BYTES];
    const long start = BIO_tell(in);
    const struct key_file_type type = key_file_type_of(head, BIO_read(in, head, sizeof head));

    OPENSSL_cleanse(head, sizeof head);
    (void)BIO_seek(in, start);
    return type;
}

/* Both structures, as templates for libcrypto's parser. Its own types will not do: X509_PUBKEY
 * calls the decoders, this one included, and PKCS8_PRIV_KEY_INFO hides its version. */
typedef struct {
    ASN1_INTEGER *version;
    X509_ALGOR *algorithm;
    ASN1_STRING *contents;
    STACK_OF(X509_ATTRIBUTE) * attributes;
    ASN1_BIT_STRING *public_key; /* of PKCS #8 version 2 (RFC 5958) */
} key_info;

static int wipe_contents(int event, ASN1_VALUE **value, const ASN1_ITEM *item, void *argument)
{
    (void)item;
    (void)argument;
    if (event == ASN1_OP_FREE_PRE) {
        key_info *info = (key_info *)*value;

        ASN1_STRING_clear_free(info->contents);
        info->contents = NULL;
    }
    return 1;
}

/* clang-format off */
ASN1_SEQUENCE_cb(private_key_info, wipe_contents) = {
    ASN1_SIMPLE(key_info, version, ASN1_INTEGER),
    ASN1_SIMPLE(key_info, algorithm, X509_ALGOR),
    ASN1_SIMPLE(key_info, contents, ASN1_OCTET_STRING),
    ASN1_IMP_SET_OF_OPT(key_info, attributes, X509_ATTRIBUTE, 0),
    ASN1_IMP_OPT(key_info, public_key, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END_cb(key_info, private_key_info)

ASN1_SEQUENCE(public_key_info) = {
    ASN1_SIMPLE(key_info, algorithm, X509_ALGOR),
    ASN1_SIMPLE(key_info, contents, ASN1_BIT_STRING),
} static_ASN1_SEQUENCE_END_name(key_info, public_key_info)

/* In DER, the byte before the contents counts the unused bits. */
static bool is_whole_bytes(const ASN1_BIT_STRING *bits)
/* clang-format on */
{
    unsigned char *der = NULL;
    const int size = i2d_ASN1_BIT_STRING(bits, &der);
    const bool whole = size > 0 && der[size - ASN1_STRING_length(bits) - 1] == 0;

    OPENSSL_free(der);
    return whole;
}

static bool is_well_formed(const struct provider *provider, const char *name, const key_info *info,
                           size_t expected)
{
    if (!info)
        return FAIL(provider, REASON_KEY_FILE, "this %s key is truncated or damaged", name);

    const size_t size = (size_t)ASN1_STRING_length(info->contents);
    const ASN1_TYPE *parameters = info->algorithm->parameter;

    if (parameters && ASN1_TYPE_get(parameters) != V_ASN1_NULL)
        return FAIL(provider, REASON_KEY_FILE, "%s takes no parameters", name);
    if (size != expected)
        return FAIL(provider, REASON_KEY_FILE, "%zu bytes of key, where %s has %zu", size, name,
                    expected);
    if (ASN1_STRING_type(info->contents) == V_ASN1_BIT_STRING && !is_whole_bytes(info->contents))
        return FAIL(provider, REASON_KEY_FILE, "the key has unused bits");
    return true;
}

/* Version 2, which is written as 1, repeats the public half in a field of its own. */
static bool is_known_version(const struct provider *provider, const key_info *info, struct bytes pk)
{
    const long version = ASN1_INTEGER_get(info->version);
    const ASN1_BIT_STRING *repeated = info->public_key;

    if (version != 0 && version != 1)
        return FAIL(provider, REASON_KEY_FILE, "the PKCS #8 version is neither 1 nor 2");
    if (version != (repeated != NULL))
        return FAIL(provider, REASON_KEY_FILE,
                    "PKCS #8 version 2 has a publicKey field, and version 1 has none");
    if (!repeated)
        return true;
    return ((size_t)ASN1_STRING_length(repeated) == pk.size && is_whole_bytes(repeated) &&
            memcmp(ASN1_STRING_get0_data(repeated), pk.data, pk.size) == 0) ||
           FAIL(provider, REASON_KEY_FILE, "the publicKey field is not the key's public key");
}

static struct key *public_key_of(const struct provider *provider, const struct algorithm *algorithm,
                                 const key_info *info)
{
    const size_t size = algorithm_public_bytes(algorithm);

    if (!is_well_formed(provider, algorithm->name, info, size))
        return NULL;
    return key_from_bytes(provider, algorithm, NO_BYTES,
                          (struct bytes){ASN1_STRING_get0_data(info->contents), size});
}

/* The file does not store a hybrid's X25519 public key, which is cheap to compute. */
static struct key *private_key_of(const struct provider *provider,
                                  const struct algorithm *algorithm, const key_info *info)
{
    const size_t skip = algorithm->x25519_bytes;
    const size_t secret_bytes = algorithm_secret_bytes(algorithm);
    const size_t stored_bytes = algorithm_set(algorithm)->public_key_bytes;

    if (!is_well_formed(provider, algorithm->name, info, secret_bytes + stored_bytes))
        return NULL;

    const struct bytes sk = {ASN1_STRING_get0_data(info->contents), secret_bytes};
    uint8_t *public_half = allocate(provider, skip + stored_bytes);
    const struct bytes pk = {public_half, skip + stored_bytes};
    struct key *key = NULL;

    if (!public_half)
        return NULL;
    memcpy(public_half + skip, sk.data + sk.size, stored_bytes);
    if ((!skip || x25519_public_key(provider, public_half, sk.data)) &&
        is_known_version(provider, info, pk))
        key = key_from_bytes(provider, algorithm, sk, pk);
    OPENSSL_free(public_half);
    return key;
}

struct key *key_file_read(const struct provider *provider, const struct algorithm *algorithm,
                          const struct key_file_type *type, BIO *in)
{
    if (type->size > MAX_FILE_BYTES) {
        (void)FAIL(provider, REASON_KEY_FILE, "%ld bytes, over the limit of %d", type->size,
                   MAX_FILE_BYTES);
        return NULL;
    }

    const ASN1_ITEM *item =
        type->is_private ? ASN1_ITEM_rptr(private_key_info) : ASN1_ITEM_rptr(public_key_info);
    key_info *info = ASN1_item_d2i_bio(item, in, NULL);
    struct key *key = type->is_private ? private_key_of(provider, algorithm, info)
                                       : public_key_of(provider, algorithm, info);

    ASN1_item_free((ASN1_VALUE *)info, item);
    return key;
}
