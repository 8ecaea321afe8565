/* How large a workspace is. */
#ifndef FORESHORE_OPERATIONS_BUDGET_H
#define FORESHORE_OPERATIONS_BUDGET_H

#include "../workspace.h"

/* Enough for any operation on that shape. `lanes` is the workspace's member of that name. */
INTERNAL size_t workspace_bytes(const nike_set *set, const field_shape *shape,
                                field_backend *lanes);

#endif
