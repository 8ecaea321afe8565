/* What a build offers, through the public API alone. Usage: survey SET PK SK [batch], with
 * the keys in hexadecimal. Prints the sets, the status of a key pair from the system's random
 * source, and then each back end with its shared curve, or its status. */
#include <foreshore.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_BYTES 1200
#define BATCH_KEYS 8

static void from_hex(uint8_t *bytes, const char *hex)
{
    for (size_t i = 0; i < KEY_BYTES && hex[2 * i]; i++)
        bytes[i] = (uint8_t)strtoul((const char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
}

static const char *draw_keys(const char *set)
{
    static uint8_t pk[KEY_BYTES], sk[2][KEY_BYTES];
    foreshore_ctx *ctx;
    int status = foreshore_ctx_new(&ctx, set, NULL, NULL);
    for (size_t i = 0; i < 2 && status == FORESHORE_OK; i++)
        status = foreshore_keypair(ctx, pk, sk[i]);
    foreshore_ctx_free(ctx);
    return !status && !memcmp(sk[0], sk[1], KEY_BYTES) ? "one key" : foreshore_strerror(status);
}

/* Whether a batch that fills the lanes agrees with a single call. */
static int batch_agrees(const foreshore_ctx *ctx, const uint8_t *pk, const uint8_t *sk)
{
    static uint8_t pks[BATCH_KEYS * KEY_BYTES];
    uint8_t one[FORESHORE_SHARED_SECRET_BYTES], many[BATCH_KEYS][sizeof one];
    int verdicts[BATCH_KEYS];
    const size_t size = foreshore_ctx_set(ctx)->public_key_bytes;
    for (size_t i = 0; i < BATCH_KEYS; i++)
        memcpy(pks + i * size, pk, size);
    int agrees = !foreshore_derive(ctx, one, pk, sk) &&
                 !foreshore_derive_batch(ctx, (uint8_t *)many, verdicts, pks, BATCH_KEYS, sk);
    for (size_t i = 0; i < BATCH_KEYS; i++)
        agrees = agrees && !verdicts[i] && !memcmp(many[i], one, sizeof one);
    return agrees;
}

int main(int argc, char **argv)
{
    static uint8_t pk[KEY_BYTES], sk[KEY_BYTES], shared[KEY_BYTES];
    if (argc < 4)
        return 2;
    from_hex(pk, argv[2]);
    from_hex(sk, argv[3]);
    for (size_t i = 0; i < foreshore_set_count(); i++)
        (void)printf("%s ", foreshore_set_at(i)->name);
    (void)printf("\n%s\n", draw_keys(argv[1]));

    for (size_t i = 0; foreshore_backend_at(i); i++) {
        foreshore_ctx *ctx;
        int status = foreshore_ctx_new(&ctx, argv[1], foreshore_backend_at(i), NULL);
        if (status == FORESHORE_OK)
            status = foreshore_derive_raw(ctx, shared, pk, sk);
        (void)printf("%s %s", foreshore_backend_at(i), status ? foreshore_strerror(status) : "");
        for (size_t k = 0; !status && k < foreshore_ctx_set(ctx)->curve_bytes; k++)
            (void)printf("%02x", shared[k]);
        if (!status && argc > 4 && strcmp(foreshore_backend_at(i), "ref") != 0)
            (void)printf("%s", batch_agrees(ctx, pk, sk) ? "" : ", but the batch differs");
        (void)printf("\n");
        foreshore_ctx_free(ctx);
    }
    return 0;
}
