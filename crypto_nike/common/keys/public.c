#include "public.h"
#include "seed.h"
#include "supersingular.h"

INTERNAL void public_decode(workspace *ws, fp coefficient, const uint8_t *const *keys)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    fp factor = fp_new(f);
    for (size_t lane = 0; lane < f->shape.lanes; lane++)
        fp_from_bytes(f, coefficient, lane, keys[lane], ws->set->field_bytes);
    fp_power_of_two(f, factor, ws->set->log2_r);
    fp_invert(f, factor, factor);
    fp_mul(f, coefficient, coefficient, factor);
    fp_release(f, mark);
}

INTERNAL void public_encode(workspace *ws, uint8_t *bytes, size_t spacing, fp_in coefficient)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    fp scaled = fp_new(f);
    fp_power_of_two(f, scaled, ws->set->log2_r);
    fp_mul(f, scaled, scaled, coefficient);
    for (size_t lane = 0; lane < f->shape.lanes; lane++)
        fp_to_bytes(f, bytes + lane * spacing, ws->set->field_bytes, scaled, lane);
    fp_release(f, mark);
}

static bool public_is_below_p(const nike_set *set, const uint8_t *pk)
{
    for (size_t i = set->field_bytes; i--;)
        if (pk[i] != set->p[i])
            return pk[i] < set->p[i];
    return false;
}

static bool public_seed_is_below_two(const nike_set *set, const uint8_t *seed)
{
    unsigned high = seed[0] >> 1;
    for (size_t i = 1; i < set->seed_bytes; i++)
        high |= seed[i];
    return high == 0;
}

/* The discriminant of x^2 + A x +- 1 is a square just when all three points of order 2 are
 * rational: on the surface. */
static key_verdict public_check_level(workspace *ws, fp_in coefficient)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    fp discriminant = fp_new(f), four = fp_new(f);
    fp_from_word(f, four, 4);
    fp_sqr(f, discriminant, coefficient);
    if (ws->set->surface)
        fp_add(f, discriminant, discriminant, four);
    else
        fp_sub(f, discriminant, discriminant, four);

    key_verdict verdict = KEY_VALID;
    if (fp_is_zero(f, discriminant))
        verdict = KEY_SINGULAR;
    else if ((fp_is_nonsquare(f, discriminant) != 0) == ws->set->surface)
        verdict = KEY_WRONG_LEVEL;
    fp_release(f, mark);
    return verdict;
}

INTERNAL key_verdict public_check_quickly(workspace *ws, fp coefficient, const uint8_t *pk)
{
    const nike_set *set = ws->set;
    if (!public_is_below_p(set, pk))
        return KEY_OUT_OF_RANGE;
    public_decode(ws, coefficient, &pk);
    if (fp_is_zero(&ws->f, coefficient))
        return KEY_STARTING_CURVE;
    const key_verdict level = public_check_level(ws, coefficient);
    if (level == KEY_VALID && set->seed_bytes &&
        public_seed_is_below_two(set, pk + set->field_bytes))
        return KEY_SEED_BELOW_TWO;
    return level;
}

INTERNAL key_verdict public_check_order(workspace *ws, curve *c, const point pair[2])
{
    const nike_set *set = ws->set;
    const bool seed_is_proof = order_proves_supersingular(set, set->torsion);
    if (!seed_is_proof && !curve_is_supersingular(ws, c))
        return KEY_ORDINARY;
    if (set->seed_bytes && !seed_points_are_good(ws, c, pair))
        return seed_is_proof ? KEY_SEED_OR_CURVE : KEY_SEED;
    return KEY_VALID;
}
