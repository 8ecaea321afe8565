/* AVX2, MULX and ADX: scalar words for small primes, and the narrow kernels above. */
#include "block.h"

#include "../backends.h"
#include "../narrow/unit.c"
#include "mulx.c"

INTERNAL void field_shape_avx2(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    if (bits < MULX_BELOW_BITS)
        mulx_shape(shape);
    else
        narrow_shape(shape, bits, two_adicity);
}
