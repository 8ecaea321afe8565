#include "radical.h"

/* r = a^((p + 1)/divisor), for a divisor of p + 1. Its power `divisor` is a^2. r is not a. */
static void radical_root(workspace *ws, fp r, fp_in a, uint32_t divisor)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f), size = size_div_up(ws->set->bits, 8);
    uint8_t *quotient = arena_take(&ws->memory, size);
    uint32_t rest = 0;
    for (size_t i = size; i--; rest %= divisor) {
        rest = rest << 8 | ws->set->p[i];
        quotient[i] = (uint8_t)(rest / divisor);
    }
    /* p/divisor, rounded down, is one short. */
    fp_power(f, r, a, quotient, size);
    fp_mul(f, r, r, a);
    fp_release(f, mark);
}

static void radical_update(field *f, curve *c)
{
    fp_sub(f, c->c, c->a, c->d);
    c->normalised = false;
}

/* With k^4 = lambda = a/c, one step leads to (a : d) = ((k^2 + 1)^2 : (k^2 - 1)^2), and two to
 * ((k + 1)^4 : (k - 1)^4). To stay on the surface, k is a square just if 16 divides p + 1. */
INTERNAL void radical_step_two(workspace *ws, curve *c, ct_mask first, ct_mask second)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    fp k = fp_new(f), z = fp_new(f), plus = fp_new(f), minus = fp_new(f);

    /* The root that is a square is (a c^7)^(1/4) / c^2, whether or not c is a square. */
    fp_sqr(f, z, c->c);
    fp_mul2(f, plus, c->a, c->c, minus, z, z);
    fp_mul(f, plus, plus, z);
    fp_mul(f, plus, plus, minus);
    radical_root(ws, k, plus, 8);
    if (ws->set->two_adicity > 3)
        fp_add_sub(f, plus, minus, z, k);
    else
        fp_add_sub(f, minus, plus, z, k);

    /* (k : z) becomes the square root of (a : d). */
    fp_mul(f, z, plus, minus);
    fp_add(f, z, z, z);
    fp_sqr2(f, plus, plus, minus, minus);
    fp_add(f, k, plus, minus);
    fp_cmov(f, k, plus, second);
    fp_cmov(f, z, minus, second);

    fp_sqr2(f, k, k, z, z);
    fp_cmov(f, c->a, k, first);
    fp_cmov(f, c->d, z, first);
    radical_update(f, c);
    fp_release(f, mark);
}

/* lambda = a/c becomes lambda/(lambda - 1) = a/d. */
INTERNAL void radical_twist(field *f, curve *c, ct_mask twist)
{
    fp_tighten(f, c->c, c->c);
    fp_cmov(f, c->d, c->c, twist);
    radical_update(f, c);
}

/* Writes x_1 - 1/x_j = above[j]/(Z_1 below[j]) for the first `half` multiples x_j = X_j/Z_j of the
 * kernel point, and multiplies `product` by each (X_j : Z_j). */
static void radical_gaps(field *f, fp above, fp below, const point *product, const curve *c,
                         const point *kernel, size_t half)
{
    const size_t mark = fp_mark(f);
    const point ring[3] = {point_new(f), point_new(f), point_new(f)};
    fp minus_z = fp_new(f);
    fp_neg(f, minus_z, kernel->z);
    for (size_t j = 0; j < half; j++) {
        const point *multiple = &ring[j % 3];
        if (j == 0)
            point_copy(f, multiple, kernel);
        else if (j == 1)
            point_double(f, c, multiple, kernel);
        else
            point_add(f, multiple, &ring[(j - 1) % 3], kernel, &ring[(j - 2) % 3]);
        fp_mul_add(f, fp_at(f, above, j), kernel->x, multiple->x, minus_z, multiple->z);
        fp_copy(f, fp_at(f, below, j), multiple->x);
        fp_mul2(f, product->x, product->x, multiple->x, product->z, product->z, multiple->z);
    }
    fp_release(f, mark);
}

/* With h = (ell - 1)/2, g_j = x_1 - 1/x_j and k^ell = 1/(x_1 (g_1 ... g_h)^2), the next kernel has
 * x = x_1 (x_1 ... x_h S)^2, where S = 1 + k g_1 (1 + ... k g_h (1 + k g_h (1 + ... k g_1))). */
INTERNAL void radical_next_kernel(workspace *ws, const point *next, const curve *c,
                                  const point *kernel, uint32_t ell)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f), half = ell / 2;
    fp above = fp_new_array(f, half), below = fp_new_array(f, half);
    fp root = fp_new(f), scale = fp_new(f), top = fp_new(f), bottom = fp_new(f);
    point_set(f, next, f->one, f->one);
    radical_gaps(f, above, below, next, c, kernel, half);

    /* k/Z_1 = root/scale, where scale = X_1 prod(above)^2 and root^ell = (prod(X_j) scale^h)^2. */
    fp_copy(f, scale, above);
    for (size_t j = 1; j < half; j++)
        fp_mul(f, scale, scale, fp_at(f, above, j));
    fp_sqr(f, scale, scale);
    fp_mul(f, scale, scale, kernel->x);
    fp_copy(f, top, next->x);
    for (size_t j = 0; j < half; j++)
        fp_mul(f, top, top, scale);
    radical_root(ws, root, top, ell);
    for (size_t j = 0; j < half; j++) {
        fp up = fp_at(f, above, j), down = fp_at(f, below, j);
        fp_mul2(f, up, up, root, down, down, scale);
    }

    /* S = top/bottom, from the inside out. */
    fp_copy(f, bottom, below);
    fp_add(f, top, above, below);
    for (size_t i = 1; i < 2 * half; i++) {
        const size_t j = size_min(i, 2 * half - 1 - i);
        fp_mul2(f, top, top, fp_at(f, above, j), bottom, bottom, fp_at(f, below, j));
        fp_add(f, top, top, bottom);
    }

    fp_mul2(f, top, top, next->x, bottom, bottom, next->z);
    fp_sqr2(f, top, top, bottom, bottom);
    fp_mul2(f, next->x, top, kernel->x, next->z, bottom, kernel->z);
    point_refresh(f, next);
    fp_release(f, mark);
}
