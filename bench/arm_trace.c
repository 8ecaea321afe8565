/* What arm_estimate.py traces. Usage: arm_trace (narrow | ref) BITS TWO_ADICITY */
#define FORESHORE_ONE_UNIT
#include "../crypto_nike/common/unit.c"

#include "../crypto_nike/common/field/neon/backend.c"
#include "../crypto_nike/common/field/ref/kernels.c"
#include "../lib/system.c"

/* The trace is cut at this function. */
NO_INLINE static void trace_mark(void)
{
    __asm__ volatile("nop" : : : "memory");
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const unsigned bits = (unsigned)strtoul(argv[2], NULL, 10);
    const unsigned twos = (unsigned)strtoul(argv[3], NULL, 10);
    if (twos < 2 || twos + 2 > bits || bits > FIELD_MAX_BITS)
        return 2;

    /* The instructions depend only on those two numbers: p = 2^bits - 2^twos - 1 will do. */
    uint8_t p[FIELD_MAX_BITS / 8] = {0};
    for (unsigned i = 0; i < bits; i++)
        p[i / 8] |= (uint8_t)((i != twos) << i % 8);

    const allocator system = {foreshore_system_allocate, foreshore_system_release, NULL};
    field_shape shape;
    arena memory;
    field f;
    (strcmp(argv[1], "ref") == 0 ? field_shape_ref : narrow_shape)(&shape, bits, twos);
    if (!arena_open(&memory, &system, (size_t)1 << 20))
        return 1;
    field_open(&f, &shape, &memory, p, bits);
    const curve e = {.a = f.one, .c = f.one};
    const point q = point_new(&f);
    point_set(&f, &q, f.one, f.one);

    trace_mark();
    point_double(&f, &e, &q, &q);
    trace_mark();
    return 0;
}
