/* Orders in a group of exponent p + 1: points of a curve, or values of a pairing. */
#ifndef FORESHORE_CURVE_ORDER_H
#define FORESHORE_CURVE_ORDER_H

#include "../workspace.h"
#include "curve.h"

/* A member of the group is `width` consecutive field elements. */
typedef struct group {
    workspace *ws;
    curve *curve; /* for points */
    size_t width;
    void (*twice)(const struct group *g, fp member, size_t times);
    void (*multiply)(const struct group *g, fp member, const prime *ell);
    ct_mask (*is_identity)(const struct group *g, fp member);
} group;

INTERNAL group group_of_points(workspace *ws, curve *c);

INTERNAL void group_multiply_all(const group *g, fp member, prime_list primes);

/* Multiplies by the odd part of p + 1, less one factor for each prime of `keep`. */
INTERNAL void group_clear_odd(const group *g, fp member, prime_list keep);

/* The same, after the power of two. */
INTERNAL void group_clear(const group *g, fp member, prime_list keep);

/* Returns false to end the descent. */
typedef bool order_visitor(const group *g, fp member, uint16_t index, void *state);

/* A product tree: shows `visit`, for each listed prime in turn, the member multiplied by all the
 * others. Destroys the member. Returns false if a visit did. */
INTERNAL bool group_split(const group *g, fp member, prime_list primes, order_visitor *visit,
                          void *state);

#endif
