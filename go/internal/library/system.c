#include "../../../lib/system.c"
