// The product loops of one dtype. Included by product.c, which defines its ID, its C type T, an
// integer MASK of the same width, and MULTIPLY_ADD for its vectors.

#define VECTOR TYPED(vector)
#define VECTOR_MASK TYPED(mask)
#define TILE_COLUMNS (TILE_VECTORS * LANES)

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef MASK VECTOR_MASK __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE VECTOR TYPED(load)(const T *x) {
  VECTOR v;
  memcpy(&v, x, sizeof v);
  return v;
}

// Subtracting zeros copies the element to every lane. Adding them would turn -0 into 0.
ALWAYS_INLINE VECTOR TYPED(spread)(T x) { return x - (VECTOR){0}; }

// Some rows and columns of b, padded with zeros to the width of a tile.
typedef struct {
  VECTOR rows[STRIP_ROWS][TILE_VECTORS];
  int64_t first_row, height, first_column, width;
} TYPED(strip);

static void TYPED(fill_strip)(TYPED(strip) * strip, lt_matrices b) {
  const T *from =
      (T *)b.data + strip->first_row * b.row_stride + strip->first_column * b.column_stride;
  const int64_t height = strip->height;
  const int64_t width = strip->width;
  if (width == TILE_COLUMNS && b.column_stride == 1) {
    for (int64_t k = 0; k < height; k++) {
      __builtin_prefetch(from + k * b.row_stride + 2 * TILE_COLUMNS - 1, 0, 2); // the next strip
      for (int v = 0; v < TILE_VECTORS; v++)
        strip->rows[k][v] = TYPED(load)(from + k * b.row_stride + v * LANES);
    }
    return;
  }
  if (width < TILE_COLUMNS) memset(strip->rows, 0, height * sizeof *strip->rows);
  T *to = (T *)strip->rows;
  if (b.row_stride == 1 && width == TILE_COLUMNS) {
    // With a constant width, this compiles to shuffles.
    LT_VECTORISE
    for (int64_t k = 0; k < height; k++) {
      UNROLL_FULLY
      for (int j = 0; j < TILE_COLUMNS; j++)
        to[k * TILE_COLUMNS + j] = from[j * b.column_stride + k];
    }
    return;
  }
  for (int64_t j = 0; j < width; j++)
    for (int64_t k = 0; k < height; k++)
      to[k * TILE_COLUMNS + j] = from[k * b.row_stride + j * b.column_stride];
}

// Adds a strip's terms to a tile of c, or starts the tile with them. `rows` and `vectors` are
// constants in each call, so that the tile stays in registers.
ALWAYS_INLINE void TYPED(multiply_tile)(T *c, int64_t c_pitch, const T *a, lt_matrices layout,
                                        const TYPED(strip) * strip, int rows, int vectors) {
  VECTOR sums[LT_TILE_ROWS][TILE_VECTORS];
  for (int i = 0; i < rows; i++)
    for (int v = 0; v < vectors; v++)
      sums[i][v] = strip->first_row == 0 ? (VECTOR){0} : TYPED(load)(c + i * c_pitch + v * LANES);
  const int64_t height = strip->height;
  for (int64_t k = 0; k < height; k++) {
    for (int i = 0; i < rows; i++) {
      const VECTOR factor = TYPED(spread)(a[i * layout.row_stride]);
      for (int v = 0; v < vectors; v++)
        sums[i][v] = MULTIPLY_ADD(factor, strip->rows[k][v], sums[i][v]);
    }
    a += layout.column_stride;
  }
  for (int i = 0; i < rows; i++) {
    for (int v = 0; v < vectors; v++) {
      const VECTOR sum = sums[i][v];
      memcpy(c + i * c_pitch + v * LANES, &sum, sizeof sum);
    }
  }
}

// `rows` is a count that tile_rows gives.
ALWAYS_INLINE void TYPED(multiply_rows)(T *c, int64_t c_pitch, const T *a, lt_matrices layout,
                                        const TYPED(strip) * strip, int rows, int vectors) {
  if (rows == LT_TILE_ROWS)
    TYPED(multiply_tile)(c, c_pitch, a, layout, strip, LT_TILE_ROWS, vectors);
  else if (rows == 4)
    TYPED(multiply_tile)(c, c_pitch, a, layout, strip, 4, vectors);
  else if (rows == 2)
    TYPED(multiply_tile)(c, c_pitch, a, layout, strip, 2, vectors);
  else
    TYPED(multiply_tile)(c, c_pitch, a, layout, strip, 1, vectors);
}

static void TYPED(copy_rows)(T *to, int64_t to_pitch, const T *from, int64_t from_pitch,
                             int64_t rows, int64_t width) {
  for (int64_t j = 0; j < width; j++)
    for (int64_t i = 0; i < rows; i++) to[i * to_pitch + j] = from[i * from_pitch + j];
}

// Rows of c that end within a vector are computed in a buffer.
static void TYPED(multiply_strip)(const lt_products *p, const TYPED(strip) * strip,
                                  int64_t first_row, int64_t height) {
  const lt_matrices layout = p->a;
  const T *a =
      (T *)layout.data + first_row * layout.row_stride + strip->first_row * layout.column_stride;
  T *c = (T *)p->c.data + first_row * p->c.row_stride + strip->first_column;
  T buffer[BLOCK_ROWS * TILE_COLUMNS];
  const bool is_ragged = strip->width % LANES != 0;
  T *target = is_ragged ? buffer : c;
  const int64_t pitch = is_ragged ? TILE_COLUMNS : p->c.row_stride;
  if (is_ragged && strip->first_row > 0) {
    memset(buffer, 0, height * TILE_COLUMNS * sizeof(T));
    TYPED(copy_rows)(buffer, pitch, c, p->c.row_stride, height, strip->width);
  }
  for (int64_t i = 0; i < height;) {
    const int rows = tile_rows(height - i);
    if (strip->width > LANES)
      TYPED(multiply_rows)
      (target + i * pitch, pitch, a + i * layout.row_stride, layout, strip, rows, TILE_VECTORS);
    else
      TYPED(multiply_rows)
      (target + i * pitch, pitch, a + i * layout.row_stride, layout, strip, rows, 1);
    i += rows;
  }
  if (is_ragged) TYPED(copy_rows)(c, p->c.row_stride, buffer, pitch, height, strip->width);
}

// Each element's terms are added in order, so it does not matter which tile it is in.
static void TYPED(multiply_by_tiles)(const lt_products *p) {
  TYPED(strip) strip;
  for (int64_t row = 0; row < p->m; row += BLOCK_ROWS) {
    for (strip.first_row = 0; strip.first_row < p->k; strip.first_row += STRIP_ROWS) {
      strip.height = lt_min(STRIP_ROWS, p->k - strip.first_row);
      for (strip.first_column = 0; strip.first_column < p->n; strip.first_column += TILE_COLUMNS) {
        strip.width = lt_min(TILE_COLUMNS, p->n - strip.first_column);
        TYPED(fill_strip)(&strip, p->b);
        TYPED(multiply_strip)(p, &strip, row, lt_min(BLOCK_ROWS, p->m - row));
      }
    }
  }
}

ALWAYS_INLINE T TYPED(sum_of_lanes)(VECTOR v) {
  UNROLL_FULLY
  for (MASK half = LANES / 2; half > 0; half /= 2) {
    const VECTOR_MASK picks = LANE_NUMBERS(VECTOR_MASK) ^ half;
    v += SHUFFLE(v, v, picks);
  }
  return v[0];
}

// The dot products of b with `rows` contiguous rows, which is a constant in each call.
ALWAYS_INLINE void TYPED(dots)(T *c, const T *a, int64_t pitch, const T *b, int64_t n, int rows) {
  VECTOR sums[DOTS_AT_ONCE][2];
  for (int i = 0; i < rows; i++) sums[i][0] = sums[i][1] = (VECTOR){0};
  int64_t k = 0;
  for (; k + 2 * LANES <= n; k += 2 * LANES)
    for (int i = 0; i < rows; i++)
      for (int v = 0; v < 2; v++)
        sums[i][v] = MULTIPLY_ADD(TYPED(load)(a + i * pitch + k + v * LANES),
                                  TYPED(load)(b + k + v * LANES), sums[i][v]);
  if (k + LANES <= n) {
    for (int i = 0; i < rows; i++)
      sums[i][0] = MULTIPLY_ADD(TYPED(load)(a + i * pitch + k), TYPED(load)(b + k), sums[i][0]);
    k += LANES;
  }
  if (k < n) {
    // The last vector is moved back to fit, and its lanes that have been added are left out.
    const int64_t last = n - LANES;
    const VECTOR_MASK is_new = LANE_NUMBERS(VECTOR_MASK) >= (MASK)(k - last);
    for (int i = 0; i < rows; i++) {
      const VECTOR terms = TYPED(load)(a + i * pitch + last) * TYPED(load)(b + last);
      sums[i][1] += (VECTOR)(is_new & (VECTOR_MASK)terms);
    }
  }
  for (int i = 0; i < rows; i++) c[i] = TYPED(sum_of_lanes)(sums[i][0] + sums[i][1]);
}

// A matrix with contiguous rows, of at least one vector, times a vector.
static void TYPED(multiply_by_dots)(const lt_products *p) {
  const T *a = (T *)p->a.data;
  const T *b = (T *)p->b.data;
  T *c = (T *)p->c.data;
  const int64_t pitch = p->a.row_stride;
  int64_t i = 0;
  for (; i + DOTS_AT_ONCE <= p->m; i += DOTS_AT_ONCE)
    TYPED(dots)(c + i, a + i * pitch, pitch, b, p->k, DOTS_AT_ONCE);
  for (; i < p->m; i++) TYPED(dots)(c + i, a + i * pitch, pitch, b, p->k, 1);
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

static void TYPED(products)(const lt_products *products) {
  lt_products p = *products;
  const bool has_long_rows = p.n == 1 && p.a.column_stride == 1 && p.k >= LANES;
  if (!has_long_rows && p.m * p.n <= TINY / p.k) {
    if (p.k == 2)
      TYPED(multiply_tiny)(&p, 2);
    else if (p.k == 3)
      TYPED(multiply_tiny)(&p, 3);
    else if (p.k == 4)
      TYPED(multiply_tiny)(&p, 4);
    else
      TYPED(multiply_tiny)(&p, p.k);
    return;
  }
  for (int64_t place = 0; place < p.count; place++) {
    if (has_long_rows)
      TYPED(multiply_by_dots)(&p);
    else if (p.n == 1)
      TYPED(multiply_by_columns)(&p);
    else
      TYPED(multiply_by_tiles)(&p);
    p.a.data += p.a.stack_stride * (int64_t)sizeof(T);
    p.b.data += p.b.stack_stride * (int64_t)sizeof(T);
    p.c.data += p.c.stack_stride * (int64_t)sizeof(T);
  }
}

#undef ID
#undef T
#undef MASK
#undef MULTIPLY_ADD
#undef VECTOR
#undef VECTOR_MASK
#undef TILE_COLUMNS
