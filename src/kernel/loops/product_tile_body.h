// The product of two matrices, a tile of c at a time. Included by product_body.h.
//
// The terms of each element are added in order, in runs of STRIP_ROWS. So its value does not depend
// on which tile it is in.

#define TILE_COLUMNS (TILE_VECTORS * LANES)

// Some rows and columns of b, which stay in the cache. A row that is longer than a vector can be
// read as a whole number of them.
typedef struct {
  const T *data;
  int64_t pitch; // elements from one row to the next
  int64_t height, width;
  effect effect; // of its products on c
} TYPED(strip);

// The rows of b are contiguous. Zeros fill up the last vector of each.
ALWAYS_INLINE void TYPED(copy_rows)(T *to, const T *from, int64_t pitch, int64_t height,
                                    int64_t width) {
  for (int64_t k = 0; k < height; k++) {
    for (int64_t j = 0; j < width; j += LANES) {
      __builtin_prefetch(from + k * pitch + j + TILE_COLUMNS, 0, 2); // the next strip
      const VECTOR part = TYPED(load_few)(from + k * pitch + j, lt_min(LANES, width - j));
      memcpy(to + k * TILE_COLUMNS + j, &part, sizeof part);
    }
  }
}

// Interleaving the first half of the rows with the second, log2(LANES) times, transposes them.
ALWAYS_INLINE void TYPED(transpose_square)(VECTOR *v) {
  const VECTOR_MASK lanes = LANE_NUMBERS(VECTOR_MASK);
  const VECTOR_MASK low_halves = lanes / 2 + lanes % 2 * (MASK)LANES;
  const VECTOR_MASK high_halves = low_halves + (MASK)LANES / 2;
  LT_UNROLL_FULLY
  for (int round = 0; round < __builtin_ctz(LANES); round++) {
    VECTOR mixed[LANES];
    LT_UNROLL_FULLY
    for (int k = 0; k < LANES / 2; k++) {
      mixed[2 * k] = SHUFFLE(v[k], v[k + LANES / 2], low_halves);
      mixed[2 * k + 1] = SHUFFLE(v[k], v[k + LANES / 2], high_halves);
    }
    LT_UNROLL_FULLY
    for (int k = 0; k < LANES; k++) v[k] = mixed[k];
  }
}

// The columns of b are contiguous. Those that fill up the last square repeat the last one.
static void TYPED(copy_columns)(T *to, const T *from, int64_t pitch, int64_t height,
                                int64_t width) {
  for (int64_t j = 0; j < width; j += LANES) {
    for (int64_t k = 0; k < height; k += LANES) {
      VECTOR square[LANES];
      LT_UNROLL_FULLY
      for (int i = 0; i < LANES; i++) {
        const T *column = from + lt_min(j + i, width - 1) * pitch;
        square[i] = TYPED(load_few)(column + k, lt_min(LANES, height - k));
      }
      TYPED(transpose_square)(square);
      LT_UNROLL_FULLY
      for (int i = 0; i < LANES; i++)
        memcpy(to + (k + i) * TILE_COLUMNS + j, &square[i], sizeof(VECTOR));
    }
  }
}

// Points a strip at its elements in b, or at a copy of them in `buffer`.
ALWAYS_INLINE void TYPED(find_strip)(TYPED(strip) * strip, const T *from, const lt_products *p,
                                     T *buffer) {
  const lt_matrices b = p->b;
  const bool is_readable =
      b.column_stride == 1 && (strip->width < LANES || strip->width % LANES == 0);
  if (is_readable && (p->m <= FEW_ROWS || b.row_stride <= TILE_COLUMNS)) {
    strip->data = from;
    strip->pitch = b.row_stride;
    return;
  }
  if (b.column_stride != 1)
    TYPED(copy_columns)(buffer, from, b.column_stride, strip->height, strip->width);
  else if (strip->width == TILE_COLUMNS)
    TYPED(copy_rows)(buffer, from, b.row_stride, strip->height, TILE_COLUMNS);
  else
    TYPED(copy_rows)(buffer, from, b.row_stride, strip->height, strip->width);
  strip->data = buffer;
  strip->pitch = TILE_COLUMNS;
}

// Changes `n` elements of c, at most a vector of them.
ALWAYS_INLINE void TYPED(update)(T *c, int64_t n, VECTOR sum, effect effect) {
  if (effect == ADD) sum = TYPED(load_few)(c, n) + sum;
  if (effect == SUBTRACT) sum = TYPED(load_few)(c, n) - sum;
  store_first(c, n * (int64_t)sizeof(T), (words)sum);
}

ALWAYS_INLINE void TYPED(update_tile)(T *c, int64_t pitch, int64_t width,
                                      VECTOR sums[][TILE_VECTORS], effect effect, int rows,
                                      int vectors) {
  const int last = vectors - 1;
  LT_UNROLL_FULLY
  for (int i = 0; i < rows; i++) {
    LT_UNROLL_FULLY
    for (int v = 0; v < last; v++) TYPED(update)(c + v * LANES, LANES, sums[i][v], effect);
    TYPED(update)(c + last * LANES, width - last * LANES, sums[i][last], effect);
    c += pitch;
  }
}

// `rows` and `vectors` are constants in each call, so that the tile stays in registers.
ALWAYS_INLINE void TYPED(multiply_tile)(T *c, int64_t c_pitch, const T *a, lt_matrices layout,
                                        TYPED(strip) strip, int rows, int vectors) {
  VECTOR sums[NARROW_TILE_ROWS][TILE_VECTORS];
  LT_UNROLL_FULLY
  for (int i = 0; i < rows; i++) {
    LT_UNROLL_FULLY
    for (int v = 0; v < vectors; v++) {
      sums[i][v] = (VECTOR){0};
      if (vectors == TILE_VECTORS) __builtin_prefetch(c + i * c_pitch + v * LANES, 1);
    }
  }
  const T *b = strip.data;
  for (int64_t left = strip.height; left > 0; left--) {
    VECTOR row[TILE_VECTORS];
    LT_UNROLL_FULLY
    for (int v = 0; v < vectors; v++)
      row[v] = vectors == 1 ? TYPED(load_few)(b, strip.width) : TYPED(load)(b + v * LANES);
    LT_UNROLL_FULLY
    for (int i = 0; i < rows; i++) {
      const VECTOR factor = SPREAD(a[i * layout.row_stride]);
      LT_UNROLL_FULLY
      for (int v = 0; v < vectors; v++) sums[i][v] = MULTIPLY_ADD(factor, row[v], sums[i][v]);
    }
    a += layout.column_stride;
    b += strip.pitch;
  }
  if (strip.effect == REPLACE)
    TYPED(update_tile)(c, c_pitch, strip.width, sums, REPLACE, rows, vectors);
  else if (strip.effect == ADD)
    TYPED(update_tile)(c, c_pitch, strip.width, sums, ADD, rows, vectors);
  else
    TYPED(update_tile)(c, c_pitch, strip.width, sums, SUBTRACT, rows, vectors);
}

// `vectors` is a constant in each call.
ALWAYS_INLINE void TYPED(multiply_rows)(T *c, const T *a, int64_t count, const lt_products *p,
                                        TYPED(strip) strip, int vectors) {
  const lt_matrices layout = p->a;
  const int64_t pitch = p->c.row_stride;
  while (count > 0) {
    const int rows = tile_rows(count, vectors);
    switch (rows) {
    case 1: TYPED(multiply_tile)(c, pitch, a, layout, strip, 1, vectors); break;
    case 2: TYPED(multiply_tile)(c, pitch, a, layout, strip, 2, vectors); break;
    case 4: TYPED(multiply_tile)(c, pitch, a, layout, strip, 4, vectors); break;
    case LT_TILE_ROWS:
      TYPED(multiply_tile)(c, pitch, a, layout, strip, LT_TILE_ROWS, vectors);
      break;
    default: TYPED(multiply_tile)(c, pitch, a, layout, strip, NARROW_TILE_ROWS, 1);
    }
    a += rows * layout.row_stride;
    c += rows * pitch;
    count -= rows;
  }
}

// Multiplies `count` rows of a by a strip. If it were inlined, its loops would lack registers.
__attribute__((noinline)) static void TYPED(multiply_strip)(T *c, const T *a, int64_t count,
                                                            const lt_products *p,
                                                            const TYPED(strip) * strip) {
  switch (lt_ceil_div(strip->width, LANES)) {
  case 1: TYPED(multiply_rows)(c, a, count, p, *strip, 1); break;
#if TILE_VECTORS == 4
  case 2: TYPED(multiply_rows)(c, a, count, p, *strip, 2); break;
  case 3: TYPED(multiply_rows)(c, a, count, p, *strip, 3); break;
#endif
  default: TYPED(multiply_rows)(c, a, count, p, *strip, TILE_VECTORS);
  }
}

// The rows or the columns of b are contiguous.
static void TYPED(multiply_by_tiles)(const lt_products *p, bool subtracts) {
  enum { BLOCK_ROWS = BLOCK_BYTES / (STRIP_ROWS * sizeof(T)) };
  _Alignas(LT_CACHE_LINE) T buffer[STRIP_ROWS * TILE_COLUMNS];
  for (int64_t row = 0; row < p->m; row += BLOCK_ROWS) {
    for (int64_t k = 0; k < p->k; k += STRIP_ROWS) {
      const T *a = (T *)p->a.data + row * p->a.row_stride + k * p->a.column_stride;
      const T *b = (T *)p->b.data + k * p->b.row_stride;
      T *c = (T *)p->c.data + row * p->c.row_stride;
      TYPED(strip) strip = {.height = lt_min(STRIP_ROWS, p->k - k), .effect = SUBTRACT};
      if (!subtracts) strip.effect = k == 0 ? REPLACE : ADD;
      for (int64_t column = 0; column < p->n; column += TILE_COLUMNS) {
        strip.width = lt_min(TILE_COLUMNS, p->n - column);
        TYPED(find_strip)(&strip, b + column * p->b.column_stride, p, buffer);
        TYPED(multiply_strip)(c + column, a, lt_min(BLOCK_ROWS, p->m - row), p, &strip);
      }
    }
  }
}

#undef TILE_COLUMNS
