#include <string.h>

#include "algorithm.h"
#include "x25519.h"

#define DEFINE(name, oid, set, is_hybrid)                                                          \
    const struct algorithm algorithm_##name = {#name, #set, oid, (is_hybrid) ? X25519_BYTES : 0};
FOR_EACH_ALGORITHM(DEFINE)

#define ADDRESS(name, ...) &algorithm_##name,
static const struct algorithm *const algorithms[] = {FOR_EACH_ALGORITHM(ADDRESS) NULL};

const struct algorithm *algorithm_by_oid(const char *oid)
{
    size_t i = 0;

    while (algorithms[i] && strcmp(oid, algorithms[i]->oid) != 0)
        i++;
    return algorithms[i];
}

const foreshore_set *algorithm_set(const struct algorithm *algorithm)
{
    return foreshore_set_by_name(algorithm->set);
}

size_t algorithm_public_bytes(const struct algorithm *algorithm)
{
    return algorithm->x25519_bytes + algorithm_set(algorithm)->public_key_bytes;
}

size_t algorithm_secret_bytes(const struct algorithm *algorithm)
{
    return algorithm->x25519_bytes + algorithm_set(algorithm)->secret_key_bytes;
}

size_t algorithm_shared_bytes(const struct algorithm *algorithm)
{
    return algorithm->x25519_bytes + FORESHORE_SHARED_SECRET_BYTES;
}

unsigned algorithm_security_bits(const struct algorithm *algorithm)
{
    const foreshore_set *set = algorithm_set(algorithm);

    /* The sets' authors put about 2^220 keys at 128 bits, given an attacker's limited memory. */
    if (algorithm->x25519_bytes || (set->key_space_bits >= 219 && set->prime_bits >= 511))
        return 128;

    /* Otherwise meet in the middle, of the key space or of the class group's sqrt(p) elements. */
    const unsigned keys = set->key_space_bits / 2;
    const unsigned curves = set->prime_bits / 4;

    return keys < curves ? keys : curves;
}
