#include <openssl/err.h>
#include <openssl/pem.h>

#include "pem_block.h"

bool pem_block_read(struct pem_block *block, BIO *in)
{
    char *header = NULL;

    *block = (struct pem_block){0};
    ERR_set_mark();

    const bool found =
        PEM_read_bio_ex(in, &block->label, &header, &block->data, &block->size, PEM_FLAG_SECURE);

    ERR_pop_to_mark();
    OPENSSL_secure_free(header);
    return found;
}

void pem_block_free(struct pem_block *block)
{
    OPENSSL_secure_clear_free(block->data, (size_t)block->size);
    OPENSSL_secure_free(block->label);
}
