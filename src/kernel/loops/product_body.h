// The product loops of one dtype. Included by product.c, which defines its ID, its C type T, an
// integer MASK of the same width, and MULTIPLY_ADD for its vectors.

#include "kernel/loops/vectors_body.h"

// The lanes after the first `n` are zeros.
ALWAYS_INLINE VECTOR TYPED(load_few)(const T *x, int64_t n) {
  return TYPED(load_padded)(x, n, (VECTOR){0});
}

#include "kernel/loops/product_tile_body.h"

// The dot products of b with `rows` contiguous rows, which is a constant in each call. Each is left
// as a vector whose lanes have yet to be summed.
ALWAYS_INLINE void TYPED(dots)(VECTOR *out, const T *a, int64_t pitch, const T *b, int64_t n,
                               int rows) {
  VECTOR sums[DOTS_AT_ONCE][2];
  for (int i = 0; i < rows; i++) sums[i][0] = sums[i][1] = (VECTOR){0};
  int64_t k = 0;
  for (; k + 2 * LANES <= n; k += 2 * LANES)
    for (int i = 0; i < rows; i++)
      for (int v = 0; v < 2; v++)
        sums[i][v] = MULTIPLY_ADD(TYPED(load)(a + i * pitch + k + v * LANES),
                                  TYPED(load)(b + k + v * LANES), sums[i][v]);
  for (; k < n; k += LANES) {
    const int64_t left = lt_min(LANES, n - k);
    const VECTOR factors = TYPED(load_few)(b + k, left);
    for (int i = 0; i < rows; i++)
      sums[i][0] = MULTIPLY_ADD(TYPED(load_few)(a + i * pitch + k, left), factors, sums[i][0]);
  }
  for (int i = 0; i < rows; i++) out[i] = sums[i][0] + sums[i][1];
}

// A matrix with contiguous rows times a vector.
static void TYPED(multiply_by_dots)(const lt_products *p) {
  const T *a = (T *)p->a.data;
  const T *b = (T *)p->b.data;
  T *c = (T *)p->c.data;
  const int64_t pitch = p->a.row_stride;
  enum { AT_ONCE = LANES < DOTS_AT_ONCE ? LANES : DOTS_AT_ONCE };
  VECTOR dots[LANES];
  int64_t i = 0;
  for (; i + LANES <= p->m; i += LANES) {
    LT_UNROLL_FULLY
    for (int row = 0; row < LANES; row += AT_ONCE)
      TYPED(dots)(dots + row, a + (i + row) * pitch, pitch, b, p->k, AT_ONCE);
    const VECTOR sums = TYPED(merge_lanes_of_each)(dots, TYPED(add));
    memcpy(c + i, &sums, sizeof sums);
  }
  for (; i + AT_ONCE <= p->m; i += AT_ONCE) {
    TYPED(dots)(dots, a + i * pitch, pitch, b, p->k, AT_ONCE);
    for (int row = 0; row < AT_ONCE; row++) c[i + row] = TYPED(sum_of_lanes)(dots[row]);
  }
  for (; i < p->m; i++) {
    TYPED(dots)(dots, a + i * pitch, pitch, b, p->k, 1);
    c[i] = TYPED(sum_of_lanes)(dots[0]);
  }
}

// Adds `columns` columns of a, each times its element of b. That is a constant in each call.
ALWAYS_INLINE void TYPED(add_columns)(T *restrict c, const T *a, lt_matrices layout, const T *b,
                                      int64_t m, int columns) {
  for (int64_t i = 0; i < m; i++) {
    T sum = a[i * layout.row_stride] * b[0];
    for (int k = 1; k < columns; k++)
      sum += a[i * layout.row_stride + k * layout.column_stride] * b[k];
    c[i] += sum;
  }
}

// Any other matrix times a vector.
static void TYPED(multiply_by_columns)(const lt_products *p) {
  enum { ROWS = 8192 / sizeof(T) }; // of c, that stay in the first-level cache
  const lt_matrices layout = p->a;
  const T *b = (T *)p->b.data;
  for (int64_t row = 0; row < p->m; row += ROWS) {
    const T *a = (T *)layout.data + row * layout.row_stride;
    T *c = (T *)p->c.data + row;
    const int64_t m = lt_min(ROWS, p->m - row);
    memset(c, 0, m * sizeof(T));
    int64_t k = 0;
    for (; k + COLUMNS_AT_ONCE <= p->k; k += COLUMNS_AT_ONCE)
      TYPED(add_columns)(c, a + k * layout.column_stride, layout, b + k, m, COLUMNS_AT_ONCE);
    for (; k < p->k; k++) TYPED(add_columns)(c, a + k * layout.column_stride, layout, b + k, m, 1);
  }
}

// All the products of the stack, an element at a time. The stack is the inner loop, which is long.
ALWAYS_INLINE void TYPED(multiply_tiny)(const lt_products *given, int64_t depth) {
  const lt_products p = *given; // a copy, which the compiler knows that no store can change
  for (int64_t i = 0; i < p.m; i++) {
    for (int64_t j = 0; j < p.n; j++) {
      const T *a = (T *)p.a.data + i * p.a.row_stride;
      const T *b = (T *)p.b.data + j * p.b.column_stride;
      T *c = (T *)p.c.data + i * p.c.row_stride + j;
      for (int64_t place = 0; place < p.count; place++) {
        T sum = 0;
        for (int64_t k = 0; k < depth; k++) sum += a[k * p.a.column_stride] * b[k * p.b.row_stride];
        *c = sum;
        a += p.a.stack_stride;
        b += p.b.stack_stride;
        c += p.c.stack_stride;
      }
    }
  }
}

// With a constant depth, each sum is unrolled.
static void TYPED(tiny_stack)(const lt_products *p) {
  switch (p->k) {
  case 2: TYPED(multiply_tiny)(p, 2); break;
  case 3: TYPED(multiply_tiny)(p, 3); break;
  case 4: TYPED(multiply_tiny)(p, 4); break;
  default: TYPED(multiply_tiny)(p, p->k);
  }
}

static void TYPED(stack_by_dots)(const lt_products *products) {
  for (int64_t place = 0; place < products->count; place++) {
    const lt_products p = product_at(products, place, sizeof(T));
    TYPED(multiply_by_dots)(&p);
  }
}

static void TYPED(stack_by_columns)(const lt_products *products) {
  for (int64_t place = 0; place < products->count; place++) {
    const lt_products p = product_at(products, place, sizeof(T));
    TYPED(multiply_by_columns)(&p);
  }
}

static void TYPED(stack_by_tiles)(const lt_products *products) {
  for (int64_t place = 0; place < products->count; place++) {
    const lt_products p = product_at(products, place, sizeof(T));
    TYPED(multiply_by_tiles)(&p, false);
  }
}

static lt_products_loop TYPED(choose)(const lt_products *whole) {
  const bool fills_vectors = whole->k >= lt_min(LANES / 2, SHORTEST_DOT);
  if (whole->n == 1 && whole->a.column_stride == 1 && fills_vectors) return TYPED(stack_by_dots);
  if (whole->m * whole->n <= TINY / whole->k) return TYPED(tiny_stack);
  return whole->n == 1 ? TYPED(stack_by_columns) : TYPED(stack_by_tiles);
}

#undef ID
#undef T
#undef MASK
#undef MULTIPLY_ADD
