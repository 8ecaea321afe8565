/* The operations of ../narrow/vector.h, on AArch64. A vector is a pair of registers, and a factor
 * is one, which UMLAL and UMLAL2 take by halves. Other compilers leave the kernels the C twin. */
#ifndef FORESHORE_FIELD_NEON_VECTOR_H
#define FORESHORE_FIELD_NEON_VECTOR_H

#include "../kernel.h"

#if defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__GNUC__) &&                          \
    !defined(FORESHORE_EMULATE)
#include <arm_neon.h>

#define VEC_WIDTH ((size_t)4)
#define VEC_TARGET
#define VEC_INLINE INLINE
/* Or GCC's predictive commoning passes dozens of vectors along the stack in each turn. */
#define VEC_FORGET_LOADS() __asm__ volatile("" : : : "memory")

typedef struct MAY_ALIAS {
    uint64x2_t low, high;
} vec;
typedef uint32x4_t vec_factor;
typedef uint32x2_t vec_digit; /* in lane 0 */

INLINE vec vec_load(const limb *a)
{
    return (vec){vld1q_u64(a), vld1q_u64(a + 2)};
}

INLINE void vec_store(limb *r, vec a)
{
    vst1q_u64(r, a.low);
    vst1q_u64(r + 2, a.high);
}

INLINE vec vec_splat(limb a)
{
    return (vec){vdupq_n_u64(a), vdupq_n_u64(a)};
}

INLINE vec vec_opaque(vec a)
{
    __asm__("" : "+w"(a.low), "+w"(a.high));
    return a;
}

INLINE vec vec_add(vec a, vec b)
{
    return (vec){a.low + b.low, a.high + b.high};
}

INLINE vec vec_sub(vec a, vec b)
{
    return (vec){a.low - b.low, a.high - b.high};
}

INLINE vec vec_and(vec a, vec b)
{
    return (vec){a.low & b.low, a.high & b.high};
}

INLINE vec vec_xor(vec a, vec b)
{
    return (vec){a.low ^ b.low, a.high ^ b.high};
}

INLINE vec vec_shift(vec a, unsigned bits)
{
    const int64x2_t left = vdupq_n_s64(-(int64_t)bits);
    return (vec){vshlq_u64(a.low, left), vshlq_u64(a.high, left)};
}

INLINE vec vec_triangle(vec a, size_t lane)
{
    static const int64_t shifts[] = {64, 64, 64, 0, 1, 1, 1};
    return (vec){vshlq_u64(a.low, vld1q_s64(shifts + 3 - lane)),
                 vshlq_u64(a.high, vld1q_s64(shifts + 5 - lane))};
}

INLINE vec vec_push(vec *pending, vec a)
{
    const vec r = {vextq_u64(pending->high, a.low, 1), vextq_u64(a.low, a.high, 1)};
    pending->high = a.high;
    return r;
}

INLINE void vec_zip(vec r[4])
{
    const vec a = r[0], b = r[1], c = r[2], d = r[3];
    r[0] = (vec){vzip1q_u64(a.low, b.low), vzip1q_u64(c.low, d.low)};
    r[1] = (vec){vzip2q_u64(a.low, b.low), vzip2q_u64(c.low, d.low)};
    r[2] = (vec){vzip1q_u64(a.high, b.high), vzip1q_u64(c.high, d.high)};
    r[3] = (vec){vzip2q_u64(a.high, b.high), vzip2q_u64(c.high, d.high)};
}

#define vec_unzip vec_zip

INLINE vec_factor vec_factor_of(vec a)
{
    return vuzp1q_u32(vreinterpretq_u32_u64(a.low), vreinterpretq_u32_u64(a.high));
}

INLINE vec_factor vec_factor_load(const limb *a)
{
    return vec_factor_of(vec_load(a));
}

INLINE vec_digit vec_digit_load(const limb *a)
{
    return vreinterpret_u32_u64(vld1_u64(a));
}

INLINE vec vec_mac(vec sum, vec_factor a, vec_factor b)
{
    return (vec){vmlal_u32(sum.low, vget_low_u32(a), vget_low_u32(b)),
                 vmlal_high_u32(sum.high, a, b)};
}

INLINE vec vec_mac_digit(vec sum, vec_factor a, vec_digit b)
{
    return (vec){vmlal_lane_u32(sum.low, vget_low_u32(a), b, 0),
                 vmlal_high_lane_u32(sum.high, a, b, 0)};
}

INLINE vec vec_mac_signed(vec sum, vec_factor a, vec_digit b)
{
    const int32x4_t x = (int32x4_t)a;
    const int32x2_t y = (int32x2_t)b;
    return (vec){(uint64x2_t)vmlal_lane_s32((int64x2_t)sum.low, vget_low_s32(x), y, 0),
                 (uint64x2_t)vmlal_high_lane_s32((int64x2_t)sum.high, x, y, 0)};
}

/* narrow_block(), with each window made from the last, so that a is loaded and packed once. The
 * products are assembly to keep their order: GCC's schedule would spill the sums. */
#define NEON_PRODUCT(sum, instruction, x, y)                                                       \
    __asm__ volatile("umlal" instruction ", %2.s[0]" : "+w"(sum) : "w"(x), "w"(y))
#define NEON_FIRST_PRODUCT(sum, instruction, x, y)                                                 \
    __asm__ volatile("umull" instruction ", %2.s[0]" : "=w"(sum) : "w"(x), "w"(y))

#define NEON_MAX_BLOCK 7

INLINE void neon_block(vec *t, const limb *a, const limb *b, size_t w)
{
    uint64x2_t low[2 * NEON_MAX_BLOCK], high[2 * NEON_MAX_BLOCK];
    vec_factor x[NEON_MAX_BLOCK + 1];
    UNROLL
    for (size_t i = 0; i <= w; i++)
        x[i] = vec_factor_load(a - VEC_WIDTH + VEC_WIDTH * i);
    UNROLL
    for (size_t lane = 0; lane < VEC_WIDTH; lane++) {
        UNROLL
        for (size_t j = 0; j < w; j++) {
            const vec_digit y = vec_digit_load(b + VEC_WIDTH * j + lane);
            UNROLL
            for (size_t i = 0; i < w; i++) {
                if (lane == 0 && (j == 0 || i == w - 1)) {
                    NEON_FIRST_PRODUCT(low[i + j], " %0.2d, %1.2s", x[i + 1], y);
                    NEON_FIRST_PRODUCT(high[i + j], "2 %0.2d, %1.4s", x[i + 1], y);
                } else {
                    NEON_PRODUCT(low[i + j], " %0.2d, %1.2s", x[i + 1], y);
                    NEON_PRODUCT(high[i + j], "2 %0.2d, %1.4s", x[i + 1], y);
                }
            }
        }
        UNROLL
        for (size_t i = w; i > 0; i--)
            x[i] = vextq_u32(x[i - 1], x[i], 3);
        x[0] = vextq_u32(x[0], x[0], 3);
    }
    UNROLL
    for (size_t k = 0; k < 2 * w - 1; k++)
        vec_store((limb *)(t + k), (vec){low[k], high[k]});
}

#define VEC_BLOCK(name, w)                                                                         \
    NO_INLINE static void name(vec *t, const limb *a, const limb *b)                               \
    {                                                                                              \
        _Static_assert((w) <= NEON_MAX_BLOCK, "a wider block needs longer arrays");                \
        neon_block(t, a, b, w);                                                                    \
    }

#elif defined(SUPERCOP)
#error "this implementation needs NEON on little-endian AArch64"
#endif
#endif
