#include "fuzz.h"

/* Larger sets share all their code with smaller ones, and would starve the fuzzer. */
#define FUZZ_MAX_BITS 2048
#define FUZZ_SMALL_BITS 256

uint8_t *fuzz_take(fuzz_input *input, size_t size)
{
    uint8_t *block = calloc(size, 1);
    const size_t taken = size_min(size, input->size);
    REQUIRE(block, "out of memory");
    memcpy(block, input->data, taken);
    input->data += taken;
    input->size -= taken;
    return block;
}

bool fuzz_is_below_p(const fuzz_input *input, const uint8_t *pk)
{
    int borrow = 0;
    for (size_t i = 0; i < input->set->curve_bytes; i++)
        borrow = pk[i] - input->ctx->setup.set->p[i] - borrow < 0;
    return borrow;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = memchr(data, 0, size);
    if (!end)
        return 0;
    const char *name = (const char *)data;
    const size_t skip = (size_t)(end - data) + 1;
    int first = 0;
    for (size_t k = 0; library_backend_at(k); k++) {
        foreshore_ctx *ctx = NULL;
        const int status = library_ctx_new(&ctx, name, library_backend_at(k), NULL);
        if (status == FORESHORE_ERROR_SET && !ctx && !foreshore_set_by_name(name))
            return 0;
        SUCCEEDS(status);
        const foreshore_set *set = foreshore_ctx_set(ctx);
        fuzz_input input = {ctx, set, set->prime_bits <= FUZZ_SMALL_BITS, data + skip, size - skip};
        const int summary = set->prime_bits <= FUZZ_MAX_BITS ? fuzz_target(&input) : 0;
        REQUIRE(k == 0 || summary == first, WHERE ": the back ends disagree", WHERE_IS(ctx));
        first = summary;
        foreshore_ctx_free(ctx);
    }
    return 0;
}
