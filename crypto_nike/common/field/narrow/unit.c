/* The narrow kernels, for a back end to include after its vector operations. */
#include "fold.c"
#include "kernels.c"
#include "product.c"
#include "sparse.c"
