// The last step in sorting floats of type T. NAMED makes a name unique to T. Included by sort.c.

// A binary search of sorted numbers for where their zeros start, or would.
static int64_t NAMED(first_zero)(const T *sorted, int64_t n, bool descending) {
  int64_t first = 0;
  for (int64_t left = n; left > 0; left /= 2) {
    const T middle = sorted[first + left / 2];
    const bool is_before_zero = descending ? middle > 0 : middle < 0;
    if (is_before_zero) first += left - left / 2;
  }
  return first;
}

// Keys tell neither the two zeros apart nor one NaN from another. So this copies those from the
// unsorted `x`, in their order, over their places in the sorted `out`.
static void NAMED(restore_zeros_and_nans)(T *out, const T *x, int64_t n, bool descending) {
  int64_t next_nan = n;
  while (next_nan > 0 && isnan(out[next_nan - 1])) next_nan--;
  int64_t next_zero = NAMED(first_zero)(out, next_nan, descending);
  int64_t zeros_end = next_zero;
  while (zeros_end < next_nan && out[zeros_end] == 0) zeros_end++;

  // Every value is stored in the next place, which moves on only if the value belongs there. A
  // branch would be mispredicted all the time on data that is half zeros.
  for (int64_t i = 0; next_zero < zeros_end; i++) {
    out[next_zero] = x[i];
    next_zero += x[i] == 0;
  }
  for (int64_t i = 0; next_nan < n; i++) {
    out[next_nan] = x[i];
    next_nan += x[i] != x[i];
  }
}

#undef T
#undef NAMED
