// The running totals of one dtype, given its ID, its C type T and the type of its TOTAL.

// Adding -0 changes no float, where adding 0 would change -0.
ALWAYS_INLINE TOTAL TYPED(first_total)(bool multiply) { return multiply ? 1 : -(TOTAL)0; }

ALWAYS_INLINE TOTAL TYPED(next_total)(TOTAL total, T x, bool multiply) {
  return multiply ? total * x : total + x;
}

ALWAYS_INLINE void TYPED(part)(T *out, const T *x, int64_t n, void *carried, bool is_first,
                               bool multiply) {
  TOTAL total = TYPED(first_total)(multiply);
  if (!is_first) memcpy(&total, carried, sizeof total);
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) {
    total = TYPED(next_total)(total, x[i], multiply);
    out[i] = (T)total;
  }
  memcpy(carried, &total, sizeof total);
}

ALWAYS_INLINE void TYPED(lines_in_turn)(T *out, const T *x, int64_t n, bool multiply) {
  TOTAL totals[LINES_AT_ONCE];
  for (int k = 0; k < LINES_AT_ONCE; k++) totals[k] = TYPED(first_total)(multiply);
  for (int64_t i = 0; i < n; i++) {
    // The next lines, in the order of their memory.
    __builtin_prefetch(x + (n + i) * LINES_AT_ONCE);
    __builtin_prefetch(out + (n + i) * LINES_AT_ONCE, 1);
    for (int k = 0; k < LINES_AT_ONCE; k++)
      totals[k] = TYPED(next_total)(totals[k], x[k * n + i], multiply);
    for (int k = 0; k < LINES_AT_ONCE; k++) out[k * n + i] = (T)totals[k];
  }
}

// Goes a whole stride at a time, so that it seldom mispredicts the end of a short line. It runs on
// into the next lines, which are written later.
ALWAYS_INLINE void TYPED(in_strides)(T *out, const T *x, int64_t n, bool multiply) {
  TOTAL total = TYPED(first_total)(multiply);
  int64_t i = 0;
  do {
    LT_UNROLL_FULLY
    for (int k = 0; k < STRIDE; k++, i++) {
      total = TYPED(next_total)(total, x[i], multiply);
      out[i] = (T)total;
    }
  } while (i < n);
}

ALWAYS_INLINE void TYPED(uneven_lines)(lt_lines lines, bool multiply) {
  const int64_t end = lt_line_start(&lines, lines.count);
  TOTAL unused;
  for (int64_t line = 0; line < lines.count; line++) {
    const int64_t at = lt_line_start(&lines, line);
    const int64_t n = lt_line_start(&lines, line + 1) - at;
    const T *x = (const T *)lines.in + at;
    T *out = (T *)lines.out + at;
    lt_prefetch_ahead((const char *)x);
    lt_prefetch_ahead((const char *)out);
    if (at + n + STRIDE <= end)
      TYPED(in_strides)(out, x, n, multiply);
    else
      TYPED(part)(out, x, n, &unused, true, multiply);
  }
}

ALWAYS_INLINE void TYPED(lines)(const lt_lines *lines, bool multiply) {
  if (lines->starts) {
    TYPED(uneven_lines)(*lines, multiply);
    return;
  }
  const T *x = lines->in;
  T *out = lines->out;
  const int64_t n = lines->length;
  const int64_t count = lines->count;
  int64_t line = 0;
  for (; line + LINES_AT_ONCE <= count; line += LINES_AT_ONCE)
    TYPED(lines_in_turn)(out + line * n, x + line * n, n, multiply);
  TOTAL unused;
  for (; line < count; line++)
    TYPED(part)(out + line * n, x + line * n, n, &unused, true, multiply);
}

// With a constant `count`, the totals stay in registers.
ALWAYS_INLINE void TYPED(few_columns)(lt_columns c, int count, bool multiply) {
  TOTAL totals[LINES_AT_ONCE];
  for (int k = 0; k < count; k++) totals[k] = TYPED(first_total)(multiply);
  for (int64_t i = 0; i < c.length; i++) {
    const T *x = (const T *)c.in + i * c.in_pitch;
    T *out = (T *)c.out + i * c.out_pitch;
    for (int k = 0; k < count; k++) totals[k] = TYPED(next_total)(totals[k], x[k], multiply);
    for (int k = 0; k < count; k++) out[k] = (T)totals[k];
  }
}

// Each strip keeps its totals in a register, and the last one overlaps the one before it.
ALWAYS_INLINE void TYPED(columns_in_strips)(lt_columns c, bool multiply) {
  typedef T strip __attribute__((vector_size(STRIP * sizeof(T)), aligned(sizeof(T))));
  typedef TOTAL totals __attribute__((vector_size(STRIP * sizeof(TOTAL))));
  for (int64_t next = 0; next < c.count; next += STRIP) {
    const int64_t first = lt_min(next, c.count - STRIP);
    totals so_far = TYPED(first_total)(multiply) - (totals){0};
    for (int64_t i = 0; i < c.length; i++) {
      const T *x = (const T *)c.in + i * c.in_pitch + first;
      T *out = (T *)c.out + i * c.out_pitch + first;
      lt_prefetch_ahead((const char *)x);
      lt_prefetch_ahead((const char *)out);
      const totals terms = __builtin_convertvector(*(const strip *)x, totals);
      so_far = multiply ? so_far * terms : so_far + terms;
      *(strip *)out = __builtin_convertvector(so_far, strip);
    }
  }
}

ALWAYS_INLINE void TYPED(many_columns)(lt_columns c, bool multiply) {
  const bool stays_in_cache = c.count == STRIP || c.count * c.length <= CACHED_ELEMENTS;
  if (c.count >= STRIP && stays_in_cache) {
    TYPED(columns_in_strips)(c, multiply);
    return;
  }
  TOTAL totals[LT_MOST_COLUMNS];
  for (int64_t k = 0; k < c.count; k++) totals[k] = TYPED(first_total)(multiply);
  for (int64_t i = 0; i < c.length; i++) {
    const T *restrict x = (const T *)c.in + i * c.in_pitch;
    T *restrict out = (T *)c.out + i * c.out_pitch;
    lt_prefetch((const char *)(x + ROWS_AHEAD * c.in_pitch), c.count * (int64_t)sizeof(T));
    lt_prefetch((const char *)(out + ROWS_AHEAD * c.out_pitch), c.count * (int64_t)sizeof(T));
    for (int64_t k = 0; k < c.count; k++) {
      totals[k] = TYPED(next_total)(totals[k], x[k], multiply);
      out[k] = (T)totals[k];
    }
  }
}

ALWAYS_INLINE void TYPED(columns)(const lt_columns *columns, bool multiply) {
  switch (columns->count) {
  case 2: TYPED(few_columns)(*columns, 2, multiply); break;
  case 3: TYPED(few_columns)(*columns, 3, multiply); break;
  case 4: TYPED(few_columns)(*columns, 4, multiply); break;
  default: TYPED(many_columns)(*columns, multiply);
  }
}

static void TYPED(sum_lines)(const lt_lines *lines) { TYPED(lines)(lines, false); }
static void TYPED(multiply_lines)(const lt_lines *lines) { TYPED(lines)(lines, true); }
static void TYPED(sum_columns)(const lt_columns *columns) { TYPED(columns)(columns, false); }
static void TYPED(multiply_columns)(const lt_columns *columns) { TYPED(columns)(columns, true); }

static void TYPED(sum_part)(void *out, const void *x, int64_t n, void *total, bool is_first) {
  TYPED(part)(out, x, n, total, is_first, false);
}

static void TYPED(multiply_part)(void *out, const void *x, int64_t n, void *total, bool is_first) {
  TYPED(part)(out, x, n, total, is_first, true);
}

static void TYPED(install)(lt_dtype dtype) {
  lt_along_loops.sums[dtype] = (lt_running_loops){
      .lines = TYPED(sum_lines), .columns = TYPED(sum_columns), .part = TYPED(sum_part)};
  lt_along_loops.products[dtype] = (lt_running_loops){.lines = TYPED(multiply_lines),
                                                      .columns = TYPED(multiply_columns),
                                                      .part = TYPED(multiply_part)};
}

#undef ID
#undef T
#undef TOTAL
