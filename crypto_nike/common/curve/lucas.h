/* Elements z of norm 1 in F_p^2, held as their traces V = z + 1/z. Public values only. */
#ifndef FORESHORE_CURVE_LUCAS_H
#define FORESHORE_CURVE_LUCAS_H

#include "order.h"

/* A member is one element, below an offset plus one unit. */
INTERNAL group group_of_traces(workspace *ws);

#endif
