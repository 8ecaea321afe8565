/* Whether a public curve is supersingular.
 *
 * The curve and its twist have p + 1 -+ t points, with |t| <= 2 sqrt(p). If a point of either has
 * an order above 2 sqrt(p) that divides p + 1, then t = 0. */
#ifndef FORESHORE_KEYS_SUPERSINGULAR_H
#define FORESHORE_KEYS_SUPERSINGULAR_H

#include "../curve/curve.h"
#include "../workspace.h"

/* Whether a point whose order is the product of these primes is such a proof. */
INTERNAL bool order_proves_supersingular(const nike_set *set, prime_list primes);

/* The curve must not be singular. */
INTERNAL ct_mask curve_is_supersingular(workspace *ws, curve *c);

#endif
