/* The operations of ../narrow/vector.h in WebAssembly's 128-bit SIMD. A vector is a pair of values,
 * and a factor is one, which the extending products take by halves. */
#ifndef FORESHORE_FIELD_SIMD128_VECTOR_H
#define FORESHORE_FIELD_SIMD128_VECTOR_H

#include "../kernel.h"

#if defined(__wasm_simd128__) && !defined(FORESHORE_EMULATE)
#include <wasm_simd128.h>

#define VEC_WIDTH ((size_t)4)
#define VEC_TARGET
#define VEC_INLINE INLINE
/* V8 moves a block's loads to its start, and then spills them. */
#define VEC_PREFERS_LOOPS true

typedef limb vec_half __attribute__((vector_size(16)));
typedef struct MAY_ALIAS {
    vec_half low, high;
} vec;
typedef v128_t vec_factor, vec_digit;

INLINE vec vec_load(const limb *a)
{
    return (vec){(vec_half)wasm_v128_load(a), (vec_half)wasm_v128_load(a + 2)};
}

INLINE void vec_store(limb *r, vec a)
{
    wasm_v128_store(r, (v128_t)a.low);
    wasm_v128_store(r + 2, (v128_t)a.high);
}

INLINE vec vec_splat(limb a)
{
    return (vec){{a, a}, {a, a}};
}

INLINE vec vec_opaque(vec a)
{
    __asm__("" : "+r"(a.low), "+r"(a.high));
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
    return (vec){(vec_half)wasm_u64x2_shr((v128_t)a.low, bits),
                 (vec_half)wasm_u64x2_shr((v128_t)a.high, bits)};
}

INLINE vec vec_triangle(vec a, size_t lane)
{
    static const limb masks[] = {0, 0, 0, 0, CT_TRUE, CT_TRUE, CT_TRUE, CT_TRUE};
    return vec_add(vec_and(a, vec_load(masks + 4 - lane)), vec_and(a, vec_load(masks + 3 - lane)));
}

#define SIMD128_PICK __builtin_shufflevector

INLINE vec vec_push(vec *pending, vec a)
{
    const vec r = {SIMD128_PICK(pending->high, a.low, 1, 2), SIMD128_PICK(a.low, a.high, 1, 2)};
    pending->high = a.high;
    return r;
}

INLINE void vec_zip(vec r[4])
{
    const vec a = r[0], b = r[1], c = r[2], d = r[3];
    r[0] = (vec){SIMD128_PICK(a.low, b.low, 0, 2), SIMD128_PICK(c.low, d.low, 0, 2)};
    r[1] = (vec){SIMD128_PICK(a.low, b.low, 1, 3), SIMD128_PICK(c.low, d.low, 1, 3)};
    r[2] = (vec){SIMD128_PICK(a.high, b.high, 0, 2), SIMD128_PICK(c.high, d.high, 0, 2)};
    r[3] = (vec){SIMD128_PICK(a.high, b.high, 1, 3), SIMD128_PICK(c.high, d.high, 1, 3)};
}

#define vec_unzip vec_zip

INLINE vec_factor vec_factor_of(vec a)
{
    return wasm_i32x4_shuffle((v128_t)a.low, (v128_t)a.high, 0, 2, 4, 6);
}

INLINE vec_factor vec_factor_load(const limb *a)
{
    return vec_factor_of(vec_load(a));
}

INLINE vec_digit vec_digit_load(const limb *a)
{
    return wasm_v128_load32_splat(a);
}

/* In assembly: Clang rewrites the intrinsics as i64x2.mul, which costs engines three products. */
#define SIMD128_PRODUCT(r, half, sign, a, b)                                                       \
    __asm__("local.get %1\nlocal.get %2\ni64x2.extmul_" half "_i32x4_" sign "\nlocal.set %0"       \
            : "=r"(r)                                                                              \
            : "r"(a), "r"(b))

INLINE vec vec_mac(vec sum, vec_factor a, vec_factor b)
{
    vec r;
    SIMD128_PRODUCT(r.low, "low", "u", a, b);
    SIMD128_PRODUCT(r.high, "high", "u", a, b);
    return vec_add(sum, r);
}

INLINE vec vec_mac_digit(vec sum, vec_factor a, vec_digit b)
{
    return vec_mac(sum, a, b);
}

INLINE vec vec_mac_signed(vec sum, vec_factor a, vec_digit b)
{
    vec r;
    SIMD128_PRODUCT(r.low, "low", "s", a, b);
    SIMD128_PRODUCT(r.high, "high", "s", a, b);
    return vec_add(sum, r);
}
#endif
#endif
