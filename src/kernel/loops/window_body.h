// Windows over elements of type T, with totals of type TOTAL. NAMED makes a name unique to those
// types. Included by window.c.

// A number for each element of a block. A pass reads those before the first, but does not use them.
typedef struct {
  _Alignas(VECTOR_BYTES) TOTAL before[LT_SHORT_WINDOW + BLOCK];
} NAMED(row);

static inline TOTAL *NAMED(start_of)(NAMED(row) * row) { return row->before + LT_SHORT_WINDOW; }

typedef struct {
  NAMED(row) terms, totals[2];
  TOTAL counts[BLOCK]; // of the numbers in each window
  // Of each element in its line. Beyond a window, they stop being exact.
  TOTAL places[BLOCK + STRIDE];
  int64_t n; // elements in use
} NAMED(block);

// `line` has the element `at`. Each line runs on into the places of the next.
static void NAMED(number_places)(NAMED(block) * b, lt_lines lines, int64_t line, int64_t at) {
  const int64_t n = b->n;
  int place = (int)lt_min(at - lt_line_start(&lines, line), LT_SHORT_WINDOW);
  for (int64_t i = 0; i < n; line++, place = 0) {
    const int64_t end = lt_min(n, lt_line_start(&lines, line + 1) - at);
    do {
      const TOTAL first = (TOTAL)place;
      for (int k = 0; k < STRIDE; k++) b->places[i + k] = first + (TOTAL)k;
      i += STRIDE;
      place += STRIDE;
    } while (i < end);
    i = end;
  }
}

// Merges each of `later` with the one of `earlier` that is `distance` before it, if its line has
// one.
ALWAYS_INLINE void NAMED(merge_as)(TOTAL *restrict out, const TOTAL *later, const TOTAL *earlier,
                                   const NAMED(block) * b, int distance, lt_statistic statistic) {
  const int64_t n = b->n;
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) {
    const TOTAL own = later[i], other = earlier[i - distance];
    TOTAL both = own + other;
    if (statistic == LT_ROLLING_MIN) both = other < own ? other : own;
    if (statistic == LT_ROLLING_MAX) both = other > own ? other : own;
    out[i] = b->places[i] >= (TOTAL)distance ? both : own;
  }
}

static void NAMED(merge)(TOTAL *out, const TOTAL *later, const TOTAL *earlier,
                         const NAMED(block) * b, int distance, lt_statistic statistic) {
  if (statistic == LT_ROLLING_MIN)
    NAMED(merge_as)(out, later, earlier, b, distance, LT_ROLLING_MIN);
  else if (statistic == LT_ROLLING_MAX)
    NAMED(merge_as)(out, later, earlier, b, distance, LT_ROLLING_MAX);
  else
    NAMED(merge_as)(out, later, earlier, b, distance, LT_ROLLING_SUM);
}

// Gives where it has left the total of the terms in each window.
static const TOTAL *NAMED(find_totals)(NAMED(block) * b, int window, lt_statistic statistic) {
  const TOTAL *terms = NAMED(start_of)(&b->terms);
  const TOTAL *totals = terms;
  for (int covered = 1, pass = 0; covered < window; pass++) {
    // What is covered so far is some first bits of the window, once any last 1 has been added.
    const int wanted = window >> (lt_bit_length(window) - lt_bit_length(covered));
    const bool doubles = covered == wanted;
    TOTAL *out = NAMED(start_of)(&b->totals[pass % 2]);
    NAMED(merge)(out, totals, doubles ? totals : terms, b, covered, statistic);
    totals = out;
    covered += doubles ? covered : 1;
  }
  return totals;
}

static void NAMED(count_numbers)(NAMED(block) *restrict b, const T *x, int window) {
  const int64_t n = b->n;
  int gaps = 0;
  for (int64_t i = 0; i < n; i++) gaps += x[i] != x[i];
  if (gaps == 0) {
    for (int64_t i = 0; i < n; i++)
      b->counts[i] = b->places[i] < (TOTAL)window ? b->places[i] + 1 : (TOTAL)window;
    return;
  }
  TOTAL *terms = NAMED(start_of)(&b->terms);
  for (int64_t i = 0; i < n; i++) terms[i] = x[i] == x[i] ? 1 : 0;
  memcpy(b->counts, NAMED(find_totals)(b, window, LT_ROLLING_SUM), n * sizeof *terms);
}

// It writes the results from the block's element `first` on.
static void NAMED(roll_block)(T *restrict out, const T *restrict x, NAMED(block) *restrict b,
                              int64_t first, lt_rolling how) {
  const int64_t n = b->n;
  NAMED(count_numbers)(b, x, (int)how.window);
  TOTAL gap = 0; // which changes no total
  if (how.statistic == LT_ROLLING_MIN) gap = INFINITY;
  if (how.statistic == LT_ROLLING_MAX) gap = -INFINITY;
  TOTAL *terms = NAMED(start_of)(&b->terms);
  for (int64_t i = 0; i < n; i++) terms[i] = x[i] == x[i] ? x[i] : gap;
  lt_prefetch((const char *)(x + n), n * (int64_t)sizeof(T));
  const TOTAL *totals = NAMED(find_totals)(b, (int)how.window, how.statistic);
  lt_prefetch((const char *)(out + n), n * (int64_t)sizeof(T));
  const TOTAL fewest = (TOTAL)how.min_count;
  if (how.statistic == LT_ROLLING_MEAN)
    for (int64_t i = first; i < n; i++)
      out[i] = (T)(b->counts[i] < fewest ? NAN : totals[i] / b->counts[i]);
  else
    for (int64_t i = first; i < n; i++) out[i] = (T)(b->counts[i] < fewest ? NAN : totals[i]);
}

static void NAMED(roll)(const lt_lines *lines, int64_t begin, int64_t end, lt_rolling how) {
  NAMED(block) b;
  memset(b.terms.before, 0, LT_SHORT_WINDOW * sizeof(TOTAL));
  for (int k = 0; k < 2; k++) memset(b.totals[k].before, 0, LT_SHORT_WINDOW * sizeof(TOTAL));
  int64_t line = 0;
  while (begin < end) {
    const int64_t at = lt_max(0, begin - (how.window - 1));
    while (lt_line_start(lines, line + 1) <= at) line++;
    b.n = lt_min(BLOCK, end - at);
    NAMED(number_places)(&b, *lines, line, at);
    NAMED(roll_block)((T *)lines->out + at, (const T *)lines->in + at, &b, begin - at, how);
    begin = at + b.n;
  }
}

#undef T
#undef TOTAL
#undef NAMED
