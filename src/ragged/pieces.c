// An example is seen as {outer, positions along the dim, inner}.
#include "ragged/pieces.h"

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/join.h"
#include "compute/map.h"

enum { WORTH_A_PASS = 32 << 10 }; // bytes in a piece

typedef struct {
  const lt_tensor *result;
  int dim;
  const lt_piece *pieces;
  int64_t count;
} pieces_job;

// The piece of one example, or of several that lie together.
static void view_piece(lt_array *view, const lt_piece *piece, int64_t example, int64_t outer,
                       int64_t inner) {
  const int64_t start = lt_run_start(&piece->runs, example);
  const bool fills = piece->step == 0;
  lt_start_view(view, piece->values);
  view->data = lt_element(view, start + lt_each_at(piece->from, example) * inner);
  lt_add_dim(view, outer, fills ? 0 : lt_each_at(piece->size, example) * inner);
  lt_add_dim(view, lt_each_at(piece->length, example), piece->step * inner);
  lt_add_dim(view, inner, fills ? 0 : 1);
}

// `pitch` is from one outer position to the next, in the result.
static lt_status copy_strided(char *to, int64_t pitch, const lt_array *from) {
  const int64_t outer = from->shape[0];
  const int64_t length = from->shape[1];
  const int64_t inner = from->shape[2];
  const int64_t size = lt_dtype_size(from->dtype);
  if (outer * length * inner * size >= WORTH_A_PASS) {
    lt_array out = lt_array_over(to, from->dtype, 3, from->shape);
    out.strides[0] = pitch;
    return lt_copy(&out, from);
  }
  const lt_move_loop move = lt_kernels.move[from->dtype];
  if (inner == 1 || from->strides[1] == inner * from->strides[2]) { // each outer position is a row
    const int64_t step = inner == 1 ? from->strides[1] : from->strides[2];
    move((lt_grid){to, pitch, 1}, (lt_grid){from->data, from->strides[0], step}, outer,
         length * inner);
    return LT_OK;
  }
  for (int64_t k = 0; k < outer; k++) {
    const lt_grid rows = {lt_element(from, k * from->strides[0]), from->strides[1], 1};
    move((lt_grid){to + k * pitch * size, inner, 1}, rows, length, inner);
  }
  return LT_OK;
}

static lt_status copy_piece(char *to, const pieces_job *job, const lt_piece *piece, int64_t example,
                            int64_t inner) {
  const int64_t *shape = lt_example_shape(job->result->sizes, example);
  lt_array from;
  view_piece(&from, piece, example, lt_product(job->dim, shape), inner);
  return copy_strided(to, shape[job->dim] * inner, &from);
}

// Along the first dim, a piece is usually one short run of memory.
static lt_status copy_examples(const void *argument, int64_t begin, int64_t end) {
  const pieces_job *job = argument;
  const lt_sizes *sizes = job->result->sizes;
  const int dim = job->dim;
  const int64_t size = lt_dtype_size(lt_dtype_of(job->result));
  char *data = job->result->array.data;
  const char *limit = data + lt_example_start(sizes, end) * size;
  for (int64_t i = begin; i < end; i++) {
    if (lt_run_length(&sizes->runs, i) == 0) continue;
    const int64_t inner = lt_product(sizes->ndim - dim - 1, lt_example_shape(sizes, i) + dim + 1);
    char *to = data + lt_example_start(sizes, i) * size;
    for (const lt_piece *piece = job->pieces; piece < job->pieces + job->count; piece++) {
      const int64_t first = lt_run_start(&piece->runs, i) + lt_each_at(piece->from, i) * inner;
      const char *from = piece->values->data + first * size;
      const int64_t bytes = lt_each_at(piece->length, i) * inner * size;
      const bool is_short = dim == 0 && bytes < WORTH_A_PASS;
      if (is_short && piece->step == 1)
        lt_copy_short(to, limit, from, lt_element(piece->values, piece->values->shape[0]), bytes);
      else if (is_short && piece->step == 0)
        lt_fill_short(to, limit, lt_repeated_word(from, size), bytes);
      else
        LT_TRY(copy_piece(to, job, piece, i, inner));
      to += bytes;
    }
  }
  return LT_OK;
}

// Whether it is the same part of every outer position, in all the examples.
static bool is_regular(const lt_piece *piece) {
  if (piece->size.own || piece->from.own || piece->length.own) return false;
  const bool is_shared = !piece->runs.starts && piece->runs.pitch == 0;
  return is_shared == (piece->step == 0);
}

static bool are_regular(const pieces_job *job) {
  for (int64_t k = 0; k < job->count; k++)
    if (!is_regular(&job->pieces[k])) return false;
  return job->result->sizes->uneven >> job->dim == 0;
}

static lt_status join_regular(const pieces_job *job) {
  const lt_sizes *sizes = job->result->sizes;
  const int64_t length = sizes->largest[job->dim];
  const int64_t inner = lt_product(sizes->ndim - job->dim - 1, sizes->largest + job->dim + 1);
  const int64_t shape[] = {lt_total_elements(sizes) / (length * inner), length, inner};
  lt_array out = lt_array_over(job->result->array.data, lt_dtype_of(job->result), 3, shape);
  out.storage = job->result->array.storage;
  LT_SCOPED lt_array *views = NULL;
  LT_ALLOC(views, job->count);
  LT_SCOPED const lt_array **parts = lt_alloc(job->count, sizeof(const lt_array *));
  if (!parts) return LT_ERROR;
  for (int64_t k = 0; k < job->count; k++) {
    view_piece(&views[k], &job->pieces[k], 0, shape[0], inner);
    parts[k] = &views[k];
  }
  return job->count == 1 ? lt_copy(&out, views) : lt_join(&out, 1, parts, job->count);
}

lt_status lt_copy_pieces(const lt_tensor *result, int dim, const lt_piece *pieces, int64_t count) {
  enum { COST_OF_A_PIECE = 8 };
  if (lt_total_elements(result->sizes) == 0) return LT_OK;
  const pieces_job job = {.result = result, .dim = dim, .pieces = pieces, .count = count};
  if (are_regular(&job)) return join_regular(&job);
  const lt_effort effort = {.per_element = 1, .per_run = COST_OF_A_PIECE * count};
  return lt_share_runs(&result->sizes->runs, effort, copy_examples, &job);
}
