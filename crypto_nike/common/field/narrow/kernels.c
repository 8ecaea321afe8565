/* Vector kernels on narrow limbs: Karatsuba, and a reduction that skips the zero limbs of p + 1,
 * or folds with a table if there are few. */
#include "kernels.h"
#include "product.h"

/* Tuned on Zen 4 and Skylake. Lengths are in limbs. The table of 20 rows, used again
 * for each chunk, stays in the first-level cache at 2048 bits. */
#define NARROW_MIN_KARATSUBA 60
#define NARROW_FOLD_ROWS 20
#define NARROW_MIN_ZERO_LIMBS 24

/* ---- Reduction ---- */

#define NARROW_TILE_CASE(width)                                                                    \
    case width:                                                                                    \
        narrow_tile(t + at, width, digits, rows + at, count, n);                                   \
        break

/* Needs n of at least 6 vectors. */
VEC_TARGET static void narrow_fold(limb *t, const limb *digits, const limb *rows, size_t count,
                                   size_t n)
{
    for (size_t at = 0, width = 0; at < n; at += VEC_WIDTH * width) {
        width = narrow_next_piece((n - at) / VEC_WIDTH, NARROW_MAX_TILE);
        switch (width) {
            NARROW_TILE_CASE(6);
            NARROW_TILE_CASE(7);
            NARROW_TILE_CASE(8);
            NARROW_TILE_CASE(9);
            NARROW_TILE_CASE(10);
            NARROW_TILE_CASE(11);
            NARROW_TILE_CASE(12);
        default:
            CHECK(false);
        }
    }
}

/* The columns come first in the scratch space. A padded product may add zeros past their end. */
INLINE limb *narrow_spare(const field *f)
{
    return f->scratch + 3 * f->shape.padded_limbs;
}

/* t += a b, for `padded` as narrow_product() takes it, or 0. */
VEC_TARGET static void narrow_multiply_add(const field *f, limb *t, const limb *a, size_t a_limbs,
                                           const limb *b, size_t b_limbs, size_t padded)
{
    if (padded)
        narrow_product(t, true, a, a_limbs, b, b_limbs, padded, narrow_spare(f));
    else
        narrow_strips(t, b, b_limbs, a, a_limbs);
}

/* r = t / R mod p. The low n limbs go in chunks. Where X^zero divides p + 1, a chunk q is worth
 * q (p + 1). Otherwise it is folded with the table. */
VEC_TARGET static void narrow_reduce(const field *f, fp r, limb *t)
{
    const size_t n = f->shape.limbs, zero = f->shape.zero_limbs, rows = f->shape.fold_rows;
    const size_t odd = f->shape.odd_limbs, padded = f->shape.padded_odd_limbs;
    for (size_t done = 0, chunk = 0; done < n; done += chunk, t += chunk) {
        chunk = size_min(padded ? size_min(padded, zero) : zero + rows, n - done);
        const vec rest = narrow_carry_columns(f, t, t, chunk);
        vec_store(t + chunk, vec_add(vec_load(t + chunk), rest));
        if (zero)
            narrow_multiply_add(f, t + zero, f->p_plus_1 + zero, odd, t, chunk,
                                3 * chunk > 2 * padded ? padded : 0);
        else
            narrow_fold(t + chunk, t, f->fold + (rows - chunk) * n, chunk, n);
    }
    narrow_carry_columns(f, r, t, n);
}

/* ---- Kernels ---- */

/* The limb products that a column can take, with room for one carry. */
INLINE size_t narrow_capacity(unsigned radix)
{
    return ((size_t)1 << (64 - 2 * radix)) - 2;
}

VEC_TARGET static void narrow_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                  ptrdiff_t b_step, size_t terms)
{
    const size_t n = f->shape.limbs, capacity = narrow_capacity(f->shape.radix);
    const size_t padded = f->shape.padded_limbs;
    limb *t = f->scratch;
    if (padded) {
        narrow_product(t, false, a, n, b, n, padded, narrow_spare(f));
    } else {
        memset(t, 0, 2 * n * sizeof(limb));
        narrow_strips(t, a, n, b, n);
    }
    for (size_t load = n;; load += n) {
        if (load + n > capacity) {
            narrow_carry carry = narrow_carry_start(f);
            for (size_t at = 0; at < 2 * n; at += VEC_WIDTH)
                vec_store(t + at, narrow_carry_next(&carry, vec_load(t + at)));
            load = 0;
        }
        if (--terms == 0)
            break;
        a += a_step;
        b += b_step;
        narrow_multiply_add(f, t, a, n, b, n, padded);
    }
    narrow_reduce(f, r, t);
}

static void narrow_mul(const field *f, fp r, fp_in a, fp_in b)
{
    narrow_dot(f, r, a, 0, b, 0, 1);
}

static void narrow_sqr(const field *f, fp r, fp_in a)
{
    narrow_dot(f, r, a, 0, a, 0, 1);
}

/* Either output may be NULL. */
VEC_INLINE void narrow_sums(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    narrow_carry plus = narrow_carry_start(f), minus = plus;
    const limb *offset = f->offset;
    for (size_t at = 0, n = f->shape.limbs; at < n; at += VEC_WIDTH) {
        const vec x = vec_load(a + at), y = vec_load(b + at);
        if (sum)
            vec_store(sum + at, narrow_carry_next(&plus, vec_add(x, y)));
        if (difference) {
            const vec columns = vec_sub(vec_add(x, vec_load(offset + at)), y);
            vec_store(difference + at, narrow_carry_next(&minus, columns));
        }
    }
}

VEC_TARGET static void narrow_add(const field *f, fp r, fp_in a, fp_in b)
{
    narrow_sums(f, r, NULL, a, b);
}

VEC_TARGET static void narrow_sub(const field *f, fp r, fp_in a, fp_in b)
{
    narrow_sums(f, NULL, r, a, b);
}

VEC_TARGET static void narrow_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    narrow_sums(f, sum, difference, a, b);
}

VEC_TARGET INTERNAL void narrow_cmov(fp r, fp_in a, size_t words, ct_mask move)
{
    const vec mask = vec_splat(ct_opaque(move));
    for (size_t at = 0; at < words; at += VEC_WIDTH) {
        const vec x = vec_load(r + at);
        vec_store(r + at, vec_xor(x, vec_and(mask, vec_xor(x, vec_load(a + at)))));
    }
}

VEC_TARGET INTERNAL void narrow_cswap(fp a, fp b, size_t words, ct_mask swap)
{
    const vec mask = vec_splat(ct_opaque(swap));
    for (size_t at = 0; at < words; at += VEC_WIDTH) {
        const vec x = vec_load(a + at), y = vec_load(b + at);
        const vec difference = vec_and(mask, vec_xor(x, y));
        vec_store(a + at, vec_xor(x, difference));
        vec_store(b + at, vec_xor(y, difference));
    }
}

static const field_kernels narrow_kernels = {
    .mul = narrow_mul,
    .sqr = narrow_sqr,
    .dot = narrow_dot,
    .add = narrow_add,
    .sub = narrow_sub,
    .add_sub = narrow_add_sub,
    .cmov = narrow_cmov,
    .cswap = narrow_cswap,
};

/* An offset is at most 64 units, so values stay below 2^8 units, and a sum of 32 products below
 * 2^21 square units. Divided by R, that must stay below half a unit. */
static void narrow_shape_at(field_shape *shape, unsigned bits, unsigned two_adicity, unsigned radix)
{
    const size_t zero = (size_t)two_adicity / radix / VEC_WIDTH * VEC_WIDTH;
    const bool sparse = zero >= NARROW_MIN_ZERO_LIMBS;
    const unsigned unit_bits = sparse ? 2 : radix + 1 + bit_length(NARROW_FOLD_ROWS);
    const size_t n = VEC_WIDTH * size_div_up(bits + unit_bits + 22, VEC_WIDTH * (size_t)radix);
    const size_t nonzero = size_max(size_div_up(bits + unit_bits + 8, radix), n - (VEC_WIDTH - 1));
    const size_t padded = narrow_padded_limbs(nonzero);
    *shape = (field_shape){.kernels = &narrow_kernels,
                           .radix = radix,
                           .unit_bits = unit_bits,
                           .limbs = n,
                           .r_limbs = n,
                           .stride = n,
                           .lanes = 1,
                           .partial_carries = true,
                           .padded_limbs = n >= NARROW_MIN_KARATSUBA ? padded : 0,
                           .scratch_words = 3 * padded + narrow_product_scratch_words(padded)};
    if (sparse) {
        shape->zero_limbs = zero;
        shape->odd_limbs = VEC_WIDTH * size_div_up(bits + 1, VEC_WIDTH * (size_t)radix) - zero;
        if (shape->odd_limbs >= NARROW_MIN_KARATSUBA)
            shape->padded_odd_limbs = narrow_padded_limbs(size_div_up(bits + 1, radix) - zero);
        shape->prices = (field_prices){97, 62, 2};
    } else {
        shape->fold_rows = NARROW_FOLD_ROWS;
        shape->prices = (field_prices){98, 42, 3};
    }
}

INTERNAL void narrow_shape(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    narrow_shape_at(shape, bits, two_adicity, 28);
    if (shape->padded_limbs > NARROW_MAX_PADDED_AT_28_BITS)
        narrow_shape_at(shape, bits, two_adicity, 27);
}
