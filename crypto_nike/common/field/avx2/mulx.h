#ifndef FORESHORE_FIELD_AVX2_MULX_H
#define FORESHORE_FIELD_AVX2_MULX_H

#include "vector.h"

/* Below this many bits, scalar words beat vector limbs. */
#define MULX_BELOW_BITS 512
INTERNAL void mulx_shape(field_shape *shape);

#endif
