/* Montgomery arithmetic on 60-bit limbs, in portable C. The four spare bits let a 128-bit column
 * take 255 limb products with no carry.
 *
 * These are templates: a constant n gives straight-line code. A unit is 2p, which needs
 * R >= 2^16 p: 32 terms of (16 units)^2. */
#ifndef FORESHORE_FIELD_REF_SCALAR_H
#define FORESHORE_FIELD_REF_SCALAR_H

#include "../limbs.h"

#define SCALAR_RADIX 60
#define SCALAR_MASK (((limb)1 << SCALAR_RADIX) - 1)
#define SCALAR_SPARE_BITS 16
#define SCALAR_CAPACITY 254
#define SCALAR_MAX_UNROLLED 18

/* Unrolled, these kernels are almost half of a library that has only ref. */
#ifdef __OPTIMIZE_SIZE__
#define SCALAR_UNROLL
#else
#define SCALAR_UNROLL UNROLL
#endif

/* The least i with k - i < n. Columns take it as a loop's start: a test in the loop's body would
 * triple the time that Clang needs for the whole library. */
INLINE size_t scalar_first(size_t k, size_t n)
{
    return k < n ? 0 : k - n + 1;
}

INLINE wide scalar_column(wide sum, const limb *a, const limb *b, size_t k, size_t n)
{
    const size_t end = size_min(k + 1, n);
    SCALAR_UNROLL
    for (size_t i = scalar_first(k, n); i < end; i++)
        sum = wide_mac(sum, a[i], b[k - i]);
    return sum;
}

INLINE wide scalar_square_column(const limb *a, size_t k, size_t n)
{
    wide sum = wide_of(0);
    SCALAR_UNROLL
    for (size_t i = scalar_first(k, n); i < (k + 1) / 2; i++)
        sum = wide_mac(sum, a[i], a[k - i]);
    sum = wide_add(sum, sum);
    return k % 2 || k / 2 >= n ? sum : wide_mac(sum, a[k / 2], a[k / 2]);
}

/* The 2n columns of a b, of a^2, or of t + a b. */
typedef enum { SCALAR_PRODUCT, SCALAR_SQUARE, SCALAR_ACCUMULATE } scalar_mode;

INLINE void scalar_columns(wide *t, const limb *a, const limb *b, size_t n, scalar_mode mode)
{
    SCALAR_UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        if (mode == SCALAR_SQUARE)
            t[k] = scalar_square_column(a, k, n);
        else
            t[k] = scalar_column(mode == SCALAR_ACCUMULATE ? t[k] : wide_of(0), a, b, k, n);
    }
}

/* r = t / R mod p. The newest digit enters each column last, which shortens the critical path. */
INLINE void scalar_reduce(const field *f, fp r, const wide *t, size_t n)
{
    limb q[SCALAR_MAX_UNROLLED];
    const limb *p = f->p;
    wide carry = wide_of(0);
    SCALAR_UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        const size_t end = size_min(k, n);
        wide sum = t[k];
        SCALAR_UNROLL
        for (size_t i = scalar_first(k, n); i < end; i++)
            sum = wide_mac(sum, q[i], p[k - i]);
        sum = wide_add(sum, carry);
        if (k < n) {
            q[k] = (wide_low(sum) * f->p_inverse) & SCALAR_MASK;
            sum = wide_mac(sum, q[k], p[0]);
        } else {
            r[k - n] = wide_low(sum) & SCALAR_MASK;
        }
        carry = wide_shift(sum, SCALAR_RADIX);
    }
}

/* Moves carries, which leaves each column worth less than one limb product. */
INLINE void scalar_squeeze(wide *t, size_t columns)
{
    for (size_t k = 0; k + 1 < columns; k++) {
        t[k + 1] = wide_add(t[k + 1], wide_shift(t[k], SCALAR_RADIX));
        t[k] = wide_of(wide_low(t[k]) & SCALAR_MASK);
    }
}

INLINE void scalar_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b, ptrdiff_t b_step,
                       size_t terms, size_t n)
{
    wide t[2 * SCALAR_MAX_UNROLLED];
    scalar_columns(t, a, b, n, SCALAR_PRODUCT);
    for (size_t load = 2 * n; --terms; load += n) {
        if (load + n > SCALAR_CAPACITY) {
            scalar_squeeze(t, 2 * n);
            load = n;
        }
        a += a_step;
        b += b_step;
        scalar_columns(t, a, b, n, SCALAR_ACCUMULATE);
    }
    scalar_reduce(f, r, t, n);
}

/* One limb of a sum and of a difference; either output may be NULL. */
INLINE void scalar_add_sub_limb(const field *f, fp sum, fp difference, fp_in a, fp_in b, size_t i,
                                limb carries[2])
{
    const limb plus = a[i] + b[i] + carries[0], minus = a[i] + f->offset[i] - b[i] + carries[1];
    carries[0] = plus >> SCALAR_RADIX;
    carries[1] = minus >> SCALAR_RADIX;
    if (sum)
        sum[i] = plus & SCALAR_MASK;
    if (difference)
        difference[i] = minus & SCALAR_MASK;
}

INLINE void scalar_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b, size_t n)
{
    limb carries[2] = {0, 0};
    SCALAR_UNROLL
    for (size_t i = 0; i < n; i++)
        scalar_add_sub_limb(f, sum, difference, a, b, i, carries);
}

INLINE void scalar_cmov(fp r, fp_in a, size_t words, ct_mask move)
{
    move = ct_opaque(move);
    for (size_t i = 0; i < words; i++)
        r[i] = ct_select(move, a[i], r[i]);
}

INLINE void scalar_cswap(fp a, fp b, size_t words, ct_mask swap)
{
    swap = ct_opaque(swap);
    for (size_t i = 0; i < words; i++) {
        const limb difference = swap & (a[i] ^ b[i]);
        a[i] ^= difference;
        b[i] ^= difference;
    }
}

/* Defines the table `name` for n limbs. */
#define SCALAR_KERNELS(name, n)                                                                    \
    static void name##_mul(const field *f, fp r, fp_in a, fp_in b)                                 \
    {                                                                                              \
        scalar_dot(f, r, a, 0, b, 0, 1, n);                                                        \
    }                                                                                              \
    static void name##_sqr(const field *f, fp r, fp_in a)                                          \
    {                                                                                              \
        wide t[2 * (n)];                                                                           \
        scalar_columns(t, a, a, n, SCALAR_SQUARE);                                                 \
        scalar_reduce(f, r, t, n);                                                                 \
    }                                                                                              \
    static void name##_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,               \
                           ptrdiff_t b_step, size_t terms)                                         \
    {                                                                                              \
        scalar_dot(f, r, a, a_step, b, b_step, terms, n);                                          \
    }                                                                                              \
    static void name##_add(const field *f, fp r, fp_in a, fp_in b)                                 \
    {                                                                                              \
        scalar_add_sub(f, r, NULL, a, b, n);                                                       \
    }                                                                                              \
    static void name##_sub(const field *f, fp r, fp_in a, fp_in b)                                 \
    {                                                                                              \
        scalar_add_sub(f, NULL, r, a, b, n);                                                       \
    }                                                                                              \
    static void name##_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b)            \
    {                                                                                              \
        scalar_add_sub(f, sum, difference, a, b, n);                                               \
    }                                                                                              \
    static const field_kernels name = {                                                            \
        .mul = name##_mul,                                                                         \
        .sqr = name##_sqr,                                                                         \
        .dot = name##_dot,                                                                         \
        .add = name##_add,                                                                         \
        .sub = name##_sub,                                                                         \
        .add_sub = name##_add_sub,                                                                 \
        .cmov = scalar_cmov,                                                                       \
        .cswap = scalar_cswap,                                                                     \
    }

INLINE field_shape scalar_shape(const field_kernels *kernels, size_t n, field_prices prices)
{
    return (field_shape){.kernels = kernels,
                         .radix = SCALAR_RADIX,
                         .unit_bits = 1,
                         .limbs = n,
                         .r_limbs = n,
                         .stride = n,
                         .lanes = 1,
                         .prices = prices};
}

#endif
