/* Drops most bad seeds cheaply. Public values only, in variable time.
 *
 * A point of small order on one side tests a point of the other for the primes of that order, by
 * a short pairing that costs about a fifteenth of the full test. A first stage takes the smallest
 * torsion primes, at which most seeds fail, and a second stage the next few dozen. Side 0 is the
 * curve, and side 1 its twist. */
#ifndef FORESHORE_KEYS_SIEVE_H
#define FORESHORE_KEYS_SIEVE_H

#include "../curve/curve.h"
#include "../workspace.h"

#define SIEVE_STAGES 2

/* One side's points. Bit i of a mask stands for the i-th torsion prime. */
typedef struct {
    fp x[SIEVE_STAGES];
    uint64_t has, lacks; /* what is known of their orders */
} sieve_side;

typedef struct {
    workspace *ws;
    curve *curve;
    prime_list stages[SIEVE_STAGES];
    sieve_side sides[2];
} sieve;

/* Takes the sieve's points from the first few seeds. Bit u of the result says that seed u proved
 * bad on the way. */
INTERNAL uint64_t sieve_start(sieve *s, workspace *ws, curve *c);

/* The lanes whose point x is not found to lack a prime of the stage. It lies on side 1 in the
 * lanes `twist`, and `other` is the stage's point on the opposite side. */
INTERNAL ct_mask sieve_test(sieve *s, size_t stage, workspace *ws, curve *c, fp_in other, fp_in x,
                            ct_mask twist);

/* The same for one point, in the sieve's own workspace. */
INTERNAL bool sieve_passes(sieve *s, size_t stage, size_t side, const point *p);

/* The torsion primes that a seed may still lack, after both stages have passed both its points.
 * The list lies in the arena, and is never empty. */
INTERNAL prime_list sieve_unproved(const sieve *s);

#endif
