// Goes over the rows twice: to count each one's entries, and then to write them in place.
#include <string.h>

#include "base/pool.h"
#include "encoder/encode.h"
#include "kernel/kernel.h"

typedef struct {
  const lt_encoding *encoding;
  lt_sparse_rows out;
  bool counting;
} sparse_job;

typedef struct {
  int64_t *indices;
  double *values;
  int64_t count;
} entries;

// Only hashed columns come out of order, or twice to one index.
static void add_entry(entries *row, int64_t index, double value) {
  int64_t at = row->count;
  while (at > 0 && row->indices[at - 1] > index) at--;
  if (at > 0 && row->indices[at - 1] == index) {
    row->values[at - 1] += value;
    return;
  }
  for (int64_t k = row->count++; k > at; k--) {
    row->indices[k] = row->indices[k - 1];
    row->values[k] = row->values[k - 1];
  }
  row->indices[at] = index;
  row->values[at] = value;
}

// The row's cells are `step` apart.
static void list_entries(entries *row, const lt_encoding *encoding, const lt_cell *cell,
                         int64_t step) {
  row->count = 0;
  for (int64_t k = 0; k < encoding->encoder->count; k++, cell += step) {
    const lt_feature *feature = &encoding->encoder->features[k];
    if (lt_gives_values(feature)) {
      if (cell->f != 0) add_entry(row, feature->offset, cell->f);
    } else if (feature->kind == LT_FEATURE_MULTI_HOT) {
      const int64_t *run = encoding->tables + cell->i;
      for (int64_t j = 1; j <= run[0]; j++) add_entry(row, feature->offset + run[j], 1);
    } else if (cell->i != LT_NO_SLOT) {
      add_entry(row, feature->offset + cell->i, 1);
    }
  }
}

static void store_entries(const sparse_job *job, int64_t row, const entries *listed) {
  int64_t *starts = (int64_t *)job->out.starts->data;
  if (job->counting) {
    starts[row + 1] = listed->count;
    return;
  }
  memcpy(lt_element(job->out.indices, starts[row]), listed->indices,
         listed->count * sizeof(int64_t));
  lt_kernels.cast[LT_FLOAT64][job->out.values->dtype](lt_element(job->out.values, starts[row]),
                                                      listed->values, listed->count);
}

static lt_status list_chunk(const void *argument, int64_t begin, int64_t end) {
  const sparse_job *job = argument;
  const lt_encoding *encoding = job->encoding;
  LT_SCOPED lt_cell *room = NULL;
  LT_ALLOC(room, 2 * encoding->most_marks + encoding->encoder->count * LT_FEATURE_GROUP);
  entries listed = {&room->i, &room[encoding->most_marks].f, 0};
  lt_cell *cells = room + 2 * encoding->most_marks;
  for (int64_t row = begin; row < end; row += LT_FEATURE_GROUP) {
    const int64_t n = lt_min(LT_FEATURE_GROUP, end - row);
    LT_TRY(lt_encode_group(encoding, row, n, cells));
    for (int64_t i = 0; i < n; i++) {
      list_entries(&listed, encoding, cells + i, n);
      store_entries(job, row + i, &listed);
    }
  }
  return LT_OK;
}

lt_status lt_encode_sparse(const lt_encoding *encoding, lt_sparse_rows out) {
  const int64_t rows = encoding->rows, grain = lt_grain(4 * encoding->encoder->count);
  LT_TRY(lt_vector_new(out.starts, LT_INT64, rows + 1));
  LT_TRY(lt_parallel_for(rows, grain, list_chunk, &(sparse_job){encoding, out, true}));
  int64_t *starts = (int64_t *)out.starts->data;
  starts[0] = 0;
  for (int64_t row = 0; row < rows; row++) starts[row + 1] += starts[row];
  LT_TRY(lt_vector_new(out.indices, LT_INT64, starts[rows]));
  LT_TRY(lt_vector_new(out.values, encoding->dtype, starts[rows]));
  return lt_parallel_for(rows, grain, list_chunk, &(sparse_job){encoding, out, false});
}
