#include "lucas.h"

/* V(m + n) = V(m) V(n) - V(m - n) would subtract earlier results, which are too large to be
 * subtrahends. So a chain holds each value up to a known sign, and only ever adds or subtracts the
 * product. */
typedef struct {
    fp value;
    bool negated;
    unsigned offsets, units; /* the value is below their sum */
} lucas_value;

/* The bound of field.h. */
#define LUCAS_MAX_OFFSETS 3
#define LUCAS_MAX_UNITS 4

static void traces_twice(const group *g, fp member, size_t times)
{
    field *f = &g->ws->f;
    const size_t mark = fp_mark(f);
    fp two = fp_new(f);
    fp_add(f, two, f->one, f->one);
    for (; times; times--) {
        fp_sqr(f, member, member);
        fp_sub(f, member, member, two);
    }
    fp_release(f, mark);
}

/* Replaces the difference of p and q by their sum. */
static void lucas_add(field *f, lucas_value *d, const lucas_value *p, const lucas_value *q,
                      fp_in minus_one, bool tighten)
{
    const bool product_negated = p->negated != q->negated, subtract = product_negated == d->negated;
    const unsigned offsets = d->offsets + subtract, units = d->units + !subtract;
    if (tighten || offsets > LUCAS_MAX_OFFSETS || units > LUCAS_MAX_UNITS) {
        fp_mul_add(f, d->value, p->value, q->value, d->value, subtract ? minus_one : f->one);
        *d = (lucas_value){d->value, product_negated, 0, 1};
        return;
    }
    const size_t mark = fp_mark(f);
    fp product = fp_new(f);
    fp_mul(f, product, p->value, q->value);
    if (subtract)
        fp_sub(f, d->value, d->value, product);
    else
        fp_add(f, d->value, d->value, product);
    *d = (lucas_value){d->value, !d->negated, offsets, units};
    fp_release(f, mark);
}

static void traces_multiply(const group *g, fp member, const prime *ell)
{
    field *f = &g->ws->f;
    const size_t mark = fp_mark(f);
    lucas_value a = {member, false, 1, 1}, b = {fp_new(f), false, 1, 1};
    lucas_value c = {fp_new(f), false, 1, 1};
    fp minus_one = fp_new(f);

    fp_neg(f, minus_one, f->one);
    fp_copy(f, b.value, member);
    fp_copy(f, c.value, member);
    traces_twice(g, b.value, 1);
    lucas_add(f, &c, &a, &b, minus_one, ell->length == 0);
    for (unsigned i = 0; i < ell->length; i++) {
        const bool drop_b = ell->chain >> i & 1;
        lucas_value sum = drop_b ? b : a;
        a = drop_b ? a : b;
        b = c;
        lucas_add(f, &sum, &a, &b, minus_one, i + 1 == ell->length);
        c = sum;
    }
    if (c.negated)
        fp_neg(f, member, c.value);
    else
        fp_copy(f, member, c.value);
    fp_release(f, mark);
}

static ct_mask traces_is_identity(const group *g, fp member)
{
    field *f = &g->ws->f;
    const size_t mark = fp_mark(f);
    fp two = fp_new(f);
    fp_add(f, two, f->one, f->one);
    const ct_mask identity = fp_equal(f, member, two);
    fp_release(f, mark);
    return identity;
}

INTERNAL group group_of_traces(workspace *ws)
{
    return (group){ws, NULL, 1, traces_twice, traces_multiply, traces_is_identity};
}
