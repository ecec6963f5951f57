// Paints each group of rows on the canvas of the one-hot operations.
#include "base/pool.h"
#include "compute/canvas.h"
#include "encoder/encode.h"
#include "encoder/recipe/run.h"
#include "kernel/kernel.h"

typedef struct {
  const lt_encoding *encoding;
  lt_canvas canvas;
} dense_job;

// Some rows that have been encoded, and are to be painted.
typedef struct {
  const lt_encoding *encoding;
  const lt_cell *cells; // from lt_encode_group
  int64_t first_row, rows;
} encoded_group;

static void mark_values(const lt_tile *tile, int64_t column, const lt_cell *values) {
  const lt_dtype dtype = tile->canvas->out->dtype;
  if (tile->rows == 1) { // there is nothing to spread out
    lt_kernels.cast[LT_FLOAT64][dtype](tile->data + column * lt_dtype_size(dtype), values, 1);
    return;
  }
  lt_cell converted[LT_FEATURE_GROUP];
  lt_kernels.cast[LT_FLOAT64][dtype](converted, values, tile->rows);
  lt_set_rows(tile, column, converted);
}

static void mark_lists(const lt_tile *tile, int64_t column, const lt_cell *cells,
                       const lt_encoding *encoding) {
  lt_tile shifted = *tile; // so that slots count from `column`
  shifted.data += column * lt_dtype_size(tile->canvas->out->dtype);
  for (int64_t row = 0; row < tile->rows; row++) {
    const lt_slot_list list = lt_slots_in(encoding, cells[row]);
    lt_mark_row(&shifted, row, list.slots, list.count);
  }
}

static void mark_weights(const lt_tile *tile, int64_t column, const lt_cell *cells,
                         const lt_encoding *encoding) {
  const lt_dtype dtype = tile->canvas->out->dtype;
  for (int64_t row = 0; row < tile->rows; row++) {
    const lt_slot_list list = lt_slots_in(encoding, cells[row]);
    for (int64_t k = 0; k < list.count; k++) {
      const int64_t place = row * tile->canvas->width + column + list.slots[k];
      lt_kernels.cast[LT_FLOAT64][dtype](tile->data + place * lt_dtype_size(dtype),
                                         &list.weights[k], 1);
    }
  }
}

// A tile has some of the group's rows.
static void mark_tile(const void *argument, const lt_tile *tile) {
  const encoded_group *group = argument;
  const lt_encoder *encoder = group->encoding->encoder;
  const int64_t rows_before = tile->first_row - group->first_row;
  for (int64_t k = 0; k < encoder->count; k++) {
    const lt_feature *feature = &encoder->features[k];
    const lt_cell *cells = group->cells + k * group->rows + rows_before;
    switch (feature->kind->gives) {
    case LT_GIVES_VALUE: mark_values(tile, feature->offset, cells); break;
    case LT_GIVES_SLOT: lt_mark_rows(tile, feature->offset, &cells->i); break;
    case LT_GIVES_SLOTS: mark_lists(tile, feature->offset, cells, group->encoding); break;
    case LT_GIVES_WEIGHTS: mark_weights(tile, feature->offset, cells, group->encoding); break;
    case LT_GIVES_FILL: break;
    case LT_GIVES_COUNT: lt_count_rows(tile, feature->offset, &cells->i); break;
    }
  }
}

static lt_status paint_chunk(const void *argument, int64_t begin, int64_t end) {
  const dense_job *job = argument;
  const lt_encoding *encoding = job->encoding;
  LT_SCOPED lt_cell *cells = NULL;
  LT_ALLOC(cells, encoding->encoder->count * lt_min(LT_FEATURE_GROUP, end - begin));
  for (int64_t row = begin; row < end; row += LT_FEATURE_GROUP) {
    const int64_t n = lt_min(LT_FEATURE_GROUP, end - row);
    LT_TRY(lt_encode_group(encoding, row, n, cells));
    const encoded_group group = {.encoding = encoding, .cells = cells, .first_row = row, .rows = n};
    lt_paint(&job->canvas, row, row + n, mark_tile, &group);
  }
  lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_encode_dense(const lt_encoding *encoding, const lt_array *out) {
  const dense_job job = {encoding, lt_canvas_over(out, lt_plain_ink(out->dtype))};
  return lt_parallel_for(encoding->rows, job.canvas.grain, paint_chunk, &job);
}

// Makes a column of one row from a field. If the feature reads numbers, `number` holds that row.
static lt_status input_of_field(lt_feature_input *input, double *number, const lt_feature *feature,
                                const lt_field *field) {
  if (lt_reads_categories(feature)) {
    *input = lt_input_of_field(field);
    return LT_OK;
  }
  lt_scalar value;
  if (lt_field_number(&value, &feature->rules, *field) != LT_OK)
    return lt_blame_feature(feature, 0);
  *number = lt_scalar_double(value);
  *input = (lt_feature_input){.data = (const char *)number, .step = 1, .dtype = LT_FLOAT64};
  return LT_OK;
}

// Fills in the fields of the derived columns, whose text is then in the workspace.
static lt_status derive(const lt_encoder *encoder, lt_field *fields, lt_workspace *work) {
  const lt_derivation *recipe = encoder->recipe;
  LT_SCOPED lt_feature_input *inputs = NULL;
  LT_ALLOC(inputs, recipe->input_count);
  for (int64_t k = 0; k < recipe->input_count; k++)
    inputs[k] = lt_input_of_field(&fields[encoder->count + k]);
  LT_TRY(lt_workspace_start(work, recipe, 1));
  LT_TRY(lt_run_recipe(work, (lt_recipe_rows){.inputs = inputs, .count = 1}));
  for (int64_t k = 0; k < encoder->count; k++) {
    const int64_t instruction = encoder->features[k].derived;
    if (instruction >= 0) fields[k] = lt_derived_field(work, instruction);
  }
  return LT_OK;
}

lt_status lt_encode_record(const lt_encoder *encoder, lt_field *fields, const lt_array *out) {
  LT_SCOPED_WORKSPACE lt_workspace work = {0};
  if (encoder->recipe) LT_TRY(derive(encoder, fields, &work));
  LT_SCOPED lt_feature_input *inputs = NULL;
  LT_SCOPED double *numbers = NULL;
  LT_ALLOC(inputs, encoder->count);
  LT_ALLOC(numbers, encoder->count);
  for (int64_t k = 0; k < encoder->count; k++)
    LT_TRY(input_of_field(&inputs[k], &numbers[k], &encoder->features[k], &fields[k]));
  LT_SCOPED_ENCODING lt_encoding encoding = {
      .encoder = encoder, .inputs = inputs, .dtype = out->dtype, .rows = 1};
  LT_TRY(lt_encoding_start(&encoding));
  return lt_encode_dense(&encoding, out);
}
