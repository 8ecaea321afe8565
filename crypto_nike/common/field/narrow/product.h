/* Lengths are in limbs, and multiples of VEC_WIDTH. */
#ifndef FORESHORE_FIELD_NARROW_PRODUCT_H
#define FORESHORE_FIELD_NARROW_PRODUCT_H

#include "blocks.h"

/* Karatsuba's sums must stay below 2^32, which allows three levels for limbs of 28 bits. */
#define NARROW_MAX_PADDED_AT_28_BITS 224

/* The next of the fewest, near-equal pieces, of at most `most`, that cover `size`. */
INLINE size_t narrow_next_piece(size_t size, size_t most)
{
    return size <= most ? size : size < 2 * most ? (size + 1) / 2 : most;
}

/* t += a b, by schoolbook. */
INTERNAL void narrow_strips(limb *t, const limb *a, size_t a_limbs, const limb *b, size_t b_limbs);

/* The length at which Karatsuba multiplies integers with this many nonzero limbs, 46 or more. */
INTERNAL size_t narrow_padded_limbs(size_t limbs);
INTERNAL size_t narrow_product_scratch_words(size_t padded);

/* Writes the 2 padded columns of a b, or adds them to t. `padded` suits a, and b is no longer. */
INTERNAL void narrow_product(limb *t, bool add, const limb *a, size_t a_limbs, const limb *b,
                             size_t b_limbs, size_t padded, limb *scratch);

#endif
