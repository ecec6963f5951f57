// Matrix products. BLAS copies both operands into a layout of its own, which pays only if the
// matrices are large. These loops read the first operand where it lies.
#include <string.h>

#include "base/integer.h"
#include "kernel/algebra.h"
#include "kernel/loops/lanes.h"

enum {
  TILE_VECTORS = 2, // in each row of a tile of c. With its operands, a tile fills 16 registers
  STRIP_ROWS = 256, // of b, that stay in the first-level cache
  BLOCK_ROWS = 20 * LT_TILE_ROWS, // of a, that stay in the second-level cache
  DOTS_AT_ONCE = 4,
  COLUMNS_AT_ONCE = 4,
  TINY = 64, // multiplications, for which vectors are not worth filling
};

// The rows of the next tile, when so many are left.
static inline int tile_rows(int64_t left) {
  if (left == LT_TILE_ROWS + 2) return 4; // two rows alone would leave the multipliers waiting
  if (left >= LT_TILE_ROWS) return LT_TILE_ROWS;
  if (left >= 4) return 4;
  return left >= 2 ? 2 : 1;
}

#define PLAIN_MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

#ifdef FMA_FLOAT32
#define FLOAT_MULTIPLY_ADD PASTE(FMA_, ID)
#else
#define FLOAT_MULTIPLY_ADD PLAIN_MULTIPLY_ADD
#endif

#define ID FLOAT32
#define T float
#define MASK int32_t
#define MULTIPLY_ADD FLOAT_MULTIPLY_ADD
#include "kernel/loops/product_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#define MULTIPLY_ADD FLOAT_MULTIPLY_ADD
#include "kernel/loops/product_body.h"

// Signed and unsigned integers wrap alike.
#define ID UINT32
#define T uint32_t
#define MASK int32_t
#define MULTIPLY_ADD PLAIN_MULTIPLY_ADD
#include "kernel/loops/product_body.h"

#define ID UINT64
#define T uint64_t
#define MASK int64_t
#define MULTIPLY_ADD PLAIN_MULTIPLY_ADD
#include "kernel/loops/product_body.h"

INSTALLER(product) {
  (void)table;
  lt_product_loops[LT_FLOAT32] = products_FLOAT32;
  lt_product_loops[LT_FLOAT64] = products_FLOAT64;
  lt_product_loops[LT_INT32] = products_UINT32;
  lt_product_loops[LT_UINT32] = products_UINT32;
  lt_product_loops[LT_INT64] = products_UINT64;
  lt_product_loops[LT_UINT64] = products_UINT64;
}
