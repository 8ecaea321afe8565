/* Each function of field.h against GMP, for one field. A check returns NULL, or what was wrong. */
#ifndef FORESHORE_TESTS_ARITHMETIC_H
#define FORESHORE_TESTS_ARITHMETIC_H

#include "operands.h"

#define TEST_ELEMENTS (2 * FIELD_MAX_TERMS + 8)
#define TEST_BYTES (FIELD_MAX_BITS / 8 + 65)
#define EACH_LANE(s) for (size_t lane = 0; lane < (s)->f.shape.lanes; lane++)

/* Operands, and copies of them for the calls to overwrite. */
typedef struct {
    fp a, b, c, d, r, q;
    mpz_t x, y, z;
} bench;

/* An output: in turn a dirty element, and a copy of either operand that stands in for it. */
static fp output_for(const field *f, fp r, fp_in *a, fp_in *b, size_t round)
{
    fp_in *alias = round % 3 == 1 ? a : b;
    if (round % 3 == 0)
        return memset(r, 0xff, f->shape.stride * sizeof(limb));
    fp_copy(f, r, *alias);
    *alias = r;
    return r;
}

/* Whether r is tight, and stands for the sum of a[i a_step] b[i b_step]. Steps count words. */
static bool is_dot(subject *s, bench *w, fp_in r, fp_in a, ptrdiff_t a_step, fp_in b,
                   ptrdiff_t b_step, size_t terms)
{
    EACH_LANE(s)
    {
        mpz_set_ui(w->z, 0);
        for (ptrdiff_t i = 0; i < (ptrdiff_t)terms; i++) {
            value_of(s, w->x, a + i * a_step, lane);
            value_of(s, w->y, b + i * b_step, lane);
            mpz_addmul(w->z, w->x, w->y);
        }
        mpz_mul(w->z, w->z, s->r_inverse);
        if (!lane_is(s, r, lane, w->z, s->tight))
            return false;
    }
    return true;
}

static bool is_product(subject *s, bench *w, fp_in r, fp_in a, fp_in b)
{
    return is_dot(s, w, r, a, 0, b, 0, 1);
}

static const char *check_products(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    set_operand(s, w->a, round, s->most);
    set_operand(s, w->b, round, s->most);
    set_operand(s, w->c, round, s->most);
    set_operand(s, w->d, round, s->most);

    for (int which = 0; which < 6; which++) {
        fp_in a = w->a, b = w->b, c = w->c, d = w->d;
        fp r = output_for(f, w->r, &a, &b, round), q = output_for(f, w->q, &c, &d, round / 3);
        if (which == 0 && (fp_mul(f, r, a, b), !is_product(s, w, r, w->a, w->b)))
            return "fp_mul";
        if (which == 1 && (fp_sqr(f, r, a), !is_product(s, w, r, w->a, w->a)))
            return "fp_sqr";
        if (which == 2 && (fp_mul(f, r, a, a), !is_product(s, w, r, w->a, w->a)))
            return "fp_mul of an element by itself";
        if (which == 3 && (fp_mul2(f, r, a, b, q, c, d),
                           !is_product(s, w, r, w->a, w->b) || !is_product(s, w, q, w->c, w->d)))
            return "fp_mul2";
        if (which == 4 && (fp_sqr2(f, r, a, q, c),
                           !is_product(s, w, r, w->a, w->a) || !is_product(s, w, q, w->c, w->c)))
            return "fp_sqr2";
        if (which == 5 && (fp_mul_add(f, r, a, b, c, d),
                           !is_dot(s, w, r, w->a, w->c - w->a, w->b, w->d - w->b, 2)))
            return "fp_mul_add";
    }
    return NULL;
}

static const char *check_dot(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    const size_t terms = round <= FULL_LIMBS ? FIELD_MAX_TERMS : 1 + draw(s) % FIELD_MAX_TERMS;
    const ptrdiff_t a_step = round % 4 == 3 ? 0 : 1, b_step = round % 2 ? -1 : 1;
    const ptrdiff_t stride = (ptrdiff_t)f->shape.stride;
    fp a = fp_new_array(f, terms), b = fp_new_array(f, terms);
    for (size_t i = 0; i < terms; i++) {
        set_operand(s, fp_at(f, a, i), round, s->most);
        set_operand(s, fp_at(f, b, i), round, s->most);
    }
    b = fp_at(f, b, b_step < 0 ? terms - 1 : 0);
    fp_dot(f, w->r, a, a_step, b, b_step, terms);
    if (!is_dot(s, w, w->r, a, a_step * stride, b, b_step * stride, terms))
        return "fp_dot";
    fp_dot(f, a, a, a_step, b, b_step, terms);
    return memcmp(a, w->r, f->shape.stride * sizeof(limb)) ? "fp_dot over its input" : NULL;
}

/* Whether r is a + b, or a - b, and no larger than field.h allows. */
static bool is_sum(subject *s, bench *w, fp_in r, bool difference)
{
    EACH_LANE(s)
    {
        value_of(s, w->x, w->a, lane);
        value_of(s, w->y, w->b, lane);
        (difference ? mpz_sub : mpz_add)(w->z, w->x, w->y);
        mpz_add(w->x, w->x, difference ? s->offset : w->y);
        if (!lane_is(s, r, lane, w->z, w->x))
            return false;
    }
    return true;
}

static const char *check_sums(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    mpz_fdiv_q_ui(w->x, s->most, 2 + round % 3);
    mpz_sub(w->y, s->most, w->x);
    set_operand(s, w->a, round, w->x);
    set_operand(s, w->b, round, w->y);
    fp_in a = w->a, b = w->b;
    fp r = output_for(f, w->r, &a, &b, round);
    fp_add(f, r, a, b);
    if (!is_sum(s, w, r, false))
        return "fp_add";

    /* The largest subtrahend, from the largest minuend and then from zero. */
    for (int from_zero = 0; from_zero < 2; from_zero++) {
        mpz_sub(w->x, s->most, s->offset);
        mpz_add_ui(w->y, s->tight, 1);
        mpz_mul_ui(w->y, w->y, 4);
        set_operand(s, w->a, round, w->x);
        set_operand(s, w->b, round, w->y);
        if (from_zero)
            fp_copy(f, w->a, f->zero);
        a = w->a, b = w->b;
        r = output_for(f, w->r, &a, &b, round);
        from_zero ? fp_neg(f, r, b) : fp_sub(f, r, a, b);
        if (!is_sum(s, w, r, true))
            return "fp_sub";
        a = w->a, b = w->b;
        r = output_for(f, w->r, &a, &b, round);
        fp q = output_for(f, w->q, &b, &a, round);
        fp_add_sub(f, r, q, a, b);
        if (!is_sum(s, w, r, false) || !is_sum(s, w, q, true))
            return "fp_add_sub";
    }
    return NULL;
}

static const char *check_moves(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    const ct_mask mask = f->shape.lanes == 1 ? 0 - (ct_mask)(round & 1) : draw(s) & field_lanes(f);
    set_operand(s, w->a, round + 2, s->most);
    set_operand(s, w->b, round + 2, s->most);
    fp_copy(f, w->r, w->a);
    fp_copy(f, w->c, w->a);
    fp_copy(f, w->d, w->b);
    fp_cmov(f, w->r, w->b, mask);
    fp_cswap(f, w->c, w->d, mask);
    for (size_t i = 0; i < f->shape.stride; i++) {
        const bool moved = mask & field_lane(f, i % f->shape.lanes);
        if (w->r[i] != (moved ? w->b : w->a)[i])
            return "fp_cmov";
        if (w->c[i] != w->r[i] || w->d[i] != (moved ? w->a : w->b)[i])
            return "fp_cswap";
    }
    return NULL;
}

/* The least residue that a lane stands for. */
static void residue_of(subject *s, mpz_t x, fp_in a, size_t lane)
{
    value_of(s, x, a, lane);
    mpz_mul(x, x, s->r_inverse);
    mpz_mod(x, x, s->p);
}

static bool stands_for(subject *s, fp_in a, size_t lane, const mpz_t x)
{
    mpz_mul(s->u, x, s->r);
    return lane_is(s, a, lane, s->u, s->tight);
}

static bool all_stand_for(subject *s, fp_in a, const mpz_t x)
{
    EACH_LANE(s)
    if (!stands_for(s, a, lane, x))
        return false;
    return true;
}

static const char *check_bytes(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    uint8_t bytes[TEST_BYTES], back[TEST_BYTES];
    const size_t size = (f->bits + 7) / 8 + (round % 3 ? 0 : draw(s) % 65);
    set_operand(s, w->a, round, s->most);
    set_operand(s, w->b, round, s->p);
    EACH_LANE(s)
    {
        fp_to_bytes(f, bytes, size, w->a, lane);
        mpz_import(w->y, size, -1, 1, 0, 0, bytes);
        residue_of(s, w->x, w->a, lane);
        if (mpz_cmp(w->x, w->y))
            return "fp_to_bytes";

        value_of(s, w->x, w->b, lane);
        mpz_export(memset(bytes, 0, size), NULL, -1, 1, 0, 0, w->x);
        fp_from_bytes(f, w->r, lane, bytes, size);
        fp_to_bytes(f, back, size, w->r, lane);
        if (memcmp(bytes, back, size) != 0)
            return "a round trip through bytes";
    }
    EACH_LANE(s)
    {
        value_of(s, w->x, w->b, lane);
        if (!stands_for(s, w->r, lane, w->x))
            return "fp_from_bytes";
    }
    return NULL;
}

static const char *check_integers(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    uint8_t bytes[TEST_BYTES];
    const size_t size = 1 + draw(s) % (f->bits / 8 + 65),
                 exponent = draw(s) % (4 * (size_t)f->bits);
    for (size_t i = 0; i < size; i++)
        bytes[i] = round % 2 ? (uint8_t)draw(s) : 0xff;
    fp_from_integer(f, w->r, bytes, size);
    mpz_import(w->x, size, -1, 1, 0, 0, bytes);
    if (!all_stand_for(s, w->r, w->x))
        return "fp_from_integer";

    const uint64_t word = round < 3 ? round - 1 : draw(s);
    fp_from_word(f, w->r, word);
    mpz_import(w->x, 1, -1, sizeof word, 0, 0, &word);
    if (!all_stand_for(s, w->r, w->x))
        return "fp_from_word";

    fp_power_of_two(f, w->r, round == 1 ? 0 : exponent);
    mpz_ui_pow_ui(w->x, 2, round == 1 ? 0 : exponent);
    return all_stand_for(s, w->r, w->x) ? NULL : "fp_power_of_two";
}

static const char *check_comparisons(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    ct_mask zero = 0, equal = 0;
    set_operand(s, w->a, round, s->most);
    set_operand(s, w->b, round, s->tight);
    fp_copy(f, w->c, f->zero);
    EACH_LANE(s)
    {
        if (round % 2)
            set_lane(s, w->a, lane, NEAR_P, s->most);
        if (round == 2) {
            /* What is left of the first multiple of p that overflows the limbs. */
            mpz_ui_pow_ui(w->x, 2, s->form.limbs * s->form.radix);
            mpz_neg(w->x, w->x);
            mpz_mod(w->x, w->x, s->p);
            set_value(s, w->a, lane, w->x);
        }
        value_of(s, w->x, w->a, lane);
        zero |= mpz_divisible_p(w->x, s->p) ? field_lane(f, lane) : 0;

        const bool same = draw(s) % 2;
        value_of(s, w->x, w->b, lane);
        mpz_addmul_ui(w->x, s->p, draw(s) % 4);
        mpz_add_ui(w->x, w->x, !same);
        if (f->shape.packed)
            mpz_mod(w->x, w->x, s->p);
        set_value(s, w->c, lane, w->x);
        equal |= same ? field_lane(f, lane) : 0;
    }
    if (fp_is_zero(f, w->a) != zero)
        return "fp_is_zero";
    return fp_equal(f, w->c, w->b) == equal ? NULL : "fp_equal";
}

/* Most moduli here are composite, so only units and zero have a defined answer. Lanes share one
 * inversion, so zero takes the place of any other value. */
static const char *check_divsteps(subject *s, bench *w, size_t round)
{
    field *f = &s->f;
    set_operand(s, w->a, round + draw(s) % 3, s->most);
    EACH_LANE(s)
    {
        residue_of(s, w->x, w->a, lane);
        if (round == 2 || (mpz_sgn(w->x) && mpz_jacobi(w->x, s->p) == 0))
            fp_cmov(f, w->a, f->zero, field_lane(f, lane));
    }
    const ct_mask nonsquare = fp_is_nonsquare(f, w->a);
    fp_copy(f, w->r, w->a);
    fp_invert(f, w->r, w->r);
    EACH_LANE(s)
    {
        residue_of(s, w->x, w->a, lane);
        const int symbol = mpz_jacobi(w->x, s->p);
        if ((nonsquare & field_lane(f, lane)) != (symbol < 0 ? field_lane(f, lane) : 0))
            return "fp_is_nonsquare";
        if (symbol)
            mpz_invert(w->x, w->x, s->p);
        if (!stands_for(s, w->r, lane, w->x))
            return "fp_invert";
    }
    return NULL;
}

static bool is_power(subject *s, bench *w, const mpz_t exponent)
{
    EACH_LANE(s)
    {
        residue_of(s, w->x, w->a, lane);
        mpz_powm(w->x, w->x, exponent, s->p);
        if (!stands_for(s, w->r, lane, w->x))
            return false;
    }
    return true;
}

/* Exponents grow with the round, through every width of window. */
static const char *check_power(subject *s, bench *w, size_t round)
{
    uint8_t bytes[257] = {0};
    const size_t size = (size_t)1 << round % 9;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(round % 4 == 1 ? 0xff : draw(s) % 3 ? draw(s) : 0);
    bytes[size - 1] |= (uint8_t)(1 << draw(s) % 8);
    set_operand(s, w->a, round, s->most);
    fp_copy(&s->f, w->r, w->a);
    fp_power(&s->f, w->r, w->r, bytes, size + round % 2);
    mpz_import(w->y, size, -1, 1, 0, 0, bytes);
    return is_power(s, w, w->y) ? NULL : "fp_power";
}

static const char *check_sqrt(subject *s, bench *w, size_t round)
{
    set_operand(s, w->a, round + 2, s->most);
    fp_sqrt(&s->f, w->r, w->a);
    mpz_cdiv_q_ui(w->y, s->p, 4);
    return is_power(s, w, w->y) ? NULL : "fp_sqrt";
}

/* Each check runs `least` rounds, and one more for every `dearness` of the effort. */
static const struct {
    const char *(*run)(subject *s, bench *w, size_t round);
    size_t least, dearness;
} field_checks[] = {
    {check_products, 3, 1}, {check_sums, 3, 1},        {check_moves, 2, 8},
    {check_dot, 2, 8},      {check_bytes, 2, 4},       {check_integers, 1, 8},
    {check_power, 1, 16},   {check_comparisons, 2, 2}, {check_divsteps, 1, 16},
    {check_sqrt, 0, 128},
};

#endif
