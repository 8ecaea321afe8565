/* Set names, secret keys and seeds. After the name: a secret key, then a seed. */
#include "fuzz.h"

static bool plainly_in_key_space(const nike_set *set, const int8_t *key)
{
    for (size_t i = 0; set->ranges && i < set->exponent_count; i++) {
        const exponent_range range = set->ranges[i];
        if (key[i] < range.low || key[i] > range.high || (key[i] - range.low) % range.step)
            return false;
    }
    for (size_t k = 0; k < set->batch_count; k++) {
        const key_batch batch = set->batches[k];
        int weight = 0;
        for (size_t i = 0; i < batch.size; i++) {
            if (abs(key[batch.start + i]) > (int)set->max_exponent)
                return false;
            weight += abs(key[batch.start + i]);
        }
        if (weight < batch.min_weight || weight > batch.max_weight)
            return false;
    }
    return !all_bytes_are(key, set->exponent_count, 0);
}

int fuzz_target(fuzz_input *input)
{
    const foreshore_ctx *ctx = input->ctx;
    const size_t pk_bytes = input->set->public_key_bytes;
    uint8_t *sk = fuzz_take(input, input->set->secret_key_bytes);
    uint8_t *seed = fuzz_take(input, FORESHORE_SEED_BYTES), *pk = fuzz_take(input, pk_bytes);
    const bool valid = plainly_in_key_space(ctx->setup.set, (const int8_t *)sk);
    const int wanted = valid ? FORESHORE_OK : FORESHORE_ERROR_SECRET_KEY;

    REQUIRE(foreshore_check_secret_key(ctx, sk) == wanted, "a wrong verdict on a secret key");
    int summary = wanted;
    if (input->small) {
        REQUIRE(foreshore_public_key(ctx, pk, sk) == wanted, "a wrong verdict on a secret key");
        /* Zeros are a refusal, or else the starting curve. */
        REQUIRE(valid ? all_bytes_are(pk, input->set->curve_bytes, 0) ||
                            foreshore_validate(ctx, pk) == FORESHORE_OK
                      : all_bytes_are(pk, pk_bytes, 0),
                "a bad public key was made");
        summary = pk[0] | pk[1] << 8;
    }
    SUCCEEDS(foreshore_secret_key_from_seed(ctx, sk, seed));
    REQUIRE(plainly_in_key_space(ctx->setup.set, (const int8_t *)sk), "a seed left the key space");
    free(sk);
    free(seed);
    free(pk);
    return summary;
}
