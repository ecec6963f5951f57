// Searches of one example's table, in type T. NAMED makes a name unique to T. Included by search.c.
// None of the loops over a table has a branch to mispredict.

// From 1, or 0 if it is absent.
static inline int64_t NAMED(first_position)(const T *table, int64_t length, T value) {
  int64_t position = 0;
  for (int64_t k = length; k > 0; k--) position = table[k - 1] == value ? k : position;
  return position;
}

// NaN comes after every number.
static inline int64_t NAMED(place)(const T *table, int64_t length, T value, bool after_equals) {
  int64_t before = 0;
  if (isnan((double)value))
    for (int64_t k = 0; k < length; k++) before += after_equals || !isnan((double)table[k]);
  else if (after_equals)
    for (int64_t k = 0; k < length; k++) before += table[k] <= value;
  else
    for (int64_t k = 0; k < length; k++) before += table[k] < value;
  return before + 1;
}

static inline bool NAMED(is_sorted)(const T *table, int64_t length) {
  bool rises = true;
  for (int64_t k = 1; k < length; k++)
    rises &= (table[k] >= table[k - 1]) | (isnan((double)table[k]) != 0);
  return rises;
}

static lt_status NAMED(search_examples)(const void *argument, int64_t begin, int64_t end) {
  const search_job job = *(const search_job *)argument;
  const bool places = job.finding == LT_FIND_PLACE_BEFORE || job.finding == LT_FIND_PLACE_AFTER;
  for (int64_t i = begin; i < end; i++) {
    const T *table = (const T *)job.table + lt_run_start(&job.table_runs, i);
    const int64_t length = lt_run_length(&job.table_runs, i);
    const T *x = (const T *)job.x + lt_run_start(&job.x_runs, i);
    const int64_t count = lt_run_length(&job.x_runs, i);
    const int64_t first = lt_run_start(&job.out_runs, i);
    if (places && !NAMED(is_sorted)(table, length)) return LT_PER_EXAMPLE;
    for (int64_t k = 0; k < count; k++) {
      const int64_t found =
          places ? NAMED(place)(table, length, x[k], job.finding == LT_FIND_PLACE_AFTER)
                 : NAMED(first_position)(table, length, x[k]);
      if (found == 0 && job.finding == LT_FIND_POSITION) return LT_PER_EXAMPLE;
      if (job.finding == LT_FIND_FLAG)
        job.out[first + k] = (char)(found != 0);
      else
        ((int64_t *)job.out)[first + k] = found;
    }
  }
  return LT_OK;
}

#undef T
#undef NAMED
