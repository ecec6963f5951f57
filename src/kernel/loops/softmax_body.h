// The softmax loops of one dtype, given its ID, its C type T and an integer MASK of the same width.
//
// Where elements do not fill a whole number of vectors, the last vector is moved back to fit.

#include "kernel/loops/vectors_body.h"

// Lanes past the end hold -inf, which changes neither the maximum nor the sum.
ALWAYS_INLINE VECTOR TYPED(load_few)(const T *x, int64_t n) {
  return TYPED(load_padded)(x, n, SPREAD(-INFINITY));
}

ALWAYS_INLINE VECTOR TYPED(zero_unless)(VECTOR_MASK keep, VECTOR v) {
  return (VECTOR)(keep & (VECTOR_MASK)v);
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
    TYPED(store_few)(out, n, terms);
    sums = terms;
  } else if (i < n) {
    const int64_t last = n - LANES;
    const VECTOR_MASK is_new = LANE_NUMBERS(VECTOR_MASK) >= (MASK)(i - last);
    sums += TYPED(zero_unless)(is_new, TYPED(term)(out + last, x + last, shift, logarithm));
  }
  return TYPED(sum_of_lanes)(sums);
}

static double TYPED(exponentiate)(void *out, const void *x, int64_t n, double largest,
                                  bool logarithm) {
  return TYPED(sum_run)(out, x, n, TYPED(shift_for)(SPREAD((T)largest)), logarithm, n);
}

// The last pass, for `n` elements that fill at most a vector.
ALWAYS_INLINE void TYPED(finish_few)(T *out, const T *x, int64_t n, T shift, T normaliser,
                                     bool logarithm) {
  const VECTOR v = TYPED(load_padded)(logarithm ? x : out, n, (VECTOR){0});
  TYPED(store_few)(out, n, logarithm ? (v - shift) - normaliser : v * normaliser);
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
ALWAYS_INLINE void TYPED(few_lines)(T *out, const T *x, const line_group *group, bool logarithm) {
  T shifts[LANES] = {0};
  T sums[LANES] = {0};
  T normalisers[LANES];
  for (int64_t k = 0; k < group->count; k++) {
    const T largest = (T)TYPED(largest)(x + group->starts[k], group->lengths[k]);
    shifts[k] = TYPED(shift_for)(SPREAD(largest))[0];
  }
  for (int64_t k = 0; k < group->count; k++) {
    const VECTOR shift = SPREAD(shifts[k]);
    const int64_t start = group->starts[k];
    const int64_t n = group->lengths[k];
    double sum = 0;
    for (int64_t at = start; at < start + n; at += LT_SOFTMAX_RUN) {
      const int64_t run = lt_min(LT_SOFTMAX_RUN, start + n - at);
      sum += TYPED(sum_run)(out + at, x + at, run, shift, logarithm, group->elements);
    }
    sums[k] = (T)sum;
  }
  TYPED(store)(normalisers, TYPED(normaliser)(TYPED(load)(sums), logarithm));
  for (int64_t k = 0; k < group->count; k++) {
    const int64_t at = group->starts[k];
    const int64_t n = group->lengths[k];
    TYPED(finish)(out + at, x + at, n, shifts[k], normalisers[k], logarithm);
  }
}

// The same steps, for lines that each fit in a vector.
ALWAYS_INLINE void TYPED(short_lines)(T *out, const T *x, const line_group *group, bool logarithm) {
  VECTOR values[LANES], merged[LANES];
  for (int64_t k = 0; k < LANES; k++) {
    values[k] = TYPED(load_few)(x + group->starts[k], k < group->count ? group->lengths[k] : 0);
    merged[k] = TYPED(larger)(values[k], SPREAD(-INFINITY));
  }
  T shifts[LANES], normalisers[LANES];
  TYPED(store)(shifts, TYPED(shift_for)(TYPED(merge_lanes_of_each)(merged, TYPED(larger))));
  for (int64_t k = 0; k < group->count; k++) {
    values[k] -= shifts[k];
    merged[k] = EXP(values[k]);
    if (!logarithm) values[k] = merged[k];
  }
  const VECTOR sums = TYPED(merge_lanes_of_each)(merged, TYPED(add));
  TYPED(store)(normalisers, TYPED(normaliser)(sums, logarithm));
  for (int64_t k = 0; k < group->count; k++) {
    const VECTOR results = logarithm ? values[k] - normalisers[k] : values[k] * normalisers[k];
    TYPED(store_few)(out + group->starts[k], group->lengths[k], results);
  }
}

// Empties the group.
static void TYPED(run_group)(const lt_lines *lines, line_group *group, bool logarithm) {
  if (group->count == 0) return;
  if (group->lengths[0] <= LANES)
    TYPED(short_lines)(lines->out, lines->in, group, logarithm);
  else
    TYPED(few_lines)(lines->out, lines->in, group, logarithm);
  group->count = 0;
  group->elements = 0;
}

// Lines that fit in a vector are grouped apart from those that do not, so that the branches on
// their lengths can be predicted.
static void TYPED(lines)(const lt_lines *lines, bool logarithm) {
  line_group groups[2] = {0};
  for (int64_t line = 0; line < lines->count; line++) {
    const int64_t start = lt_line_start(lines, line);
    const int64_t n = lt_line_start(lines, line + 1) - start;
    line_group *group = &groups[n > LANES];
    group->starts[group->count] = start;
    group->lengths[group->count] = n;
    group->count++;
    group->elements += n;
    __builtin_prefetch((const T *)lines->in + start + CACHED_ELEMENTS);
    __builtin_prefetch((const T *)lines->out + start + CACHED_ELEMENTS);
    if (group->count == LANES || group->elements + n > CACHED_ELEMENTS)
      TYPED(run_group)(lines, group, logarithm);
  }
  for (int k = 0; k < 2; k++) TYPED(run_group)(lines, &groups[k], logarithm);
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
#undef MOST_VECTORS
