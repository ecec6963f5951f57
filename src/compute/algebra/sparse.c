// Each row of a product is summed in the order of its entries, whatever the count of threads.
#include "compute/algebra/sparse.h"

#include <string.h>

#include "base/cpu.h"
#include "base/pool.h"

typedef struct {
  const lt_array *out;
  lt_sparse_rows rows;
  const lt_array *matrix;
} product;

static lt_status check_entries(const product *job, uint64_t width, int64_t begin, int64_t end) {
  const int64_t *starts = (const int64_t *)job->rows.starts->data;
  const int64_t *indices = (const int64_t *)job->rows.indices->data;
  const int64_t count = job->rows.indices->shape[0];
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
    LT_TRY(check_entries(job, job->matrix->shape[0], first, after));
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

// An entry that is waiting to be added to a row of a transposed product.
typedef struct {
  int64_t place; // among the entries
  int64_t row;
} entry;

// Defines a function that adds some entries, each times its row of the matrix.
#define DEFINE_ADD(name, T)                                                                        \
  static void name(const product *job, const entry *entries, int64_t count) {                      \
    enum { AHEAD = 8, MOST_PREFETCHED = 512 };                                                     \
    const int64_t *indices = (const int64_t *)job->rows.indices->data;                             \
    const int64_t width = job->out->shape[1];                                                      \
    const int64_t prefetched = lt_min(width * sizeof(T), MOST_PREFETCHED);                         \
    T *out = (T *)job->out->data;                                                                  \
    for (int64_t k = 0; k < count; k++) {                                                          \
      if (k + AHEAD < count)                                                                       \
        lt_prefetch((char *)(out + indices[entries[k + AHEAD].place] * width), prefetched);        \
      const T value = ((const T *)job->rows.values->data)[entries[k].place];                       \
      const T *restrict terms = (const T *)job->matrix->data + entries[k].row * width;             \
      T *restrict sums = out + indices[entries[k].place] * width;                                  \
      int64_t j = 0;                                                                               \
      for (; j + 4 <= width; j += 4)                                                               \
        for (int lane = 0; lane < 4; lane++) sums[j + lane] += value * terms[j + lane];            \
      for (; j < width; j++) sums[j] += value * terms[j];                                          \
    }                                                                                              \
  }

DEFINE_ADD(add_floats, float)
DEFINE_ADD(add_doubles, double)

static void add_entries(const product *job, const entry *entries, int64_t count) {
  if (job->out->dtype == LT_FLOAT32)
    add_floats(job, entries, count);
  else
    add_doubles(job, entries, count);
}

// A thread goes through all the entries, and takes those that add to its own rows of the product.
static lt_status fill_own_rows(const void *argument, int64_t begin, int64_t end) {
  enum { AT_ONCE = 512 };
  const product *job = argument;
  const int64_t *starts = (const int64_t *)job->rows.starts->data;
  const int64_t *indices = (const int64_t *)job->rows.indices->data;
  const int64_t width = job->out->shape[1];
  memset(lt_element(job->out, begin * width), 0,
         (end - begin) * width * lt_dtype_size(job->out->dtype));
  entry own[AT_ONCE] = {0};
  int64_t count = 0;
  for (int64_t row = 0; row < job->matrix->shape[0]; row++) {
    for (int64_t k = starts[row]; k < starts[row + 1]; k++) {
      own[count] = (entry){k, row};
      count += (uint64_t)(indices[k] - begin) < (uint64_t)(end - begin);
      if (count < AT_ONCE) continue;
      add_entries(job, own, count);
      count = 0;
    }
  }
  add_entries(job, own, count);
  return LT_OK;
}

lt_status lt_multiply_sparse_transposed(const lt_array *out, lt_sparse_rows rows,
                                        const lt_array *matrix) {
  const product job = {out, rows, matrix};
  const int64_t count = out->shape[0];
  if (lt_numel(out) == 0) return LT_OK;
  LT_TRY(check_entries(&job, count, 0, matrix->shape[0]));
  const bool is_large = (count + rows.indices->shape[0]) * out->shape[1] >= 2 * LT_CHUNK_WORK;
  return lt_parallel_for(count, is_large ? lt_ceil_div(count, lt_threads()) : count, fill_own_rows,
                         &job);
}
