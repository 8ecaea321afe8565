/* Reduction by a table, with 9 products for every 16 of schoolbook.
 *
 * Low columns are carried into digits, and each group of four is multiplied by the power of 1/X
 * that stands for its place. With c[i] the limbs of that constant, digits d and e that are s places
 * apart give the columns
 *
 *     d c[i] + e c[i - s] = (d + e) c[i] + e (c[i - s] - c[i]),
 *     d c[i + s] + e c[i] = (d + e) c[i] + d (c[i + s] - c[i]).
 *
 * For s = 1 and s = 2 together, that makes nine *points*. The table holds their differences, a lane
 * for every fourth i. Each point is summed over all groups before the columns are put together. */
#include "fold.h"

#define NARROW_GROUPS (NARROW_FOLD_DIGITS / 4)
/* The columns that one vector of each point makes. */
#define NARROW_SPAN (4 * VEC_WIDTH)
#define NARROW_POINT_WORDS ((NARROW_GROUPS + VEC_WIDTH - 1) / VEC_WIDTH * VEC_WIDTH)
/* In spans. */
#define NARROW_MIN_TILE 3
#define NARROW_MAX_TILE 5

INTERNAL size_t narrow_fold_shape(field_shape *shape, size_t limbs)
{
    const size_t spans = size_max(size_div_up(limbs + 3, NARROW_SPAN), NARROW_MIN_TILE);
    shape->padded_odd_limbs = NARROW_SPAN * spans;
    return spans * 9 * NARROW_GROUPS * sizeof(vec_factor) / sizeof(limb);
}

/* Of a pair, point 0 takes d, point 1 takes e, and point 2 their sum. */
static limb narrow_difference(const limb *c, size_t which, ptrdiff_t s)
{
    return which == 2 ? *c : c[which ? -s : s] - *c;
}

/* The order is tile, point, group, span. */
VEC_TARGET INTERNAL void narrow_fold_prepare(const field *f, vec_factor *table)
{
    const size_t spans = f->shape.padded_odd_limbs / NARROW_SPAN;
    limb *row = f->scratch + 4;
    memset(f->scratch, 0, (4 + NARROW_SPAN * spans + f->shape.limbs) * sizeof(limb));
    row[0] = 1;
    for (size_t j = NARROW_GROUPS; j--;) {
        for (size_t i = 0; i < 4; i++)
            limbs_divide_by_radix(f, row, row, 1);
        for (size_t at = 0, width; at < spans; at += width) {
            width = narrow_next_piece(spans - at, NARROW_MAX_TILE);
            vec_factor *tile = table + at * 9 * NARROW_GROUPS + j * width;
            for (size_t which = 0; which < 9; which++, tile += NARROW_GROUPS * width) {
                for (size_t k = 0; k < width; k++) {
                    limb lanes[VEC_WIDTH], pairs[5];
                    for (size_t lane = 0; lane < VEC_WIDTH; lane++) {
                        const limb *c = row + NARROW_SPAN * (at + k) + 4 * lane - 2;
                        for (size_t i = 0; i < 5; i += 2)
                            pairs[i] = narrow_difference(c + i, which % 3, 1);
                        lanes[lane] = narrow_difference(pairs + 2, which / 3, 2);
                    }
                    tile[k] = vec_factor_load(lanes);
                }
            }
        }
    }
}

/* The nine points of each group. Digits are below X + 2^9, so points are below 2^31.
 * Returns the carry out of the last group. */
VEC_INLINE limb narrow_fold_points(const field *f, limb *points, const limb *t, size_t groups)
{
    const unsigned radix = f->shape.radix;
    const vec mask = vec_splat(limb_mask(radix));
    vec pending = vec_splat(0);
    limb carries[NARROW_POINT_WORDS];
    UNROLL
    for (size_t at = 0; at < NARROW_GROUPS; at += VEC_WIDTH, t += NARROW_SPAN) {
        vec d[4], carry = vec_splat(0);
        UNROLL
        for (size_t k = 0; k < 4; k++)
            d[k] = vec_load(t + VEC_WIDTH * k);
        vec_unzip(d);
        UNROLL
        for (size_t k = 0; k < 4; k++) {
            const vec column = vec_add(d[k], carry);
            d[k] = vec_and(column, mask);
            carry = vec_shift(column, radix);
        }
        vec_store(carries + at, carry);
        const vec first = vec_add(d[0], vec_push(&pending, carry));
        d[0] = vec_and(first, mask);
        d[1] = vec_add(d[1], vec_shift(first, radix));

        const vec pairs[] = {d[0], d[1], d[2], d[3], vec_add(d[0], d[2]), vec_add(d[1], d[3])};
        UNROLL
        for (size_t k = 0; k < 3; k++) {
            limb *value = points + 3 * k * NARROW_POINT_WORDS + at;
            vec_store(value, pairs[2 * k]);
            vec_store(value + NARROW_POINT_WORDS, pairs[2 * k + 1]);
            vec_store(value + 2 * NARROW_POINT_WORDS, vec_add(pairs[2 * k], pairs[2 * k + 1]));
        }
    }
    return carries[groups - 1];
}

VEC_INLINE void narrow_fold_row(vec *sums, size_t width, const vec_factor *row, const limb *value)
{
    const vec_digit digit = vec_digit_load(value);
    UNROLL
    for (size_t k = 0; k < width; k++)
        sums[k] = vec_mac_signed(sums[k], row[k], digit);
}

/* Adds `width` spans to t. Sums wrap around on the way. */
VEC_INLINE void narrow_fold_tile(limb *t, size_t width, const limb *points, size_t groups,
                                 const vec_factor *table)
{
    vec products[9 * NARROW_MAX_TILE];
    table += (NARROW_GROUPS - groups) * width;
    NO_UNROLL
    for (vec *product = products; product < products + 9 * width; product += width) {
        vec sums[NARROW_MAX_TILE];
        UNROLL
        for (size_t k = 0; k < width; k++)
            sums[k] = vec_splat(0);
        if (groups == NARROW_GROUPS && !VEC_PREFERS_LOOPS) {
            UNROLL
            for (size_t j = 0; j < NARROW_GROUPS; j++)
                narrow_fold_row(sums, width, table + j * width, points + j);
        } else {
            NO_UNROLL
            for (size_t j = 0; j < groups; j++)
                narrow_fold_row(sums, width, table + j * width, points + j);
        }
        UNROLL
        for (size_t k = 0; k < width; k++)
            product[k] = sums[k];
        points += NARROW_POINT_WORDS;
        table += NARROW_GROUPS * width;
    }

    NO_UNROLL
    for (const vec *p = products; p < products + width; p++, t += NARROW_SPAN) {
        vec pairs[6], r[4];
        UNROLL
        for (size_t k = 0; k < 6; k++)
            pairs[k] = vec_add(p[(k / 2 * 3 + 1 - k % 2) * width], p[(k / 2 * 3 + 2) * width]);
        UNROLL
        for (size_t k = 0; k < 4; k++)
            r[k] = vec_add(pairs[k ^ 2], pairs[4 + k % 2]);
        vec_zip(r);
        UNROLL
        for (size_t k = 0; k < 4; k++)
            vec_store(t + VEC_WIDTH * k, vec_add(vec_load(t + VEC_WIDTH * k), r[k]));
    }
}

#define NARROW_TILE_CASE(width)                                                                    \
    case width:                                                                                    \
        narrow_fold_tile(t + NARROW_SPAN * at, width, points, digits / 4, tile);                   \
        break

VEC_TARGET INTERNAL void narrow_fold(const field *f, limb *t, size_t digits,
                                     const vec_factor *table)
{
    const size_t spans = f->shape.padded_odd_limbs / NARROW_SPAN;
    _Alignas(vec) limb points[9 * NARROW_POINT_WORDS];
    t[digits] += narrow_fold_points(f, points, t, digits / 4);
    t += digits;
    for (size_t at = 0, width; at < spans; at += width) {
        const vec_factor *tile = table + at * 9 * NARROW_GROUPS;
        width = narrow_next_piece(spans - at, NARROW_MAX_TILE);
        switch (width) {
            NARROW_TILE_CASE(3);
            NARROW_TILE_CASE(4);
            NARROW_TILE_CASE(5);
        default:
            CHECK(false);
        }
    }
}
