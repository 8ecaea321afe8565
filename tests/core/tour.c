/* Every call of the API, with buffers of exactly the stated sizes, for the sanitizers.
 *
 *   tour BACK_END ROUNDS SET...    a set's name may end in '-', for one key pair and its validation
 *   tour planted overflow|shift|none */
#include "../toys/toys.h"

#include <stdio.h>

#define BATCH 9
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__))

static void fail(int line)
{
    printf("tour.c:%d does not hold\n", line);
    exit(1);
}

static uint8_t *buffer(size_t size)
{
    uint8_t *memory = malloc(size);
    REQUIRE(memory);
    return memory;
}

static int counting_random(void *user, uint8_t *out, size_t size)
{
    memset(out, 0, size);
    memcpy(out, user, sizeof(unsigned));
    ++*(unsigned *)user;
    return 0;
}

static void tour_batch(const foreshore_ctx *ctx, const uint8_t *pk, const uint8_t *sk,
                       const uint8_t *ss)
{
    const size_t size = foreshore_ctx_set(ctx)->public_key_bytes, each = 32;
    uint8_t *pks = buffer(BATCH * size), *secrets = buffer(BATCH * each);
    int verdicts[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        memcpy(pks + i * size, pk, size);
    memset(pks, 0xff, size);
    REQUIRE(!foreshore_derive_batch(ctx, secrets, verdicts, pks, BATCH, sk));
    REQUIRE(verdicts[0] == FORESHORE_ERROR_PUBLIC_KEY);
    for (size_t i = 1; i < BATCH; i++)
        REQUIRE(!verdicts[i] && !memcmp(secrets + i * each, ss, each));
    free(pks);
    free(secrets);
}

static void tour(const foreshore_ctx *ctx, bool brief)
{
    const foreshore_set *set = foreshore_ctx_set(ctx);
    uint8_t *pk = buffer(set->public_key_bytes), *sk = buffer(set->secret_key_bytes);
    uint8_t *ct = buffer(set->public_key_bytes), *kem_sk = buffer(set->kem_secret_key_bytes);
    uint8_t *shared = buffer(set->curve_bytes), *ss = buffer(32), *again = buffer(32);
    foreshore_peer *peer = NULL;

    /* A toy's key is now and then the starting curve. */
    do
        REQUIRE(!foreshore_kem_keypair(ctx, pk, kem_sk));
    while (foreshore_peer_new(ctx, &peer, NULL, pk));
    if (!brief) {
        do
            REQUIRE(!foreshore_peer_encapsulate(peer, ct, ss));
        while (foreshore_validate(ctx, ct));
        REQUIRE(!foreshore_kem_decapsulate(ctx, again, ct, kem_sk) && !memcmp(ss, again, 32));
        REQUIRE(!foreshore_keypair(ctx, ct, sk) && !foreshore_check_secret_key(ctx, sk));
        REQUIRE(!foreshore_derive_raw(ctx, shared, pk, sk) && !foreshore_peer_blind(peer, ct, sk));
        REQUIRE(!memcmp(shared, ct, set->curve_bytes) && !foreshore_derive(ctx, ss, pk, sk));
        tour_batch(ctx, pk, sk, ss);
    }
    memset(sk, 0x80, set->secret_key_bytes);
    REQUIRE(foreshore_public_key(ctx, ct, sk) == FORESHORE_ERROR_SECRET_KEY);

    foreshore_peer_free(peer);
    uint8_t *const all[] = {pk, sk, ct, kem_sk, shared, ss, again};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
}

int main(int argc, char **argv)
{
    foreshore_ctx *ctx = NULL;
    unsigned counter = 0;
    const foreshore_hooks hooks = {.random = counting_random, .user = &counter};
    REQUIRE(argc > 2);
    if (strcmp(argv[1], "planted") == 0) {
        REQUIRE(!toy_ctx_new(&ctx, "toytiny", "ref", &hooks));
        const bool overflow = strcmp(argv[2], "overflow") == 0;
        uint8_t *key = buffer(foreshore_ctx_set(ctx)->secret_key_bytes - overflow);
        const uint8_t seed[FORESHORE_SEED_BYTES] = {0};
        /* 64, or one too many. It comes from argc, so that only a run can tell. */
        const unsigned bits = 61 + (unsigned)argc + (strcmp(argv[2], "shift") == 0);
        const int status = !limb_mask(bits) || foreshore_secret_key_from_seed(ctx, key, seed);
        free(key);
        foreshore_ctx_free(ctx);
        return status;
    }
    for (int i = 3; i < argc; i++) {
        char *dash = strchr(argv[i], '-');
        if (dash)
            *dash = '\0';
        REQUIRE(!toy_ctx_new(&ctx, argv[i], argv[1], &hooks));
        for (unsigned long round = strtoul(argv[2], NULL, 10); round; round--)
            tour(ctx, dash != NULL);
        foreshore_ctx_free(ctx);
    }
    return 0;
}
