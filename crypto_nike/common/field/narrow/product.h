/* Lengths are in limbs, and multiples of VEC_WIDTH. */
#ifndef FORESHORE_FIELD_NARROW_PRODUCT_H
#define FORESHORE_FIELD_NARROW_PRODUCT_H

#include "blocks.h"

/* Karatsuba's sums must stay below 2^32, which allows three levels for limbs of 28 bits. */
#define NARROW_MAX_PADDED_AT_28_BITS (56 * VEC_WIDTH)

/* t += a b, by schoolbook. */
INTERNAL void narrow_strips(limb *t, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs);

/* The length at which Karatsuba multiplies integers of n limbs, of which only the lowest `nonzero`
 * can be other than zero. It is 0 where strips are faster. */
INTERNAL size_t narrow_padded_limbs(size_t n, size_t nonzero);
INTERNAL size_t narrow_product_scratch_words(size_t padded);

/* Writes the columns of a b, or adds them to t, for elements of a shape that has padded_limbs.
 * There are twice that many. It takes the end of the scratch space. */
INTERNAL void narrow_product(const field *f, limb *t, bool add, fp_in a, fp_in b);

#endif
