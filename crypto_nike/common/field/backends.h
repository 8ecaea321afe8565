/* The back ends. A program includes the sources of those that it wants. */
#ifndef FORESHORE_FIELD_BACKENDS_H
#define FORESHORE_FIELD_BACKENDS_H

#include "kernel.h"

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

#include "backend_shapes.h"

#endif
