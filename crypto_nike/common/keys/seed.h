/* The Elligator seed of a public key. The curve is public, and these take variable time. */
#ifndef FORESHORE_KEYS_SEED_H
#define FORESHORE_KEYS_SEED_H

#include "../curve/curve.h"
#include "../workspace.h"

/* The seed's point on the curve, and its point on the twist. */
INTERNAL void seed_points(workspace *ws, const curve *c, const point pair[2], const uint8_t *seed);

/* Whether a pair is that of a good seed. Clears the first point of all but the torsion primes.
 * True also proves that the first point's order is their product, on any non-singular curve. */
INTERNAL bool seed_points_are_good(workspace *ws, curve *c, const point pair[2]);

/* The smallest good seed of a supersingular curve. A toy prime may have none: then it writes 0. */
INTERNAL void seed_search(workspace *ws, curve *c, uint8_t *seed);

#endif
