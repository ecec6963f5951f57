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
  for (int64_t row = 0; row < e.rows; row++) {
    const int64_t *ids = e.ids + row * e.id_pitch;
    int64_t column = 0;
    while (column < e.columns) {
      const int64_t id = ids[column];
      if (!is_usable(e, id)) return row * e.columns + column;
      T *element = (T *)e.origin + (row * e.pitch + (id - e.base) * e.stride);
      T sum = *element;
      for (; column < e.columns && ids[column] == id; column++)
        sum = SUM(sum, terms[column * step]);
      *element = sum;
    }
    terms += e.columns * step;
  }
  return e.rows * e.columns;
}

static int64_t TYPED(add_elements)(const lt_elements *elements, void *packed, int64_t step) {
  if (come_in_runs(elements)) return TYPED(add_by_runs)(*elements, packed, step);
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
