/* x-only arithmetic on y^2 = x^3 + A x^2 + x and its twist. */
#ifndef FORESHORE_CURVE_CURVE_H
#define FORESHORE_CURVE_CURVE_H

#include "../field/field.h"

/* The twisted Edwards form (a : d) = (A + 2 : A - 2), both tight, and c = a - d. */
typedef struct {
    fp a, d, c;
    bool normalised; /* c is 1 */
} curve;

/* (x : z), both tight, and the Edwards coordinate (y : t) = (x - z : x + z). The four elements
 * are consecutive. The identity has z = 0. */
typedef struct {
    fp x, z, y, t;
} point;

#define POINT_ELEMENTS 4

/* The curve whose coefficient A is tight. */
INTERNAL curve curve_new(field *f, fp_in coefficient);
INTERNAL void curve_coefficient(field *f, fp coefficient, const curve *e);

/* Spends an inversion to save a multiplication in each later doubling. */
INTERNAL void curve_normalise(field *f, curve *e);

INLINE point point_at(const field *f, fp elements)
{
    return (point){elements, fp_at(f, elements, 1), fp_at(f, elements, 2), fp_at(f, elements, 3)};
}

INLINE point point_new(field *f)
{
    return point_at(f, fp_new_array(f, POINT_ELEMENTS));
}

/* Call it after writing x and z. */
INLINE void point_refresh(field *f, const point *p)
{
    fp_add_sub(f, p->t, p->y, p->x, p->z);
}

INLINE void point_set(field *f, const point *p, fp_in x, fp_in z)
{
    fp_copy(f, p->x, x);
    fp_copy(f, p->z, z);
    point_refresh(f, p);
}

INLINE void point_copy(const field *f, const point *r, const point *p)
{
    fp_copy_array(f, r->x, p->x, POINT_ELEMENTS);
}

INLINE void point_cmov(const field *f, const point *r, const point *p, ct_mask move)
{
    fp_cmov_array(f, r->x, p->x, POINT_ELEMENTS, move);
}

INLINE void point_cswap(const field *f, const point *p, const point *q, ct_mask swap)
{
    fp_cswap_array(f, p->x, q->x, POINT_ELEMENTS, swap);
}

/* x/z. */
INTERNAL void point_affine(field *f, fp x, const point *p);

/* r = 2p. r may be p. */
INTERNAL void point_double(field *f, const curve *e, const point *r, const point *p);

/* r = p + q, given p - q. r may be p or q, but not the difference. If the difference is the
 * identity or (0, 0), r is (0 : 0), as is every point computed from it. */
INTERNAL void point_add(field *f, const point *r, const point *p, const point *q,
                        const point *difference);

/* The same for an affine difference. */
INTERNAL void point_add_affine(field *f, const point *r, const point *p, const point *q,
                               fp_in difference);

/* Elligator: the points with x = A/(u^2 - 1), or u if A = 0, and -x - A. pair[0] gets the one on
 * the curve, and pair[1] the one on its twist. If u^2 = 1 and A is not 0, both are the identity. */
INTERNAL void curve_elligator(field *f, const curve *e, const point *pair, fp_in u);

#endif
