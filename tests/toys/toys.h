/* All of libforeshore, internals included, and the toy sets. Include it in one file of a test. */
#ifndef FORESHORE_TESTS_TOYS_H
#define FORESHORE_TESTS_TOYS_H

#include "../../lib/foreshore.c"
#include "../../lib/system.c"

#include "table.h"

/* The toy sets. NULL past the end. */
static MAYBE_UNUSED const foreshore_set *toy_set_at(size_t index)
{
    return index < sizeof toy_table / sizeof *toy_table ? &toy_table[index].description : NULL;
}

/* foreshore_ctx_new(), which also knows the toy sets. */
static MAYBE_UNUSED int toy_ctx_new(foreshore_ctx **ctx, const char *set, const char *backend_name,
                                    const foreshore_hooks *hooks)
{
    const set_entry *toy = NULL;
    for (size_t i = 0; set && toy_set_at(i); i++)
        if (name_matches(set, toy_set_at(i)->name))
            toy = &toy_table[i];

    const int status = foreshore_ctx_new(ctx, toy ? NULL : set, backend_name, hooks);
    if (status == FORESHORE_OK && toy) {
        (*ctx)->setup.set = toy->set;
        (*ctx)->description = &toy->description;
    }
    return status;
}

#endif
