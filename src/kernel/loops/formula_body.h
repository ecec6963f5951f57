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

// Where the group at `at` starts. Its vectors are then at fixed distances from one register; the
// compiler would otherwise spend a register on each distance, and run out.
ALWAYS_INLINE T *TYPED(group_of)(const void *operand, int64_t at) {
  T *group = (T *)operand + at;
  __asm__("" : "+r"(group));
  return group;
}

#define CASES(name, body)                                                                          \
  case LT_CODE_##name:                                                                             \
    EACH_VECTOR {                                                                                  \
      const VECTOR x = TYPED(load)(group, k, n);                                                   \
      __attribute__((unused)) const VECTOR v = values[k];                                          \
      values[k] = body;                                                                            \
    }                                                                                              \
    break;                                                                                         \
  case LT_CODE_##name##_ONE:                                                                       \
    EACH_VECTOR {                                                                                  \
      const VECTOR x = SPREAD(*operand);                                                           \
      __attribute__((unused)) const VECTOR v = values[k];                                          \
      values[k] = body;                                                                            \
    }                                                                                              \
    break;

// A formula starts with a load and ends with a store. Those two stay out of the switch, whose jump
// some processors predict badly.
ALWAYS_INLINE void TYPED(run_group)(const lt_instruction *formula, const void *const *addresses,
                                    int64_t at, int64_t n) {
  VECTOR values[VECTORS];
  const T *operand = addresses[formula->operand];
  T *group = TYPED(group_of)(operand, at);
  if (formula->code == LT_CODE_LOAD)
    EACH_VECTOR values[k] = TYPED(load)(group, k, n);
  else
    EACH_VECTOR values[k] = SPREAD(*operand);

  const lt_instruction *next = formula + 1;
  for (; next->code != LT_CODE_FINISH; next++) {
    operand = addresses[next->operand];
    group = TYPED(group_of)(operand, at);
    switch (next->code) {
      LT_FORMULA_OPERATIONS(CASES)
    case LT_CODE_NEGATE: EACH_VECTOR values[k] = -values[k]; break;
    case LT_CODE_SQUARE: EACH_VECTOR values[k] *= values[k]; break;
    case LT_CODE_STORE: EACH_VECTOR TYPED(store)(group, k, n, values[k]); break;
    default: __builtin_unreachable();
    }
  }

  group = TYPED(group_of)(addresses[next->operand], at);
  lt_prefetch((const char *)group + LT_BYTES_AHEAD, GROUP * sizeof(T));
  EACH_VECTOR TYPED(store)(group, k, n, values[k]);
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
