#include "strategy.h"
#include "plan.h"

/* Points that serve the steps from the current one to end - 1. */
typedef struct {
    point pair[2];
    size_t sides, end;
    size_t mark; /* of the arena, before the points */
} waypoint;

/* Multiplies by the step's prime the point of the side `negative`. */
static void pair_multiply(field *f, const curve *c, const point *pair, size_t sides,
                          const hidden_prime *ell, ct_mask negative)
{
    if (sides == 2)
        point_cswap(f, &pair[0], &pair[1], negative);
    point_multiply_hidden(f, c, &pair[0], ell);
    if (sides == 2)
        point_cswap(f, &pair[0], &pair[1], negative);
}

INTERNAL void strategy_remove_opposite(workspace *ws, walk *w, const walk_step *s)
{
    pair_multiply(&ws->f, &w->curve, w->pair, 2, &s->ell, ~s->negative);
}

INTERNAL void strategy_remove_unless(workspace *ws, walk *w, size_t sides, size_t index,
                                     ct_mask keep, ct_mask negative)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const point product = point_new(f);
    for (size_t side = 0; side < sides; side++) {
        const ct_mask this_side = sides == 1 ? CT_TRUE : side ? negative : ~negative;
        point_copy(f, &product, &w->pair[side]);
        point_multiply(f, &w->curve, &product, &ws->set->primes[index]);
        point_cmov(f, &w->pair[side], &product, ~(keep & this_side));
    }
    fp_release(f, mark);
}

/* A waypoint with one step left needs only that step's point. */
static void waypoint_narrow(const field *f, waypoint *at, const walk_step *last)
{
    if (at->sides == 2)
        point_cmov(f, &at->pair[0], &at->pair[1], last->negative);
    at->sides = 1;
}

static const uint32_t *strategy_plan(workspace *ws, const strategy *s)
{
    uint32_t *table = arena_take(&ws->memory, strategy_table_bytes(s->count));
    const size_t mark = fp_mark(&ws->f);
    step_costs *totals = arena_take_zeroed(&ws->memory, (s->count + 1) * sizeof *totals);
    for (size_t k = 0; k < s->count; k++) {
        const step_costs costs =
            plan_step_costs(&ws->f.shape.prices, &s->steps[k].ell.bounds, !ws->set->dummies);
        totals[k + 1] =
            (step_costs){totals[k].multiply + costs.multiply, totals[k].push + costs.push};
    }
    plan_strategy(table, totals, s->count, s->sides);
    fp_release(&ws->f, mark);
    return table;
}

/* Takes one step, whose kernel is at stack[depth], and pushes the waypoints below it. */
static void strategy_step(workspace *ws, walk *w, const strategy *s, walk_step *now,
                          const waypoint *stack, size_t depth)
{
    field *f = &ws->f;
    const point *kernel = &stack[depth].pair[0];
    point points[VELU_MAX_POINTS];
    isogeny phi = {kernel, &now->ell, points, 0, now->real, !ws->set->dummies};

    if (s->retry) {
        phi.apply = ~fp_is_zero(f, kernel->z) & field_lanes(f);
        /* Public: fresh secret points and coins make this true with a chance that depends only on
         * the batch's smallest prime, whatever the degree, the sign, and whether it is a dummy. */
        now->taken = ct_reveal(phi.apply | now->pretend);
        if (!now->taken)
            return;
    }
    if (ws->set->dummies) {
        /* A dummy's kernel is the identity: work on arbitrary values, not on zeros. */
        fp_cmov(f, kernel->x, w->curve.a, ~phi.apply);
        fp_cmov(f, kernel->z, f->r_squared, ~phi.apply);
        point_refresh(f, kernel);
    }
    for (size_t level = 0; level < depth; level++)
        for (size_t side = 0; side < stack[level].sides; side++)
            points[phi.count++] = stack[level].pair[side];
    velu(f, &w->curve, &phi);
}

INTERNAL void strategy_run(workspace *ws, walk *w, const strategy *s)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const uint32_t *table = strategy_plan(ws, s);
    waypoint stack[STRATEGY_DEPTH] = {{.sides = s->sides, .end = s->count, .mark = mark}};
    memcpy(stack[0].pair, w->pair, sizeof stack[0].pair);
    if (s->count == 1)
        waypoint_narrow(f, &stack[0], &s->steps[0]);

    for (size_t i = 0, depth = 0; i < s->count; i++, depth--) {
        for (; stack[depth].end > i + 1; depth++) {
            waypoint *from = &stack[depth], *to = from + 1;
            to->end =
                depth + 2 < STRATEGY_DEPTH ? plan_split(table, s->count, i, from->end) : i + 1;
            to->sides = from->sides;
            to->mark = fp_mark(f);
            for (size_t side = 0; side < to->sides; side++) {
                to->pair[side] = point_new(f);
                point_copy(f, &to->pair[side], &from->pair[side]);
            }
            if (to->end == i + 1)
                waypoint_narrow(f, to, &s->steps[i]);
            if (from->end == to->end + 1)
                waypoint_narrow(f, from, &s->steps[to->end]);
            for (size_t k = to->end; k < from->end; k++)
                pair_multiply(f, &w->curve, to->pair, to->sides, &s->steps[k].ell,
                              s->steps[k].negative);
        }
        strategy_step(ws, w, s, &s->steps[i], stack, depth);
        fp_release(f, stack[depth].mark);
    }
    fp_release(f, mark);
}
