#include "curve.h"

INTERNAL curve curve_new(field *f, fp_in coefficient)
{
    const curve e = {fp_new(f), fp_new(f), fp_new(f), false};
    fp_add(f, e.c, f->one, f->one);
    fp_add_sub(f, e.a, e.d, coefficient, e.c);
    fp_mul2(f, e.a, e.a, f->one, e.d, e.d, f->one);
    fp_sub(f, e.c, e.a, e.d);
    return e;
}

INTERNAL void curve_coefficient(field *f, fp coefficient, const curve *e)
{
    const size_t mark = fp_mark(f);
    fp inverse = fp_new(f);
    fp_invert(f, inverse, e->c);
    fp_add(f, coefficient, e->a, e->d);
    fp_add(f, coefficient, coefficient, coefficient);
    fp_mul(f, coefficient, coefficient, inverse);
    fp_release(f, mark);
}

INTERNAL void curve_normalise(field *f, curve *e)
{
    if (e->normalised)
        return;
    fp_invert(f, e->c, e->c);
    fp_mul2(f, e->a, e->a, e->c, e->d, e->d, e->c);
    fp_copy(f, e->c, f->one);
    e->normalised = true;
}

INTERNAL void point_affine(field *f, fp x, const point *p)
{
    fp_invert(f, x, p->z);
    fp_mul(f, x, x, p->x);
}

/* With w = t^2 - y^2 = 4xz, the double is (c y^2 t^2 : w (c y^2 + a w)). */
INTERNAL void point_double(field *f, const curve *e, const point *r, const point *p)
{
    fp_sqr2(f, r->y, p->y, r->t, p->t);
    fp_sub(f, r->x, r->t, r->y);
    if (e->normalised)
        fp_mul(f, r->z, r->x, e->a);
    else
        fp_mul2(f, r->y, r->y, e->c, r->z, r->x, e->a);
    fp_add(f, r->z, r->z, r->y);
    fp_mul2(f, r->z, r->z, r->x, r->x, r->y, r->t);
    point_refresh(f, r);
}

/* (r.x : r.z) = ((u + v)^2 : (u - v)^2), where u = p.y q.t and v = p.t q.y. */
INLINE void point_add_start(field *f, const point *r, const point *p, const point *q)
{
    fp_mul2(f, r->x, p->y, q->t, r->z, p->t, q->y);
    fp_add_sub(f, r->t, r->y, r->x, r->z);
    fp_sqr2(f, r->x, r->t, r->z, r->y);
}

INTERNAL void point_add(field *f, const point *r, const point *p, const point *q,
                        const point *difference)
{
    point_add_start(f, r, p, q);
    fp_mul2(f, r->x, r->x, difference->z, r->z, r->z, difference->x);
    point_refresh(f, r);
}

INTERNAL void point_add_affine(field *f, const point *r, const point *p, const point *q,
                               fp_in difference)
{
    point_add_start(f, r, p, q);
    fp_mul(f, r->z, r->z, difference);
    point_refresh(f, r);
}

INTERNAL void curve_elligator(field *f, const curve *e, const point *pair, fp_in u)
{
    const size_t mark = fp_mark(f);
    const point *p = &pair[0], *q = &pair[1];
    fp top = fp_new(f), scale = fp_new(f), t = fp_new(f);

    /* A = top/c. The points are (top : z) and (-u^2 top : z), with z = c (u^2 - 1). */
    fp_add(f, top, e->a, e->d);
    fp_add(f, top, top, top);
    const ct_mask starting_curve = fp_is_zero(f, top);
    fp_sqr(f, scale, u);
    fp_sub(f, t, scale, f->one);
    fp_mul2(f, p->x, top, f->one, p->z, t, e->c);
    fp_cmov(f, p->x, u, starting_curve);
    fp_cmov(f, p->z, f->one, starting_curve);
    fp_cmov(f, scale, f->one, starting_curve);
    fp_neg(f, scale, scale);
    fp_mul(f, q->x, p->x, scale);
    fp_copy(f, q->z, p->z);
    point_refresh(f, p);
    point_refresh(f, q);

    /* x^3 + A x^2 + x = x (1 - x x'), where x' is the other point's. */
    fp_neg(f, t, q->x);
    fp_mul_add(f, t, t, p->x, p->z, p->z);
    fp_mul(f, scale, p->x, p->z);
    fp_mul(f, t, t, scale);
    point_cswap(f, p, q, fp_is_nonsquare(f, t));
    fp_release(f, mark);
}
