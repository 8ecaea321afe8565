/* What the FMA kernels multiply, and in which order.
 *
 * An element is cut into blocks of one or two triples of limbs. Karatsuba's method takes a triple
 * to 6 points, and two triples to 18, and products are taken point by point. A block is evaluated
 * once, and all that lands on one block of the result is interpolated together, the multiples of p
 * included. So the method's additions grow only linearly with the length.
 *
 * With B = X^block, a low block q of the product is worth q times the *fold*, 1/B mod p, one block
 * up. Unless B divides p + 1 the fold is as long as p, so the last block takes Montgomery's step.
 */
#ifndef FORESHORE_FIELD_FMA_SCHEDULE_H
#define FORESHORE_FIELD_FMA_SCHEDULE_H

#include "vector.h"

#define FMA_MAX_BLOCK 6
#define FMA_MAX_BLOCKS 9

/* The arrays of points. */
enum { FMA_A, FMA_B, FMA_Q, FMA_FOLD, FMA_P, FMA_ARRAYS };

/* Two blocks to multiply, as offsets in bytes into the points. */
typedef struct {
    uint32_t a, b;
} fma_pair;

/* The products that land on one block. Only a square has pairs that count twice; they are first. */
typedef struct {
    fma_sum start;
    uint32_t twice, count;
    fma_pair pairs[2 * FMA_MAX_BLOCKS + 1];
} fma_step;

typedef enum { FMA_PRODUCT, FMA_SQUARE, FMA_UNREDUCED, FMA_SCHEDULES } fma_schedule;

/* The scratch space. The points follow it. */
typedef struct {
    fma_step steps[FMA_SCHEDULES][2 * FMA_MAX_BLOCKS], montgomery;
    fma_factor inverse[FMA_MAX_BLOCK];                     /* the digits of -1/p mod B */
    fma_words columns[2 * FMA_MAX_BLOCKS * FMA_MAX_BLOCK]; /* the earlier terms of a sum */
    size_t blocks, folded;
    fma_factor *points[FMA_ARRAYS];
} fma_state;

INLINE size_t fma_points(size_t block)
{
    return block == 3 ? 6 : 18;
}

/* Fills in all but the constants' values. */
INTERNAL void fma_make_schedules(fma_state *s, const field_shape *shape);

#endif
