#ifndef __OPTIMIZE__
#error "the -O2 in library.go was overridden"
#endif
#include "../../../lib/foreshore.c"
