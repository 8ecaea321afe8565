/* Linked into the test module with --wrap: logs each costly call into the library to the file that
 * FORESHORE_TRACE names, so that tests can count validations and group actions. */
#include <stdio.h>
#include <stdlib.h>

#include "foreshore.h"

static void record(const char *name)
{
    const char *path = getenv("FORESHORE_TRACE");
    FILE *log = path ? fopen(path, "a") : NULL;

    if (log && (fprintf(log, "%s\n", name) < 0 || fclose(log) != 0))
        abort();
}

/* NOLINTBEGIN: the linker chooses the names, and the macro's arguments are parameter lists. */
#define TRACE(name, parameters, arguments)                                                         \
    int __real_foreshore_##name parameters;                                                        \
    int __wrap_foreshore_##name parameters                                                         \
    {                                                                                              \
        record(#name);                                                                             \
        return __real_foreshore_##name arguments;                                                  \
    }

typedef const foreshore_ctx *ctx;
typedef const foreshore_peer *peer;
typedef const uint8_t *in;
typedef uint8_t *out;

/* mk/provider.mk reads the names from these lines. */
TRACE(keypair, (ctx c, out pk, out sk), (c, pk, sk))
TRACE(keypair_from_seed, (ctx c, out pk, out sk, in seed), (c, pk, sk, seed))
TRACE(public_key, (ctx c, out pk, in sk), (c, pk, sk))
TRACE(check_keypair, (ctx c, in pk, in sk), (c, pk, sk))
TRACE(peer_new, (ctx c, foreshore_peer **p, const char **why, in pk), (c, p, why, pk))
TRACE(peer_derive, (peer p, out ss, in sk), (p, ss, sk))
TRACE(peer_encapsulate, (peer p, out ct, out ss), (p, ct, ss))
TRACE(kem_decapsulate, (ctx c, out ss, in ct, in sk), (c, ss, ct, sk))
/* NOLINTEND */
