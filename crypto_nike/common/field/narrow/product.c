/* Products of long integers, as columns. Short ones go by strips, and the rest by Karatsuba.
 *
 * Lane s of a vector of b meets a in windows that start s limbs early, so that every sum stays in
 * its own aligned vector. Sums of halves commute with that shift, so Karatsuba loses no lane to the
 * edges of its pieces. They only need the vector below them, and a's top VEC_WIDTH - 1 limbs must
 * be zero. */
#include "product.h"
#include "../karatsuba.h"

#define NARROW_LEAF (4 * VEC_WIDTH * (size_t)NARROW_MAX_BLOCK)

/* ---- Strips ---- */

#define NARROW_STRIP_CASE(width)                                                                   \
    case width:                                                                                    \
        narrow_strip(t, a, width, b, b_limbs);                                                     \
        break

VEC_TARGET static void narrow_any_strip(limb *t, const limb *a, size_t width, const limb *b,
                                        size_t b_limbs)
{
    switch (width) {
        NARROW_STRIP_CASE(1);
        NARROW_STRIP_CASE(2);
        NARROW_STRIP_CASE(3);
        NARROW_STRIP_CASE(4);
        NARROW_STRIP_CASE(5);
        NARROW_STRIP_CASE(6);
        NARROW_STRIP_CASE(7);
    default:
        CHECK(false);
    }
}

INTERNAL void narrow_strips(limb *t, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs)
{
    for (size_t at = 0, width = 0; at < a_limbs; at += VEC_WIDTH * width) {
        width = narrow_next_piece((a_limbs - at) / VEC_WIDTH, NARROW_MAX_STRIP);
        narrow_any_strip(t + at, a + at, width, b, b_limbs);
    }
}

/* ---- Karatsuba ---- */

#ifndef VEC_BLOCK
#define VEC_BLOCK(name, w)                                                                         \
    VEC_TARGET NO_INLINE static void name(vec *t, const limb *a, const limb *b)                    \
    {                                                                                              \
        narrow_block(t, a, b, w);                                                                  \
    }
#endif

VEC_BLOCK(narrow_block_4, 4)
VEC_BLOCK(narrow_block_5, 5)
VEC_BLOCK(narrow_block_6, 6)
VEC_BLOCK(narrow_block_7, 7)

/* Four quarters of a product, from the halves of its low, high and middle products. */
VEC_INLINE void narrow_join(vec *r, size_t step, const vec *low, const vec *high, const vec *middle,
                            size_t half)
{
    const vec shared = vec_sub(low[half], high[0]);
    r[0] = low[0];
    r[step] = vec_add(vec_sub(middle[0], low[0]), shared);
    r[2 * step] = vec_sub(vec_sub(middle[half], high[half]), shared);
    r[3 * step] = high[half];
}

#define NARROW_SUMS (5 * VEC_WIDTH * (NARROW_MAX_BLOCK + 1))

/* The five sums of a's quarters that two levels need, w + 1 vectors apart. */
VEC_INLINE void narrow_add_quarters(limb *sums, const limb *a, size_t w, size_t vectors)
{
    const size_t quarter = VEC_WIDTH * w, next = quarter + VEC_WIDTH;
    NO_UNROLL
    for (const limb *end = a + VEC_WIDTH * vectors; a < end; a += VEC_WIDTH, sums += VEC_WIDTH) {
        const vec a0 = vec_load(a), a1 = vec_load(a + quarter);
        const vec a2 = vec_load(a + 2 * quarter), a3 = vec_load(a + 3 * quarter);
        vec_store(sums, vec_add(a0, a1));
        vec_store(sums + next, vec_add(a2, a3));
        vec_store(sums + 2 * next, vec_add(a0, a2));
        vec_store(sums + 3 * next, vec_add(a1, a3));
        vec_store(sums + 4 * next, vec_add(vec_add(a0, a1), vec_add(a2, a3)));
    }
}

/* The last two levels at once, for 4w vectors, which halves their stores. */
VEC_INLINE void narrow_nine_blocks(limb *t, const limb *a, const limb *b, bool add, size_t w,
                                   void (*block)(vec *, const limb *, const limb *))
{
    const size_t quarter = VEC_WIDTH * w, next = quarter + VEC_WIDTH;
    _Alignas(vec) limb a_sums[NARROW_SUMS], b_sums[NARROW_SUMS];
    vec blocks[18 * NARROW_MAX_BLOCK];
    narrow_add_quarters(a_sums, a - VEC_WIDTH, w, w + 1);
    if (a != b)
        narrow_add_quarters(b_sums + VEC_WIDTH, b, w, w);
    const limb *y = a == b ? a_sums : b_sums;
    UNROLL
    for (size_t i = 0; i < 4; i++)
        block(blocks + 2 * w * i, a + quarter * i, b + quarter * i);
    UNROLL
    for (size_t i = 0; i < 5; i++)
        block(blocks + 2 * w * (4 + i), a_sums + next * i + VEC_WIDTH, y + next * i + VEC_WIDTH);

    NO_UNROLL
    for (const vec *p = blocks; p < blocks + w; p++, t += VEC_WIDTH) {
        vec low[4], high[4], middle[4], r[8];
        narrow_join(low, 1, p, p + 2 * w, p + 8 * w, w);
        narrow_join(high, 1, p + VEC_WIDTH * w, p + 6 * w, p + 10 * w, w);
        narrow_join(middle, 1, p + 12 * w, p + 14 * w, p + 16 * w, w);
        narrow_join(r, 2, low, high, middle, 2);
        narrow_join(r + 1, 2, low + 1, high + 1, middle + 1, 2);
        if (add) {
            UNROLL
            for (size_t i = 0; i < 8; i++)
                r[i] = vec_add(r[i], vec_load(t + quarter * i));
        }
        UNROLL
        for (size_t i = 0; i < 8; i++)
            vec_store(t + quarter * i, r[i]);
    }
}

#define NARROW_LEAF_CASE(w)                                                                        \
    case w:                                                                                        \
        narrow_nine_blocks(t, a, b, add, w, narrow_block_##w);                                     \
        break

VEC_TARGET static void narrow_any_leaf(limb *t, const limb *a, const limb *b, size_t n, bool add)
{
    switch (n / (4 * VEC_WIDTH)) {
        NARROW_LEAF_CASE(4);
        NARROW_LEAF_CASE(5);
        NARROW_LEAF_CASE(6);
        NARROW_LEAF_CASE(7);
    default:
        CHECK(false);
    }
}

static void narrow_leaf(limb *t, const limb *a, const limb *b, size_t n)
{
    narrow_any_leaf(t, a, b, n, false);
}

VEC_TARGET static ct_mask narrow_add_halves(limb *r, const limb *a, size_t low, size_t high)
{
    UNROLL_TWICE
    for (size_t at = 0; at <= high; at += VEC_WIDTH)
        vec_store(r + at - VEC_WIDTH,
                  vec_add(vec_load(a + at - VEC_WIDTH), vec_load(a + low + at - VEC_WIDTH)));
    return 0;
}

VEC_TARGET static void narrow_recombine(limb *t, const limb *middle, size_t low, size_t high)
{
    for (vec *p = (vec *)t, *end = p + high / VEC_WIDTH; p < end; p++, middle += VEC_WIDTH)
        narrow_join(p, low / VEC_WIDTH, p, p + 2 * low / VEC_WIDTH, (const vec *)middle,
                    low / VEC_WIDTH);
}

/* Halves are always equal. */
static const multiplier narrow_multiplier = {
    .column_words = 1,
    .granule = VEC_WIDTH,
    .margin = VEC_WIDTH,
    .leaf = NARROW_LEAF,
    .leaf_square = NARROW_LEAF,
    .schoolbook = narrow_leaf,
    .add_halves = narrow_add_halves,
    .recombine = narrow_recombine,
};

INTERNAL size_t narrow_padded_limbs(size_t limbs)
{
    size_t step = 4 * VEC_WIDTH;
    while (limbs + VEC_WIDTH - 1 > NARROW_MAX_BLOCK * step)
        step *= 2;
    return (limbs + VEC_WIDTH - 1 + step - 1) & (0 - step);
}

INTERNAL size_t narrow_product_scratch_words(size_t padded)
{
    return 4 * padded + 2 * VEC_WIDTH + karatsuba_scratch_words(&narrow_multiplier, padded);
}

/* Puts a vector of zeros below the copy. */
VEC_INLINE limb *narrow_pad(limb *r, const limb *a, size_t limbs, size_t padded)
{
    const vec zero = vec_opaque(vec_splat(0)); /* or the loop becomes a call of memset */
    vec_store(r, zero);
    UNROLL_TWICE
    for (size_t at = 0; at < limbs; at += VEC_WIDTH)
        vec_store(r + VEC_WIDTH + at, vec_xor(vec_load(a + at), zero));
    for (size_t at = limbs; at < padded; at += VEC_WIDTH)
        vec_store(r + VEC_WIDTH + at, zero);
    return r + VEC_WIDTH;
}

VEC_TARGET INTERNAL void narrow_product(limb *t, bool add, const limb *a, size_t a_limbs,
                                        const limb *b, size_t b_limbs, size_t padded, limb *scratch)
{
    limb *term = scratch + 2 * padded + 2 * VEC_WIDTH;
    const limb *x = narrow_pad(scratch, a, a_limbs, padded);
    const limb *y = a == b ? x : narrow_pad(scratch + padded + VEC_WIDTH, b, b_limbs, padded);
    if (padded <= NARROW_LEAF) {
        narrow_any_leaf(t, x, y, padded, add);
        return;
    }
    karatsuba(&narrow_multiplier, add ? term : t, x, y, padded, term + 2 * padded);
    for (size_t at = 0; add && at < a_limbs + b_limbs; at += VEC_WIDTH)
        vec_store(t + at, vec_add(vec_load(t + at), vec_load(term + at)));
}
