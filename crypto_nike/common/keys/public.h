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

/* The checks that need no arithmetic on points. If they pass, decodes the coefficient. */
INTERNAL key_verdict public_check_quickly(workspace *ws, fp coefficient, const uint8_t *pk);

/* The other checks. For a key with a seed, `pair` holds its points, and the first is left as
 * seed_points_are_good() leaves it. */
INTERNAL key_verdict public_check_order(workspace *ws, curve *c, const point pair[2]);

#endif
