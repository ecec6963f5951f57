// The table that loops/product.c fills.
#include "kernel/algebra.h"

lt_algebra_table lt_algebra_loops;
