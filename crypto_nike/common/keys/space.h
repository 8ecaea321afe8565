/* Key spaces: membership, and uniform sampling. Constant time. */
#ifndef FORESHORE_KEYS_SPACE_H
#define FORESHORE_KEYS_SPACE_H

#include "../base/arena.h"
#include "../set.h"

#define KEY_SEED_BYTES 32

/* What key_from_seed() takes from the arena. */
INTERNAL size_t key_space_workspace_bytes(const nike_set *set);

/* Whether the key is in the key space, and not all zeros. Reveals only the verdict. */
INTERNAL NO_INLINE bool key_is_valid(const nike_set *set, const int8_t *exponents);

/* Frozen: docs/formats.md specifies it. */
INTERNAL void key_from_seed(const nike_set *set, arena *memory, int8_t *exponents,
                            const uint8_t *seed);

#endif
