// The softmax loop of one dtype, given its ID, its C type T and an integer MASK of the same width.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));
typedef MASK TYPED(mask) __attribute__((vector_size(VECTOR_BYTES)));

#define LANES ((int64_t)(VECTOR_BYTES / sizeof(T)))

// Lanes past the end hold -inf, which changes neither the maximum nor the sum.
static inline TYPED(vector) TYPED(load)(const T *x, int64_t left) {
  TYPED(vector) v = (TYPED(vector)){0} - (T)INFINITY;
  left >= LANES ? memcpy(&v, x, sizeof v) : memcpy(&v, x, left * sizeof(T));
  return v;
}

// NaN is passed over here. It reaches every result through the sum.
static T TYPED(largest)(const T *x, int64_t n) {
  TYPED(vector) best = TYPED(load)(x, 0);
  for (int64_t i = 0; i < n; i += LANES) {
    TYPED(vector) v = TYPED(load)(x + i, n - i);
    TYPED(mask) above = (TYPED(mask))(v > best);
    best = (TYPED(vector))((above & (TYPED(mask))v) | (~above & (TYPED(mask))best));
  }
  T largest = best[0];
  for (int lane = 1; lane < LANES; lane++) largest = best[lane] > largest ? best[lane] : largest;
  return largest;
}

static long double TYPED(exponentiate)(T *out, const T *x, int64_t n, T shift) {
  long double total = 0;
  for (int64_t run = 0; run < n; run += SUM_RUN) {
    TYPED(vector) sums = {0};
    for (int64_t i = run; i < lt_min(n, run + SUM_RUN); i += LANES) {
      TYPED(vector) term = PASTE(SLEEF_, ID)(exp, u10)(TYPED(load)(x + i, n - i) - shift);
      n - i >= LANES ? memcpy(out + i, &term, sizeof term)
                     : memcpy(out + i, &term, (n - i) * sizeof(T));
      sums += term;
    }
    double of_run = 0;
    for (int lane = 0; lane < LANES; lane++) of_run += sums[lane];
    total += of_run;
  }
  return total;
}

// A line that is all -inf has a sum of 0, and gives zeros.
static void TYPED(softmax)(void *result, const void *line, int64_t n, bool logarithm) {
  T *restrict out = result;
  const T *restrict x = line;
  const T largest = TYPED(largest)(x, n), shift = largest == -INFINITY ? 0 : largest;
  const double sum = (double)TYPED(exponentiate)(out, x, n, shift);
  const T correction = (T)(sum == 0 ? 0 : logarithm ? log(sum) : 1 / sum);
  if (logarithm)
    for (int64_t i = 0; i < n; i++) out[i] = (x[i] - shift) - correction;
  else
    for (int64_t i = 0; i < n; i++) out[i] *= correction;
}

#undef ID
#undef T
#undef MASK
#undef LANES
