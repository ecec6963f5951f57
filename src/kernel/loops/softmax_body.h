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

static inline TYPED(vector) TYPED(larger)(TYPED(vector) v, TYPED(vector) best) {
  TYPED(mask) above = (TYPED(mask))(v > best);
  return (TYPED(vector))((above & (TYPED(mask))v) | (~above & (TYPED(mask))best));
}

// NaN is passed over here. It reaches every result through the sum.
static T TYPED(largest)(const T *x, int64_t n) {
  enum { AT_ONCE = 4 };
  TYPED(vector) best[AT_ONCE];
  int64_t i = 0;
  for (int k = 0; k < AT_ONCE; k++) best[k] = TYPED(load)(x, 0);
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

// While it computes, it asks for the memory that follows the line, which is likely the next one.
static long double TYPED(exponentiate)(T *out, const T *x, int64_t n, T shift) {
  long double total = 0;
  for (int64_t i = 0; i < n;) {
    TYPED(vector) sums = {0}, term;
    const int64_t end = lt_min(n, i + SUM_RUN);
    for (; i + LANES <= end; i += LANES, sums += term) {
      __builtin_prefetch(x + n + i);
      term = EXP(TYPED(load)(x + i, LANES) - shift);
      memcpy(out + i, &term, sizeof term);
    }
    if (i < end) {
      sums += term = EXP(TYPED(load)(x + i, end - i) - shift);
      memcpy(out + i, &term, (end - i) * sizeof(T));
      i = end;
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
