#include "rounds.h"
#include "../base/wide.h"
#include "../curve/order.h"
#include "strategy.h"

INTERNAL void walk_sample_pair(workspace *ws, walk *w)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f), size = 32;
    uint8_t *bytes = arena_take(&ws->memory, f->shape.lanes * size);
    const uint8_t *lanes[FIELD_MAX_LANES] = {0};
    fp u = fp_new(f);
    /* Lanes may hold the same curve, and must still fail independently. */
    shake_squeeze(&w->random, bytes, f->shape.lanes * size);
    for (size_t lane = 0; lane < f->shape.lanes; lane++)
        lanes[lane] = bytes + lane * size;
    fp_from_integers(f, u, lanes, size);
    curve_elligator(f, &w->curve, w->pair, u);
    fp_release(f, mark);
}

/* True with chance numerator/denominator, to within 2^-64, in each lane apart. */
static ct_mask round_coin(const field *f, walk *w, uint64_t numerator, uint64_t denominator)
{
    ct_mask heads = 0;
    for (size_t lane = 0; lane < f->shape.lanes; lane++) {
        const uint64_t draw = wide_high(wide_mul(shake_word(&w->random), denominator));
        heads |= ct_less(draw, numerator) & field_lane(f, lane);
    }
    return heads;
}

/* The slot's first prime with an exponent left. If there is none, the step is a dummy, or in a
 * dummy-free set a positive step that the next one takes back. */
static walk_step round_choose(workspace *ws, walk *w, const slot *at, uint64_t *index)
{
    uint64_t exponent = 0;
    *index = at->first;
    for (size_t i = at->last + 1; i-- > at->first;) {
        const ct_mask used = ~ct_is_zero((uint8_t)w->exponents[i]);
        *index = ct_select(used, i, *index);
        exponent = ct_select(used, (uint64_t)(int64_t)w->exponents[i], exponent);
    }
    walk_step s = {.ell = prime_hide(ws->set->primes, at->first, at->last, *index),
                   .negative = ct_is_negative((int64_t)exponent),
                   .real = at->waiting};
    if (!ws->set->dummies)
        return s;

    /* A point has a factor ell with chance 1 - 1/ell. CTIDH's coin lowers that to the 1 - 1/m of
     * the smallest prime, and a dummy succeeds as often by a coin alone. */
    const ct_mask dummy = ct_is_zero(exponent);
    const uint64_t m = s.ell.bounds.min, ell = s.ell.value;
    const ct_mask heads = at->waiting & round_coin(&ws->f, w, (m - 1) * ct_select(dummy, 1, ell),
                                                   m * ct_select(dummy, 1, ell - 1));
    s.real = heads & ~dummy;
    s.pretend = heads & dummy;
    return s;
}

/* Books a step as taken once every lane has taken it. */
static void round_book(workspace *ws, walk *w, slot *at, const walk_step *s, uint64_t index)
{
    at->waiting &= ~s->taken;
    if (at->waiting)
        return;
    at->waiting = field_lanes(&ws->f);
    at->steps--;
    for (size_t i = at->first; i <= at->last; i++) {
        const uint64_t exponent = (uint64_t)(int64_t)w->exponents[i];
        const ct_mask moves =
            ws->set->dummies ? ct_equal(i, index) & ~ct_is_zero(exponent) : CT_TRUE;
        w->exponents[i] = (int8_t)(exponent - (moves & (s->negative | 1)));
    }
}

INTERNAL bool walk_round(workspace *ws, walk *w, slot *slots, size_t count, size_t stride,
                         size_t sides)
{
    const size_t mark = fp_mark(&ws->f);
    strategy s = {arena_take(&ws->memory, count * sizeof(walk_step)), 0, sides, true};
    slot **active = arena_take(&ws->memory, count * sizeof(slot *));
    uint64_t *chosen = arena_take(&ws->memory, count * sizeof *chosen);
    uint16_t *in_play = arena_take(&ws->memory, ws->set->exponent_count * sizeof *in_play);
    prime_list keep = {in_play, 0};

    for (size_t k = 0; k < count; k += stride) {
        if (!slots[k].steps)
            continue;
        active[s.count] = &slots[k];
        s.steps[s.count] = round_choose(ws, w, &slots[k], &chosen[s.count]);
        s.count++;
        for (size_t i = slots[k].first; i <= slots[k].last; i++)
            in_play[keep.count++] = (uint16_t)i;
    }
    if (s.count) {
        walk_sample_pair(ws, w);
        if (s.count == 1 && s.sides == 2) {
            point_cmov(&ws->f, &w->pair[0], &w->pair[1], s.steps[0].negative);
            s.sides = 1;
        }
        const group points = group_of_points(ws, &w->curve);
        for (size_t side = 0; side < s.sides; side++)
            group_clear(&points, w->pair[side].x, keep);
        for (size_t k = 0; k < s.count; k++) {
            const walk_step *now = &s.steps[k];
            if (ws->set->dummies || ws->f.shape.lanes > 1) {
                for (size_t i = active[k]->first; i <= active[k]->last; i++)
                    strategy_remove_unless(ws, w, s.sides, i, now->real & ct_equal(i, chosen[k]),
                                           now->negative);
            } else if (s.sides == 2) {
                strategy_remove_opposite(ws, w, now);
            }
        }
        strategy_run(ws, w, &s);
        for (size_t k = 0; k < s.count; k++)
            round_book(ws, w, active[k], &s.steps[k], chosen[k]);
    }
    fp_release(&ws->f, mark);
    return s.count > 0;
}
