/* Recognises the hybrid files of Python 0.1.0: an X25519 key and a plain key, in two PEM blocks.
 * Left alone, OpenSSL would use the first block and say nothing of the second. */
#ifndef FORESHORE_PROVIDER_TWO_BLOCKS_H
#define FORESHORE_PROVIDER_TWO_BLOCKS_H

#include "pem_block.h"
#include "provider.h"

struct passphrase_source {
    OSSL_PASSPHRASE_CALLBACK *ask;
    void *argument;
};

/* Whether `first` and the next block of `in` are such a pair. Queues no error. */
bool is_two_block_hybrid(const struct provider *provider, const struct pem_block *first, BIO *in,
                         struct passphrase_source source);

#endif
