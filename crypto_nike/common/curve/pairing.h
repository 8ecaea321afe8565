/* The Tate pairing between a curve and its twist, by Robert's cubical ladder. Public values only.
 */
#ifndef FORESHORE_CURVE_PAIRING_H
#define FORESHORE_CURVE_PAIRING_H

#include "../workspace.h"
#include "curve.h"

/* The trace of the reduced pairing of order n, the product of the listed primes, between the points
 * with x-coordinates xp and xq. One must lie on the curve and one on its twist. It is the identity
 * of group_of_traces() if n does not kill the first point, or if either has order 2. */
INTERNAL void pairing_trace(workspace *ws, fp trace, curve *c, fp_in xp, fp_in xq,
                            prime_list primes);

/* The lanes in which that has order exactly n. It has just when the first point has order n, and
 * the second is not a multiple of any of those primes. */
INTERNAL ct_mask pairing_has_full_order(workspace *ws, curve *c, fp_in xp, fp_in xq,
                                        prime_list primes);

#endif
