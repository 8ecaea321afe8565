/* The life of one call: its workspace is sized, opened, and at the end wiped, with the stack. */
#ifndef FORESHORE_OPERATIONS_CALL_H
#define FORESHORE_OPERATIONS_CALL_H

#include "../workspace.h"

/* What a call runs on. */
typedef struct {
    const nike_set *set;
    field_backend *backend;
    allocator memory;
    field_counts *counts; /* if not NULL, -DFORESHORE_COUNT adds each call's operations here */
} call_setup;

INTERNAL size_t workspace_bytes(const nike_set *set, const field_shape *shape);

/* False if there is no memory. Close it either way. */
INTERNAL bool workspace_open(workspace *ws, const nike_set *set, field_backend *backend,
                             const allocator *source);

/* Wipes and releases the workspace, and wipes the stack that the call's work used. */
INTERNAL void workspace_close(workspace *ws);

INLINE bool call_begin(workspace *ws, const call_setup *setup)
{
    return workspace_open(ws, setup->set, setup->backend, &setup->memory);
}

/* workspace_close(), after reporting the counts. */
INTERNAL void call_end(workspace *ws, const call_setup *setup);

#endif
