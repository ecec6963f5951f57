// The rank loop of one dtype, given its ID, its C type T and an integer COUNT of the same width.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));
typedef COUNT TYPED(counts) __attribute__((vector_size(VECTOR_BYTES)));

static inline bool TYPED(is_nan)(T x) { return __builtin_isnan((double)x); }

// How many bounds are below x, or with `or_equal` not above it. No bound is NaN.
static inline int64_t TYPED(search)(T x, const T *bounds, int64_t count, bool or_equal) {
  const T *first = bounds;
  while (count > 0) {
    int64_t half = count / 2;
    // The comparisons are negated so that a NaN passes every bound.
    bool passed = or_equal ? !(first[half] > x) : !(first[half] >= x);
    first += passed * (count - half); // a branch here would be mispredicted half the time
    count = half;
  }
  return first - bounds;
}

static inline int64_t TYPED(rank_one)(T x, const T *bounds, int64_t count, lt_tie tie) {
  int64_t low = TYPED(search)(x, bounds, count, tie == LT_TIE_HIGH);
  if (tie != LT_TIE_MIDDLE || low == count || bounds[low] != x) return low;
  return (low + TYPED(search)(x, bounds, count, true)) / 2;
}

// Ranks one vector of values. Each count starts at the number of bounds. A true comparison of
// vectors is -1, so adding it takes one off for every bound that x has not passed.
static inline void TYPED(rank_vector)(int64_t *ranks, const T *xs, const T *bounds, int64_t count,
                                      lt_tie tie) {
  TYPED(vector) x;
  memcpy(&x, xs, sizeof x);
  TYPED(counts) low = (TYPED(counts)){0} + (COUNT)count;
  TYPED(counts) high = low;
  for (int64_t k = 0; k < count; k++) {
    low += (TYPED(counts))(bounds[k] >= x);
    high += (TYPED(counts))(bounds[k] > x);
  }
  TYPED(counts) rank;
  if (tie == LT_TIE_LOW)
    rank = low;
  else if (tie == LT_TIE_HIGH)
    rank = high;
  else
    rank = (low + high) >> 1;
  for (int64_t i = 0; i < LANES; i++) ranks[i] = rank[i];
}

static void TYPED(rank)(int64_t *ranks, const void *values, int64_t n, const void *sorted,
                        int64_t bound_count, lt_tie tie) {
  const T *x = values;
  const T *bounds = sorted;
  int64_t count = bound_count; // of the bounds before any NaN
  while (count > 0 && TYPED(is_nan)(bounds[count - 1])) count--;

  int64_t i = 0;
  if (count <= FEW_BOUNDS)
    for (; i + LANES <= n; i += LANES) TYPED(rank_vector)(ranks + i, x + i, bounds, count, tie);
  for (; i < n; i++) ranks[i] = TYPED(rank_one)(x[i], bounds, count, tie);

  // A NaN value ties with the NaN bounds.
  if (count < bound_count && tie == LT_TIE_HIGH)
    for (i = 0; i < n; i++)
      if (TYPED(is_nan)(x[i])) ranks[i] = bound_count;
}

#undef ID
#undef T
#undef COUNT
