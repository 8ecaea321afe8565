/* The narrow kernels, for a back end to include after its vector operations. Back ends that are
 * emulated together share one copy, over the twin. */
#ifndef FORESHORE_FIELD_NARROW_UNIT_C
#define FORESHORE_FIELD_NARROW_UNIT_C

#include "fold.c"
#include "kernels.c"
#include "product.c"
#include "sparse.c"

#endif
