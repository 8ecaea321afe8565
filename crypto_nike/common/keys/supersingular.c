/* A proof takes its order from the cheapest source: the power of two alone (VeriFast), that and
 * the largest odd primes (the hybrid), or a product tree over the largest odd primes. For large
 * primes, one hashed point replaces the tree at a quarter of its cost. */
#include "supersingular.h"
#include "../base/shake.h"
#include "../curve/order.h"

/* Odd primes beyond the need, in bits: a point may lack one or two. */
#define SUPERSINGULAR_MARGIN 16

/* Doublings after which we look for the identity. A point lacks more with chance 2^-64. */
#define SUPERSINGULAR_WATCHED 64

/* From this size, a hashed point errs with chance below 2^-380. */
#define SUPERSINGULAR_HASH_BITS 768

/* A lower bound, mantissa 2^exponent, on a point's order. */
typedef struct {
    uint64_t mantissa;
    size_t exponent;
    bool ordinary;
} order_bound;

static void order_multiply(order_bound *order, uint32_t factor)
{
    for (order->mantissa *= factor; order->mantissa >> 32; order->mantissa >>= 1)
        order->exponent++;
}

static size_t order_log2(const order_bound *order)
{
    return bit_length(order->mantissa) - 1 + order->exponent;
}

static size_t order_log2_needed(const nike_set *set)
{
    return (set->bits + 1) / 2 + 1;
}

INTERNAL bool order_proves_supersingular(const nike_set *set, prime_list primes)
{
    order_bound order = {1, 0, false};
    for (size_t i = 0; i < primes.count; i++)
        order_multiply(&order, set->primes[primes.index[i]].value);
    return order_log2(&order) >= order_log2_needed(set);
}

static bool order_is_settled(const nike_set *set, const order_bound *order)
{
    return order->ordinary || order_log2(order) >= order_log2_needed(set);
}

/* For a point that has been multiplied by the odd part of p + 1. */
static void order_take_twos(const group *g, fp member, order_bound *order)
{
    const size_t twos = g->ws->set->two_adicity;
    size_t done = twos - size_min(twos, SUPERSINGULAR_WATCHED);
    g->twice(g, member, done);
    for (; !g->is_identity(g, member); g->twice(g, member, 1)) {
        if (done == twos) {
            order->ordinary = true;
            return;
        }
        order->exponent = ++done;
    }
}

static bool order_take_prime(const group *g, fp member, uint16_t index, void *state)
{
    order_bound *order = state;
    const prime *ell = &g->ws->set->primes[index];
    if (!g->is_identity(g, member)) {
        g->multiply(g, member, ell);
        order->ordinary = !g->is_identity(g, member);
        order_multiply(order, ell->value);
    }
    return !order_is_settled(g->ws->set, order);
}

/* The last odd primes, enough to bring 2^twos to `bits` bits, or all of them. */
static prime_list order_choose_primes(workspace *ws, size_t twos, size_t bits)
{
    const nike_set *set = ws->set;
    uint16_t *index = arena_take(&ws->memory, set->prime_count * sizeof *index);
    order_bound order = {1, twos, false};
    size_t first = set->prime_count;
    while (first && set->primes[first - 1].power && order_log2(&order) < bits) {
        first--;
        index[first] = (uint16_t)first;
        order_multiply(&order, set->primes[first].value);
    }
    return (prime_list){index + first, set->prime_count - first};
}

/* Points come from a hash of the curve, so that no bad key can be built to waste the first. */
static void hashed_points_start(workspace *ws, curve *c, shake *hash)
{
    const size_t mark = fp_mark(&ws->f), size = ws->set->field_bytes;
    uint8_t *bytes = arena_take(&ws->memory, size);
    curve_normalise(&ws->f, c);
    fp_to_bytes(&ws->f, bytes, size, c->a, 0);
    shake_start(hash, "foreshore/validate/v1/", ws->set->name);
    shake_absorb(hash, bytes, size);
    fp_release(&ws->f, mark);
}

static point hashed_point(workspace *ws, shake *hash)
{
    const size_t size = ws->set->field_bytes + 16;
    uint8_t *bytes = arena_take(&ws->memory, size);
    const point p = point_new(&ws->f);
    shake_squeeze(hash, bytes, size);
    fp_from_integer(&ws->f, p.x, bytes, size);
    point_set(&ws->f, &p, p.x, ws->f.one);
    return p;
}

static order_bound order_of_point(workspace *ws, curve *c, shake *hash, bool use_twos,
                                  prime_list primes)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const group g = group_of_points(ws, c);
    const point p = hashed_point(ws, hash), even = point_new(f);
    order_bound order = {1, 0, false};

    group_clear_odd(&g, p.x, primes);
    if (use_twos) {
        point_copy(f, &even, &p);
        for (size_t i = 0; i < primes.count; i++)
            g.multiply(&g, even.x, &ws->set->primes[primes.index[i]]);
        order_take_twos(&g, even.x, &order);
    }
    if (primes.count && !order_is_settled(ws->set, &order)) {
        g.twice(&g, p.x, ws->set->two_adicity);
        group_split(&g, p.x, primes, order_take_prime, &order);
    }
    fp_release(f, mark);
    return order;
}

/* Whether p + 1 kills a point whose x is a hash of the curve.
 *
 * An ordinary curve's group is Z/m x Z/n, where n divides p - 1, so at most 2 |t| <= 4 sqrt(p) of
 * its points are killed; likewise on the twist. A uniform x thus passes with chance at most about
 * 4/sqrt(p). Each curve that a forger tries gets a fresh x. */
static bool hashed_point_is_killed(workspace *ws, curve *c, shake *hash)
{
    const size_t mark = fp_mark(&ws->f);
    const group g = group_of_points(ws, c);
    const point p = hashed_point(ws, hash);
    group_clear(&g, p.x, (prime_list){NULL, 0});
    const bool killed = g.is_identity(&g, p.x);
    fp_release(&ws->f, mark);
    return killed;
}

INTERNAL bool curve_is_supersingular(workspace *ws, curve *c)
{
    const nike_set *set = ws->set;
    const size_t mark = fp_mark(&ws->f), needed = order_log2_needed(set);
    /* The twos cost a second pass over the odd primes, which a few of them do not repay. */
    const bool use_twos = 4 * (size_t)set->two_adicity >= needed;
    shake hash;
    hashed_points_start(ws, c, &hash);
    if (!use_twos && set->bits >= SUPERSINGULAR_HASH_BITS)
        return hashed_point_is_killed(ws, c, &hash);

    const prime_list few =
        order_choose_primes(ws, use_twos ? set->two_adicity : 0, needed + SUPERSINGULAR_MARGIN);
    order_bound order = order_of_point(ws, c, &hash, use_twos, few);

    /* Rarely, the first point's order is too small to tell. */
    const prime_list all = order_choose_primes(ws, 0, SIZE_MAX);
    while (!order_is_settled(set, &order))
        order = order_of_point(ws, c, &hash, true, all);
    fp_release(&ws->f, mark);
    return !order.ordinary;
}
