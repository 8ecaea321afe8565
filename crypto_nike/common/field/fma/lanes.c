/* Four elements side by side: vector i holds limb i of each. See schedule.h for the method.
 *
 * Columns are signed. One takes at most 12 low halves, each below 2^51 in size, from each pair of
 * blocks. 33 products of 7 blocks thus stay below 2^62.5, and their high halves below 2^60.5. */
#include "../backends.h"
#include "../limbs.h"
#include "schedule.h"

/* Up to this many limbs, a block is one triple. */
#define FMA_SHORT_LIMBS (3 * (size_t)FMA_MAX_BLOCKS)

/* A loop over a block's limbs, with a count that is constant before inlining too. */
#define FMA_EACH_LIMB(i, block)                                                                    \
    UNROLL                                                                                         \
    for (size_t i = 0; (i) < FMA_MAX_BLOCK; (i)++)                                                 \
        if ((i) < (block))

/* Turns a block's columns into digits, and returns the carry out of them. */
FMA_INLINE fma_words fma_carry(fma_words *t, size_t block)
{
    fma_words carry = fma_splat(0);
    FMA_EACH_LIMB (i, block) {
        const fma_words column = t[i] + carry;
        t[i] = column & FMA_MASK;
        carry = fma_carries(column);
    }
    return carry;
}

/* ---- Evaluation and interpolation ---- */

FMA_INLINE void fma_evaluate_triple(fma_factor *r, fma_factor x, fma_factor y, fma_factor z)
{
    r[0] = x;
    r[1] = y;
    r[2] = z;
    r[3] = x - y;
    r[4] = x - z;
    r[5] = y - z;
}

FMA_INLINE void fma_evaluate_block(fma_factor *r, const fma_words *digits, size_t block)
{
    fma_factor x[FMA_MAX_BLOCK] = {0};
    FMA_EACH_LIMB (i, block)
        x[i] = fma_factor_of(digits[i]);
    fma_evaluate_triple(r, x[0], x[1], x[2]);
    if (block == 6) {
        fma_evaluate_triple(r + 6, x[3], x[4], x[5]);
        fma_evaluate_triple(r + 12, x[0] - x[3], x[1] - x[4], x[2] - x[5]);
    }
}

FMA_INLINE void fma_evaluate(const fma_state *s, size_t array, fp_in a, size_t block)
{
    fma_factor *r = s->points[array];
    NO_UNROLL
    for (size_t k = 0, m = s->blocks; k < m; k++)
        fma_evaluate_block(r + k * fma_points(block), (const fma_words *)a + k * block, block);
}

FMA_INLINE void fma_add_pairs(fma_sum *sums, const fma_factor *points, const fma_pair *pair,
                              const fma_pair *end)
{
    NO_UNROLL
    for (; pair < end; pair++) {
        const fma_factor *a = (const fma_factor *)((const uint8_t *)points + pair->a);
        const fma_factor *b = (const fma_factor *)((const uint8_t *)points + pair->b);
        __asm__("" : "+r"(a), "+r"(b)); /* an indexed address would cost a micro-operation */
        UNROLL
        for (size_t i = 0; i < 6; i++)
            fma_mac(&sums[i], a + i, b + i);
    }
}

FMA_INLINE void fma_interpolate_triple(fma_words *r, const fma_words *v)
{
    const fma_words first = v[0] + v[1];
    r[0] = v[0];
    r[1] = first - v[3];
    r[2] = first + v[2] - v[4];
    r[3] = v[1] + v[2] - v[5];
    r[4] = v[2];
}

/* The six columns that six points give. */
FMA_INLINE void fma_triple_columns(fma_words *r, const fma_step *step, const fma_factor *points)
{
    fma_sum sums[6];
    fma_words low[6], high[6], above[5];
    UNROLL
    for (size_t i = 0; i < 6; i++)
        sums[i] = step->start;
    if (step->twice) {
        fma_add_pairs(sums, points, step->pairs, step->pairs + step->twice);
        UNROLL
        for (size_t i = 0; i < 6; i++)
            sums[i] = (fma_sum){2 * sums[i].low, 2 * sums[i].high};
    }
    fma_add_pairs(sums, points, step->pairs + step->twice, step->pairs + step->count);
    UNROLL
    for (size_t i = 0; i < 6; i++) {
        low[i] = sums[i].low;
        high[i] = sums[i].high;
    }
    fma_interpolate_triple(r, low);
    fma_interpolate_triple(above, high);
    UNROLL
    for (size_t i = 1; i < 5; i++)
        r[i] += 2 * above[i - 1];
    r[5] = 2 * above[4];
}

/* Adds a step's products to the block t, and writes those of the next block. */
FMA_INLINE void fma_add_step(fma_words *t, const fma_state *s, const fma_step *step, size_t block)
{
    fma_words triples[3][6];
    if (block == 3) {
        fma_triple_columns(triples[0], step, s->points[0]);
        FMA_EACH_LIMB (i, 3) {
            t[i] += triples[0][i];
            t[i + 3] = triples[0][i + 3];
        }
        return;
    }
    NO_UNROLL
    for (size_t k = 0; k < 3; k++)
        fma_triple_columns(triples[k], step, s->points[0] + 6 * k);
    FMA_EACH_LIMB (i, 3) {
        const fma_words shared = triples[0][i + 3] + triples[1][i];
        t[i] += triples[0][i];
        t[i + 3] += shared + triples[0][i] - triples[2][i];
        t[i + 6] = shared + triples[1][i + 3] - triples[2][i + 3];
        t[i + 9] = triples[1][i + 3];
    }
}

/* ---- Products ---- */

/* Montgomery's step: finds q for the digits t, and adds q times the first block of p. */
FMA_INLINE void fma_clear_block(fma_words *t, fma_words *above, const fma_state *s, size_t block)
{
    fma_words q[FMA_MAX_BLOCK], high = fma_splat(0), sum[2 * FMA_MAX_BLOCK];
    fma_factor x[FMA_MAX_BLOCK];
    FMA_EACH_LIMB (k, block) {
        fma_sum column = fma_sum_for(2 * (k + 1));
        x[k] = fma_factor_of(t[k]);
        FMA_EACH_LIMB (i, k + 1)
            fma_mac(&column, &x[i], &s->inverse[k - i]);
        q[k] = column.low + 2 * high;
        high = column.high;
        sum[k] = t[k];
    }
    fma_carry(q, block);
    fma_evaluate_block(s->points[FMA_Q] + s->folded * fma_points(block), q, block);
    fma_add_step(sum, s, &s->montgomery, block);
    above[0] += fma_carry(sum, block);
    FMA_EACH_LIMB (i, block)
        above[i] += sum[block + i];
}

/* Runs a schedule on the evaluated factors. With `summed`, the scratch columns are added. An
 * unreduced product is left there, and any other in r. */
FMA_INLINE void fma_run(fma_state *s, fp r, fma_schedule kind, bool summed, size_t block)
{
    const size_t m = s->blocks;
    fma_words t[2 * FMA_MAX_BLOCK];
    FMA_EACH_LIMB (i, block)
        t[block + i] = fma_splat(0);
    NO_UNROLL
    for (size_t k = 0; k < 2 * m; k++) {
        fma_words *columns = s->columns + k * block;
        FMA_EACH_LIMB (i, block)
            t[i] = t[block + i];
        if (summed) {
            FMA_EACH_LIMB (i, block)
                t[i] += columns[i];
        }
        if (k + 1 < 2 * m)
            fma_add_step(t, s, &s->steps[kind][k], block);
        if (kind == FMA_UNREDUCED) {
            FMA_EACH_LIMB (i, block)
                columns[i] = t[i];
            continue;
        }
        t[block] += fma_carry(t, block);
        if (k < s->folded) {
            fma_evaluate_block(s->points[FMA_Q] + k * fma_points(block), t, block);
        } else if (k < m) {
            fma_clear_block(t, t + block, s, block);
        } else {
            FMA_EACH_LIMB (i, block)
                ((fma_words *)r)[(k - m) * block + i] = t[i];
        }
    }
}

FMA_INLINE void fma_sum_of_products(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                    ptrdiff_t b_step, size_t terms, size_t block)
{
    fma_state *s = (fma_state *)f->scratch;
    const bool square = a == b && terms == 1;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)terms; i++) {
        const fma_schedule last = square ? FMA_SQUARE : FMA_PRODUCT;
        fma_evaluate(s, FMA_A, a + i * a_step, block);
        if (!square)
            fma_evaluate(s, FMA_B, b + i * b_step, block);
        fma_run(s, r, (size_t)i + 1 < terms ? FMA_UNREDUCED : last, i > 0, block);
    }
}

FMA_TARGET static void fma_short_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                     ptrdiff_t b_step, size_t terms)
{
    fma_sum_of_products(f, r, a, a_step, b, b_step, terms, 3);
}

FMA_TARGET static void fma_long_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                    ptrdiff_t b_step, size_t terms)
{
    fma_sum_of_products(f, r, a, a_step, b, b_step, terms, 6);
}

static void fma_mul(const field *f, fp r, fp_in a, fp_in b)
{
    f->op.dot(f, r, a, 0, b, 0, 1);
}

static void fma_sqr(const field *f, fp r, fp_in a)
{
    f->op.dot(f, r, a, 0, a, 0, 1);
}

/* ---- Constants ---- */

FMA_TARGET static void fma_prepare(field *f)
{
    fma_state *s = (fma_state *)f->scratch;
    const size_t block = f->shape.fold_rows, n = f->shape.limbs;
    fma_make_schedules(s, &f->shape);
    for (size_t array = FMA_FOLD; array <= FMA_P; array++) {
        for (size_t i = 0; i < n; i++)
            s->columns[i] = fma_splat((array == FMA_P ? f->p : f->fold)[i]);
        fma_evaluate(s, array, (fp_in)s->columns, block);
    }
    /* Each row of the table came from the next by one digit of -1/p. */
    for (size_t i = 0; i < block; i++)
        s->inverse[i] =
            fma_factor_of(fma_splat(f->fold[(block - i) * n] * f->p_inverse & FMA_MASK));
}

/* ---- Sums and moves ---- */

/* Either output may be NULL. */
FMA_INLINE void fma_sums(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    const limb *offset = f->offset;
    fma_words plus = fma_splat(0), minus = plus;
    for (size_t i = 0, n = f->shape.limbs; i < n; i++) {
        const fma_words x = ((const fma_words *)a)[i], y = ((const fma_words *)b)[i];
        plus = x + y + (plus >> FMA_RADIX);
        minus = x + offset[i] - y + (minus >> FMA_RADIX);
        if (sum)
            ((fma_words *)sum)[i] = plus & FMA_MASK;
        if (difference)
            ((fma_words *)difference)[i] = minus & FMA_MASK;
    }
}

FMA_TARGET static void fma_add(const field *f, fp r, fp_in a, fp_in b)
{
    fma_sums(f, r, NULL, a, b);
}

FMA_TARGET static void fma_sub(const field *f, fp r, fp_in a, fp_in b)
{
    fma_sums(f, NULL, r, a, b);
}

FMA_TARGET static void fma_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    fma_sums(f, sum, difference, a, b);
}

FMA_TARGET static void fma_cmov(fp r, fp_in a, size_t words, ct_mask move)
{
    const fma_words mask = fma_lane_mask(move), *y = (const fma_words *)a;
    for (fma_words *x = (fma_words *)r, *end = x + words / 4; x < end; x++, y++)
        *x ^= mask & (*x ^ *y);
}

FMA_TARGET static void fma_cswap(fp a, fp b, size_t words, ct_mask swap)
{
    const fma_words mask = fma_lane_mask(swap);
    for (fma_words *x = (fma_words *)a, *y = (fma_words *)b, *end = x + words / 4; x < end;) {
        const fma_words difference = mask & (*x ^ *y);
        *x++ ^= difference;
        *y++ ^= difference;
    }
}

#define FMA_KERNELS(dot_kernel)                                                                    \
    {                                                                                              \
        .mul = fma_mul, .sqr = fma_sqr, .dot = (dot_kernel), .add = fma_add, .sub = fma_sub,       \
        .add_sub = fma_add_sub, .cmov = fma_cmov, .cswap = fma_cswap,                              \
    }

/* Reduction adds less than 2p, and a unit is 4p. Values reach 64p, so 32 products sum to at most
 * 2^17 p^2, which R must bring below 2p. */
INTERNAL void field_shape_fma_lanes(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    static const field_kernels kernels[] = {FMA_KERNELS(fma_short_dot), FMA_KERNELS(fma_long_dot)};
    const size_t needed = size_div_up(bits + 16, FMA_RADIX);
    const size_t block = needed <= FMA_SHORT_LIMBS ? 3 : 6, blocks = size_div_up(needed, block);
    const size_t points = FMA_ARRAYS * blocks * fma_points(block), n = blocks * block;
    *shape = (field_shape){.kernels = &kernels[block == 6],
                           .prepare = fma_prepare,
                           .radix = FMA_RADIX,
                           .unit_bits = 2,
                           .limbs = n,
                           .r_limbs = n,
                           .stride = 4 * n,
                           .lanes = 4,
                           .zero_limbs = two_adicity / FMA_RADIX / block * block,
                           .fold_rows = block,
                           .scratch_words = sizeof(fma_state) / sizeof(limb) + 4 * points,
                           .prices = {81, 62, 2},
                           .lanes_price = blocks == 4 && block == 3 ? 400 : 310};
}
