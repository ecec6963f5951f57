// Runs formulas on elements of the dtype ID, whose C type is T. SUFFIX ends the names of its x86
// instructions. Included by formula.c.

#define VECTOR TYPED(vector)
#define GROUP (VECTORS * LANES) // elements that go through a formula together

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(T)), may_alias));

// Vector `k` of a group that has only `n` elements. Lanes past them are neither read nor written.
ALWAYS_INLINE VECTOR TYPED(load)(const T *group, int64_t k, int64_t n) {
  const T *x = group + k * LANES;
  const int64_t lanes = n - k * LANES;
  if (lanes >= LANES) return *(const VECTOR *)x;
  VECTOR v = {0};
  if (lanes > 0) LOAD_LANES(v, x, lanes);
  return v;
}

ALWAYS_INLINE void TYPED(store)(T *group, int64_t k, int64_t n, VECTOR v) {
  T *out = group + k * LANES;
  const int64_t lanes = n - k * LANES;
  if (lanes >= LANES)
    *(VECTOR *)out = v;
  else if (lanes > 0)
    STORE_LANES(out, v, lanes);
}

#define CASES(name, body)                                                                          \
  case LT_CODE_##name:                                                                             \
    EACH_VECTOR {                                                                                  \
      const VECTOR x = TYPED(load)(operand + at, k, n);                                            \
      __attribute__((unused)) const VECTOR v = values[k];                                          \
      values[k] = body;                                                                            \
    }                                                                                              \
    break;                                                                                         \
  case LT_CODE_##name##_ONE:                                                                       \
    EACH_VECTOR {                                                                                  \
      const VECTOR x = *operand - (VECTOR){0}; /* adding would lose the sign of a zero */          \
      __attribute__((unused)) const VECTOR v = values[k];                                          \
      values[k] = body;                                                                            \
    }                                                                                              \
    break;

ALWAYS_INLINE void TYPED(run_group)(const lt_instruction *formula, const void *const *addresses,
                                    int64_t at, int64_t n) {
  VECTOR values[VECTORS];
  EACH_VECTOR values[k] = (VECTOR){0};
  for (const lt_instruction *next = formula;; next++) {
    T *operand = (T *)addresses[next->operand];
    switch (next->code) {
      LT_FORMULA_OPERATIONS(CASES)
    case LT_CODE_NEGATE: EACH_VECTOR values[k] = -values[k]; break;
    case LT_CODE_SQUARE: EACH_VECTOR values[k] *= values[k]; break;
    case LT_CODE_STORE: EACH_VECTOR TYPED(store)(operand + at, k, n, values[k]); break;
    case LT_CODE_FINISH:
      lt_prefetch((const char *)(operand + at) + BYTES_AHEAD, GROUP * sizeof(T));
      EACH_VECTOR TYPED(store)(operand + at, k, n, values[k]);
      return;
    default: __builtin_unreachable();
    }
  }
}

static void TYPED(run)(const lt_instruction *formula, const void *const *addresses, int64_t n) {
  int64_t at = 0;
  for (; at + GROUP <= n; at += GROUP) TYPED(run_group)(formula, addresses, at, GROUP);
  if (at < n) TYPED(run_group)(formula, addresses, at, n - at);
}

#undef ID
#undef T
#undef SUFFIX
#undef VECTOR
#undef GROUP
#undef CASES
