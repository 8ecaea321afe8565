/* The back ends. A program includes the sources of those that it wants. */
#ifndef FORESHORE_FIELD_BACKENDS_H
#define FORESHORE_FIELD_BACKENDS_H

#include "kernel.h"

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#include "backend_shapes.h"

/* Eight elements side by side, for batches. It serves primes of up to FIELD_LANES_MAX_BITS. */
INTERNAL field_backend field_shape_avx512_lanes;
#define FIELD_LANES_MAX_BITS 1024

#endif
