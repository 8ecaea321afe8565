/* Four 64-bit lanes, and exact products of integers in double precision.
 *
 * Factors are below 2^51 in size. h = a b + 3 * 2^102 rounds to a multiple of 2^51 with a fixed
 * exponent, and a second FMA gives exactly what that lost, plus 3 * 2^51, again with a fixed
 * exponent. So both bit patterns are linear in their values, and are summed as integers. This
 * holds in every rounding mode, and no value is subnormal. */
#ifndef FORESHORE_FIELD_FMA_VECTOR_H
#define FORESHORE_FIELD_FMA_VECTOR_H

#include "../kernel.h"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#error "the fma back end needs exact floating point: build it without fast-math"
#endif
#if defined(SUPERCOP) && !defined(__FMA__)
#error "this implementation needs FMA"
#endif

#include <immintrin.h>

#define FMA_TARGET __attribute__((target("avx2,fma")))
#define FMA_INLINE INLINE FMA_TARGET

/* A difference of differences of limbs must be a factor. */
#define FMA_RADIX 50
#define FMA_MASK (((limb)1 << FMA_RADIX) - 1)

/* Bit patterns of doubles. */
#define FMA_TWO_TO_52 ((limb)0x433 << 52)
#define FMA_LOW_BIAS ((limb)0x4338 << 48)  /* 3 * 2^51 */
#define FMA_HIGH_BIAS ((limb)0x4668 << 48) /* 3 * 2^102, whose last place is 2^51 */

typedef limb fma_words __attribute__((vector_size(32), may_alias));
typedef double fma_factor __attribute__((vector_size(32), may_alias));

/* Signed halves of a sum of products: low + 2X high. */
typedef struct {
    fma_words low, high;
} fma_sum;

FMA_INLINE fma_words fma_splat(limb a)
{
    return (fma_words){a, a, a, a};
}

/* x / X, rounded down, for signed x. AVX2 has no such shift. */
FMA_INLINE fma_words fma_carries(fma_words x)
{
    const limb sign = (limb)1 << 63;
    return ((x + sign) >> FMA_RADIX) - (sign >> FMA_RADIX);
}

/* All ones in the lanes of a secret mask. */
FMA_INLINE fma_words fma_lane_mask(ct_mask lanes)
{
    fma_words mask = 0 - (fma_splat(ct_opaque(lanes)) >> (fma_words){0, 1, 2, 3} & 1);
#ifndef FORESHORE_MSAN
    __asm__("" : "+x"(mask)); /* or the compiler may make masked loads and stores */
#endif
    return mask;
}

FMA_INLINE fma_factor fma_factor_of(fma_words digit)
{
    return (fma_factor)(digit | FMA_TWO_TO_52) - (fma_factor)fma_splat(FMA_TWO_TO_52);
}

/* A sum that cancels the biases of halves/2 products. */
FMA_INLINE fma_sum fma_sum_for(size_t halves)
{
    return (fma_sum){fma_splat(0 - halves * (FMA_LOW_BIAS / 2)),
                     fma_splat(0 - halves * (FMA_HIGH_BIAS / 2))};
}

/* In assembly, so that it takes two registers besides its constants, and six sums fit. It also
 * keeps the rounding out of any optimiser's reach. */
FMA_INLINE void fma_mac(fma_sum *sum, const fma_factor *a, const fma_factor *b)
{
    fma_factor x, y;
    __asm__("vmovapd %[a], %[x]\n"
            "vmovapd %[b], %[y]\n"
            "vfmadd132pd %[y], %[bias], %[x]\n"
            "vpaddq %[x], %[high], %[high]\n"
            "vsubpd %[biases], %[x], %[x]\n"
            "vfmsub231pd %[a], %[y], %[x]\n"
            "vpaddq %[x], %[low], %[low]\n"
            : [low] "+x"(sum->low), [high] "+x"(sum->high), [x] "=&x"(x), [y] "=&x"(y)
            : [a] "m"(*a), [b] "m"(*b), [bias] "x"(fma_splat(FMA_HIGH_BIAS)),
              [biases] "x"(fma_splat(FMA_HIGH_BIAS + 3)));
}

#endif
