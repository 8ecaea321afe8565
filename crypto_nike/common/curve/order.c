#include "order.h"
#include "chain.h"

/* An inversion costs about this many multiplications, at any size. */
#define NORMALISE_PAYS_AFTER 150

static void points_twice(const group *g, fp member, size_t times)
{
    field *f = &g->ws->f;
    const point p = point_at(f, member);
    /* Each chain that follows also starts with a doubling. */
    if (times + g->ws->set->prime_count > NORMALISE_PAYS_AFTER)
        curve_normalise(f, g->curve);
    for (; times; times--)
        point_double(f, g->curve, &p, &p);
}

static void points_multiply(const group *g, fp member, const prime *ell)
{
    const point p = point_at(&g->ws->f, member);
    point_multiply(&g->ws->f, g->curve, &p, ell);
}

static ct_mask points_is_identity(const group *g, fp member)
{
    return fp_is_zero(&g->ws->f, point_at(&g->ws->f, member).z);
}

INTERNAL group group_of_points(workspace *ws, curve *c)
{
    return (group){ws, c, POINT_ELEMENTS, points_twice, points_multiply, points_is_identity};
}

INTERNAL void group_clear_odd(const group *g, fp member, prime_list keep)
{
    const nike_set *set = g->ws->set;
    for (size_t i = 0, kept = 0; i < set->prime_count; i++) {
        size_t times = set->primes[i].power;
        if (kept < keep.count && keep.index[kept] == i) {
            kept++;
            times--;
        }
        for (; times; times--)
            g->multiply(g, member, &set->primes[i]);
    }
}

INTERNAL void group_clear(const group *g, fp member, prime_list keep)
{
    g->twice(g, member, g->ws->set->two_adicity);
    group_clear_odd(g, member, keep);
}

INTERNAL void group_multiply_all(const group *g, fp member, prime_list primes)
{
    for (size_t i = 0; i < primes.count; i++)
        g->multiply(g, member, &g->ws->set->primes[primes.index[i]]);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count */
INTERNAL bool group_split(const group *g, fp member, prime_list primes, order_visitor *visit,
                          void *state)
{
    if (primes.count == 1)
        return visit(g, member, primes.index[0], state);

    field *f = &g->ws->f;
    const size_t mark = fp_mark(f);
    const prime_list left = {primes.index, (primes.count + 1) / 2};
    const prime_list right = {primes.index + left.count, primes.count - left.count};
    fp copy = fp_new_array(f, g->width);
    fp_copy_array(f, copy, member, g->width);
    group_multiply_all(g, copy, right);
    const bool go_on = group_split(g, copy, left, visit, state);
    fp_release(f, mark);
    if (!go_on)
        return false;
    group_multiply_all(g, member, left);
    return group_split(g, member, right, visit, state);
}
