// Distances come from a matrix product, as |a|^2 + |b|^2 - 2 a.b. That cancels for points which are
// close, so those are summed again directly. Points are first moved near the origin, which makes
// that rare. Points with few dims are all summed directly, which is quicker.
#include <math.h>
#include <string.h>

#include "base/pool.h"
#include "compute/algebra/matmul.h"
#include "kernel/kernel.h"
#include "kernel/layers.h"
#include "layers/blocks.h"
#include "layers/layers.h"
#include "tensor/plan.h"

enum { ROWS = 192, COLUMNS = 512 }; // of the result, in a block
enum { FEW_DIMS = 24 };

// Some points, in the dtype of the work.
typedef struct {
  lt_array given, moved;
  lt_array squares; // of the lengths of the moved ones
} points;

static void release_points(points *p) {
  lt_array_release(&p->given);
  lt_array_release(&p->moved);
  lt_array_release(&p->squares);
}

#define SCOPED_POINTS __attribute__((cleanup(release_points)))

// If `origin` is NULL, it is the first of these points.
static lt_status take_points(points *p, const lt_array *rows, lt_dtype dtype, const char *origin) {
  const int64_t width = rows->shape[1];
  LT_TRY(lt_array_packed(&p->given, rows, dtype));
  LT_TRY(lt_array_new(&p->moved, dtype, 2, rows->shape));
  LT_TRY(lt_vector_new(&p->squares, dtype, rows->shape[0]));
  for (int64_t row = 0; row < rows->shape[0]; row++) {
    char *moved = lt_row_of(&p->moved, row);
    lt_kernels.map[LT_OP_sub][dtype](
        moved,
        (const void *[]){lt_element(&p->given, row * width), origin ? origin : p->given.data},
        width);
    const double square = lt_layers[dtype].squared_distance(moved, NULL, width);
    lt_kernels.cast[LT_FLOAT64][dtype](lt_element(&p->squares, row), &square, 1);
  }
  return LT_OK;
}

static double float_at(const char *floats, lt_dtype dtype, int64_t i) {
  return dtype == LT_FLOAT32 ? ((const float *)floats)[i] : ((const double *)floats)[i];
}

static void sum_directly(char *distances, const char *point, const lt_array *others) {
  const lt_dtype dtype = others->dtype;
  const int64_t width = others->shape[1];
  for (int64_t k = 0; k < others->shape[0]; k++) {
    if (float_at(distances, dtype, k) >= 0) continue;
    const double distance =
        sqrt(lt_layers[dtype].squared_distance(point, lt_element(others, k * width), width));
    if (dtype == LT_FLOAT32)
      ((float *)distances)[k] = (float)distance;
    else
      ((double *)distances)[k] = distance;
  }
}

static lt_status fill_block(const lt_array *out, const lt_array *a_rows, const lt_array *b_rows) {
  const lt_dtype dtype = lt_computed_as(out->dtype);
  const int64_t count = out->shape[1];
  SCOPED_POINTS points a = {0}, b = {0};
  LT_SCOPED_ARRAY lt_array products = {0};
  LT_TRY(take_points(&a, a_rows, dtype, NULL));
  LT_TRY(take_points(&b, b_rows, dtype, a.given.data));
  LT_TRY(lt_array_new(&products, dtype, 2, out->shape));
  const lt_array b_columns = lt_transposed(&b.moved, 0, 1);
  LT_TRY(lt_matmul(&products, &a.moved, &b_columns));
  for (int64_t row = 0; row < out->shape[0]; row++) {
    char *distances = lt_row_of(dtype == out->dtype ? out : &products, row);
    if (lt_layers[dtype].finish_distances(distances, lt_row_of(&products, row), count,
                                          float_at(a.squares.data, dtype, row), b.squares.data))
      sum_directly(distances, lt_element(&a.given, row * a_rows->shape[1]), &b.given);
  }
  return dtype == out->dtype ? LT_OK : lt_copy(out, &products);
}

static lt_status fill_block_directly(const lt_array *out, const lt_array *a_rows,
                                     const lt_array *b_rows) {
  const lt_dtype dtype = lt_computed_as(out->dtype);
  const lt_array b_columns = lt_transposed(b_rows, 0, 1);
  LT_SCOPED_ARRAY lt_array a = {0}, b = {0}, wide = {0};
  LT_TRY(lt_array_packed(&a, a_rows, dtype));
  LT_TRY(lt_array_packed(&b, &b_columns, dtype));
  if (dtype != out->dtype) LT_TRY(lt_array_new(&wide, dtype, 2, out->shape));
  const lt_array *distances = dtype == out->dtype ? out : &wide;
  const lt_few_dims given = {.a = a.data,
                             .b_by_columns = b.data,
                             .rows = out->shape[0],
                             .columns = out->shape[1],
                             .width = a_rows->shape[1],
                             .pitch = distances->strides[0]};
  lt_layers[dtype].distances_in_few_dims(distances->data, &given);
  return dtype == out->dtype ? LT_OK : lt_copy(out, &wide);
}

typedef struct {
  const lt_array *out, *a, *b;
  int64_t down, across; // blocks in each matrix
} distance_job;

static lt_array block_of(const lt_array *x, int dim, int64_t block, int64_t size) {
  return lt_narrowed(x, dim, block * size, lt_min(size, x->shape[dim] - block * size));
}

static lt_status fill_blocks(const void *argument, int64_t begin, int64_t end) {
  const distance_job *job = argument;
  for (int64_t item = begin; item < end; item++) {
    const int64_t matrix = item / job->across / job->down;
    const int64_t down = item / job->across % job->down, across = item % job->across;
    const lt_array out = lt_matrix_at(job->out, matrix), a = lt_matrix_at(job->a, matrix),
                   b = lt_matrix_at(job->b, matrix);
    const lt_array out_rows = block_of(&out, 0, down, ROWS);
    const lt_array block = block_of(&out_rows, 1, across, COLUMNS);
    const lt_array a_rows = block_of(&a, 0, down, ROWS), b_rows = block_of(&b, 0, across, COLUMNS);
    if (a.shape[1] <= FEW_DIMS)
      LT_TRY(fill_block_directly(&block, &a_rows, &b_rows));
    else
      LT_TRY(fill_block(&block, &a_rows, &b_rows));
  }
  return LT_OK;
}

static lt_status refuse_layout(lt_phrase a, lt_phrase b) {
  return lt_fail(
      "a has shape %s and b has %s, but they must be {..., n, width} and {..., m, width}", a.chars,
      b.chars);
}

static lt_status run_distances(const void *args, const lt_array *out, const lt_array *operands) {
  enum { WORK_PER_BLOCK = 1024 };
  (void)args;
  const int last = out->ndim - 1;
  const int64_t rows = out->shape[last - 1], columns = out->shape[last],
                width = operands[0].shape[last];
  if (operands[1].shape[last] != width)
    return refuse_layout(lt_shape_text(&operands[0]), lt_shape_text(&operands[1]));
  if (lt_numel(out) == 0 || width == 0) {
    lt_fill(out, LT_BOOL, &(uint8_t){0});
    return LT_OK;
  }
  const distance_job job = {out, &operands[0], &operands[1], lt_ceil_div(rows, ROWS),
                            lt_ceil_div(columns, COLUMNS)};
  const int64_t work =
      lt_min(rows, ROWS) * lt_min(columns, COLUMNS) * (2 + width / LT_MULTIPLIES_PER_OPERATION);
  return lt_parallel_for(lt_product(last - 1, out->shape) * job.down * job.across,
                         lt_grain(work + WORK_PER_BLOCK), fill_blocks, &job);
}

// For a plan in which the points of `a` are a loop dim, and b is the same for all.
static lt_status run_distances_by_rows(const void *args, const lt_array *out,
                                       const lt_array *operands) {
  const int64_t count = lt_product(out->ndim - 1, out->shape);
  const int64_t width = operands[0].shape[out->ndim - 1];
  LT_SCOPED_ARRAY lt_array a = {0};
  LT_TRY(lt_array_reshaped(&a, &operands[0], 2, (int64_t[]){count, width}));
  const lt_array rows =
      lt_array_over(out->data, out->dtype, 2, (int64_t[]){count, operands[1].shape[0]});
  return run_distances(args, &rows, (lt_array[]){a, operands[1]});
}

lt_status lt_distances(lt_tensor *result, const lt_tensor *a, const lt_tensor *b) {
  enum { DISTANCE_COST = 8 }; // simple operations for each element
  if (lt_ndim(a) < 2 || lt_ndim(b) < 2) return refuse_layout(lt_describe(a), lt_describe(b));
  lt_label width = lt_label_of(a, lt_ndim(a) - 1);
  LT_TRY(lt_pair_names(&width, a, b, lt_ndim(b) - 1));
  lt_plan plan;
  // The rows of all the examples can then be one matrix.
  const bool by_rows = lt_is_batch(a) && !lt_is_batch(b) && lt_ndim(b) == 2;
  lt_plan_start(&plan, by_rows ? run_distances_by_rows : run_distances, NULL,
                lt_real_dtype(lt_promote(lt_dtype_of(a), lt_dtype_of(b))));
  plan.cost = DISTANCE_COST;
  lt_plan_operand(&plan, a, by_rows ? 1 : 2);
  lt_plan_operand(&plan, b, by_rows ? LT_WHOLE : 2);
  LT_TRY(lt_plan_loop(&plan));
  if (!by_rows) LT_TRY(lt_plan_keep(&plan, 0, lt_ndim(a) - 2));
  LT_TRY(lt_plan_keep(&plan, 1, lt_ndim(b) - 2));
  const lt_label *rows = &plan.labels[plan.ndim - 2];
  lt_label *columns = &plan.labels[plan.ndim - 1];
  if (rows->name && columns->name && strcmp(rows->name, columns->name) == 0) columns->name = NULL;
  return lt_plan_execute(&plan, result);
}
