#include "seed.h"
#include "../curve/order.h"
#include "../curve/pairing.h"
#include "sieve.h"

INTERNAL void seed_points(workspace *ws, const curve *c, const point pair[2], const uint8_t *seed)
{
    const size_t mark = fp_mark(&ws->f);
    fp u = fp_new(&ws->f);
    fp_from_integer(&ws->f, u, seed, ws->set->seed_bytes);
    curve_elligator(&ws->f, c, pair, u);
    fp_release(&ws->f, mark);
}

/* The second point stays whole: if ell^2 divides p + 1, a cleared one would pair to 1 at ell. */
INTERNAL bool seed_points_are_good(workspace *ws, curve *c, const point pair[2])
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const group points = group_of_points(ws, c);
    fp xp = fp_new(f), xq = fp_new(f);
    group_clear(&points, pair[0].x, ws->set->torsion);
    /* The identity becomes x = 0, which the pairing refuses. */
    point_affine(f, xp, &pair[0]);
    point_affine(f, xq, &pair[1]);
    const bool good = pairing_has_full_order(ws, c, xp, xq, ws->set->torsion);
    fp_release(f, mark);
    return good;
}

static void seed_write(const nike_set *set, uint8_t *seed, uint64_t u)
{
    for (size_t i = 0; i < set->seed_bytes; i++, u >>= 8)
        seed[i] = (uint8_t)u;
}

INTERNAL void seed_search(workspace *ws, curve *c, uint8_t *seed)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const point pair[2] = {point_new(f), point_new(f)};
    sieve sieves[2] = {sieve_new(f), sieve_new(f)};
    const uint64_t end = (uint64_t)1 << size_min(size_min(f->bits, 8 * ws->set->seed_bytes), 63);

    uint64_t u = 2;
    for (; u < end; u++) {
        seed_write(ws->set, seed, u);
        seed_points(ws, c, pair, seed);
        if (sieve_passes(ws, c, sieves, pair) && seed_points_are_good(ws, c, pair))
            break;
    }
    if (u == end)
        seed_write(ws->set, seed, 0);
    fp_release(f, mark);
}
