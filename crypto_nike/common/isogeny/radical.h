/* Radical isogenies: one root, which is one power, finds the next step of a chain. The formulas
 * have no exceptional cases; docs/radicals.md says why. Constant time. */
#ifndef FORESHORE_ISOGENY_RADICAL_H
#define FORESHORE_ISOGENY_RADICAL_H

#include "../curve/curve.h"
#include "../workspace.h"

/* These two need a curve from surface_to_montgomery(), or one that a walk reaches from there. */

/* Takes a positive step of degree 2 if `first`, and another if also `second`. */
INTERNAL void radical_step_two(workspace *ws, curve *c, ct_mask first, ct_mask second);

/* If `twist`, changes to the curve that stands for the twist of the key's curve. A positive step
 * between two twists is a negative one. */
INTERNAL void radical_twist(field *f, curve *c, ct_mask twist);

/* The kernel that carries on in the same direction, on the curve that velu() makes from `c` and
 * `kernel`. The kernel has the odd prime order `ell`, and lies on the curve or its twist. `next`
 * is another point. It borrows ell + 20 elements, and those of a power. */
INTERNAL void radical_next_kernel(workspace *ws, const point *next, const curve *c,
                                  const point *kernel, uint32_t ell);

#endif
