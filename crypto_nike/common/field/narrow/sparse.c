/* Reduction where p + 1 ends in many zero limbs: low digits q are worth q (p + 1).
 *
 * Pieces of twelve vectors meet by Karatsuba down to single vectors: two levels of halves and one
 * of thirds, which is 54 *points* for the 144 of schoolbook. The table holds the points of each
 * piece of p + 1, in each of the windows that product.c describes. */
#include "sparse.h"
#include "product.h"

#define NARROW_SPARSE_POINTS 54
/* Strips are faster for fewer digits, or for a shorter top of p + 1. */
#define NARROW_MIN_SPARSE_PIECE (7 * VEC_WIDTH)
/* And for at most this many limbs of p + 1, in place of a last piece. */
#define NARROW_MAX_SPARSE_REST (4 * VEC_WIDTH)

INTERNAL size_t narrow_sparse_shape(field_shape *shape, size_t limbs, size_t zero)
{
    const size_t odd = limbs - zero;
    shape->zero_limbs = zero;
    shape->odd_limbs = VEC_WIDTH * size_div_up(odd, VEC_WIDTH);
    if (zero < NARROW_SPARSE_PIECE || odd < NARROW_MIN_SPARSE_PIECE)
        return 0;
    const size_t pieces =
        size_div_up(shape->odd_limbs + VEC_WIDTH - NARROW_MAX_SPARSE_REST, NARROW_SPARSE_PIECE);
    shape->padded_odd_limbs = pieces * NARROW_SPARSE_PIECE;
    return pieces * NARROW_SPARSE_POINTS * VEC_WIDTH * sizeof(vec_factor) / sizeof(limb);
}

/* The limbs of p + 1 that the table holds. Its windows need a vector of zeros on top. */
INLINE size_t narrow_sparse_tabled(const field_shape *shape)
{
    const size_t padded = shape->padded_odd_limbs;
    return padded ? size_min(shape->odd_limbs, padded - VEC_WIDTH) : 0;
}

/* Six points for each of the nine blocks. One is a sum of at most 8 limbs, so below 2^32. */
VEC_INLINE void narrow_sparse_points(vec *points, const limb *a)
{
    NO_UNROLL
    for (size_t i = 0; i < 3; i++) {
        vec quarters[4];
        UNROLL
        for (size_t k = 0; k < 4; k++)
            quarters[k] = vec_load(a + VEC_WIDTH * (3 * k + i));
        narrow_split(points + i, 6, quarters, 0xf);
    }
    UNROLL
    for (size_t i = 0; i < NARROW_SPARSE_POINTS; i += 6) {
        const vec x = points[i], y = points[i + 1], z = points[i + 2];
        points[i + 3] = vec_add(x, y);
        points[i + 4] = vec_add(x, z);
        points[i + 5] = vec_add(y, z);
    }
}

/* The order is piece, point, window. */
VEC_TARGET INTERNAL void narrow_sparse_prepare(const field *f, vec_factor *table)
{
    const size_t padded = f->shape.padded_odd_limbs;
    limb *top = f->scratch + VEC_WIDTH;
    memset(f->scratch, 0, (VEC_WIDTH + padded) * sizeof(limb));
    memcpy(top, f->p_plus_1 + f->shape.zero_limbs, narrow_sparse_tabled(&f->shape) * sizeof(limb));
    for (size_t at = 0; at < padded; at += NARROW_SPARSE_PIECE) {
        for (size_t lane = 0; lane < VEC_WIDTH; lane++) {
            vec points[NARROW_SPARSE_POINTS];
            narrow_sparse_points(points, top + at - lane);
            for (size_t i = 0; i < NARROW_SPARSE_POINTS; i++)
                table[VEC_WIDTH * i + lane] = vec_factor_of(points[i]);
        }
        table += VEC_WIDTH * NARROW_SPARSE_POINTS;
    }
}

/* Adds the product with one piece, or with two, which share the loads of the digits. */
VEC_INLINE void narrow_sparse_pieces(limb *t, size_t pieces, const limb *digits,
                                     const vec_factor *table)
{
    vec blocks[2][NARROW_SPARSE_POINTS];
    NO_UNROLL
    for (size_t at = 0; at < NARROW_SPARSE_POINTS; at += 6) {
        vec sums[2][6];
        UNROLL
        for (size_t i = 0; i < 6 * VEC_WIDTH; i++) {
            const vec_digit digit = vec_digit_load(digits + i);
            UNROLL
            for (size_t k = 0; k < pieces; k++) {
                vec *sum = &sums[k][i / VEC_WIDTH];
                *sum = vec_mac_digit(i % VEC_WIDTH ? *sum : vec_splat(0),
                                     table[k * VEC_WIDTH * NARROW_SPARSE_POINTS + i], digit);
            }
        }
        UNROLL
        for (size_t k = 0; k < pieces; k++) {
            const vec *p = sums[k];
            vec *r = blocks[k] + at;
            r[0] = p[0];
            r[1] = vec_sub(p[3], vec_add(p[0], p[1]));
            r[2] = vec_sub(vec_add(p[4], p[1]), vec_add(p[0], p[2]));
            r[3] = vec_sub(p[5], vec_add(p[1], p[2]));
            r[4] = p[2];
        }
        digits += 6 * VEC_WIDTH;
        table += 6 * VEC_WIDTH;
    }
    NO_UNROLL
    for (size_t k = 0; k < pieces; k++)
        narrow_join_nine(t + k * NARROW_SPARSE_PIECE, true, blocks[k], 3, false);
}

VEC_TARGET INTERNAL void narrow_sparse_fold(const field *f, limb *t, size_t digits,
                                            const vec_factor *table)
{
    const size_t zero = f->shape.zero_limbs;
    size_t pieces = f->shape.padded_odd_limbs / NARROW_SPARSE_PIECE;
    const vec rest = narrow_carry_columns(f, t, t, digits);
    vec_store(t + digits, vec_add(vec_load(t + digits), rest));
    const size_t tabled = digits < NARROW_MIN_SPARSE_PIECE ? 0 : narrow_sparse_tabled(&f->shape);
    if (!tabled) {
        narrow_strips(t + zero, t, digits, f->p_plus_1 + zero, f->shape.odd_limbs);
        return;
    }
    narrow_strips(t + zero + tabled, f->p_plus_1 + zero + tabled, f->shape.odd_limbs - tabled, t,
                  digits);
    limb padded[NARROW_SPARSE_PIECE];
    vec points[NARROW_SPARSE_POINTS];
    if (digits < NARROW_SPARSE_PIECE)
        memcpy(memset(padded, 0, sizeof padded), t, digits * sizeof(limb));
    narrow_sparse_points(points, digits < NARROW_SPARSE_PIECE ? padded : t);
    for (t += zero; pieces >= 2; pieces -= 2, t += 2 * NARROW_SPARSE_PIECE) {
        narrow_sparse_pieces(t, 2, (const limb *)points, table);
        table += 2 * VEC_WIDTH * NARROW_SPARSE_POINTS;
    }
    if (pieces)
        narrow_sparse_pieces(t, 1, (const limb *)points, table);
}
