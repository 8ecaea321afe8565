/* The Tate pairing between a curve and its twist, by Robert's cubical ladder. Public values only.
 */
#ifndef FORESHORE_CURVE_PAIRING_H
#define FORESHORE_CURVE_PAIRING_H

#include "../workspace.h"
#include "curve.h"

/* Whether the point with x-coordinate xp is killed by the product n of the listed primes, and its
 * pairing with the point xq has order exactly n. That holds just when the first point has order
 * n, and the second is not a multiple of any of those primes.
 *
 * One point must lie on the curve and one on its twist. Either having order 2 gives false. */
INTERNAL bool pairing_has_full_order(workspace *ws, curve *c, fp_in xp, fp_in xq,
                                     prime_list primes);

#endif
