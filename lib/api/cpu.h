/* Which back ends are built, and which of them this CPU can run. */
#ifndef FORESHORE_LIB_CPU_H
#define FORESHORE_LIB_CPU_H

#include "../../crypto_nike/common/field/backends.h"
#include "backend_table.h"

typedef struct {
    const char *name;
    field_backend *single, *lanes;
    unsigned needs;
} backend;

/* The runnable back ends, fastest first. NULL past the end. */
INTERNAL const backend *backend_at(size_t index);

#endif
