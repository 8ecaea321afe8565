/* AVX2 with FMA: avx2's single kernels, which floating point does not beat, and lanes of its own.
 */
#include "lanes.c"
#include "schedule.c"

INTERNAL void field_shape_fma(field_shape *shape, unsigned bits, unsigned two_adicity)
{
    field_shape_avx2(shape, bits, two_adicity);
}
