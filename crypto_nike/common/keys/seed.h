/* The Elligator seed of a public key. The curve is public, and these take variable time. */
#ifndef FORESHORE_KEYS_SEED_H
#define FORESHORE_KEYS_SEED_H

#include "../curve/curve.h"
#include "../workspace.h"

INLINE void seed_write(const nike_set *set, uint8_t *seed, uint64_t number)
{
    for (size_t i = 0; i < set->seed_bytes; i++, number >>= 8)
        seed[i] = (uint8_t)number;
}

/* For each lane's seed, its point on the curve and its point on the twist. Both have the same z. */
INTERNAL void seed_points(workspace *ws, const curve *c, const point *pair,
                          const uint8_t *const *seeds);
INTERNAL void seed_points_of_numbers(workspace *ws, const curve *c, const point *pair,
                                     const uint64_t *numbers);

/* The lanes in which both points have all these primes: for the set's torsion primes, those with a
 * good seed. Clears the first point of all other primes. A pass also proves that its order is then
 * their product, on any non-singular curve. */
INTERNAL ct_mask seed_points_have(workspace *ws, curve *c, const point *pair, prime_list primes);

#endif
