/* The work of a walk that retries, for keys at the edges of the key space, against fresh curves.
 * Usage: rounds samples set...  Prints: set, call, edge, Legendre symbols and inversions, products.
 * Each round takes one symbol, so the first count is the rounds plus a constant. */
#include "fixture.h"

static void count_call(fixture *f, call which, key_edge edge)
{
    field_counts counts = {0};
    f->ctx->setup.counts = &counts;
    SUCCEEDS(fixture_call(f, which));
    f->ctx->setup.counts = NULL;
    (void)printf("%s %s %d %llu %llu\n", f->set->name, call_names[which], (int)edge,
                 (unsigned long long)counts.inversions, (unsigned long long)counts.reductions);
}

static void sample_set(fixture *f, uint32_t samples)
{
    const size_t size = f->set->public_key_bytes;
    uint32_t number = 2;
    for (key_edge edge = 0; edge < EDGE_COUNT; edge++) {
        fixture_set_edge(f, edge);
        for (uint32_t i = 0; i < samples; i++) {
            fixture_move_peer(f, number++);
            count_call(f, CALL_derive, edge);
            if (i % 4 == 0 && library_has_lanes(f->ctx)) {
                for (size_t k = 1; k + 1 < BATCH_KEYS; k++)
                    memcpy(f->in.pks + k * size, f->in.pks, size);
                count_call(f, CALL_derive_batch, edge);
            }
        }
    }
}

int main(int argc, char **argv)
{
    static fixture f;
    for (int i = 2; i < argc; i++) {
        fixture_open(&f, argv[i], library_backend_at(0), (foreshore_hooks){0});
        if (!f.set->deterministic)
            sample_set(&f, (uint32_t)strtoul(argv[1], NULL, 10));
        fixture_close(&f);
    }
    return 0;
}
