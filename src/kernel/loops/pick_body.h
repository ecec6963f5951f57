// The loops that move elements of ID bits, given the unsigned type BITS of that width. Included by
// pick.c.

typedef BITS __attribute__((may_alias)) TYPED(element);
#define T TYPED(element)

static inline void TYPED(get_one)(void *element, void *packed) { *(T *)packed = *(T *)element; }
static inline void TYPED(set_one)(void *element, void *packed) { *(T *)element = *(T *)packed; }

static inline void TYPED(set_run)(void *elements, void *packed, int64_t width) {
  copy_run(elements, packed, width * (int64_t)sizeof(T));
}

static void TYPED(take)(void *out, const lt_slices *slices, bool stream) {
  take(out, *slices, stream, sizeof(T));
}

static void TYPED(put)(const lt_slices *slices, lt_grid values, const int64_t *rows) {
  put(*slices, values, rows, sizeof(T), TYPED(set_one), TYPED(set_run));
}

static int64_t TYPED(take_elements)(const lt_elements *elements, void *packed, int64_t step) {
  (void)step; // a result is contiguous
  return visit(*elements, packed, 1, sizeof(T), TYPED(get_one));
}

// Loads that miss the cache overlap by themselves, but stores wait in turn unless they are
// prefetched.
static int64_t TYPED(put_elements)(const lt_elements *elements, void *packed, int64_t step) {
  if (elements->count * lt_abs(elements->stride) >= WORTH_PREFETCHING / (int64_t)sizeof(T))
    return visit_each(*elements, packed, step, sizeof(T), TYPED(set_one), true);
  return visit(*elements, packed, step, sizeof(T), TYPED(set_one));
}

ALWAYS_INLINE void TYPED(weave)(T *restrict out, const void *const *columns, int count,
                                int64_t rows) {
  const T *from[LT_MOST_INTERLEAVED];
  for (int k = 0; k < count; k++) from[k] = columns[k];
  LT_VECTORISE
  for (int64_t row = 0; row < rows; row++)
    for (int k = 0; k < count; k++) out[row * count + k] = from[k][row];
}

// With a constant count, the loop compiles to shuffles.
static void TYPED(interleave)(void *out, const void *const *columns, int count, int64_t rows) {
  if (count == 2)
    TYPED(weave)(out, columns, 2, rows);
  else if (count == 3)
    TYPED(weave)(out, columns, 3, rows);
  else
    TYPED(weave)(out, columns, 4, rows);
}

static void TYPED(install)(lt_dtype dtype) {
  lt_picks.take[dtype] = TYPED(take);
  lt_picks.put[dtype] = TYPED(put);
  lt_picks.take_elements[dtype] = TYPED(take_elements);
  lt_picks.put_elements[dtype] = TYPED(put_elements);
  lt_picks.interleave[dtype] = TYPED(interleave);
}

#undef ID
#undef BITS
#undef T
