// Matrix products. BLAS copies both operands into a layout of its own. These loops read the first
// where it lies, and often the second too.
#include <string.h>

#include "base/integer.h"
#include "kernel/algebra.h"
#include "kernel/loops/lanes.h"

// A tile of c and its operands fill the registers, of which AVX-512 has twice as many.
#if VECTOR_BYTES == 64
#define TILE_VECTORS 4
#else
#define TILE_VECTORS 2
#endif

enum {
  STRIP_ROWS = 256,            // of b, that are multiplied at a time
  BLOCK_BYTES = 1 << 19,       // of a, that stay in the second-level cache
  FEW_ROWS = 2 * LT_TILE_ROWS, // of a, which use b too seldom to pay for a copy of it
  NARROW_TILE_ROWS = 8,        // so that a tile of single vectors keeps the multipliers busy
  DOTS_AT_ONCE = 4,            // rows of a, that share each load of a vector b
  SHORTEST_DOT = 5,            // terms, from which even a wide vector is worth filling
  COLUMNS_AT_ONCE = 8,         // of a, that are added to a vector c in one pass
  TINY = 64,                   // multiplications, for which vectors are not worth filling
};

// What a tile's sums do to c.
typedef enum { REPLACE, ADD, SUBTRACT } effect;

// The rows of the next tile, when so many are left. multiply_rows has a case for each answer.
static inline int tile_rows(int64_t left, int vectors) {
  if (vectors == 1 && left >= NARROW_TILE_ROWS) return NARROW_TILE_ROWS;
  if (left == LT_TILE_ROWS + 2) return 4; // two rows alone would leave the multipliers waiting
  if (left >= LT_TILE_ROWS) return LT_TILE_ROWS;
  if (left >= 4) return 4;
  return left >= 2 ? 2 : 1;
}

// The product at one place in the stacks, whose elements have `size` bytes.
static inline lt_products product_at(const lt_products *products, int64_t place, int64_t size) {
  lt_products p = *products;
  p.a.data += place * p.a.stack_stride * size;
  p.b.data += place * p.b.stack_stride * size;
  p.c.data += place * p.c.stack_stride * size;
  return p;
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

static void subtract_product(const lt_products *p) { multiply_by_tiles_FLOAT64(p, true); }

INSTALLER(product) {
  (void)table;
  lt_algebra_loops = (lt_algebra_table){.choose = {[LT_FLOAT32] = choose_FLOAT32,
                                                   [LT_FLOAT64] = choose_FLOAT64,
                                                   [LT_INT32] = choose_UINT32,
                                                   [LT_UINT32] = choose_UINT32,
                                                   [LT_INT64] = choose_UINT64,
                                                   [LT_UINT64] = choose_UINT64},
                                        .subtract = subtract_product};
}
