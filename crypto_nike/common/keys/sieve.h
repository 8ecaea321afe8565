/* Drops most bad seeds cheaply. Public values only.
 *
 * A point of small order on one side tests a point of the other for the primes of that order, by
 * a short pairing that costs about a fifteenth of the full test. A first stage takes the smallest
 * torsion primes, at which most seeds fail, and a second stage the next few dozen. */
#ifndef FORESHORE_KEYS_SIEVE_H
#define FORESHORE_KEYS_SIEVE_H

#include "../curve/curve.h"
#include "../workspace.h"

#define SIEVE_STAGES 2
#define SIEVE_FIRST_PRIMES 7
#define SIEVE_PRIMES 30
#define SIEVE_WORTHWHILE 5

typedef struct {
    fp x;
    uint16_t index[SIEVE_PRIMES]; /* the primes of its order */
    size_t count;
} sieve_point;

/* One side's points, which are taken from the seeds as they go by. */
typedef struct {
    sieve_point stages[SIEVE_STAGES];
    bool settled;
} sieve;

INLINE sieve sieve_new(field *f)
{
    return (sieve){{{.x = fp_new(f)}, {.x = fp_new(f)}}, false};
}

/* False only if a point of the pair, as Elligator made it, lacks a torsion prime. */
INTERNAL bool sieve_passes(workspace *ws, curve *c, sieve sieves[2], const point pair[2]);

#endif
