#include "sieve.h"
#include "../curve/lucas.h"
#include "../curve/order.h"
#include "../curve/pairing.h"
#include "seed.h"

#define SIEVE_FIRST_PRIMES 7
#define SIEVE_PRIMES 34

/* A new point costs a scalar multiplication, which pays while a prime up to this is missing. */
#define SIEVE_WORTHWHILE 5

/* The seeds that may give points. */
#define SIEVE_START_END 24

/* Whether a side's point has the k-th prime of a stage. Few are ever asked about. */
static bool sieve_has(sieve *s, size_t side, size_t stage, size_t k)
{
    sieve_side *own = &s->sides[side];
    const prime_list primes = s->stages[stage];
    const uint64_t bit = (uint64_t)1 << ((stage ? s->stages[0].count : 0) + k);
    if (!((own->has | own->lacks) & bit)) {
        field *f = &s->ws->f;
        const size_t mark = fp_mark(f);
        const group points = group_of_points(s->ws, s->curve);
        const point p = point_new(f);
        point_set(f, &p, own->x[stage], f->one);
        group_multiply_all(&points, p.x, (prime_list){primes.index, k});
        group_multiply_all(&points, p.x, (prime_list){primes.index + k + 1, primes.count - k - 1});
        /* x = 0 stands for the identity. */
        const bool lacks = fp_is_zero(f, own->x[stage]) || points.is_identity(&points, p.x);
        *(lacks ? &own->lacks : &own->has) |= bit;
        fp_release(f, mark);
    }
    return (own->has & bit) != 0;
}

typedef struct {
    sieve *s;
    size_t stage, k;
    ct_mask twist, alive;
} sieve_visit;

/* A pairing lacks a prime if either point does. */
static bool sieve_visit_prime(const group *g, fp member, uint16_t index, void *state)
{
    sieve_visit *v = state;
    const ct_mask lacking = g->is_identity(g, member) & v->alive;
    (void)index;
    for (size_t side = 0; side < 2; side++) {
        const ct_mask suspects = lacking & (side ? v->twist : ~v->twist);
        if (suspects && sieve_has(v->s, 1 - side, v->stage, v->k))
            v->alive &= ~suspects;
    }
    v->k++;
    return v->alive != 0;
}

INTERNAL ct_mask sieve_test(sieve *s, size_t stage, workspace *ws, curve *c, fp_in other, fp_in x,
                            ct_mask twist)
{
    const size_t mark = fp_mark(&ws->f);
    const group traces = group_of_traces(ws);
    sieve_visit visit = {s, stage, 0, twist, field_lanes(&ws->f)};
    if (s->stages[stage].count) {
        fp trace = fp_new(&ws->f);
        pairing_trace(ws, trace, c, other, x, s->stages[stage]);
        group_split(&traces, trace, s->stages[stage], sieve_visit_prime, &visit);
    }
    fp_release(&ws->f, mark);
    return visit.alive;
}

INTERNAL bool sieve_passes(sieve *s, size_t stage, size_t side, const point *p)
{
    field *f = &s->ws->f;
    const size_t mark = fp_mark(f);
    fp x = fp_new(f);
    point_affine(f, x, p);
    const ct_mask alive =
        sieve_test(s, stage, s->ws, s->curve, s->sides[1 - side].x[stage], x, side ? CT_TRUE : 0);
    fp_release(f, mark);
    return alive != 0;
}

/* Takes a side's points from p, destroying it. Returns the least prime of the first stage that
 * they lack, or UINT32_MAX. */
static uint32_t sieve_take_points(sieve *s, size_t side, const point *p)
{
    field *f = &s->ws->f;
    const size_t mark = fp_mark(f);
    const group points = group_of_points(s->ws, s->curve);
    const prime_list first = s->stages[0];
    const point part = point_new(f);
    sieve_side *own = &s->sides[side];
    group_clear(&points, p->x, (prime_list){first.index, first.count + s->stages[1].count});
    for (size_t stage = 0; stage < SIEVE_STAGES; stage++) {
        point_copy(f, &part, p);
        group_multiply_all(&points, part.x, s->stages[1 - stage]);
        point_affine(f, own->x[stage], &part);
    }
    fp_release(f, mark);

    own->has = own->lacks = 0;
    for (size_t k = 0; k < first.count; k++)
        if (!sieve_has(s, side, 0, k))
            return s->ws->set->primes[first.index[k]].value;
    return UINT32_MAX;
}

/* A point that passes the other side's first stage has all its primes, so the sides improve. */
INTERNAL uint64_t sieve_start(sieve *s, workspace *ws, curve *c)
{
    field *f = &ws->f;
    const prime_list torsion = ws->set->torsion;
    const size_t first = size_min(torsion.count, SIEVE_FIRST_PRIMES);
    const size_t second = size_min(torsion.count, SIEVE_PRIMES) - first;
    *s = (sieve){
        .ws = ws, .curve = c, .stages = {{torsion.index, first}, {torsion.index + first, second}}};
    for (size_t side = 0; side < 2; side++)
        for (size_t stage = 0; stage < SIEVE_STAGES; stage++)
            fp_copy(f, s->sides[side].x[stage] = fp_new(f), f->zero);

    const size_t mark = fp_mark(f);
    const point pair[2] = {point_new(f), point_new(f)};
    uint32_t missing[2] = {0, 0}; /* 0 before a side has points */
    uint64_t dropped = 0;
    for (uint64_t u = 2; u < SIEVE_START_END; u++) {
        if (size_min(missing[0], missing[1]) > SIEVE_WORTHWHILE)
            break;
        seed_points_of_numbers(ws, c, pair, &u);
        for (size_t side = 0; side < 2; side++) {
            if (missing[side] > SIEVE_WORTHWHILE)
                continue;
            const bool fails = missing[1 - side] && !sieve_passes(s, 0, side, &pair[side]);
            if (!fails)
                missing[side] = sieve_take_points(s, side, &pair[side]);
            if (fails || missing[side] != UINT32_MAX)
                dropped |= (uint64_t)1 << u;
        }
    }
    fp_release(f, mark);
    return dropped;
}

INTERNAL prime_list sieve_unproved(const sieve *s)
{
    const prime_list torsion = s->ws->set->torsion;
    const size_t sieved = s->stages[0].count + s->stages[1].count;
    const uint64_t untested = s->sides[0].lacks | s->sides[1].lacks;
    uint16_t *index = arena_take(&s->ws->memory, torsion.count * sizeof *index);
    size_t count = 0;
    for (size_t i = 0; i < torsion.count; i++)
        if (i >= sieved || untested >> i & 1)
            index[count++] = torsion.index[i];
    return count ? (prime_list){index, count} : torsion;
}
