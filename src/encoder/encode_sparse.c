// Goes over the rows twice: to count each one's entries, and then to write them in place.
#include <string.h>

#include "base/pool.h"
#include "encoder/encode.h"
#include "kernel/kernel.h"

typedef struct {
  const lt_encoding *encoding;
  lt_sparse_rows out;
  bool is_counting; // this is the first pass
} sparse_job;

// The entries of one row, sorted by index.
typedef struct {
  int64_t *indices;
  double *values;
  int64_t count;
} row_entries;

// Inserts in order of index, or adds to the entry that has this index. Nearly every entry goes at
// the end. The exception is LT_GIVES_COUNT, where several features write to the same columns.
static void add_entry(row_entries *entries, int64_t index, double value) {
  int64_t at = entries->count;
  while (at > 0 && entries->indices[at - 1] > index) at--;
  if (at > 0 && entries->indices[at - 1] == index) {
    entries->values[at - 1] += value;
    return;
  }
  const int64_t last = entries->count;
  entries->count = last + 1;
  for (int64_t k = last; k > at; k--) {
    entries->indices[k] = entries->indices[k - 1];
    entries->values[k] = entries->values[k - 1];
  }
  entries->indices[at] = index;
  entries->values[at] = value;
}

// The row has a cell for each feature, and they are `step` apart.
static void list_entries(row_entries *entries, const lt_encoding *encoding, const lt_cell *cells,
                         int64_t step) {
  entries->count = 0;
  for (int64_t k = 0; k < encoding->encoder->count; k++) {
    const lt_feature *feature = &encoding->encoder->features[k];
    const lt_cell cell = cells[k * step];
    switch (feature->kind->gives) {
    case LT_GIVES_VALUE:
      if (cell.f != 0) add_entry(entries, feature->offset, cell.f);
      break;
    case LT_GIVES_SLOT:
    case LT_GIVES_COUNT:
      if (cell.i != LT_NO_SLOT) add_entry(entries, feature->offset + cell.i, 1);
      break;
    case LT_GIVES_FILL: break;
    case LT_GIVES_SLOTS:
    case LT_GIVES_WEIGHTS: {
      const lt_slot_list list = lt_slots_in(encoding, cell);
      const bool has_weights = lt_gives(feature, LT_GIVES_WEIGHTS);
      for (int64_t j = 0; j < list.count; j++)
        add_entry(entries, feature->offset + list.slots[j], has_weights ? list.weights[j] : 1);
      break;
    }
    }
  }
}

static void store_entries(const sparse_job *job, int64_t row, const row_entries *entries) {
  int64_t *starts = (int64_t *)job->out.starts->data;
  if (job->is_counting) {
    starts[row + 1] = entries->count;
    return;
  }
  void *indices = lt_element(job->out.indices, starts[row]);
  void *values = lt_element(job->out.values, starts[row]);
  memcpy(indices, entries->indices, entries->count * sizeof(int64_t));
  lt_kernels.cast[LT_FLOAT64][job->out.values->dtype](values, entries->values, entries->count);
}

static lt_status list_chunk(const void *argument, int64_t begin, int64_t end) {
  const sparse_job *job = argument;
  const lt_encoding *encoding = job->encoding;
  LT_SCOPED lt_cell *cells = NULL;
  LT_SCOPED int64_t *indices = NULL;
  LT_SCOPED double *values = NULL;
  LT_ALLOC(cells, encoding->encoder->count * LT_FEATURE_GROUP);
  LT_ALLOC(indices, encoding->most_marks);
  LT_ALLOC(values, encoding->most_marks);
  row_entries entries = {.indices = indices, .values = values};
  for (int64_t row = begin; row < end; row += LT_FEATURE_GROUP) {
    const int64_t n = lt_min(LT_FEATURE_GROUP, end - row);
    LT_TRY(lt_encode_group(encoding, row, n, cells));
    for (int64_t i = 0; i < n; i++) {
      list_entries(&entries, encoding, cells + i, n);
      store_entries(job, row + i, &entries);
    }
  }
  return LT_OK;
}

lt_status lt_encode_sparse(const lt_encoding *encoding, lt_sparse_rows out) {
  const int64_t rows = encoding->rows;
  const int64_t cost_of_a_row = 4 * encoding->encoder->count; // roughly, in elements
  const int64_t grain = lt_grain(cost_of_a_row);
  sparse_job job = {.encoding = encoding, .out = out, .is_counting = true};
  LT_TRY(lt_vector_new(out.starts, LT_INT64, rows + 1));
  LT_TRY(lt_parallel_for(rows, grain, list_chunk, &job));

  int64_t *starts = (int64_t *)out.starts->data;
  starts[0] = 0;
  for (int64_t row = 0; row < rows; row++) starts[row + 1] += starts[row];
  LT_TRY(lt_vector_new(out.indices, LT_INT64, starts[rows]));
  LT_TRY(lt_vector_new(out.values, encoding->dtype, starts[rows]));
  job.is_counting = false;
  return lt_parallel_for(rows, grain, list_chunk, &job);
}
