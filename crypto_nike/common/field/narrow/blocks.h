/* Building blocks on limbs of 27 or 28 bits, across a vector. Columns are plain sums of 64-bit
 * products, and carries are only ever moved one limb up, so a limb may slightly exceed X. */
#ifndef FORESHORE_FIELD_NARROW_BLOCKS_H
#define FORESHORE_FIELD_NARROW_BLOCKS_H

#include "../limbs.h"
#include "vector.h"

/* A strip of w vectors takes 2w + 1 of the 16 registers, and a tile of w takes w + 2. */
#define NARROW_MAX_STRIP 7
#define NARROW_MAX_TILE 12
/* A block of w by w takes at least 2w + 2. */
#define NARROW_MAX_BLOCK 7

/* ---- Carries ---- */

typedef struct {
    vec mask, pending;
    unsigned radix;
} narrow_carry;

VEC_INLINE narrow_carry narrow_carry_start(const field *f)
{
    return (narrow_carry){vec_splat(limb_mask(f->shape.radix)), vec_splat(0), f->shape.radix};
}

VEC_INLINE vec narrow_carry_next(narrow_carry *carry, vec columns)
{
    const vec incoming = vec_push(&carry->pending, vec_shift(columns, carry->radix));
    return vec_add(vec_and(columns, carry->mask), incoming);
}

/* Two passes take any columns to limbs below X + 2^10. Returns the carry out of them, in lane 0. */
VEC_INLINE vec narrow_carry_columns(const field *f, limb *r, const limb *t, size_t columns)
{
    narrow_carry first = narrow_carry_start(f), second = first;
    UNROLL_TWICE
    for (size_t at = 0; at < columns; at += VEC_WIDTH)
        vec_store(r + at, narrow_carry_next(&second, narrow_carry_next(&first, vec_load(t + at))));
    vec rest = vec_add(first.pending, second.pending);
    return vec_push(&rest, vec_splat(0));
}

/* ---- Products ---- */

/* t += a b, for `width` vectors of a, which stay in registers while the limbs of b stream past.
 * Each lane of b has its own pass, so that the sums in flight move by whole vectors. */
VEC_INLINE void narrow_strip(limb *t, const limb *a, size_t width, const limb *b, size_t b_limbs)
{
    vec_factor x[NARROW_MAX_STRIP];
    vec sums[NARROW_MAX_STRIP];
    UNROLL
    for (size_t k = 0; k < width; k++)
        x[k] = vec_factor_load(a + VEC_WIDTH * k);
    NO_UNROLL
    for (size_t lane = 0; lane < VEC_WIDTH; lane++, t++, b++) {
        UNROLL
        for (size_t k = 0; k + 1 < width; k++)
            sums[k] = vec_load(t + VEC_WIDTH * k);
        NO_UNROLL
        for (size_t at = 0; at < b_limbs; at += VEC_WIDTH) {
            const vec_digit y = vec_digit_load(b + at);
            vec_store(t + at, vec_mac_digit(width > 1 ? sums[0] : vec_load(t + at), x[0], y));
            UNROLL
            for (size_t k = 1; k < width; k++)
                sums[k - 1] = vec_mac_digit(
                    k + 1 < width ? sums[k] : vec_load(t + at + VEC_WIDTH * k), x[k], y);
        }
        UNROLL
        for (size_t k = 0; k + 1 < width; k++)
            vec_store(t + b_limbs + VEC_WIDTH * k, sums[k]);
    }
}

/* The 2w vectors of columns of w windows of a by w vectors of b: see product.c. */
VEC_INLINE void narrow_block(vec *t, const limb *a, const limb *b, size_t w)
{
    vec sums[2 * NARROW_MAX_BLOCK];
    UNROLL
    for (size_t k = 0; k < 2 * w; k++)
        sums[k] = vec_splat(0);
    NO_UNROLL
    for (size_t lane = 0; lane < VEC_WIDTH; lane++, a--, b++) {
        vec_factor x[NARROW_MAX_BLOCK];
        UNROLL
        for (size_t i = 0; i < w; i++)
            x[i] = vec_factor_load(a + VEC_WIDTH * i);
        UNROLL
        for (size_t j = 0; j < w; j++) {
            const vec_digit y = vec_digit_load(b + VEC_WIDTH * j);
            UNROLL
            for (size_t i = 0; i < w; i++)
                sums[i + j] = vec_mac_digit(sums[i + j], x[i], y);
        }
    }
    UNROLL
    for (size_t k = 0; k < 2 * w; k++)
        t[k] = sums[k];
}

/* t += the sum of digits[i] times `width` vectors of row i. Rows are `stride` words apart. */
VEC_INLINE void narrow_tile(limb *t, size_t width, const limb *digits, const limb *rows,
                            size_t count, size_t stride)
{
    vec sums[NARROW_MAX_TILE];
    UNROLL
    for (size_t k = 0; k < width; k++)
        sums[k] = vec_load(t + VEC_WIDTH * k);
    NO_UNROLL
    for (size_t i = 0; i < count; i++, rows += stride) {
        const vec_digit digit = vec_digit_load(digits + i);
        UNROLL
        for (size_t k = 0; k < width; k++)
            sums[k] = vec_mac_digit(sums[k], vec_factor_load(rows + VEC_WIDTH * k), digit);
    }
    UNROLL
    for (size_t k = 0; k < width; k++)
        vec_store(t + VEC_WIDTH * k, sums[k]);
}

#endif
