// The softmax loops of one dtype, given its ID, its C type T and an integer MASK of the same width.
//
// Where elements do not fill a whole number of vectors, the last vector is moved back to fit.

#define VECTOR TYPED(vector)
#define VECTOR_MASK TYPED(mask)

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef MASK VECTOR_MASK __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE VECTOR TYPED(load)(const T *x) {
  VECTOR v;
  memcpy(&v, x, sizeof v);
  return v;
}

ALWAYS_INLINE void TYPED(store)(T *out, VECTOR v) { memcpy(out, &v, sizeof v); }

// Lanes past the end hold -inf, which changes neither the maximum nor the sum.
ALWAYS_INLINE VECTOR TYPED(load_few)(const T *x, int64_t n) {
  return (VECTOR)load_first(x, n * (int64_t)sizeof(T), (words)SPREAD(-INFINITY));
}

ALWAYS_INLINE VECTOR TYPED(zero_unless)(VECTOR_MASK keep, VECTOR v) {
  return (VECTOR)(keep & (VECTOR_MASK)v);
}

// In each lane, v > best ? v : best. This skips a NaN, which reaches the results through the sum.
ALWAYS_INLINE VECTOR TYPED(larger)(VECTOR v, VECTOR best) {
#ifdef MAX_FLOAT32
  return PASTE(MAX_, ID)(v, best);
#else
  const VECTOR_MASK above = (VECTOR_MASK)(v > best);
  return (VECTOR)((above & (VECTOR_MASK)v) | (~above & (VECTOR_MASK)best));
#endif
}

ALWAYS_INLINE VECTOR TYPED(swap_lanes)(VECTOR v, MASK distance) {
  const VECTOR_MASK picks = LANE_NUMBERS(VECTOR_MASK) ^ distance;
  return SHUFFLE(v, v, picks);
}

// A line that is all -inf is not shifted, and has a sum of 0. Its softmax is all zeros, whose
// logarithm is -inf.
ALWAYS_INLINE VECTOR TYPED(shift_for)(VECTOR largest) {
  return TYPED(zero_unless)((VECTOR_MASK)(largest != -INFINITY), largest);
}

// What the last pass subtracts, or multiplies by.
ALWAYS_INLINE VECTOR TYPED(normaliser)(VECTOR sum, bool logarithm) {
  const VECTOR_MASK has_terms = (VECTOR_MASK)(sum != 0);
  return TYPED(zero_unless)(has_terms, logarithm ? (VECTOR)LOG(sum) : 1 / sum);
}

// Writes e ^ (x - shift), unless only the sum is needed, and gives it.
ALWAYS_INLINE VECTOR TYPED(term)(T *out, const T *x, VECTOR shift, bool logarithm) {
  const VECTOR term = EXP(TYPED(load)(x) - shift);
  if (!logarithm) TYPED(store)(out, term);
  return term;
}

ALWAYS_INLINE double TYPED(largest)(const void *line, int64_t n) {
  enum { AT_ONCE = 4 };
  const T *x = line;
  const VECTOR last = n < LANES ? TYPED(load_few)(x, n) : TYPED(load)(x + n - LANES);
  VECTOR best[AT_ONCE];
  for (int k = 0; k < AT_ONCE; k++) best[k] = TYPED(larger)(last, SPREAD(-INFINITY));
  int64_t i = 0;
  for (; i + AT_ONCE * LANES <= n; i += AT_ONCE * LANES)
    for (int k = 0; k < AT_ONCE; k++)
      best[k] = TYPED(larger)(TYPED(load)(x + i + k * LANES), best[k]);
  for (; i + LANES <= n; i += LANES) best[0] = TYPED(larger)(TYPED(load)(x + i), best[0]);
  for (int k = 1; k < AT_ONCE; k++) best[0] = TYPED(larger)(best[k], best[0]);
  LT_UNROLL_FULLY
  for (int half = LANES / 2; half > 0; half /= 2)
    best[0] = TYPED(larger)(TYPED(swap_lanes)(best[0], half), best[0]);
  return best[0][0];
}

// Gives the sum of one run's terms. Meanwhile it prefetches the elements that are `ahead` of them.
ALWAYS_INLINE T TYPED(sum_run)(T *out, const T *x, int64_t n, VECTOR shift, bool logarithm,
                               int64_t ahead) {
  VECTOR sums = {0};
  int64_t i = 0;
  for (; i + LANES <= n; i += LANES) {
    __builtin_prefetch(x + ahead + i);
    __builtin_prefetch(out + ahead + i, 1);
    sums += TYPED(term)(out + i, x + i, shift, logarithm);
  }
  if (n < LANES) {
    const VECTOR terms = EXP(TYPED(load_few)(x, n) - shift);
    store_first(out, n * (int64_t)sizeof(T), (words)terms);
    sums = terms;
  } else if (i < n) {
    const int64_t last = n - LANES;
    const VECTOR_MASK is_new = LANE_NUMBERS(VECTOR_MASK) >= (MASK)(i - last);
    sums += TYPED(zero_unless)(is_new, TYPED(term)(out + last, x + last, shift, logarithm));
  }
  LT_UNROLL_FULLY
  for (int half = LANES / 2; half > 0; half /= 2) sums += TYPED(swap_lanes)(sums, half);
  return sums[0];
}

static double TYPED(exponentiate)(void *out, const void *x, int64_t n, double largest,
                                  bool logarithm) {
  return TYPED(sum_run)(out, x, n, TYPED(shift_for)(SPREAD((T)largest)), logarithm, n);
}

// The last pass, for `n` elements that fill at most a vector.
ALWAYS_INLINE void TYPED(finish_few)(T *out, const T *x, int64_t n, T shift, T normaliser,
                                     bool logarithm) {
  const int64_t bytes = n * (int64_t)sizeof(T);
  const VECTOR v = (VECTOR)load_first(logarithm ? x : out, bytes, (words){0});
  store_first(out, bytes, (words)(logarithm ? (v - shift) - normaliser : v * normaliser));
}

ALWAYS_INLINE void TYPED(finish)(T *out, const T *x, int64_t n, T shift, T normaliser,
                                 bool logarithm) {
  int64_t i = 0;
  for (; i + LANES <= n; i += LANES) {
    if (logarithm)
      TYPED(store)(out + i, (TYPED(load)(x + i) - shift) - normaliser);
    else
      TYPED(store)(out + i, TYPED(load)(out + i) * normaliser);
  }
  if (i < n) TYPED(finish_few)(out + i, x + i, n - i, shift, normaliser, logarithm);
}

static void TYPED(normalise)(void *out, const void *x, int64_t n, double largest, double sum,
                             bool logarithm) {
  const T shift = TYPED(shift_for)(SPREAD((T)largest))[0];
  const T normaliser = TYPED(normaliser)(SPREAD((T)sum), logarithm)[0];
  TYPED(finish)(out, x, n, shift, normaliser, logarithm);
}

// Each pass takes all the lines, at most LANES of them. So the processor has other lines to work on
// while one waits for the pass before, and one logarithm or division serves them all.
ALWAYS_INLINE void TYPED(few_lines)(T *out, const T *x, int64_t count, int64_t n, bool logarithm) {
  T shifts[LANES] = {0};
  T sums[LANES] = {0};
  T normalisers[LANES];
  for (int64_t k = 0; k < count; k++) {
    const T largest = (T)TYPED(largest)(x + k * n, n);
    shifts[k] = TYPED(shift_for)(SPREAD(largest))[0];
  }
  for (int64_t k = 0; k < count; k++) {
    const VECTOR shift = SPREAD(shifts[k]);
    double sum = 0;
    for (int64_t at = k * n; at < (k + 1) * n; at += LT_SOFTMAX_RUN) {
      const int64_t run = lt_min(LT_SOFTMAX_RUN, (k + 1) * n - at);
      sum += TYPED(sum_run)(out + at, x + at, run, shift, logarithm, count * n);
    }
    sums[k] = (T)sum;
  }
  TYPED(store)(normalisers, TYPED(normaliser)(TYPED(load)(sums), logarithm));
  for (int64_t k = 0; k < count; k++)
    TYPED(finish)(out + k * n, x + k * n, n, shifts[k], normalisers[k], logarithm);
}

static void TYPED(lines)(const lt_lines *lines, bool logarithm) {
  const int64_t n = lines->length;
  const int64_t at_once = lt_max(1, lt_min(LANES, CACHED_ELEMENTS / lt_max(n, 1)));
  for (int64_t first = 0; first < lines->count; first += at_once) {
    const T *x = (const T *)lines->in + first * n;
    T *out = (T *)lines->out + first * n;
    TYPED(few_lines)(out, x, lt_min(at_once, lines->count - first), n, logarithm);
  }
}

#define MOST_VECTORS (LT_MOST_COLUMNS / LANES)

// What is known of lines that lie side by side, for each vector of them.
typedef struct {
  lt_columns columns;
  int64_t vectors;                  // in a row
  int64_t starts[MOST_VECTORS];     // the first column of each
  VECTOR shifts[MOST_VECTORS];      // what is subtracted from each line
  double sums[MOST_VECTORS][LANES]; // of each line's terms
} TYPED(strip);

static void TYPED(find_shifts)(TYPED(strip) * s) {
  const lt_columns c = s->columns;
  for (int64_t v = 0; v < s->vectors; v++) s->shifts[v] = SPREAD(-INFINITY);
  for (int64_t i = 0; i < c.length; i++) {
    const T *x = (const T *)c.in + i * c.in_pitch;
    lt_prefetch((const char *)(x + ROWS_AHEAD * c.in_pitch), c.count * (int64_t)sizeof(T));
    for (int64_t v = 0; v < s->vectors; v++)
      s->shifts[v] = TYPED(larger)(TYPED(load)(x + s->starts[v]), s->shifts[v]);
  }
  for (int64_t v = 0; v < s->vectors; v++) s->shifts[v] = TYPED(shift_for)(s->shifts[v]);
}

// The lane in which sum_run adds term i of n.
static int64_t TYPED(lane_of_term)(int64_t i, int64_t n) {
  const bool is_in_moved_vector = n > LANES && i >= n - n % LANES;
  return is_in_moved_vector ? i - (n - LANES) : i % LANES;
}

// Adds the terms of `n` rows in the same order as sum_run does.
static void TYPED(sum_rows)(TYPED(strip) * s, int64_t first, int64_t n, bool logarithm) {
  const lt_columns c = s->columns;
  const int64_t vectors = s->vectors;
  VECTOR sums[LANES][MOST_VECTORS];
  for (int64_t i = 0; i < n; i++) {
    const T *x = (const T *)c.in + (first + i) * c.in_pitch;
    T *out = (T *)c.out + (first + i) * c.out_pitch;
    const int64_t lane = TYPED(lane_of_term)(i, n);
    for (int64_t v = 0; v < vectors; v++) {
      const int64_t at = s->starts[v];
      __builtin_prefetch(x + c.in_pitch + at);
      __builtin_prefetch(out + c.out_pitch + at);
      const VECTOR term = TYPED(term)(out + at, x + at, s->shifts[v], logarithm);
      sums[lane][v] = i < LANES ? term : sums[lane][v] + term;
    }
  }
  for (int half = LANES / 2; half > 0; half /= 2)
    for (int k = 0; k < half && k + half < n; k++)
      for (int64_t v = 0; v < vectors; v++) sums[k][v] += sums[k + half][v];
  for (int64_t v = 0; v < vectors; v++)
    for (int k = 0; k < LANES; k++) s->sums[v][k] += sums[0][v][k];
}

static void TYPED(normalise_rows)(const TYPED(strip) * s, bool logarithm) {
  const lt_columns c = s->columns;
  T shifts[LT_MOST_COLUMNS], normalisers[LT_MOST_COLUMNS];
  for (int64_t v = 0; v < s->vectors; v++) {
    T sums[LANES];
    for (int k = 0; k < LANES; k++) sums[k] = (T)s->sums[v][k];
    TYPED(store)(shifts + s->starts[v], s->shifts[v]);
    TYPED(store)(normalisers + s->starts[v], TYPED(normaliser)(TYPED(load)(sums), logarithm));
  }
  for (int64_t i = 0; i < c.length; i++) {
    const T *restrict x = (const T *)c.in + i * c.in_pitch;
    T *restrict out = (T *)c.out + i * c.out_pitch;
    if (logarithm)
      for (int64_t k = 0; k < c.count; k++) out[k] = (x[k] - shifts[k]) - normalisers[k];
    else
      for (int64_t k = 0; k < c.count; k++) out[k] *= normalisers[k];
  }
}

static void TYPED(columns)(const lt_columns *columns, bool logarithm) {
  TYPED(strip) s;
  s.columns = *columns;
  s.vectors = lt_ceil_div(columns->count, LANES);
  for (int64_t v = 0; v < s.vectors; v++) s.starts[v] = lt_min(v * LANES, columns->count - LANES);
  memset(s.sums, 0, s.vectors * sizeof *s.sums);
  TYPED(find_shifts)(&s);
  for (int64_t at = 0; at < columns->length; at += LT_SOFTMAX_RUN)
    TYPED(sum_rows)(&s, at, lt_min(LT_SOFTMAX_RUN, columns->length - at), logarithm);
  TYPED(normalise_rows)(&s, logarithm);
}

static void TYPED(install)(void) {
  lt_along_loops.softmax[DTYPE] = (lt_softmax_loops){.lines = TYPED(lines),
                                                     .columns = TYPED(columns),
                                                     .largest = TYPED(largest),
                                                     .exponentiate = TYPED(exponentiate),
                                                     .normalise = TYPED(normalise)};
}

#undef ID
#undef T
#undef MASK
#undef VECTOR
#undef VECTOR_MASK
#undef MOST_VECTORS
