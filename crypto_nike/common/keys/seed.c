#include "seed.h"
#include "../curve/order.h"
#include "../curve/pairing.h"

INTERNAL void seed_points(workspace *ws, const curve *c, const point *pair,
                          const uint8_t *const *seeds)
{
    const size_t mark = fp_mark(&ws->f);
    fp u = fp_new(&ws->f);
    fp_from_integers(&ws->f, u, seeds, ws->set->seed_bytes);
    curve_elligator(&ws->f, c, pair, u);
    fp_release(&ws->f, mark);
}

INTERNAL void seed_points_of_numbers(workspace *ws, const curve *c, const point *pair,
                                     const uint64_t *numbers)
{
    const size_t mark = fp_mark(&ws->f);
    const uint8_t *seeds[FIELD_MAX_LANES] = {0};
    for (size_t lane = 0; lane < ws->f.shape.lanes; lane++) {
        uint8_t *seed = arena_take(&ws->memory, ws->set->seed_bytes);
        seed_write(ws->set, seed, numbers[lane]);
        seeds[lane] = seed;
    }
    seed_points(ws, c, pair, seeds);
    fp_release(&ws->f, mark);
}

/* The second point stays whole: if ell^2 divides p + 1, a cleared one would pair to 1 at ell. */
INTERNAL ct_mask seed_points_have(workspace *ws, curve *c, const point *pair, prime_list primes)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const group points = group_of_points(ws, c);
    fp xp = fp_new(f), xq = fp_new(f);
    group_clear(&points, pair[0].x, primes);
    /* The identity becomes x = 0, which the pairing refuses. */
    point_affine(f, xp, &pair[0]);
    point_affine(f, xq, &pair[1]);
    const ct_mask good = pairing_has_full_order(ws, c, xp, xq, primes);
    fp_release(f, mark);
    return good;
}
