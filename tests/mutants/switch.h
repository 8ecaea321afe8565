/* What conditions.py wraps each condition in, so that one build holds every mutant. */
#include <stdint.h>

enum { NEVER, ALWAYS, ONE_MORE, ONE_LESS, KINDS };

/* A mutant's number is KINDS site + kind. `differs` marks those that would have changed a value. */
int mutant = -1;
uint8_t mutant_differs[4096];

static inline uint64_t mutated(int site, int kind, uint64_t value, uint64_t instead)
{
    mutant_differs[KINDS * site + kind] |= value != instead;
    return mutant == KINDS * site + kind ? instead : value;
}

static inline uint64_t mutated_mask(int site, uint64_t value)
{
    return mutated(site, ALWAYS, mutated(site, NEVER, value, 0), UINT64_MAX);
}

static inline int mutated_bool(int site, _Bool value)
{
    return mutated_mask(site, value ? UINT64_MAX : 0) != 0;
}

/* Bits 0, 1 and 2 of `accepts` stand for less, equal and greater. */
static inline int mutant_compare(unsigned accepts, __int128 a, __int128 b)
{
    return (int)(accepts >> ((a >= b) + (a > b)) & 1);
}

static inline int mutated_comparison(int site, unsigned accepts, __int128 a, __int128 b)
{
    uint64_t value = mutant_compare(accepts, a, b);
    value = mutated(site, ONE_MORE, value, mutant_compare(accepts, a, b + 1));
    return mutated_bool(site, mutated(site, ONE_LESS, value, mutant_compare(accepts, a, b - 1)));
}

static inline uint64_t mutated_ct_less(int site, uint64_t a, uint64_t b)
{
    return 0 - (uint64_t)mutated_comparison(site, 1, a, b);
}
