/* The library with its operation counters, for bench/run.py. */
#define FORESHORE_COUNT
#include "../lib/foreshore.c"

#include "../lib/system.c"

/* Adds the operations of every later call on ctx to *counts. */
void bench_count_into(foreshore_ctx *ctx, field_counts *counts)
{
    ctx->setup.counts = counts;
}
