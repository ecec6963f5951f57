// Products of matrices so small that a call to BLAS would cost more than they do.
#include <string.h>

#include "kernel/loops/isa.h"

// The largest block of the result that is kept in registers.
enum { ROWS_AT_ONCE = 4, VECTORS_AT_ONCE = 2 };

#ifdef FMA_FLOAT32
#define MULTIPLY_ADD(a, b, c) PASTE(FMA_, ID)(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define ID FLOAT32
#define T float
#include "kernel/loops/product_body.h"

#define ID FLOAT64
#define T double
#include "kernel/loops/product_body.h"

INSTALLER(product) {
  table->product[LT_FLOAT32] = product_FLOAT32;
  table->product[LT_FLOAT64] = product_FLOAT64;
}
