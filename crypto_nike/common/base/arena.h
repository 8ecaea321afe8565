/* The workspace of a call: one block, handed out and taken back like a stack. */
#ifndef FORESHORE_BASE_ARENA_H
#define FORESHORE_BASE_ARENA_H

#include "ct.h"

#define ARENA_ALIGN 64

typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} allocator;

typedef struct {
    const allocator *source;
    void *block;
    uint8_t *base;
    size_t size, used, peak;
} arena;

INLINE bool arena_open(arena *a, const allocator *source, size_t size)
{
    void *block = source->allocate(source->user, size + ARENA_ALIGN);
    if (!block)
        return false;
    size_t skip = (size_t)(0 - (uintptr_t)block) % ARENA_ALIGN;
    *a = (arena){source, block, (uint8_t *)block + skip, size, 0, 0};
    return true;
}

INLINE void arena_close(arena *a)
{
    ct_wipe(a->base, a->peak);
    a->source->release(a->source->user, a->block, a->size + ARENA_ALIGN);
    ct_wipe(&a->peak, sizeof a->peak); /* it follows a walk's retries */
}

/* Cannot fail: workspace_bytes() bounds all that a call takes. To give memory back,
 * restore `used`. */
INLINE void *arena_take(arena *a, size_t size)
{
    void *memory = a->base + a->used;
    a->used += (size + ARENA_ALIGN - 1) & ~(size_t)(ARENA_ALIGN - 1);
    a->peak = size_max(a->peak, a->used);
    CHECK(a->used <= a->size);
    return memory;
}

INLINE void *arena_take_zeroed(arena *a, size_t size)
{
    return memset(arena_take(a, size), 0, size);
}

#endif
