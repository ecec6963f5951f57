// The move loops for elements of ID bits, given the unsigned type BITS of that width. Included by
// move.c.

typedef BITS __attribute__((may_alias)) TYPED(element);
#define T TYPED(element)

static void TYPED(move)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  for (int64_t row = 0; row < rows; row++) {
    T *restrict out = (T *)to.data + row * to.pitch;
    const T *restrict in = (T *)from.data + row * from.pitch;
    if (to.step == 1 && from.step == 1 && width * sizeof(T) >= WORTH_A_MEMCPY) {
      memcpy(out, in, width * sizeof(T));
    } else if (to.step == 1 && from.step == 0) {
      for (int64_t i = 0; i < width; i++) out[i] = *in;
    } else if (to.step == 1) {
#pragma GCC unroll 4
      for (int64_t i = 0; i < width; i++) out[i] = in[i * from.step];
    } else {
      for (int64_t i = 0; i < width; i++) out[i * to.step] = in[i * from.step];
    }
  }
}

// Takes a few rows at a time, so that each run of the result is written whole. That compiles to
// shuffles.
static void TYPED(transpose)(lt_grid to, lt_grid from, int64_t rows, int64_t width) {
  int64_t row = 0;
  for (; row + ROWS_AT_ONCE <= rows; row += ROWS_AT_ONCE) {
    const T *restrict in = (T *)from.data + row * from.pitch;
    T *restrict out = (T *)to.data + row;
    // The next tile continues these rows. It is fetched for reading, into the second-level cache.
    for (int k = 0; k < ROWS_AT_ONCE; k++)
      for (int64_t i = 0; i < width; i += LT_CACHE_LINE / sizeof(T))
        __builtin_prefetch(in + k * from.pitch + width + i, 0, 2);
    for (int64_t i = 0; i < width; i++)
      for (int k = 0; k < ROWS_AT_ONCE; k++) out[i * to.pitch + k] = in[k * from.pitch + i];
  }
  const lt_grid last_columns = {.data = (T *)to.data + row, .pitch = 1, .step = to.pitch};
  const lt_grid last_rows = {
      .data = (T *)from.data + row * from.pitch, .pitch = from.pitch, .step = 1};
  TYPED(move)(last_columns, last_rows, rows - row, width);
}

#undef ID
#undef BITS
#undef T
