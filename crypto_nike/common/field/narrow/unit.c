/* The narrow kernels, for a back end to include after its vector operations. */
#include "kernels.c"
#include "product.c"
