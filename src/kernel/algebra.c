// The table that loops/product.c fills.
#include "kernel/algebra.h"

void (*lt_product_loops[LT_DTYPE_COUNT])(const lt_products *products);
