#include "schedule.h"

static void fma_add_pair(const fma_state *s, fma_step *step, size_t a, size_t i, size_t b, size_t j,
                         size_t points)
{
    const size_t size = points * sizeof(fma_factor);
    step->pairs[step->count++] =
        (fma_pair){(uint32_t)((a * s->blocks + i) * size), (uint32_t)((b * s->blocks + j) * size)};
}

/* The newest q comes last, since it is the last to be ready. */
FMA_TARGET static void fma_make_step(fma_state *s, fma_schedule kind, size_t k, size_t zeros,
                                     size_t points)
{
    const size_t m = s->blocks;
    fma_step *step = &s->steps[kind][k];
    step->twice = step->count = 0;
    for (size_t i = k - size_min(k, m - 1); i <= k && i < m; i++) {
        if (kind == FMA_SQUARE && 2 * i > k)
            break;
        step->twice += kind == FMA_SQUARE && 2 * i < k;
        fma_add_pair(s, step, FMA_A, i, kind == FMA_SQUARE ? FMA_A : FMA_B, k - i, points);
    }
    for (size_t i = 0; kind != FMA_UNREDUCED && i < k && i < m; i++) {
        const size_t j = k - i;
        if (i >= s->folded && j < m)
            fma_add_pair(s, step, FMA_Q, i, FMA_P, j, points);
        else if (i < s->folded && j >= zeros && j < m + !zeros)
            fma_add_pair(s, step, FMA_Q, i, FMA_FOLD, j - 1, points);
    }
    /* What is summed before the doubling takes half of every bias. */
    step->start = fma_sum_for(step->twice ? step->count + step->twice : 2 * step->count);
}

FMA_TARGET INTERNAL void fma_make_schedules(fma_state *s, const field_shape *shape)
{
    const size_t block = shape->fold_rows, points = fma_points(block);
    const size_t zeros = shape->zero_limbs / block;
    s->blocks = shape->limbs / block;
    s->folded = s->blocks - !zeros;
    for (size_t i = 0; i < FMA_ARRAYS; i++)
        s->points[i] = (fma_factor *)(s + 1) + i * s->blocks * points;
    for (unsigned kind = 0; kind < FMA_SCHEDULES; kind++)
        for (size_t k = 0; k < 2 * s->blocks; k++)
            fma_make_step(s, (fma_schedule)kind, k, zeros, points);
    s->montgomery = (fma_step){.start = fma_sum_for(2)};
    fma_add_pair(s, &s->montgomery, FMA_Q, s->blocks - 1, FMA_P, 0, points);
}
