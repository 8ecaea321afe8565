/* Powers by public exponents. */
#include "field.h"
#include "limbs.h"

static size_t exponent_bit(const uint8_t *exponent, size_t bit)
{
    return exponent[bit >> 3] >> (bit & 7) & 1;
}

/* Width w costs 2^(w - 1) + bits/(w + 1) multiplications. */
static size_t power_width(size_t bits)
{
    size_t width = 1;
    while (width < 7 && ((width + 1) * (width + 2) << (width - 1)) < bits)
        width++;
    return width;
}

/* The odd powers, a square, and room for the exponent. */
INTERNAL size_t fp_power_elements(size_t bits)
{
    return ((size_t)1 << (power_width(bits) - 1)) + 3;
}

INTERNAL void fp_power(field *f, fp r, fp_in a, const uint8_t *exponent, size_t size)
{
    size_t bit = 8 * size;
    while (!exponent_bit(exponent, bit - 1))
        bit--;

    const size_t width = power_width(bit);
    const size_t mark = fp_mark(f), entries = (size_t)1 << (width - 1);
    fp odd_powers = fp_new_array(f, entries), square = fp_new(f);
    fp_tighten(f, odd_powers, a);
    fp_sqr(f, square, a);
    for (size_t i = 1; i < entries; i++)
        fp_mul(f, fp_at(f, odd_powers, i), fp_at(f, odd_powers, i - 1), square);

    for (bool started = false; bit; started = true) {
        if (!exponent_bit(exponent, bit - 1)) {
            fp_sqr(f, r, r);
            bit--;
            continue;
        }
        size_t low = bit - size_min(bit, width), window = 0;
        while (!exponent_bit(exponent, low))
            low++;
        for (; bit > low; bit--) {
            window = 2 * window + exponent_bit(exponent, bit - 1);
            if (started)
                fp_sqr(f, r, r);
        }
        if (started)
            fp_mul(f, r, r, fp_at(f, odd_powers, window >> 1));
        else
            fp_copy(f, r, fp_at(f, odd_powers, window >> 1));
    }
    fp_release(f, mark);
}

INTERNAL void fp_sqrt(field *f, fp r, fp_in a)
{
    const size_t mark = fp_mark(f), size = f->bits / 8 + 1;
    uint8_t *exponent = arena_take(f->memory, size + 1);
    limbs_to_bytes(exponent, size + 1, f->p_plus_1, f->shape.limbs, f->shape.radix);
    for (size_t i = 0; i < size; i++)
        exponent[i] = (uint8_t)(exponent[i] >> 2 | exponent[i + 1] << 6);
    fp_power(f, r, a, exponent, size);
    fp_release(f, mark);
}
