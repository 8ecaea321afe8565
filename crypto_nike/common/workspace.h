/* What the layers above the field work in: a set, its field on one back end, and memory. */
#ifndef FORESHORE_WORKSPACE_H
#define FORESHORE_WORKSPACE_H

#include "field/field.h"
#include "set.h"

/* It points into itself: do not copy it. */
typedef struct workspace {
    const nike_set *set;
    field f;
    arena memory;
} workspace;

#endif
