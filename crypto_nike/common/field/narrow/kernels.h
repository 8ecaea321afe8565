#ifndef FORESHORE_FIELD_NARROW_KERNELS_H
#define FORESHORE_FIELD_NARROW_KERNELS_H

#include "../kernel.h"

INTERNAL field_backend narrow_shape;

INTERNAL void narrow_cmov(fp r, fp_in a, size_t words, ct_mask move);
INTERNAL void narrow_cswap(fp a, fp b, size_t words, ct_mask swap);

#endif
