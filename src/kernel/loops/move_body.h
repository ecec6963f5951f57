// The move loops for elements of ID bits. Included by move.c, which defines:
//
//   BITS                  the unsigned type of that width
//   LOW_HALF, HIGH_HALF   the shuffles that interleave the halves of two vectors of SQUARE_BYTES

typedef BITS __attribute__((may_alias)) TYPED(element);
typedef BITS TYPED(side) __attribute__((vector_size(SQUARE_BYTES)));
#define T TYPED(element)
#define SIDE ((int)(SQUARE_BYTES / sizeof(T)))

// Each row is one value, repeated. A store may run on into the next row, which is written later.
static void TYPED(fill_rows)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  typedef BITS vector __attribute__((vector_size(VECTOR_BYTES)));
  const T *values = from.data;
  int64_t row = 0;
  if (to.pitch == width) {
    const int64_t rows_with_room = rows - lt_ceil_div(LANES, width);
    for (; row < rows_with_room; row++) {
      const vector repeated = (vector){0} + values[row * from.pitch];
      T *out = (T *)to.data + row * width;
      for (int64_t i = 0; i < width; i += LANES) memcpy(out + i, &repeated, sizeof repeated);
    }
  }
  for (; row < rows; row++) {
    const T value = values[row * from.pitch];
    T *out = (T *)to.data + row * to.pitch;
    for (int64_t i = 0; i < width; i++) out[i] = value;
  }
}

// Goes a whole stride at a time, so that it seldom mispredicts the end of a short run. It runs on
// into the next runs, which are written later.
static void TYPED(spread)(void *out, const void *values, const int64_t *starts, int64_t first,
                          int64_t n) {
  typedef BITS vector __attribute__((vector_size(VECTOR_BYTES)));
  enum { STRIDE = SPREAD_STRIDE > LANES ? SPREAD_STRIDE : LANES };
  T *to = out;
  for (int64_t run = 0, at = 0; at < n; run++) {
    const int64_t end = lt_min(starts[run + 1] - first, n);
    const T value = ((const T *)values)[run];
    const vector repeated = (vector){0} + value;
    for (; at < end && at + STRIDE <= n; at += STRIDE)
      for (int64_t i = 0; i < STRIDE; i += LANES) memcpy(to + at + i, &repeated, sizeof repeated);
    for (; at < end; at++) to[at] = value;
    at = end;
  }
}

// Inlined for each step that the compiler can turn into shuffles.
ALWAYS_INLINE void TYPED(gather_rows)(lt_grid to, lt_grid from, int64_t rows, int64_t width,
                                      int64_t step) {
  for (int64_t row = 0; row < rows; row++) {
    T *restrict out = (T *)to.data + row * to.pitch;
    const T *restrict in = (T *)from.data + row * from.pitch;
    for (int64_t i = 0; i < width; i++) out[i] = in[i * step];
  }
}

static void TYPED(move_by_elements)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  for (int64_t row = 0; row < rows; row++) {
    T *restrict out = (T *)to.data + row * to.pitch;
    const T *restrict in = (T *)from.data + row * from.pitch;
#pragma GCC unroll 4
    for (int64_t i = 0; i < width; i++) out[i * to.step] = in[i * from.step];
  }
}

static void TYPED(move_by_rows)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  if (to.step == 1 && from.step == -1)
    TYPED(gather_rows)(to, from, rows, width, -1);
  else if (to.step == 1 && from.step == 2)
    TYPED(gather_rows)(to, from, rows, width, 2);
  else if (to.step == 1 && from.step == 3)
    TYPED(gather_rows)(to, from, rows, width, 3);
  else if (to.step == 1 && from.step == 4)
    TYPED(gather_rows)(to, from, rows, width, 4);
  else
    TYPED(move_by_elements)(to, from, rows, width);
}

// Interleaving the first half of the rows with the second, log2(SIDE) times, transposes them.
ALWAYS_INLINE void TYPED(transpose_square)(T *out, int64_t out_pitch, const T *in, spacing from) {
  TYPED(side) rows[SIDE], mixed[SIDE];
  FULLY_UNROLLED
  for (int k = 0; k < SIDE; k++) memcpy(&rows[k], in + start_of(from, k), SQUARE_BYTES);
  FULLY_UNROLLED
  for (int done = 1; done < SIDE; done *= 2) {
    FULLY_UNROLLED
    for (int k = 0; k < SIDE; k += 2) {
      mixed[k] = SHUFFLE_BY(rows[k / 2], rows[(k + SIDE) / 2], LOW_HALF);
      mixed[k + 1] = SHUFFLE_BY(rows[k / 2], rows[(k + SIDE) / 2], HIGH_HALF);
    }
    FULLY_UNROLLED
    for (int k = 0; k < SIDE; k++) rows[k] = mixed[k];
  }
  FULLY_UNROLLED
  for (int k = 0; k < SIDE; k++) memcpy(out + k * out_pitch, &rows[k], SQUARE_BYTES);
}

// The same for a tower of squares, one above another, whose columns each fill a vector.
ALWAYS_INLINE void TYPED(transpose_tower)(T *out, int64_t out_pitch, const T *in, spacing from) {
#ifdef INTERLEAVE
  words rows[SIDE], mixed[SIDE];
  FULLY_UNROLLED
  for (int k = 0; k < SIDE; k++) rows[k] = load_sides(in, from, k, SIDE, sizeof(T));
  FULLY_UNROLLED
  for (int done = 1; done < SIDE; done *= 2) {
    FULLY_UNROLLED
    for (int k = 0; k < SIDE; k += 2) {
      mixed[k] = INTERLEAVE(lo, rows[k / 2], rows[(k + SIDE) / 2]);
      mixed[k + 1] = INTERLEAVE(hi, rows[k / 2], rows[(k + SIDE) / 2]);
    }
    FULLY_UNROLLED
    for (int k = 0; k < SIDE; k++) rows[k] = mixed[k];
  }
  FULLY_UNROLLED
  for (int k = 0; k < SIDE; k++) memcpy(out + k * out_pitch, &rows[k], VECTOR_BYTES);
#else
  TYPED(transpose_square)(out, out_pitch, in, from);
#endif
}

#if ID == 64
// The same for a square whose rows each fill a vector. For wide elements, that takes fewer steps.
ALWAYS_INLINE void transpose_vectors(T *out, int64_t out_pitch, const T *in, spacing from) {
  const words lanes = LANE_NUMBERS(words);
  const words low_halves = (lanes >> 1) + (lanes & 1) * LANES;
  words rows[LANES], mixed[LANES];
  FULLY_UNROLLED
  for (int k = 0; k < LANES; k++) memcpy(&rows[k], in + start_of(from, k), VECTOR_BYTES);
  FULLY_UNROLLED
  for (int done = 1; done < LANES; done *= 2) {
    FULLY_UNROLLED
    for (int k = 0; k < LANES; k += 2) {
      mixed[k] = SHUFFLE(rows[k / 2], rows[(k + LANES) / 2], low_halves);
      mixed[k + 1] = SHUFFLE(rows[k / 2], rows[(k + LANES) / 2], low_halves + LANES / 2);
    }
    FULLY_UNROLLED
    for (int k = 0; k < LANES; k++) rows[k] = mixed[k];
  }
  FULLY_UNROLLED
  for (int k = 0; k < LANES; k++) memcpy(out + k * out_pitch, &rows[k], VECTOR_BYTES);
}
#endif

static void TYPED(rows_to_columns)(void *matrix, const void *x, const int64_t *starts, int length) {
  for (int64_t row = 0; row < LT_ROWS_AT_ONCE; row += LANES) {
    const spacing from = {.starts = starts + row};
    for (int64_t column = 0; column < length; column += ID == 64 ? LANES : SIDE) {
      T *out = (T *)matrix + column * LT_ROWS_AT_ONCE + row;
#if ID == 64
      transpose_vectors(out, LT_ROWS_AT_ONCE, (const T *)x + column, from);
#else
      TYPED(transpose_tower)(out, LT_ROWS_AT_ONCE, (const T *)x + column, from);
#endif
    }
  }
}

// Takes `height` rows at a time, which is SIDE or LANES. The last piece in each direction overlaps
// the one before it.
ALWAYS_INLINE void TYPED(transpose_in_pieces)(T *out, int64_t out_pitch, const T *in, int64_t pitch,
                                              int64_t rows, int64_t width, int64_t height) {
  const spacing from = {.pitch = pitch};
  for (int64_t next_row = 0; next_row < rows; next_row += height) {
    const int64_t row = lt_min(next_row, rows - height);
    if (pitch == width && width * sizeof(T) <= SHORT_ROW)
      lt_prefetch((const char *)(in + row * pitch) + LT_BYTES_AHEAD, height * width * sizeof(T));
    for (int64_t next_column = 0; next_column < width; next_column += SIDE) {
      const int64_t column = lt_min(next_column, width - SIDE);
      T *piece = out + column * out_pitch + row;
      if (height == SIDE)
        TYPED(transpose_square)(piece, out_pitch, in + row * pitch + column, from);
      else
        TYPED(transpose_tower)(piece, out_pitch, in + row * pitch + column, from);
    }
  }
}

// Makes a few long rows into many short ones, such as planes of colour into pixels.
ALWAYS_INLINE void TYPED(interleave)(T *restrict out, const T *restrict in, int64_t pitch, int rows,
                                     int64_t width) {
  for (int64_t i = 0; i < width; i++)
    for (int k = 0; k < rows; k++) out[i * rows + k] = in[k * pitch + i];
}

// The rows of `in` become the columns of `out`. Gives false if it has no quick way.
static bool TYPED(transpose)(T *out, int64_t out_pitch, const T *in, int64_t pitch, int64_t rows,
                             int64_t width) {
  // The rows of a tower must be close, or they would push each other out of the cache.
  const bool suits_towers = LANES > SIDE && rows >= LANES && lt_abs(pitch) * sizeof(T) <= SHORT_ROW;
  if (suits_towers && width >= SIDE)
    TYPED(transpose_in_pieces)(out, out_pitch, in, pitch, rows, width, LANES);
  else if (rows >= SIDE && width >= SIDE)
    TYPED(transpose_in_pieces)(out, out_pitch, in, pitch, rows, width, SIDE);
  else if (rows == 2 && out_pitch == 2)
    TYPED(interleave)(out, in, pitch, 2, width);
  else if (rows == 3 && out_pitch == 3)
    TYPED(interleave)(out, in, pitch, 3, width);
  else if (rows == 4 && out_pitch == 4)
    TYPED(interleave)(out, in, pitch, 4, width);
  else
    return false;
  return true;
}

static bool TYPED(move_if_transposed)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  if (from.step == 1 && to.pitch == 1)
    return TYPED(transpose)(to.data, to.step, from.data, from.pitch, rows, width);
  if (from.pitch == 1 && to.step == 1)
    return TYPED(transpose)(to.data, to.pitch, from.data, from.step, width, rows);
  return false;
}

static void TYPED(move)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  if (rows == 0 || width == 0) return;
  if (to.step == 1 && from.step == 1) {
    copy_rows(to, from, rows, width, sizeof(T));
  } else if (to.step == 1 && from.step == 0) {
    TYPED(fill_rows)(to, from, rows, width);
  } else if (!TYPED(move_if_transposed)(to, from, rows, width)) {
    if (width < NARROW && rows > width)
      TYPED(move_by_rows)(turned(to), turned(from), width, rows);
    else
      TYPED(move_by_rows)(to, from, rows, width);
  }
}

static void TYPED(install)(lt_kernel_table *table, lt_dtype dtype) {
  table->move[dtype] = TYPED(move);
  lt_shuffles.rows_to_columns[dtype] = TYPED(rows_to_columns);
  lt_shuffles.spread[dtype] = TYPED(spread);
}

#undef ID
#undef BITS
#undef LOW_HALF
#undef HIGH_HALF
#undef T
#undef SIDE
