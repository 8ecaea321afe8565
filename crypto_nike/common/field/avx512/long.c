/* The IFMA back end above 2060 bits: Karatsuba over register-sized blocks, and a reduction that
 * skips the zero limbs of p + 1, or folds with a table if there are few. */
#include "../karatsuba.h"
#include "blocks.h"

#define IFMA_SPARE_BITS 16
#define IFMA_FOLD_ROWS 40

/* ---- Blocks of any size up to IFMA_MAX_BLOCK ---- */

IFMA_INLINE void ifma_store_vectors(limb *t, const v8 *columns, size_t count)
{
    UNROLL
    for (size_t k = 0; k < count; k++)
        v8_store(t + 8 * k, columns[k]);
}

IFMA_INLINE void ifma_add_vectors(limb *t, const v8 *columns, size_t count)
{
    UNROLL
    for (size_t k = 0; k < count; k++)
        v8_store(t + 8 * k, v8_add(v8_load(t + 8 * k), columns[k]));
}

#define IFMA_BLOCK_CASE(a_size, b_size)                                                            \
    case 8 * (a_size) + (b_size):                                                                  \
        ifma_product(columns, a, a_size, b, b_size, 1);                                            \
        if (add)                                                                                   \
            ifma_add_vectors(t, columns, (a_size) + (b_size));                                     \
        else                                                                                       \
            ifma_store_vectors(t, columns, (a_size) + (b_size));                                   \
        break

/* t = a b, or t += a b, for a_size >= b_size. */
IFMA_TARGET static void ifma_block(limb *t, const limb *a, size_t a_size, const limb *b,
                                   size_t b_size, bool add)
{
    v8 columns[2 * IFMA_MAX_BLOCK];
    switch (8 * a_size + b_size) {
        IFMA_BLOCK_CASE(3, 1);
        IFMA_BLOCK_CASE(3, 2);
        IFMA_BLOCK_CASE(3, 3);
        IFMA_BLOCK_CASE(4, 1);
        IFMA_BLOCK_CASE(4, 2);
        IFMA_BLOCK_CASE(4, 3);
        IFMA_BLOCK_CASE(4, 4);
        IFMA_BLOCK_CASE(5, 1);
        IFMA_BLOCK_CASE(5, 2);
        IFMA_BLOCK_CASE(5, 3);
        IFMA_BLOCK_CASE(5, 4);
        IFMA_BLOCK_CASE(5, 5);
        IFMA_BLOCK_CASE(6, 1);
        IFMA_BLOCK_CASE(6, 2);
        IFMA_BLOCK_CASE(6, 3);
        IFMA_BLOCK_CASE(6, 4);
        IFMA_BLOCK_CASE(6, 5);
        IFMA_BLOCK_CASE(6, 6);
    default:
        CHECK(false);
    }
}

#define IFMA_SQUARE_CASE(size)                                                                     \
    case size:                                                                                     \
        ifma_square(columns, a, size, true, 1);                                                    \
        ifma_store_vectors(t, columns, 2 * (size_t)(size));                                        \
        break

IFMA_TARGET static void ifma_square_block(limb *t, const limb *a, size_t size)
{
    v8 columns[2 * IFMA_MAX_BLOCK];
    switch (size) {
        IFMA_SQUARE_CASE(3);
        IFMA_SQUARE_CASE(4);
        IFMA_SQUARE_CASE(5);
        IFMA_SQUARE_CASE(6);
    default:
        CHECK(false);
    }
}

/* The next of the fewest, near-equal blocks that cover `size` vectors: 3 or more, if size is. */
INLINE size_t ifma_next_block(size_t size)
{
    static const uint8_t first[] = {0, 1, 2, 3, 4, 5, 6, 4, 4, 5, 5, 6, 6};
    return size < sizeof first ? first[size] : 5;
}

/* t += a b, where a has at least 3 vectors. */
IFMA_TARGET static void ifma_multiply_add(limb *t, const limb *a, size_t a_size, const limb *b,
                                          size_t b_size)
{
    for (size_t j = 0, b_block = 0; j < b_size; j += b_block) {
        b_block = ifma_next_block(b_size - j);
        for (size_t i = 0, a_block = 0; i < a_size; i += a_block) {
            a_block = ifma_next_block(a_size - i);
            if (a_block >= b_block)
                ifma_block(t + 8 * (i + j), a + 8 * i, a_block, b + 8 * j, b_block, true);
            else
                ifma_block(t + 8 * (i + j), b + 8 * j, b_block, a + 8 * i, a_block, true);
        }
    }
}

/* ---- Karatsuba ---- */

IFMA_TARGET static void ifma_schoolbook(limb *t, const limb *a, const limb *b, size_t n)
{
    if (a == b)
        ifma_square_block(t, a, n / 8);
    else
        ifma_block(t, a, n / 8, b, n / 8, false);
}

IFMA_TARGET static ct_mask ifma_add_halves(limb *r, const limb *a, size_t low, size_t high)
{
    ifma_carry carry = ifma_carry_start();
    for (size_t at = 0; at < low; at += 8) {
        const v8 upper = at < high ? v8_load(a + low + at) : v8_zero();
        v8_store(r + at, ifma_carry_next(&carry, v8_add(v8_load(a + at), upper)));
    }
    return ct_from_bit(v8_greater(ifma_carry_rest(&carry), v8_zero()));
}

IFMA_TARGET static void ifma_recombine(limb *t, const limb *middle, size_t low, size_t high)
{
    for (size_t i = 0; i < low; i += 8) {
        const v8 shared = v8_sub(v8_load(t + low + i), v8_load(t + 2 * low + i));
        const v8 top = low + i < 2 * high ? v8_load(t + 3 * low + i) : v8_zero();
        v8_store(t + low + i, v8_add(v8_sub(v8_load(middle + i), v8_load(t + i)), shared));
        v8_store(t + 2 * low + i, v8_sub(v8_sub(v8_load(middle + low + i), top), shared));
    }
}

IFMA_TARGET static void ifma_add_carries(limb *t, const limb *a, ct_mask a_carry, const limb *b,
                                         ct_mask b_carry, size_t n)
{
    const v8 take_b = v8_lane_mask_opaque(a_carry), take_a = v8_lane_mask_opaque(b_carry);
    for (size_t at = 0; at < n; at += 8) {
        const v8 cross = v8_add(v8_and(take_a, v8_load(a + at)), v8_and(take_b, v8_load(b + at)));
        v8_store(t + at, v8_add(v8_load(t + at), cross));
    }
    v8_store(t + n, v8_sub(v8_load(t + n), v8_and(v8_and(take_a, take_b), v8_lane_mask(1))));
}

static const multiplier ifma_multiplier = {
    .column_words = 1,
    .granule = 8,
    .leaf = 8 * (size_t)IFMA_MAX_BLOCK,
    .leaf_square = 8 * (size_t)IFMA_MAX_BLOCK,
    .schoolbook = ifma_schoolbook,
    .add_halves = ifma_add_halves,
    .recombine = ifma_recombine,
    .add_carries = ifma_add_carries,
};

/* t += term, or t = term, modulo X^columns.
 *
 * Halves are summed with carries, so Karatsuba's columns are signed: below 2^59.2 in a leaf, and
 * each of at most two levels multiplies that by 4. One signed carry brings them to -2^11 or more,
 * and borrowing 2 from each next column makes them positive, and below 2^54. */
IFMA_INLINE void ifma_add_term(limb *t, const limb *term, size_t columns, bool first)
{
    const v8 borrowed = v8_splat(2 * (IFMA_MASK + 1)), two = v8_splat(2);
    v8 below = v8_zero();
    for (size_t at = 0; at < columns; at += 8) {
        const v8 x = v8_load(term + at), high = v8_sub(v8_carries_signed(x), two);
        const v8 y = v8_add(v8_add(v8_digits(x), borrowed), v8_window(below, high, 7));
        v8_store(t + at, first ? y : v8_add(y, v8_load(t + at)));
        below = high;
    }
}

/* ---- Reduction ---- */

/* Turns columns into digits in r, and returns the carry out of them. */
IFMA_INLINE v8 ifma_carry_columns(limb *r, const limb *t, size_t columns)
{
    ifma_carry carry = ifma_carry_start();
    for (size_t at = 0; at < columns; at += 8)
        v8_store(r + at, ifma_carry_next(&carry, v8_load(t + at)));
    return ifma_carry_rest(&carry);
}

/* t += the digits times `size` vectors of the rows. The top column spills into one more vector. */
IFMA_INLINE void ifma_fold_block(limb *t, size_t size, const limb *digits, const limb *rows,
                                 size_t count, size_t stride)
{
    v8 low[IFMA_MAX_BLOCK + 1], high[IFMA_MAX_BLOCK + 2];
    ifma_clear(low, size + 1);
    ifma_clear(high, size + 2);
    UNROLL_TWICE
    for (size_t i = 0; i < count; i++)
        ifma_add_row(low, high + 1, v8_splat(digits[i]), rows + i * stride, size);
    UNROLL
    for (size_t k = 0; k <= size; k++)
        low[k] = v8_add(low[k], v8_window(high[k], high[k + 1], 7));
    ifma_add_vectors(t, low, size + 1);
}

#define IFMA_FOLD_CASE(size)                                                                       \
    case size:                                                                                     \
        ifma_fold_block(t + 8 * k, size, digits, rows + 8 * k, count, n);                          \
        break

IFMA_TARGET static void ifma_fold_long(limb *t, const limb *digits, const limb *rows, size_t count,
                                       size_t n)
{
    for (size_t k = 0, block = 0; k < n / 8; k += block) {
        block = ifma_next_block(n / 8 - k);
        switch (block) {
            IFMA_FOLD_CASE(3);
            IFMA_FOLD_CASE(4);
            IFMA_FOLD_CASE(5);
            IFMA_FOLD_CASE(6);
        default:
            CHECK(false);
        }
    }
}

/* t += a b, for n limbs each, where t has two more vectors and has been through ifma_add_term(). */
IFMA_INLINE void ifma_karatsuba_add(limb *t, const limb *a, const limb *b, size_t n, limb *scratch)
{
    v8_store(scratch + 2 * n, v8_zero());
    karatsuba(&ifma_multiplier, scratch, a, b, n, scratch + 2 * n + 8);
    ifma_add_term(t, scratch, 2 * n + 8, false);
    const v8 last_borrow = v8_and(v8_splat(0 - (limb)2), v8_lane_mask(1));
    ifma_add_vectors(t + 2 * n + 8, &last_borrow, 1);
}

/* r = t / R mod p. The low n limbs go in chunks. Where X^zero divides p + 1, a chunk q is worth
 * q (p + 1). Otherwise it is folded, and one Montgomery digit follows the last. */
IFMA_TARGET static void ifma_reduce_long(const field *f, fp r, limb *t, limb *scratch)
{
    const size_t n = f->shape.limbs, zero = f->shape.zero_limbs, rows = f->shape.fold_rows;
    /* Karatsuba needs a chunk as long as the nonzero part of p + 1, and longer than a block. */
    const size_t odd = n - zero;
    const bool split = odd > ifma_multiplier.leaf && odd <= zero;
    for (size_t done = 0, chunk = 0; done < n; done += chunk, t += chunk) {
        chunk = size_min(split ? odd : zero + rows, n - done);
        const v8 rest = ifma_carry_columns(t, t, chunk);
        ifma_add_vectors(t + chunk, &rest, 1);
        if (split && chunk == odd && done + chunk < n)
            ifma_karatsuba_add(t + zero, f->p_plus_1 + zero, t, odd, scratch);
        else if (zero)
            ifma_multiply_add(t + zero, f->p_plus_1 + zero, odd / 8, t, chunk / 8);
        else
            ifma_fold_long(t + chunk, t, f->fold + (rows - chunk) * n, chunk, n);
    }
    if (zero) {
        ifma_carry_columns(r, t, n);
        return;
    }

    const v8 q = ifma_montgomery_digit(f, v8_load(t), 1);
    v8 p = v8_load(f->p), low = v8_mac_low(v8_load(t), p, q), extra = ifma_first_carry(low, 1);
    ifma_carry carry = ifma_carry_start();
    for (size_t at = 0; at < n; at += 8) {
        const v8 next_p = at + 8 < n ? v8_load(f->p + at + 8) : v8_zero();
        const v8 next = v8_mac_low(v8_load(t + at + 8), next_p, q);
        const v8 columns = v8_mac_high(v8_add(v8_window(low, next, 1), extra), p, q);
        v8_store(r + at, ifma_carry_next(&carry, columns));
        p = next_p;
        low = next;
        extra = v8_zero();
    }
}

/* ---- Kernels ---- */

IFMA_TARGET static void ifma_long_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                      ptrdiff_t b_step, size_t terms)
{
    const size_t n = f->shape.limbs;
    limb *t = f->scratch, *term = t + 2 * n + 8, *rest = term + 2 * n + 8;
    v8_store(term + 2 * n, v8_zero());
    for (size_t i = 0; i < terms; i++) {
        const ptrdiff_t index = (ptrdiff_t)i;
        karatsuba(&ifma_multiplier, term, a + index * a_step, b + index * b_step, n, rest);
        ifma_add_term(t, term, 2 * n + 8, i == 0);
    }
    ifma_reduce_long(f, r, t, term);
}

static void ifma_long_mul(const field *f, fp r, fp_in a, fp_in b)
{
    ifma_long_dot(f, r, a, 0, b, 0, 1);
}

static void ifma_long_sqr(const field *f, fp r, fp_in a)
{
    ifma_long_dot(f, r, a, 0, a, 0, 1);
}

IFMA_INLINE void ifma_long_sums(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    ifma_carry carries[2] = {ifma_carry_start(), ifma_carry_start()};
    const limb *offset = f->offset;
    for (size_t at = 0, n = f->shape.limbs; at < n; at += 8)
        ifma_add_sub_vector(offset, sum, difference, a, b, at, carries);
}

IFMA_TARGET static void ifma_long_add(const field *f, fp r, fp_in a, fp_in b)
{
    ifma_long_sums(f, r, NULL, a, b);
}

IFMA_TARGET static void ifma_long_sub(const field *f, fp r, fp_in a, fp_in b)
{
    ifma_long_sums(f, NULL, r, a, b);
}

IFMA_TARGET static void ifma_long_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    ifma_long_sums(f, sum, difference, a, b);
}

static const field_kernels ifma_long = {
    .mul = ifma_long_mul,
    .sqr = ifma_long_sqr,
    .dot = ifma_long_dot,
    .add = ifma_long_add,
    .sub = ifma_long_sub,
    .add_sub = ifma_long_add_sub,
    .cmov = ifma_cmov,
    .cswap = ifma_cswap,
    .is_zero = ifma_is_zero,
};

INTERNAL void ifma_shape_long(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    const size_t vector_bits = 8 * (size_t)IFMA_RADIX;
    const size_t n = 8 * size_div_up(bits + IFMA_SPARE_BITS, vector_bits);
    const size_t zero = size_min(8 * (two_adicity / vector_bits), n - 24);
    *shape =
        (field_shape){.kernels = &ifma_long,
                      .radix = IFMA_RADIX,
                      .limbs = n,
                      .stride = n,
                      .lanes = 1,
                      .scratch_words = 4 * n + 16 + karatsuba_scratch_words(&ifma_multiplier, n)};
    if (zero >= 16) {
        shape->zero_limbs = zero;
        shape->r_limbs = n;
        shape->unit_bits = 1;
        shape->prices = (field_prices){87, 52, 2};
    } else {
        /* The last chunk leaves up to IFMA_FOLD_ROWS p, and all the rest less than 2p. */
        shape->fold_rows = IFMA_FOLD_ROWS;
        shape->r_limbs = n + 1;
        shape->unit_bits = bit_length(IFMA_FOLD_ROWS + 1);
        shape->prices = (field_prices){88, 45, 2};
    }
}
