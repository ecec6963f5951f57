// The running extremes of type T. NAMED makes a name unique to T. Included by series.c.

// The loop has no branch to mispredict, but it lets go of a NaN. That is mended afterwards.
static inline void NAMED(extremes_of_line)(T *out, const T *x, int64_t n, bool largest) {
  T extreme = x[0];
  bool has_nan = false;
  for (int64_t i = 0; i < n; i++) {
    const bool stays = largest ? extreme > x[i] : extreme < x[i];
    extreme = stays ? extreme : x[i];
    has_nan |= isnan((double)x[i]) != 0;
    out[i] = extreme;
  }
  if (!has_nan) return;
  int64_t first_nan = 0;
  while (!isnan((double)x[first_nan])) first_nan++;
  for (int64_t i = first_nan; i < n; i++) out[i] = x[first_nan];
}

static lt_status NAMED(extremes)(const void *largest, const lt_lines *lines) {
  for (int64_t line = 0; line < lines->count; line++) {
    const int64_t at = lt_line_start(lines, line);
    const int64_t n = lt_line_start(lines, line + 1) - at;
    if (n == 0) continue;
    if (*(const bool *)largest)
      NAMED(extremes_of_line)((T *)lines->out + at, (const T *)lines->in + at, n, true);
    else
      NAMED(extremes_of_line)((T *)lines->out + at, (const T *)lines->in + at, n, false);
  }
  return LT_OK;
}

#undef T
#undef NAMED
