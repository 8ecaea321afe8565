#include "sieve.h"
#include "../curve/order.h"
#include "../curve/pairing.h"

static bool sieve_note_prime(const group *g, fp member, uint16_t index, void *state)
{
    sieve_point *found = state;
    if (!g->is_identity(g, member))
        found->index[found->count++] = index;
    return true;
}

/* Keeps the part of p that `primes` leaves once `others` are removed. Returns whether it has all
 * of them. */
static bool sieve_keep(const group *g, sieve_point *kept, const point *p, prime_list primes,
                       prime_list others)
{
    field *f = &g->ws->f;
    const size_t mark = fp_mark(f);
    const point part = point_new(f);
    point_copy(f, &part, p);
    group_multiply_all(g, part.x, others);
    point_affine(f, kept->x, &part);
    kept->count = 0;
    if (primes.count)
        group_split(g, part.x, primes, sieve_note_prime, kept);
    fp_release(f, mark);
    return kept->count == primes.count;
}

/* Takes a side's points from p. That costs a scalar multiplication, which pays only while a prime
 * up to SIEVE_WORTHWHILE is missing. Returns false if p is found to lack a prime. */
static bool sieve_rebuild(workspace *ws, curve *c, sieve *own, const point *p)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const group points = group_of_points(ws, c);
    const prime_list small = {ws->set->torsion.index,
                              size_min(ws->set->torsion.count, SIEVE_PRIMES)};
    const prime_list first = {small.index, size_min(small.count, SIEVE_FIRST_PRIMES)};
    const prime_list second = {small.index + first.count, small.count - first.count};
    const point part = point_new(f);
    point_copy(f, &part, p);
    group_clear(&points, part.x, small);

    bool whole = sieve_keep(&points, &own->stages[0], &part, first, second);
    size_t missing = 0;
    while (missing < own->stages[0].count && own->stages[0].index[missing] == first.index[missing])
        missing++;
    own->settled = whole || ws->set->primes[first.index[missing]].value > SIEVE_WORTHWHILE;
    if (own->settled)
        whole &= sieve_keep(&points, &own->stages[1], &part, second, first);
    fp_release(f, mark);
    return whole;
}

/* A point that passes the other side's first stage has all its primes, so the sieves improve. */
INTERNAL bool sieve_passes(workspace *ws, curve *c, sieve sieves[2], const point pair[2])
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    fp x = fp_new(f), inverse = fp_new(f);
    bool passes = true;
    fp_invert(f, inverse, pair[0].z); /* both points have this z */
    for (size_t stage = 0; stage < SIEVE_STAGES; stage++) {
        for (size_t side = 0; side < 2 && passes; side++) {
            const sieve_point *other = &sieves[1 - side].stages[stage];
            fp_mul(f, x, pair[side].x, inverse);
            if (other->count)
                passes = pairing_has_full_order(ws, c, other->x, x,
                                                (prime_list){other->index, other->count});
            if (passes && !sieves[side].settled)
                passes = sieve_rebuild(ws, c, &sieves[side], &pair[side]);
        }
    }
    fp_release(f, mark);
    return passes;
}
