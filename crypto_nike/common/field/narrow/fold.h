#ifndef FORESHORE_FIELD_NARROW_FOLD_H
#define FORESHORE_FIELD_NARROW_FOLD_H

#include "blocks.h"

/* The most digits of one fold. At 2048 bits its table then takes 13 KiB of the first-level cache.
 */
#define NARROW_FOLD_DIGITS 36

/* Sets padded_odd_limbs for a prime of `limbs` limbs, and returns the words of the table. */
INTERNAL size_t narrow_fold_shape(field_shape *shape, size_t limbs);
/* Also writes the columns at the start of the scratch space. */
INTERNAL void narrow_fold_prepare(const field *f, vec_factor *table);

/* Divides t by X^digits modulo p, for a multiple of 4. The quotient starts at t + digits, and is
 * below t/X^digits + digits X^4 p. A column takes at most `digits` products. */
INTERNAL void narrow_fold(const field *f, limb *t, size_t digits, const vec_factor *table);

#endif
