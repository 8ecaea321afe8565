/* WebAssembly's 128-bit SIMD: the narrow kernels at every size. */
#include "vector.h"

#include "../backends.h"
#include "../narrow/unit.c"

INTERNAL void field_shape_simd128(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    narrow_shape(shape, bits, two_adicity);
}
