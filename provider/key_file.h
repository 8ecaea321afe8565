/* Reads the DER of key files, as docs/key-files.md specifies them. */
#ifndef FORESHORE_PROVIDER_KEY_FILE_H
#define FORESHORE_PROVIDER_KEY_FILE_H

#include <openssl/bio.h>

#include "key.h"

#define KEY_FILE_OID_BYTES 64

/* What the first bytes of a file say that it is. */
struct key_file_type {
    /* Empty unless it begins as a PrivateKeyInfo or a SubjectPublicKeyInfo does. */
    char oid[KEY_FILE_OID_BYTES];
    bool is_private;
    long size;
};

/* Neither queues an error. The second leaves `in` where it was. */
struct key_file_type key_file_type_of(const uint8_t *der, long size);
struct key_file_type key_file_peek(BIO *in);

/* Reads a file whose OID is the algorithm's. NULL, with an error queued, if it is malformed. */
struct key *key_file_read(const struct provider *provider, const struct algorithm *algorithm,
                          const struct key_file_type *type, BIO *in);

#endif
