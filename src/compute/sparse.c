// Each row of a product is summed in the order of its entries, whatever the count of threads.
#include "compute/sparse.h"

#include <string.h>

#include "base/pool.h"

typedef struct {
  const lt_array *out;
  lt_sparse_rows rows;
  const lt_array *matrix;
} product;

static lt_status check_entries(const product *job, int64_t begin, int64_t end) {
  const int64_t *starts = (const int64_t *)job->rows.starts->data;
  const int64_t *indices = (const int64_t *)job->rows.indices->data;
  const int64_t count = job->rows.indices->shape[0];
  const uint64_t width = job->matrix->shape[0];
  for (int64_t row = begin; row < end; row++)
    if (starts[row] < 0 || starts[row] > starts[row + 1] || starts[row + 1] > count)
      return lt_fail("indptr must rise from 0 to the count of entries");
  bool has_stray = false;
  for (int64_t k = starts[begin]; k < starts[end]; k++) has_stray |= (uint64_t)indices[k] >= width;
  return has_stray ? lt_fail("indices must be from 0 to %" PRId64, (int64_t)width - 1) : LT_OK;
}

enum { COLUMNS_AT_ONCE = 16 }; // whose sums stay in registers

// Defines a function that computes `n` elements of a row of the product, from a column on.
#define DEFINE_WEIGH(name, T)                                                                      \
  static inline void name(const product *job, int64_t row, int64_t column, int n) {                \
    const int64_t *starts = (const int64_t *)job->rows.starts->data;                               \
    const int64_t *indices = (const int64_t *)job->rows.indices->data;                             \
    const T *values = (const T *)job->rows.values->data;                                           \
    const T *weights = (const T *)job->matrix->data + column;                                      \
    const int64_t width = job->out->shape[1];                                                      \
    T sums[COLUMNS_AT_ONCE] = {0};                                                                 \
    for (int64_t k = starts[row]; k < starts[row + 1]; k++)                                        \
      for (int j = 0; j < n; j++) sums[j] += values[k] * weights[indices[k] * width + j];          \
    memcpy((T *)job->out->data + row * width + column, sums, n * sizeof(T));                       \
  }

DEFINE_WEIGH(weigh_floats, float)
DEFINE_WEIGH(weigh_doubles, double)

static inline __attribute__((always_inline)) void weigh(const product *job, int64_t row,
                                                        int64_t column, int n) {
  if (job->out->dtype == LT_FLOAT32)
    weigh_floats(job, row, column, n);
  else
    weigh_doubles(job, row, column, n);
}

// Each call has a constant count of columns, which the compiler unrolls.
static void multiply_row(const product *job, int64_t row) {
  const int64_t width = job->out->shape[1];
  int64_t column = 0;
  for (; column + COLUMNS_AT_ONCE <= width; column += COLUMNS_AT_ONCE)
    weigh(job, row, column, COLUMNS_AT_ONCE);
  for (; column + 4 <= width; column += 4) weigh(job, row, column, 4);
  for (; column < width; column++) weigh(job, row, column, 1);
}

static lt_status multiply_rows(const void *argument, int64_t begin, int64_t end) {
  enum { ROWS_AT_ONCE = 256 }; // whose indices are still in the cache once they have been checked
  const product *job = argument;
  for (int64_t first = begin; first < end; first += ROWS_AT_ONCE) {
    const int64_t after = lt_min(first + ROWS_AT_ONCE, end);
    LT_TRY(check_entries(job, first, after));
    for (int64_t row = first; row < after; row++) multiply_row(job, row);
  }
  return LT_OK;
}

lt_status lt_multiply_sparse(const lt_array *out, lt_sparse_rows rows, const lt_array *matrix) {
  const int64_t count = out->shape[0];
  if (lt_numel(out) == 0) return LT_OK;
  const int64_t entries_in_a_row = 1 + rows.indices->shape[0] / count;
  return lt_parallel_for(count, lt_grain(entries_in_a_row * out->shape[1]), multiply_rows,
                         &(product){out, rows, matrix});
}
