// Fetching rows by ids, and by runs.
#include "array/indirect.h"

#include "kernel/picks.h"
#include "kernel/shuffles.h"

static int64_t offset_of_row(const lt_indirect *rows, int64_t row) {
  const int64_t id = rows->ids[row];
  return id == rows->padding ? LT_NO_ID : (id - rows->base) * rows->width;
}

// Takes the same `width` elements, from `column` on, of each of some rows.
static void take_rows(char *out, const lt_indirect *rows, int64_t first, int64_t count,
                      int64_t column, int64_t width) {
  enum { AT_ONCE = 256 };
  const int64_t size = lt_dtype_size(rows->dtype);
  int64_t offsets[AT_ONCE];
  lt_slices slices = {(char *)rows->table + column * size, offsets, .width = width, .step = 1};
  for (int64_t done = 0; done < count; done += AT_ONCE) {
    slices.count = lt_min(AT_ONCE, count - done);
    lt_prefetch((const char *)(rows->ids + first + done + AT_ONCE), slices.count * sizeof *offsets);
    for (int64_t i = 0; i < slices.count; i++) offsets[i] = offset_of_row(rows, first + done + i);
    lt_picks.take[rows->dtype](out + done * width * size, &slices, false);
  }
}

// How many rows the next copy takes, and how much of each. It is whole rows, or part of one.
typedef struct {
  int64_t rows, width;
} portion;

static portion next_portion(int64_t column, int64_t left, int64_t width) {
  if (column > 0 || left < width) return (portion){1, lt_min(width - column, left)};
  return (portion){left / width, width};
}

static void read_by_ids(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  int64_t row = start / rows->width;
  for (int64_t column = start % rows->width; n > 0; column = 0) {
    const portion p = next_portion(column, n, rows->width);
    take_rows(out, rows, row, p.rows, column, p.width);
    out += p.rows * p.width * lt_dtype_size(rows->dtype);
    n -= p.rows * p.width;
    row += p.rows;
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

// For rows of one element.
static void fill_runs(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  const int64_t run = run_with(rows, start);
  const char *values = rows->table + run * lt_dtype_size(rows->dtype);
  lt_shuffles.spread[rows->dtype](out, values, rows->starts + run, start, n);
}

static void repeat_rows(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  const int64_t size = lt_dtype_size(rows->dtype);
  const int64_t end = start + n;
  int64_t run = run_with(rows, start);
  for (int64_t at = start, column = start % rows->width; at < end; column = 0) {
    while (rows->starts[run + 1] <= at) run++;
    const portion p = next_portion(column, lt_min(rows->starts[run + 1], end) - at, rows->width);
    const char *from = rows->table + (run * rows->width + column) * size;
    lt_picks.copy_rows(out + (at - start) * size, p.width * size, from, 0, p.rows, p.width * size);
    at += p.rows * p.width;
  }
}

void lt_read_indirect(const lt_indirect *rows, int64_t start, int64_t n, char *out) {
  if (rows->ids)
    read_by_ids(rows, start, n, out);
  else if (rows->width > 1)
    repeat_rows(rows, start, n, out);
  else
    fill_runs(rows, start, n, out);
}
