#include "space.h"
#include "../base/shake.h"

static ct_mask range_contains(const exponent_range *range, int8_t exponent)
{
    ct_mask found = 0;
    for (int value = (int)range->low; value <= range->high; value += range->step)
        found |= ct_equal((uint8_t)value, (uint8_t)exponent);
    return found;
}

static ct_mask batch_contains(const nike_set *set, const key_batch *b, const int8_t *exponents)
{
    ct_mask outside = 0;
    uint64_t weight = 0;
    for (size_t i = b->start; i < (size_t)b->start + b->size; i++) {
        const uint64_t size = ct_abs(exponents[i]);
        outside |= ct_less(set->max_exponent, size);
        weight += size;
    }
    return ~(outside | ct_less(weight, b->min_weight) | ct_less(b->max_weight, weight));
}

INTERNAL bool key_is_valid(const nike_set *set, const int8_t *exponents)
{
    /* All zeros is what a wiped buffer holds, and its shared curve is the peer's public one. */
    uint64_t any = 0;
    for (size_t i = 0; i < set->exponent_count; i++)
        any |= (uint8_t)exponents[i];
    ct_mask valid = ~ct_is_zero(any);
    for (size_t i = 0; set->ranges && i < set->exponent_count; i++)
        valid &= range_contains(&set->ranges[i], exponents[i]);
    for (size_t k = 0; k < set->batch_count; k++)
        valid &= batch_contains(set, &set->batches[k], exponents);
    /* Public: the caller is told, and it is the same for every usable key. */
    return ct_reveal(valid) != 0;
}

/* Uniform below a public count, which is below 2^63. */
static uint64_t key_draw(shake *stream, uint64_t count)
{
    const uint64_t mask = ((uint64_t)1 << bit_length(count - 1)) - 1;
    for (;;) {
        const uint64_t draw = shake_word(stream) & mask;
        /* Public: a refused draw is thrown away, and is independent of the one that we keep. */
        if (ct_reveal(ct_less(draw, count)))
            return draw;
    }
}

/* ways[n][left] counts the ways to finish a batch with n more primes, when its weight may still
 * grow by `left`. */
static uint64_t *batch_count_ways(const nike_set *set, arena *memory, const key_batch *b)
{
    const size_t row = (size_t)b->max_weight + 1;
    uint64_t *ways = arena_take(memory, ((size_t)b->size + 1) * row * sizeof *ways);
    for (size_t left = 0; left < row; left++)
        ways[left] = left + b->min_weight < row;
    for (size_t at = row; at < ((size_t)b->size + 1) * row; at += row) {
        for (size_t left = 0; left < row; left++) {
            ways[at + left] = ways[at - row + left];
            for (size_t size = 1; size <= size_min(left, set->max_exponent); size++)
                ways[at + left] += 2 * ways[at - row + left - size];
        }
    }
    return ways;
}

/* The vector of that rank, where exponents are ordered 0, 1, -1, 2, -2, ..., and the first prime
 * is the most significant. */
static void batch_unrank(const nike_set *set, const key_batch *b, const uint64_t *ways,
                         int8_t *exponents, uint64_t rank)
{
    const size_t row = (size_t)b->max_weight + 1, most = size_min(b->max_weight, set->max_exponent);
    uint64_t left = b->max_weight;
    for (size_t i = 0; i < b->size; i++) {
        const uint64_t *after = ways + (b->size - 1 - i) * row;
        uint64_t exponent = 0;
        ct_mask searching = CT_TRUE;
        for (size_t option = 0; option <= 2 * most; option++) {
            const uint64_t size = (option + 1) >> 1;
            uint64_t share = 0;
            for (size_t k = 0; k < row; k++)
                share |= after[k] & ct_equal(k + size, left);
            exponent = ct_select(searching, option & 1 ? size : 0 - size, exponent);
            searching &= ~ct_less(rank, share);
            rank -= share & searching;
        }
        exponents[b->start + i] = (int8_t)exponent;
        left -= ct_abs((int64_t)exponent);
    }
}

INTERNAL size_t key_space_workspace_bytes(const nike_set *set)
{
    size_t entries = 0;
    for (const key_batch *b = set->batches; b && b < set->batches + set->batch_count; b++)
        entries = size_max(entries, ((size_t)b->size + 1) * ((size_t)b->max_weight + 1));
    return entries * sizeof(uint64_t) + sizeof(shake) + (size_t)2 * ARENA_ALIGN;
}

static void key_sample(const nike_set *set, arena *memory, int8_t *exponents, shake *stream)
{
    for (size_t i = 0; set->ranges && i < set->exponent_count; i++) {
        const exponent_range *range = &set->ranges[i];
        uint64_t count = 0;
        for (int value = (int)range->low; value <= range->high; value += range->step)
            count++;
        exponents[i] = (int8_t)(range->low + range->step * (int)key_draw(stream, count));
    }
    for (size_t k = 0; k < set->batch_count; k++) {
        const key_batch *b = &set->batches[k];
        const size_t mark = memory->used;
        const uint64_t *ways = batch_count_ways(set, memory, b);
        const uint64_t count = ways[(size_t)b->size * (b->max_weight + 1U) + b->max_weight];
        batch_unrank(set, b, ways, exponents, key_draw(stream, count));
        memory->used = mark;
    }
}

INTERNAL void key_from_seed(const nike_set *set, arena *memory, int8_t *exponents,
                            const uint8_t *seed)
{
    const size_t start = memory->used;
    shake *stream = arena_take(memory, sizeof *stream);
    shake_start(stream, "foreshore/key/v1/", set->name);
    shake_absorb(stream, seed, KEY_SEED_BYTES);

    /* Only a toy's key space is small enough for a draw of all zeros. */
    do
        key_sample(set, memory, exponents, stream);
    while (!key_is_valid(set, exponents));
    memory->used = start;
}
