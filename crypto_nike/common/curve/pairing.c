#include "pairing.h"
#include "lucas.h"

/* re + im s, where s^2 = d is a non-square. */
typedef struct {
    fp re, im;
} fp2;

/* The ladder's third point W = nP + Q, which lives in F_p^2. The factors from F_p that ordinary
 * x-only formulas bring in vanish in the final power, so nP and (n + 1)P need no special care. */
typedef struct {
    fp d; /* NULL for -1 */
    fp_in xq;
    fp scale;        /* NULL for 1 */
    fp2 inverse;     /* scale/x(Q - P) */
    fp inverse_im_d; /* its imaginary part times d */
    fp2 x, z;
} cubical;

static fp2 fp2_new(field *f)
{
    return (fp2){fp_new(f), fp_new(f)};
}

/* r = a^2, destroying a. */
static void fp2_square(field *f, fp_in d, fp2 r, fp2 a, fp minus_im)
{
    if (d) {
        fp_add(f, r.im, a.re, a.re);
        fp_mul2(f, r.im, r.im, a.im, minus_im, a.im, d);
        fp_mul_add(f, r.re, a.re, a.re, a.im, minus_im);
        return;
    }
    fp_add(f, r.re, a.re, a.im);
    fp_add(f, minus_im, a.re, minus_im);
    fp_add(f, a.re, a.re, a.re);
    fp_mul2(f, r.re, r.re, minus_im, r.im, a.re, a.im);
}

/* W += p. Their difference is Q - P if `odd`, and otherwise Q. */
static void cubical_add(field *f, const cubical *w, const point *p, bool odd)
{
    const size_t mark = fp_mark(f);
    const fp2 u = fp2_new(f), v = fp2_new(f), sum = fp2_new(f), difference = fp2_new(f);
    fp minus_im = fp_new(f);

    fp_add_sub(f, v.re, u.re, w->x.re, w->z.re);
    fp_add_sub(f, v.im, u.im, w->x.im, w->z.im);
    fp_mul2(f, u.re, u.re, p->t, u.im, u.im, p->t);
    fp_mul2(f, v.re, v.re, p->y, v.im, v.im, p->y);
    fp_add_sub(f, sum.re, difference.re, u.re, v.re);
    fp_add_sub(f, sum.im, difference.im, u.im, v.im);
    fp_sub(f, minus_im, v.im, u.im);
    fp2_square(f, w->d, w->z, difference, minus_im);
    fp_neg(f, minus_im, sum.im);
    fp2_square(f, w->d, odd ? u : w->x, sum, minus_im);
    if (odd) {
        fp_mul_add(f, w->x.re, u.re, w->inverse.re, u.im, w->inverse_im_d);
        fp_mul_add(f, w->x.im, u.re, w->inverse.im, u.im, w->inverse.re);
    }
    fp_in z_factor = odd ? w->scale : w->xq;
    if (z_factor)
        fp_mul2(f, w->z.re, w->z.re, z_factor, w->z.im, w->z.im, z_factor);
    fp_release(f, mark);
}

/* r = x^3 + A x^2 + x. */
static void pairing_cubic(field *f, fp r, fp_in coefficient, fp_in x)
{
    fp_add(f, r, x, coefficient);
    fp_mul(f, r, r, x);
    fp_add(f, r, r, f->one);
    fp_mul(f, r, r, x);
}

/* With s = y(P) y(Q), 1/x(Q - P) = ((xp xq + 1)(xp + xq) + 2A xp xq + 2s) / (xp xq - 1)^2.
 * A long ladder repays that inversion, and the square root that turns s into a multiple of
 * sqrt(-1). Returns the lanes where a point has order 2, in which the rest means nothing. */
static ct_mask cubical_start(field *f, cubical *w, const curve *c, fp_in xp, fp_in xq, size_t bits)
{
    *w = (cubical){fp_new(f), xq, fp_new(f), fp2_new(f), fp_new(f), fp2_new(f), fp2_new(f)};
    fp coefficient = w->x.re, product = w->x.im, scale = w->scale, t = w->z.im;

    fp_add(f, coefficient, c->a, c->d);
    fp_add(f, coefficient, coefficient, coefficient);
    fp_tighten(f, coefficient, coefficient);
    pairing_cubic(f, w->d, coefficient, xp);
    pairing_cubic(f, t, coefficient, xq);
    fp_mul2(f, w->d, w->d, t, product, xp, xq);
    const ct_mask order_two = fp_is_zero(f, w->d);

    fp_add_sub(f, t, scale, product, f->one);
    fp_sqr(f, scale, scale);
    fp_add(f, w->inverse.re, xp, xq);
    fp_add(f, coefficient, coefficient, coefficient);
    fp_mul_add(f, w->inverse.re, t, w->inverse.re, coefficient, product);
    fp_add(f, w->inverse.im, f->one, f->one);
    if (3 * bits > f->bits) {
        fp_invert(f, scale, scale);
        fp_sqrt(f, t, w->d);
        fp_add(f, t, t, t);
        fp_mul2(f, w->inverse.re, w->inverse.re, scale, w->inverse.im, t, scale);
        w->scale = NULL;
        fp_neg(f, w->inverse_im_d, w->inverse.im);
        w->d = NULL;
    } else {
        fp_mul(f, w->inverse_im_d, w->inverse.im, w->d);
    }

    fp_copy(f, w->x.re, xq);
    fp_copy(f, w->z.re, f->one);
    fp_copy(f, w->x.im, f->zero);
    fp_copy(f, w->z.im, f->zero);
    return order_two;
}

/* The trace of z^(p - 1), for the z of W: 2 (re^2 + d im^2) / (re^2 - d im^2). */
static void cubical_trace(field *f, fp trace, const cubical *w)
{
    fp re = w->z.re, im = w->z.im;
    fp_sqr2(f, re, re, im, im);
    if (w->d) {
        fp_mul(f, im, im, w->d);
        fp_add_sub(f, trace, im, re, im);
    } else {
        fp_add_sub(f, im, trace, re, im);
    }
    fp_invert(f, im, im);
    fp_add(f, trace, trace, trace);
    fp_mul(f, trace, trace, im);
}

/* The product of the primes, in 32-bit words. Returns its length in bits. */
static size_t pairing_order(workspace *ws, const uint32_t **product, prime_list primes)
{
    uint32_t *words = arena_take(&ws->memory, (primes.count + 1) * sizeof *words);
    size_t used = 1;
    words[0] = 1;
    for (size_t i = 0; i < primes.count; i++) {
        uint64_t carry = 0;
        for (size_t k = 0; k < used; k++, carry >>= 32) {
            carry += (uint64_t)words[k] * ws->set->primes[primes.index[i]].value;
            words[k] = (uint32_t)carry;
        }
        if (carry)
            words[used++] = (uint32_t)carry;
    }
    *product = words;
    return 32 * (used - 1) + bit_length(words[used - 1]);
}

INTERNAL void pairing_trace(workspace *ws, fp trace, curve *c, fp_in xp, fp_in xq,
                            prime_list primes)
{
    field *f = &ws->f;
    const size_t mark = fp_mark(f);
    const uint32_t *n = NULL;
    size_t bit = pairing_order(ws, &n, primes);
    cubical w;
    curve_normalise(f, c);
    const ct_mask order_two = cubical_start(f, &w, c, xp, xq, bit);

    const point ladder[2] = {point_new(f), point_new(f)};
    point_set(f, &ladder[0], f->one, f->zero);
    point_set(f, &ladder[1], xp, f->one);
    while (bit--) {
        const size_t odd = n[bit / 32] >> (bit % 32) & 1;
        cubical_add(f, &w, &ladder[odd], odd);
        point_add_affine(f, &ladder[1 - odd], &ladder[0], &ladder[1], xp);
        point_double(f, c, &ladder[odd], &ladder[odd]);
    }
    cubical_trace(f, trace, &w);
    fp_add(f, w.z.re, f->one, f->one);
    fp_cmov(f, trace, w.z.re, order_two | ~fp_is_zero(f, ladder[0].z));
    fp_release(f, mark);

    const group traces = group_of_traces(ws);
    group_clear(&traces, trace, primes);
}

static bool pairing_visit(const group *g, fp member, uint16_t index, void *state)
{
    ct_mask *full = state;
    (void)index;
    *full &= ~g->is_identity(g, member);
    return *full != 0;
}

INTERNAL ct_mask pairing_has_full_order(workspace *ws, curve *c, fp_in xp, fp_in xq,
                                        prime_list primes)
{
    const size_t mark = fp_mark(&ws->f);
    const group traces = group_of_traces(ws);
    fp trace = fp_new(&ws->f);
    ct_mask full = field_lanes(&ws->f);
    pairing_trace(ws, trace, c, xp, xq, primes);
    group_split(&traces, trace, primes, pairing_visit, &full);
    fp_release(&ws->f, mark);
    return full;
}
