/* Usage: peak SET. For each back end, prints what foreshore_workspace_bytes() asks, and the most
 * that a call used: a call wipes its workspace up to its peak, and leaves the paint above that. */
#include <foreshore.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAINT 0xc3

static void *allocate(void *peak, size_t size)
{
    (void)peak;
    void *memory = malloc(size);
    return memory ? memset(memory, PAINT, size) : NULL;
}

static void release(void *user, void *memory, size_t size)
{
    size_t *peak = user;
    while (size > *peak && ((const uint8_t *)memory)[size - 1] == PAINT)
        size--;
    if (size > *peak)
        *peak = size;
    free(memory);
}

int main(int argc, char **argv)
{
    static uint8_t seed[FORESHORE_SEED_BYTES], pk[1200], sk[400], ss[FORESHORE_SHARED_SECRET_BYTES];
    if (argc != 2)
        return 2;
    for (size_t i = 0; foreshore_backend_at(i); i++) {
        const char *backend = foreshore_backend_at(i);
        size_t peak = 0;
        const foreshore_hooks hooks = {allocate, release, NULL, &peak};
        foreshore_ctx *ctx;
        if (foreshore_ctx_new(&ctx, argv[1], backend, &hooks) ||
            foreshore_keypair_from_seed(ctx, pk, sk, seed) || foreshore_derive(ctx, ss, pk, sk))
            return 1;
        foreshore_ctx_free(ctx);
        (void)printf("%s %zu %zu\n", backend, foreshore_workspace_bytes(argv[1], backend), peak);
    }
    return 0;
}
