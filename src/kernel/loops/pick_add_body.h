// The loops that add to elements of one dtype, given its ID, its C type T and SUM(a, b). If there
// is an ADD_VECTORS, it does the start of a run. Included by pick.c.

static inline void TYPED(add_one)(void *element, void *packed) {
  T *sum = element;
  *sum = SUM(*sum, *(T *)packed);
}

static inline void TYPED(add_run)(void *elements, void *packed, int64_t width) {
  T *sums = elements;
  const T *terms = packed;
  int64_t first = 0;
#ifdef ADD_VECTORS
  first = ADD_VECTORS(sums, terms, width);
#endif
  LT_VECTORISE
  for (int64_t k = first; k < width; k++) sums[k] = SUM(sums[k], terms[k]);
}

static void TYPED(add)(const lt_slices *slices, lt_grid values, const int64_t *rows) {
  put(*slices, values, rows, sizeof(T), TYPED(add_one), TYPED(add_run));
}

// Keeps the sum for a run of equal ids in a register. In memory, each addition would have to wait
// for the one before to be stored and loaded again.
static int64_t TYPED(add_by_runs)(lt_elements e, const T *terms, int64_t step) {
  int64_t i = 0;
  while (i < e.n && is_usable(e, i)) {
    const int64_t id = e.ids[i];
    const int64_t offset = offset_of(e, i);
    T *element = (T *)e.origin + offset;
    T sum = *element;
    for (; i < e.n && e.ids[i] == id && offset_of(e, i) == offset; i++)
      sum = SUM(sum, terms[i * step]);
    *element = sum;
  }
  return i;
}

static int64_t TYPED(add_elements)(const lt_elements *elements, void *packed, int64_t step) {
  if (come_in_runs(*elements)) return TYPED(add_by_runs)(*elements, packed, step);
  return visit(*elements, packed, step, sizeof(T), TYPED(add_one));
}

static void TYPED(install)(lt_dtype dtype) {
  lt_picks.add[dtype] = TYPED(add);
  lt_picks.add_elements[dtype] = TYPED(add_elements);
}

#undef ID
#undef T
#undef SUM
#undef ADD_VECTORS
