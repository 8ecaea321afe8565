/* One PEM block, in memory that is wiped. */
#ifndef FORESHORE_PROVIDER_PEM_BLOCK_H
#define FORESHORE_PROVIDER_PEM_BLOCK_H

#include <openssl/bio.h>
#include <stdbool.h>
#include <stdint.h>

struct pem_block {
    char *label;
    uint8_t *data;
    long size;
};

/* The next block of `in`. Queues no error. Free the block even after a failure. */
bool pem_block_read(struct pem_block *block, BIO *in);
void pem_block_free(struct pem_block *block);

#endif
