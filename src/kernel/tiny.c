// The table that loops/tiny.c and loops/jacobi.c fill.
#include "kernel/tiny.h"

lt_tiny_table lt_tiny_loops;
