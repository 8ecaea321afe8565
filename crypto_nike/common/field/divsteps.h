/* What field.c must know of divsteps.c. */
#ifndef FORESHORE_FIELD_DIVSTEPS_H
#define FORESHORE_FIELD_DIVSTEPS_H

#include "../base/config.h"

#define DIVSTEPS_RADIX 60

/* 12 spare bits hold the growth of d and e in fp_invert(). */
INLINE size_t divsteps_limbs(unsigned bits)
{
    return (bits + 12) / DIVSTEPS_RADIX + 2;
}

#endif
