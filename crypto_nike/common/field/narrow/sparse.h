#ifndef FORESHORE_FIELD_NARROW_SPARSE_H
#define FORESHORE_FIELD_NARROW_SPARSE_H

#include "blocks.h"

/* Digits and limbs of p + 1 are multiplied in pieces of this length, if there are enough of both.
 */
#define NARROW_SPARSE_PIECE (12 * VEC_WIDTH)

/* Sets zero_limbs, odd_limbs and padded_odd_limbs for a prime of `limbs` limbs, and returns the
 * words of the table. */
INTERNAL size_t narrow_sparse_shape(field_shape *shape, size_t limbs, size_t zero);
/* Also writes the columns at the start of the scratch space. */
INTERNAL void narrow_sparse_prepare(const field *f, vec_factor *table);

INLINE size_t narrow_sparse_digits(const field_shape *shape)
{
    return shape->padded_odd_limbs ? NARROW_SPARSE_PIECE : shape->zero_limbs;
}

/* As narrow_fold(), for at most narrow_sparse_digits(). The quotient is below t/X^digits + 2p. */
INTERNAL void narrow_sparse_fold(const field *f, limb *t, size_t digits, const vec_factor *table);

#endif
