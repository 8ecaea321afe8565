# How the library is compiled. Make includes this file; CMake and Cargo read its `NAME = words` lines.

LIBRARY_SOURCES = foreshore.c system.c

# In debug builds too: the kernels are tuned and timed at -O2, and are many times slower unoptimised.
LIBRARY_FLAGS = -std=c11 -O2
