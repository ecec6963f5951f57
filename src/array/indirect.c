// Fetching rows by ids, and by runs.
#include "array/indirect.h"

#include "base/cpu.h"
#include "base/short_copy.h"

static void read_by_ids(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  enum { BYTES_AHEAD = 2048 };
  const int64_t size = lt_dtype_size(rows->dtype);
  const int64_t row_bytes = rows->width * size;
  const int64_t rows_ahead = BYTES_AHEAD / lt_max(row_bytes, LT_CACHE_LINE);
  const char *end = out + n * size;
  int64_t skipped = start % rows->width * size; // bytes of the row in hand
  for (int64_t row = start / rows->width; out < end; row++) {
    // Ids jump about, so the processor cannot see the next rows coming.
    const int64_t later = rows->ids[lt_min(row + rows_ahead, rows->id_count - 1)];
    if (rows_ahead > 0 && later != rows->padding)
      lt_prefetch(rows->table + (later - rows->base) * row_bytes, row_bytes);
    const int64_t id = rows->ids[row];
    const int64_t bytes = lt_min(row_bytes - skipped, end - out);
    if (id == rows->padding)
      memset(out, 0, bytes);
    else
      memcpy(out, rows->table + (id - rows->base) * row_bytes + skipped, bytes);
    out += bytes;
    skipped = 0;
  }
}

// The run that has this element.
static int64_t run_with(const lt_indirect *rows, int64_t element) {
  int64_t run = 0;
  for (int64_t left = rows->run_count; left > 1; left -= left / 2) {
    const int64_t middle = run + left / 2;
    run = rows->starts[middle] <= element ? middle : run;
  }
  return run;
}

// For rows of one element. It is inlined for each common size of element.
static inline void fill_runs(const lt_indirect *rows, int64_t start, int64_t n, char *out,
                             int64_t size) {
  const int64_t *starts = rows->starts;
  const char *table = rows->table;
  const char *limit = out + n * size;
  const int64_t end = start + n;
  for (int64_t run = run_with(rows, start), at = start; at < end; run++) {
    const int64_t next = lt_min(starts[run + 1], end);
    const uint64_t word = lt_repeated_word(table + run * size, size);
    lt_fill_short(out + (at - start) * size, limit, word, (next - at) * size);
    at = next;
  }
}

static void repeat_rows(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  const int64_t size = lt_dtype_size(rows->dtype);
  const int64_t width = rows->width;
  const char *table_end = rows->table + rows->run_count * width * size;
  const char *limit = out + n * size;
  int64_t run = run_with(rows, start);
  int64_t skipped = start % width; // elements of the row in hand
  for (int64_t at = start; at < start + n; skipped = 0) {
    while (rows->starts[run + 1] <= at) run++;
    const int64_t part = lt_min(width - skipped, start + n - at);
    const char *from = rows->table + (run * width + skipped) * size;
    lt_copy_short(out + (at - start) * size, limit, from, table_end, part * size);
    at += part;
  }
}

void lt_read_indirect(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  const int64_t size = lt_dtype_size(rows->dtype);
  if (rows->ids)
    read_by_ids(rows, start, n, out);
  else if (rows->width > 1)
    repeat_rows(rows, start, n, out);
  else if (size == 4)
    fill_runs(rows, start, n, out, 4);
  else if (size == 8)
    fill_runs(rows, start, n, out, 8);
  else
    fill_runs(rows, start, n, out, size);
}
