// The rank loops of one dtype, given its ID, its C type T, and an integer COUNT and a float REAL of
// the same width.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef COUNT TYPED(counts) __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t TYPED(ranks) __attribute__((vector_size(LANES * 8), aligned(1), may_alias));

static inline bool TYPED(is_nan)(T x) { return __builtin_isnan((double)x); }

// Whether the bound is below x, or with `or_equal` not above it. The comparisons are negated so
// that a NaN passes every bound.
ALWAYS_INLINE bool TYPED(passes)(T x, T bound, bool or_equal) {
  return or_equal ? !(bound > x) : !(bound >= x);
}

// Counts the bounds that each of a few values passes. No bound is NaN. The binary searches take
// each step together, so that their loads overlap, and none has a branch to mispredict.
ALWAYS_INLINE void TYPED(search)(int64_t *ranks, const T *x, int n, const T *bounds, int64_t count,
                                 bool or_equal) {
  const T *next[SEARCHES_AT_ONCE]; // the first bound that each value is not known to pass
  for (int i = 0; i < n; i++) next[i] = bounds;
  while (count > 0) {
    const int64_t step = count - (count >> 1);
    for (int i = 0; i < n; i++) {
      const T *further = next[i] + step;
      next[i] = TYPED(passes)(x[i], further[-1], or_equal) ? further : next[i];
    }
    count -= step;
  }
  for (int i = 0; i < n; i++) ranks[i] = next[i] - bounds;
}

// A middle tie takes the mean of the low rank and the high one.
ALWAYS_INLINE void TYPED(rank_by_search)(int64_t *ranks, const T *x, int n, const T *bounds,
                                         int64_t count, lt_tie tie) {
  int64_t highs[SEARCHES_AT_ONCE];
  if (tie != LT_TIE_HIGH) TYPED(search)(ranks, x, n, bounds, count, false);
  if (tie != LT_TIE_LOW)
    TYPED(search)(tie == LT_TIE_HIGH ? ranks : highs, x, n, bounds, count, true);
  if (tie == LT_TIE_MIDDLE)
    for (int i = 0; i < n; i++) ranks[i] = (ranks[i] + highs[i]) / 2;
}

// Ranks VECTORS_AT_ONCE vectors of values. Each count starts at the number of bounds, twice over
// for a middle tie. A true comparison of vectors is -1, so adding it takes one off for every bound
// that a value has not passed.
ALWAYS_INLINE void TYPED(rank_vectors)(int64_t *ranks, const T *xs, const T *bounds, int64_t count,
                                       lt_tie tie) {
  const int doubling = tie == LT_TIE_MIDDLE;
  TYPED(vector) x[VECTORS_AT_ONCE];
  TYPED(counts) passed[VECTORS_AT_ONCE];
  for (int v = 0; v < VECTORS_AT_ONCE; v++) {
    x[v] = ((const TYPED(vector) *)xs)[v];
    passed[v] = (TYPED(counts)){0} + (COUNT)(count << doubling);
  }
  for (int64_t k = 0; k < count; k++) {
    for (int v = 0; v < VECTORS_AT_ONCE; v++) {
      if (tie != LT_TIE_HIGH) passed[v] += (TYPED(counts))(bounds[k] >= x[v]);
      if (tie != LT_TIE_LOW) passed[v] += (TYPED(counts))(bounds[k] > x[v]);
    }
  }
  for (int v = 0; v < VECTORS_AT_ONCE; v++)
    ((TYPED(ranks) *)ranks)[v] = __builtin_convertvector(passed[v] >> doubling, TYPED(ranks));
}

// Ranks as many values as make whole sets of vectors, and gives how many. With a constant tie, only
// the comparisons that it needs are made.
static int64_t TYPED(rank_among_few)(int64_t *ranks, const T *x, int64_t n, const T *bounds,
                                     int64_t count, lt_tie tie) {
  int64_t i = 0;
  for (; i + VECTORS_AT_ONCE * LANES <= n; i += VECTORS_AT_ONCE * LANES) {
    if (tie == LT_TIE_LOW)
      TYPED(rank_vectors)(ranks + i, x + i, bounds, count, LT_TIE_LOW);
    else if (tie == LT_TIE_HIGH)
      TYPED(rank_vectors)(ranks + i, x + i, bounds, count, LT_TIE_HIGH);
    else
      TYPED(rank_vectors)(ranks + i, x + i, bounds, count, LT_TIE_MIDDLE);
  }
  return i;
}

// The lanes of `table` that `choices` name.
ALWAYS_INLINE TYPED(vector) TYPED(look_up)(TYPED(vector) table, TYPED(counts) choices) {
  return SHUFFLE(table, table, choices);
}

// -1 in each lane where x has not passed the bound, and 0 in the others.
ALWAYS_INLINE TYPED(counts)
    TYPED(falls_short)(TYPED(vector) x, TYPED(vector) bound, bool or_equal) {
  return or_equal ? (TYPED(counts))(bound > x) : (TYPED(counts))(bound >= x);
}

// The bounds are cut into a group for each lane, and members[k] has the kth bound of every group. A
// binary search among the last members finds the group, whose members are then all compared.
ALWAYS_INLINE TYPED(counts)
    TYPED(rank_in_groups)(TYPED(vector) x, const TYPED(vector) * members, int size, bool or_equal) {
  TYPED(counts) group = {0};
  for (int step = LANES / 2; step > 0; step /= 2) {
    const TYPED(vector) last = TYPED(look_up)(members[size - 1], group + (step - 1));
    group += step & ~TYPED(falls_short)(x, last, or_equal);
  }
  TYPED(counts) passed = (group + 1) * size;
  for (int k = 0; k < size; k++)
    passed += TYPED(falls_short)(x, TYPED(look_up)(members[k], group), or_equal);
  return passed;
}

// Ranks as many values as make whole vectors, and gives how many. Copies of the last bound fill the
// groups up, so a value that passes it has to be brought back to `count`.
ALWAYS_INLINE int64_t TYPED(rank_by_groups)(int64_t *ranks, const T *x, int64_t n, const T *bounds,
                                            int64_t count, bool or_equal) {
  const int size = (int)lt_ceil_div(count, LANES);
  TYPED(vector) members[LARGEST_GROUP];
  for (int k = 0; k < size; k++)
    for (int group = 0; group < LANES; group++)
      members[k][group] = bounds[lt_min(group * size + k, count - 1)];
  int64_t i = 0;
  for (; i + LANES <= n; i += LANES) {
    const TYPED(vector) values = *(const TYPED(vector) *)(x + i);
    TYPED(counts) passed = TYPED(rank_in_groups)(values, members, size, or_equal);
    const TYPED(counts) excess = passed - (COUNT)count;
    passed -= excess & (excess > 0);
    *(TYPED(ranks) *)(ranks + i) = __builtin_convertvector(passed, TYPED(ranks));
  }
  return i;
}

// Ranks the first values in the best way that vectors offer, if any, and gives how many.
static int64_t TYPED(rank_with_vectors)(int64_t *ranks, const T *x, int64_t n, const T *bounds,
                                        int64_t count, lt_tie tie) {
  const bool can_look_up = LANES >= 8; // narrower vectors lack a quick shuffle
  const bool suits_groups = count > FEWEST_IN_GROUPS && count <= LARGEST_GROUP * LANES;
  if (suits_groups && n >= count / BOUNDS_PER_VALUE && can_look_up) {
    if (tie == LT_TIE_LOW) return TYPED(rank_by_groups)(ranks, x, n, bounds, count, false);
    if (tie == LT_TIE_HIGH) return TYPED(rank_by_groups)(ranks, x, n, bounds, count, true);
  }
  return count <= FEW_VECTORS * LANES ? TYPED(rank_among_few)(ranks, x, n, bounds, count, tie) : 0;
}

static void TYPED(rank)(int64_t *ranks, const void *values, int64_t n, const void *sorted,
                        int64_t bound_count, lt_tie tie) {
  const T *x = values;
  const T *bounds = sorted;
  int64_t count = bound_count; // of the bounds before any NaN
  while (count > 0 && TYPED(is_nan)(bounds[count - 1])) count--;

  int64_t at = TYPED(rank_with_vectors)(ranks, x, n, bounds, count, tie);
  for (; at + SEARCHES_AT_ONCE <= n; at += SEARCHES_AT_ONCE)
    TYPED(rank_by_search)(ranks + at, x + at, SEARCHES_AT_ONCE, bounds, count, tie);
  for (; at < n; at++) TYPED(rank_by_search)(ranks + at, x + at, 1, bounds, count, tie);

  // A NaN value ties with the NaN bounds.
  if (count < bound_count && tie == LT_TIE_HIGH)
    for (int64_t i = 0; i < n; i++)
      if (TYPED(is_nan)(x[i])) ranks[i] = bound_count;
}

// Measures values in units of the mean gap between bounds.
typedef struct {
  REAL low;   // the first bound
  REAL scale; // gaps in a length of 1
  REAL gaps;  // in all
} TYPED(ruler);

static inline TYPED(ruler) TYPED(ruler_over)(const T *bounds, int64_t count) {
  const REAL low = (REAL)bounds[0];
  const REAL gaps = (REAL)(count - 1);
  return (TYPED(ruler)){.low = low, .scale = gaps / ((REAL)bounds[count - 1] - low), .gaps = gaps};
}

// The bound that would be nearest to x if the gaps were equal; or for NaN, the last.
static inline int32_t TYPED(nearest)(TYPED(ruler) ruler, T x) {
  REAL place = ((REAL)x - ruler.low) * ruler.scale + (REAL)0.5;
  place = place < ruler.gaps ? place : ruler.gaps;
  place = place > 0 ? place : 0;
  return (int32_t)place;
}

// `nearest` never falls as x rises. So if each bound is its own nearest, then any other value's
// nearest is one of the two that it lies between.
static bool TYPED(is_even)(const void *sorted, int64_t count) {
  const T *bounds = sorted;
  if (count < 2 || count > 1 << 24) return false; // beyond which a float cannot count
  const TYPED(ruler) ruler = TYPED(ruler_over)(bounds, count);
  if (!(ruler.scale > 0) || __builtin_isinf(ruler.scale)) return false;
  for (int64_t k = 0; k < count; k++)
    if (TYPED(nearest)(ruler, bounds[k]) != k) return false;
  return true;
}

static void TYPED(rank_evenly)(int64_t *ranks, const void *values, int64_t n, const void *sorted,
                               int64_t count, lt_tie tie) {
  const T *bounds = sorted;
  const TYPED(ruler) ruler = TYPED(ruler_over)(bounds, count);
  int32_t near[GUESSES_AT_ONCE];
  for (int64_t at = 0; at < n; at += GUESSES_AT_ONCE) {
    const T *x = (const T *)values + at;
    const int64_t part = lt_min(GUESSES_AT_ONCE, n - at);
    for (int64_t i = 0; i < part; i++) near[i] = TYPED(nearest)(ruler, x[i]);
    if (tie == LT_TIE_HIGH)
      for (int64_t i = 0; i < part; i++)
        ranks[at + i] = near[i] + TYPED(passes)(x[i], bounds[near[i]], true);
    else
      for (int64_t i = 0; i < part; i++)
        ranks[at + i] = near[i] + TYPED(passes)(x[i], bounds[near[i]], false);
  }
}

// Takes four keys in each pass. The last pass may repeat the last key.
static void TYPED(is_among)(uint8_t *restrict flags, const void *values, int64_t n,
                            const void *list, int64_t key_count) {
  const T *x = values;
  const T *keys = list;
  memset(flags, false, n);
  for (int64_t first = 0; first < key_count; first += 4) {
    T four[4];
    for (int k = 0; k < 4; k++) four[k] = keys[lt_min(first + k, key_count - 1)];
    for (int64_t i = 0; i < n; i++)
      flags[i] |= (x[i] == four[0]) | (x[i] == four[1]) | (x[i] == four[2]) | (x[i] == four[3]);
  }
}

static void TYPED(install)(lt_kernel_table *table) {
  table->rank[DTYPE] = TYPED(rank);
  lt_picks.is_among[DTYPE] = TYPED(is_among);
  lt_picks.is_even[DTYPE] = TYPED(is_even);
  lt_picks.rank_evenly[DTYPE] = TYPED(rank_evenly);
}

#undef ID
#undef REAL
#undef T
#undef COUNT
