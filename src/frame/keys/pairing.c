// Each part of the left's rows counts its pairs, so that all can then write theirs at once.
#include "frame/keys/pairing.h"

#include "compute/map.h"

enum { PART_ROWS = 1 << 14 };

typedef struct {
  const lt_tensor *by_key;
  const int32_t *keys;
  int64_t *starts; // for each part: how many pairs it has, and later how many come before it
  int32_t *left_rows, *right_rows;
} pairing;

static lt_status count_pairs(const void *argument, int64_t begin, int64_t end) {
  const pairing *job = argument;
  int64_t count = 0;
  for (int64_t row = begin; row < end; row++)
    count += lt_example_rows(job->by_key->sizes, job->keys[row]);
  job->starts[begin / PART_ROWS] = count;
  return LT_OK;
}

static lt_status write_pairs(const void *argument, int64_t begin, int64_t end) {
  const pairing *job = argument;
  const lt_sizes *sizes = job->by_key->sizes;
  const int32_t *known = (const int32_t *)job->by_key->array.data;
  int64_t at = job->starts[begin / PART_ROWS];
  for (int64_t row = begin; row < end; row++) {
    const int64_t first = lt_example_start(sizes, job->keys[row]);
    const int64_t last = first + lt_example_rows(sizes, job->keys[row]);
    for (int64_t k = first; k < last; k++, at++) {
      job->left_rows[at] = (int32_t)(row + 1);
      job->right_rows[at] = known[k];
    }
  }
  return LT_OK;
}

lt_status lt_pair_rows(lt_array *left_rows, lt_array *right_rows, const lt_tensor *by_key,
                       const lt_array *keys) {
  const int64_t rows = keys->shape[0];
  const int64_t parts = lt_ceil_div(rows, PART_ROWS);
  LT_SCOPED int64_t *starts = NULL;
  LT_ALLOC(starts, parts);
  pairing job = {.by_key = by_key, .keys = (const int32_t *)keys->data, .starts = starts};
  LT_TRY(lt_parallel_for(rows, PART_ROWS, count_pairs, &job));
  int64_t total = 0;
  for (int64_t part = 0; part < parts; part++) {
    const int64_t count = starts[part];
    starts[part] = total;
    total += count;
  }
  LT_TRY(lt_vector_new(left_rows, LT_INT32, total));
  LT_TRY(lt_vector_new(right_rows, LT_INT32, total));
  job.left_rows = (int32_t *)left_rows->data;
  job.right_rows = (int32_t *)right_rows->data;
  return lt_parallel_for(rows, PART_ROWS, write_pairs, &job);
}
