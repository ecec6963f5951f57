// The softmax loop of one dtype, given its ID, its C type T and an integer MASK of the same width.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));
typedef MASK TYPED(mask) __attribute__((vector_size(VECTOR_BYTES)));

// Lanes past the end hold -inf, which changes neither the maximum nor the sum.
static inline TYPED(vector) TYPED(load)(const T *x, int64_t left) {
  TYPED(vector) v = (TYPED(vector)){0} - (T)INFINITY;
  if (left >= LANES)
    memcpy(&v, x, sizeof v);
  else
    memcpy(&v, x, left * sizeof(T));
  return v;
}

// In each lane, v > best ? v : best. C has no such operator for vectors.
static inline TYPED(vector) TYPED(larger)(TYPED(vector) v, TYPED(vector) best) {
  TYPED(mask) above = (TYPED(mask))(v > best);
  return (TYPED(vector))((above & (TYPED(mask))v) | (~above & (TYPED(mask))best));
}

// NaN is passed over here. It reaches every result through the sum.
static T TYPED(largest)(const T *x, int64_t n) {
  enum { AT_ONCE = 4 };
  TYPED(vector) best[AT_ONCE];
  int64_t i = 0;
  for (int k = 0; k < AT_ONCE; k++) best[k] = TYPED(load)(x, 0); // all -inf
  for (; i + AT_ONCE * LANES <= n; i += AT_ONCE * LANES)
    for (int k = 0; k < AT_ONCE; k++)
      best[k] = TYPED(larger)(TYPED(load)(x + i + k * LANES, LANES), best[k]);
  for (; i < n; i += LANES) best[0] = TYPED(larger)(TYPED(load)(x + i, n - i), best[0]);
  for (int k = 1; k < AT_ONCE; k++) best[0] = TYPED(larger)(best[k], best[0]);
  T largest = best[0][0];
  for (int lane = 1; lane < LANES; lane++)
    largest = best[0][lane] > largest ? best[0][lane] : largest;
  return largest;
}

// Writes e ^ (x - shift), and gives the sum. Meanwhile it prefetches the memory after the line,
// which is likely to be the next line.
static long double TYPED(exponentiate)(T *out, const T *x, int64_t n, T shift) {
  long double total = 0;
  int64_t i = 0;
  while (i < n) {
    TYPED(vector) sums = {0};
    const int64_t end = lt_min(n, i + SUM_RUN);
    for (; i + LANES <= end; i += LANES) {
      __builtin_prefetch(x + n + i);
      const TYPED(vector) term = EXP(TYPED(load)(x + i, LANES) - shift);
      memcpy(out + i, &term, sizeof term);
      sums += term;
    }
    if (i < end) {
      const TYPED(vector) term = EXP(TYPED(load)(x + i, end - i) - shift);
      sums += term;
      memcpy(out + i, &term, (end - i) * sizeof(T));
      i = end;
    }
    double of_run = 0;
    for (int lane = 0; lane < LANES; lane++) of_run += sums[lane];
    total += of_run;
  }
  return total;
}

static void TYPED(softmax)(void *result, const void *line, int64_t n, bool logarithm) {
  T *restrict out = result;
  const T *restrict x = line;
  const T largest = TYPED(largest)(x, n);
  const T shift = largest == -INFINITY ? 0 : largest;
  const double sum = (double)TYPED(exponentiate)(out, x, n, shift);
  // A line that is all -inf has a sum of 0. Its softmax is all zeros, whose logarithm is -inf.
  if (logarithm) {
    const T log_sum = (T)(sum == 0 ? 0 : log(sum));
    for (int64_t i = 0; i < n; i++) out[i] = (x[i] - shift) - log_sum;
  } else {
    const T scale = (T)(sum == 0 ? 0 : 1 / sum);
    for (int64_t i = 0; i < n; i++) out[i] *= scale;
  }
}

#undef ID
#undef T
#undef MASK
