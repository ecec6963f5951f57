// Paints each group of rows on the canvas of the one-hot operations.
#include "base/pool.h"
#include "compute/canvas.h"
#include "encoder/encode.h"
#include "kernel/kernel.h"

typedef struct {
  const lt_encoding *encoding;
  lt_canvas canvas;
} dense_job;

typedef struct {
  const lt_encoding *encoding;
  const lt_cell *cells;
  int64_t first_row, rows;
} group;

static void mark_values(const lt_tile *tile, int64_t column, const lt_cell *values) {
  lt_cell converted[LT_FEATURE_GROUP];
  lt_kernels.cast[LT_FLOAT64][tile->canvas->out->dtype](converted, values, tile->rows);
  lt_set_rows(tile, column, converted);
}

static void mark_runs(const lt_tile *tile, int64_t column, const lt_cell *places,
                      const int64_t *tables) {
  lt_tile shifted = *tile;
  shifted.data += column * lt_dtype_size(tile->canvas->out->dtype);
  for (int64_t row = 0; row < tile->rows; row++)
    lt_mark_row(&shifted, row, tables + places[row].i + 1, tables[places[row].i]);
}

static void mark_tile(const void *argument, const lt_tile *tile) {
  const group *g = argument;
  const lt_encoder *encoder = g->encoding->encoder;
  const lt_cell *cells = g->cells + (tile->first_row - g->first_row);
  for (int64_t k = 0; k < encoder->count; k++, cells += g->rows) {
    const lt_feature *feature = &encoder->features[k];
    if (lt_gives_values(feature))
      mark_values(tile, feature->offset, cells);
    else if (feature->kind == LT_FEATURE_MULTI_HOT)
      mark_runs(tile, feature->offset, cells, g->encoding->tables);
    else if (feature->kind == LT_FEATURE_HASHED)
      lt_count_rows(tile, feature->offset, &cells->i);
    else
      lt_mark_rows(tile, feature->offset, &cells->i);
  }
}

static lt_status paint_chunk(const void *argument, int64_t begin, int64_t end) {
  const dense_job *job = argument;
  LT_SCOPED lt_cell *cells = NULL;
  LT_ALLOC(cells, job->encoding->encoder->count * lt_min(LT_FEATURE_GROUP, end - begin));
  for (int64_t row = begin; row < end; row += LT_FEATURE_GROUP) {
    const group g = {job->encoding, cells, row, lt_min(LT_FEATURE_GROUP, end - row)};
    LT_TRY(lt_encode_group(job->encoding, row, g.rows, cells));
    lt_paint(&job->canvas, row, row + g.rows, mark_tile, &g);
  }
  lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_encode_dense(const lt_encoding *encoding, const lt_array *out) {
  const dense_job job = {encoding, lt_canvas_over(out, lt_plain_ink(out->dtype))};
  return lt_parallel_for(encoding->rows, job.canvas.grain, paint_chunk, &job);
}

static lt_status read_field(lt_feature_input *input, double *number, const lt_feature *feature,
                            const lt_field *field) {
  static const int64_t only_code = 1;
  *input = (lt_feature_input){(const char *)&only_code, 1, LT_INT64, field, 1};
  if (lt_reads_categories(feature)) return LT_OK;
  lt_scalar value;
  if (lt_field_number(&value, &feature->rules, *field) != LT_OK)
    return lt_blame_feature(feature, 0);
  *number = lt_scalar_double(value);
  *input = (lt_feature_input){(const char *)number, 1, .dtype = LT_FLOAT64};
  return LT_OK;
}

lt_status lt_encode_record(const lt_encoder *encoder, const lt_field *fields, const lt_array *out) {
  LT_SCOPED lt_feature_input *inputs = NULL;
  LT_SCOPED double *numbers = NULL;
  LT_ALLOC(inputs, encoder->count);
  LT_ALLOC(numbers, encoder->count);
  for (int64_t k = 0; k < encoder->count; k++)
    LT_TRY(read_field(&inputs[k], &numbers[k], &encoder->features[k], &fields[k]));
  LT_SCOPED_ENCODING lt_encoding encoding = {encoder, inputs, out->dtype, .rows = 1};
  LT_TRY(lt_encoding_start(&encoding));
  return lt_encode_dense(&encoding, out);
}
