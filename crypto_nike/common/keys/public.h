/* Public keys: their bytes, and their validation, which takes variable time. */
#ifndef FORESHORE_KEYS_PUBLIC_H
#define FORESHORE_KEYS_PUBLIC_H

#include "../curve/curve.h"
#include "../workspace.h"

typedef enum {
    KEY_VALID,
    KEY_OUT_OF_RANGE,
    KEY_STARTING_CURVE,
    KEY_SINGULAR,
    KEY_WRONG_LEVEL,
    KEY_ORDINARY,
    KEY_SEED_BELOW_TWO,
    KEY_SEED_OR_CURVE, /* one test covers both, and telling them apart would cost more */
    KEY_SEED
} key_verdict;

/* The number in a key, for each lane. It must be below p. */
INTERNAL void public_decode(workspace *ws, fp coefficient, const uint8_t *const *keys);

/* Writes field_bytes for each lane, `spacing` bytes apart. Constant time. */
INTERNAL void public_encode(workspace *ws, uint8_t *bytes, size_t spacing, fp_in coefficient);

/* The two halves of validation. They give a verdict for each lane, and return whether any key is
 * still valid. */

/* The checks that need no arithmetic on points. Decodes the coefficients of the keys that pass. */
INTERNAL bool public_check_quickly(workspace *ws, key_verdict *verdicts, fp coefficient,
                                   const uint8_t *const *keys);

/* The other checks. For a key with a seed, `pair` holds its points, and the first is left as
 * seed_points_have() leaves it. */
INTERNAL bool public_check_order(workspace *ws, key_verdict *verdicts, curve *c, const point *pair);

#endif
