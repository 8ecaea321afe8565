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

/* `orders` has a bound for each lane, here and below. */
static ct_mask orders_unsettled(const workspace *ws, const order_bound *orders)
{
    ct_mask unsettled = 0;
    for (size_t lane = 0; lane < ws->f.shape.lanes; lane++)
        if (!order_is_settled(ws->set, &orders[lane]))
            unsettled |= field_lane(&ws->f, lane);
    return unsettled;
}

/* For a point that has been multiplied by the odd part of p + 1. */
static void order_take_twos(const group *g, fp member, order_bound *orders)
{
    const field *f = &g->ws->f;
    const size_t twos = g->ws->set->two_adicity;
    size_t done = twos - size_min(twos, SUPERSINGULAR_WATCHED);
    g->twice(g, member, done);
    for (;; done++, g->twice(g, member, 1)) {
        const ct_mask alive = ~g->is_identity(g, member) & field_lanes(f);
        for (size_t lane = 0; lane < f->shape.lanes; lane++)
            if (field_has_lane(f, alive, lane))
                orders[lane] = (order_bound){1, done + 1, done == twos};
        if (!alive || done == twos)
            return;
    }
}

static bool order_take_prime(const group *g, fp member, uint16_t index, void *state)
{
    const field *f = &g->ws->f;
    order_bound *orders = state;
    const prime *ell = &g->ws->set->primes[index];
    const ct_mask alive = ~g->is_identity(g, member) & orders_unsettled(g->ws, orders);
    if (alive) {
        g->multiply(g, member, ell);
        const ct_mask killed = g->is_identity(g, member);
        for (size_t lane = 0; lane < f->shape.lanes; lane++) {
            if (field_has_lane(f, alive, lane)) {
                orders[lane].ordinary = !field_has_lane(f, killed, lane);
                order_multiply(&orders[lane], ell->value);
            }
        }
    }
    return orders_unsettled(g->ws, orders) != 0;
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

/* Points come from a hash of each lane's curve, so that no bad key can be built to waste the first.
 */
static shake *hashed_points_start(workspace *ws, curve *c)
{
    field *f = &ws->f;
    shake *hashes = arena_take(&ws->memory, f->shape.lanes * sizeof *hashes);
    uint8_t *bytes = arena_take(&ws->memory, ws->set->field_bytes);
    curve_normalise(f, c);
    for (size_t lane = 0; lane < f->shape.lanes; lane++) {
        fp_to_bytes(f, bytes, ws->set->field_bytes, c->a, lane);
        shake_start(&hashes[lane], "foreshore/validate/v1/", ws->set->name);
        shake_absorb(&hashes[lane], bytes, ws->set->field_bytes);
    }
    return hashes;
}

static point hashed_point(workspace *ws, shake *hashes)
{
    const size_t size = ws->set->field_bytes + 16;
    const uint8_t *lanes[FIELD_MAX_LANES] = {0};
    for (size_t lane = 0; lane < ws->f.shape.lanes; lane++) {
        uint8_t *bytes = arena_take(&ws->memory, size);
        shake_squeeze(&hashes[lane], bytes, size);
        lanes[lane] = bytes;
    }
    const point p = point_new(&ws->f);
    fp_from_integers(&ws->f, p.x, lanes, size);
    point_set(&ws->f, &p, p.x, ws->f.one);
    return p;
}

/* Replaces the unsettled bounds by those of a new point. */
static void order_of_point(workspace *ws, order_bound *orders, curve *c, shake *hashes,
                           bool use_twos, prime_list primes)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const group g = group_of_points(ws, c);
    const point p = hashed_point(ws, hashes), even = point_new(f);
    order_bound found[FIELD_MAX_LANES];
    for (size_t lane = 0; lane < FIELD_MAX_LANES; lane++)
        found[lane] = (order_bound){1, 0, false};

    group_clear_odd(&g, p.x, primes);
    if (use_twos) {
        point_copy(f, &even, &p);
        group_multiply_all(&g, even.x, primes);
        order_take_twos(&g, even.x, found);
    }
    if (primes.count && orders_unsettled(ws, found)) {
        g.twice(&g, p.x, ws->set->two_adicity);
        group_split(&g, p.x, primes, order_take_prime, found);
    }
    for (size_t lane = 0; lane < f->shape.lanes; lane++)
        if (!order_is_settled(ws->set, &orders[lane]))
            orders[lane] = found[lane];
    fp_release(f, mark);
}

/* Whether p + 1 kills a point whose x is a hash of the curve.
 *
 * An ordinary curve's group is Z/m x Z/n, where n divides p - 1, so at most 2 |t| <= 4 sqrt(p) of
 * its points are killed; likewise on the twist. A uniform x thus passes with chance at most about
 * 4/sqrt(p). Each curve that a forger tries gets a fresh x. */
static ct_mask hashed_point_is_killed(workspace *ws, curve *c, shake *hashes)
{
    const group g = group_of_points(ws, c);
    const point p = hashed_point(ws, hashes);
    group_clear(&g, p.x, (prime_list){NULL, 0});
    return g.is_identity(&g, p.x);
}

static ct_mask order_is_large(workspace *ws, curve *c, shake *hashes, bool use_twos)
{
    const size_t bits = order_log2_needed(ws->set) + SUPERSINGULAR_MARGIN;
    const prime_list few = order_choose_primes(ws, use_twos ? ws->set->two_adicity : 0, bits);
    const prime_list all = order_choose_primes(ws, 0, SIZE_MAX);
    order_bound orders[FIELD_MAX_LANES];
    for (size_t lane = 0; lane < FIELD_MAX_LANES; lane++)
        orders[lane] = (order_bound){1, 0, false};
    order_of_point(ws, orders, c, hashes, use_twos, few);
    /* Rarely, the first point's order is too small to tell. */
    while (orders_unsettled(ws, orders))
        order_of_point(ws, orders, c, hashes, true, all);

    ct_mask large = 0;
    for (size_t lane = 0; lane < ws->f.shape.lanes; lane++)
        large |= orders[lane].ordinary ? 0 : field_lane(&ws->f, lane);
    return large;
}

INTERNAL ct_mask curve_is_supersingular(workspace *ws, curve *c)
{
    const nike_set *set = ws->set;
    const size_t mark = fp_mark(&ws->f);
    /* The twos cost a second pass over the odd primes, which a few of them do not repay. */
    const bool use_twos = 4 * (size_t)set->two_adicity >= order_log2_needed(set);
    shake *hashes = hashed_points_start(ws, c);
    const ct_mask supersingular = !use_twos && set->bits >= SUPERSINGULAR_HASH_BITS
                                      ? hashed_point_is_killed(ws, c, hashes)
                                      : order_is_large(ws, c, hashes, use_twos);
    fp_release(&ws->f, mark);
    return supersingular;
}
