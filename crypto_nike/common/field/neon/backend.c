/* Advanced SIMD on AArch64: the narrow kernels, where they beat ref. */
#include "vector.h"

#include "../backends.h"
#include "../narrow/unit.c"

/* Up to here ref has straight-line code, which wins on most cores: see docs/arm-and-wasm.md. */
#define NEON_ABOVE_BITS 1064

INTERNAL void field_shape_neon(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    if (bits > NEON_ABOVE_BITS)
        narrow_shape(shape, bits, two_adicity);
    else
        field_shape_ref(shape, bits, two_adicity);
}
