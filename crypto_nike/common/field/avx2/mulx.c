/* Primes of up to 511 bits in eight saturated words, with MULX and the two carry chains of ADX.
 * R = 2^512, and every value is fully reduced. */
#include "mulx.h"

#include "../limbs.h"
#include "../narrow/kernels.h"

#define MULX_WORDS 8

typedef struct {
    limb w[MULX_WORDS];
} mulx_number;

#define MULX_REGISTERS(t)                                                                          \
    [t0] "+&r"((t).w[0]), [t1] "+&r"((t).w[1]), [t2] "+&r"((t).w[2]), [t3] "+&r"((t).w[3]),        \
        [t4] "+&r"((t).w[4]), [t5] "+&r"((t).w[5]), [t6] "+&r"((t).w[6]), [t7] "+&r"((t).w[7])

/* clang-format off */
/* `first`, and then `rest`, with each word at the pointer `from` and its register. */
#define MULX_CHAIN(first, rest, from)                                                              \
    first " 0(%[" from "]), %[t0]\n" rest "  8(%[" from "]), %[t1]\n"                              \
    rest " 16(%[" from "]), %[t2]\n" rest " 24(%[" from "]), %[t3]\n"                              \
    rest " 32(%[" from "]), %[t4]\n" rest " 40(%[" from "]), %[t5]\n"                              \
    rest " 48(%[" from "]), %[t6]\n" rest " 56(%[" from "]), %[t7]\n"

#define MULX_STEP(offset, here, next)                                                              \
    "mulx " #offset "(%[a]), %[low], %[high]\n"                                                    \
    "adcx %[low], %[" #here "]\n"                                                                  \
    "adox %[high], %[" #next "]\n"

/* Adds x a to t, and shifts the lowest word out. */
AVX2_INLINE limb mulx_row(mulx_number *t, const limb *a, limb x)
{
    limb low = 0, high = 0;
    __asm__("xor %k[low], %k[low]\n"
            MULX_STEP(0, t0, t1) MULX_STEP(8, t1, t2) MULX_STEP(16, t2, t3) MULX_STEP(24, t3, t4)
            MULX_STEP(32, t4, t5) MULX_STEP(40, t5, t6) MULX_STEP(48, t6, t7)
            "mulx 56(%[a]), %[low], %[high]\n"
            "adcx %[low], %[t7]\n"
            "mov $0, %k[low]\n"
            "adox %[low], %[high]\n"
            "adcx %[low], %[high]\n"
            : MULX_REGISTERS(*t), [low] "=&r"(low), [high] "=&r"(high)
            : [a] "r"(a), "d"(x)
            : "cc", "memory");
    const limb out = t->w[0];
    *t = (mulx_number){{t->w[1], t->w[2], t->w[3], t->w[4], t->w[5], t->w[6], t->w[7], high}};
    return out;
}
/* clang-format on */

AVX2_INLINE mulx_number mulx_load(const limb *a)
{
    return (mulx_number){{a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]}};
}

/* Word by word: gathering registers into vectors costs more than it saves. */
AVX2_INLINE void mulx_store(limb *r, const mulx_number *t)
{
    UNROLL
    for (size_t i = 0; i < MULX_WORDS; i++)
        ((volatile limb *)r)[i] = t->w[i];
}

/* t += a + carry. Carries are masks. */
AVX2_INLINE ct_mask mulx_add(mulx_number *t, const limb *a, ct_mask carry)
{
    __asm__("neg %[carry]\n" MULX_CHAIN("adc", "adc", "a") "sbb %[carry], %[carry]\n"
            : MULX_REGISTERS(*t), [carry] "+&r"(carry)
            : [a] "r"(a)
            : "cc", "memory");
    return carry;
}

/* r = t mod p, for t below 2p. */
AVX2_INLINE void mulx_store_reduced(const field *f, limb *r, mulx_number t)
{
    mulx_store(r, &t);
    __asm__(MULX_CHAIN("sub", "sbb", "p") MULX_CHAIN("cmovc", "cmovc", "r")
            : MULX_REGISTERS(t)
            : [p] "r"(f->packed_p), [r] "r"(r)
            : "cc", "memory");
    mulx_store(r, &t);
}

/* Stores the low half of a b, and returns the high half. */
AVX2_INLINE mulx_number mulx_product(limb *low, fp_in a, fp_in b)
{
    mulx_number t = {{0}};
    UNROLL
    for (size_t i = 0; i < MULX_WORDS; i++)
        low[i] = mulx_row(&t, a, b[i]);
    return t;
}

/* r = (low + high R)/R mod p, for high below p. The low half alone reduces to at most p. */
AVX2_INLINE void mulx_reduce(const field *f, fp r, const limb *low, const limb *high)
{
    const limb *p = f->packed_p, inverse = f->packed_inverse;
    mulx_number t = mulx_load(low);
    UNROLL
    for (size_t i = 0; i < MULX_WORDS; i++)
        mulx_row(&t, p, t.w[0] * inverse);
    mulx_add(&t, high, 0);
    mulx_store_reduced(f, r, t);
}

AVX2_TARGET static void mulx_dot(const field *f, fp r, fp_in a, ptrdiff_t a_step, fp_in b,
                                 ptrdiff_t b_step, size_t terms)
{
    limb low[MULX_WORDS], high[MULX_WORDS], term_low[MULX_WORDS], term_high[MULX_WORDS];
    mulx_number t = mulx_product(low, a, b);
    mulx_store(high, &t);
    while (--terms) {
        a += a_step;
        b += b_step;
        t = mulx_product(term_low, a, b);
        mulx_store(term_high, &t);
        t = mulx_load(low);
        const ct_mask carry = mulx_add(&t, term_low, 0);
        mulx_store(low, &t);
        t = mulx_load(high);
        mulx_add(&t, term_high, carry);
        mulx_store_reduced(f, high, t);
    }
    mulx_reduce(f, r, low, high);
}

AVX2_TARGET static void mulx_mul(const field *f, fp r, fp_in a, fp_in b)
{
    limb low[MULX_WORDS], high[MULX_WORDS];
    const mulx_number t = mulx_product(low, a, b);
    mulx_store(high, &t);
    mulx_reduce(f, r, low, high);
}

static void mulx_sqr(const field *f, fp r, fp_in a)
{
    mulx_mul(f, r, a, a);
}

AVX2_TARGET static void mulx_sum(const field *f, fp r, fp_in a, fp_in b)
{
    mulx_number t = mulx_load(a);
    mulx_add(&t, b, 0);
    mulx_store_reduced(f, r, t);
}

AVX2_TARGET static void mulx_difference(const field *f, fp r, fp_in a, fp_in b)
{
    mulx_number t = mulx_load(a);
    __asm__(MULX_CHAIN("add", "adc", "p") MULX_CHAIN("sub", "sbb", "b")
            : MULX_REGISTERS(t)
            : [p] "r"(f->packed_p), [b] "r"(b)
            : "cc", "memory");
    mulx_store_reduced(f, r, t);
}

AVX2_TARGET static void mulx_add_sub(const field *f, fp sum, fp difference, fp_in a, fp_in b)
{
    limb early[MULX_WORDS];
    mulx_sum(f, early, a, b);
    mulx_difference(f, difference, a, b);
    const mulx_number t = mulx_load(early);
    mulx_store(sum, &t);
}

static const field_kernels mulx_kernels = {
    .mul = mulx_mul,
    .sqr = mulx_sqr,
    .dot = mulx_dot,
    .add = mulx_sum,
    .sub = mulx_difference,
    .add_sub = mulx_add_sub,
    .cmov = narrow_cmov,
    .cswap = narrow_cswap,
};

INTERNAL void mulx_shape(field_shape *shape)
{
    *shape = (field_shape){.kernels = &mulx_kernels,
                           .radix = 32,
                           .limbs = 2 * (size_t)MULX_WORDS,
                           .r_limbs = 2 * (size_t)MULX_WORDS,
                           .stride = MULX_WORDS,
                           .lanes = 1,
                           .packed = true,
                           .prices = {100, 60, 10}};
}
