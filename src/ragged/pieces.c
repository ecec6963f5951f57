// An example is seen as {outer, positions along the dim, inner}.
#include "ragged/pieces.h"

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/join.h"
#include "compute/map.h"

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
static lt_status copy_strided(const pieces_job *job, char *to, int64_t pitch,
                              const lt_array *from) {
  const int64_t outer = from->shape[0];
  const int64_t length = from->shape[1];
  const int64_t inner = from->shape[2];
  const int64_t size = lt_dtype_size(from->dtype);
  if (outer * length * inner * size >= LT_WORTH_A_PASS) {
    lt_array out = lt_array_over(to, from->dtype, 3, from->shape);
    out.strides[0] = pitch;
    if (outer > 1) return lt_copy(&out, from);
    return lt_copy_part(&out, from, job->result->array.shape[0] * size);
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

static lt_status copy_piece(char *to, const pieces_job *job, const lt_piece *piece,
                            int64_t example) {
  int64_t shape[LT_MAX_DIMS];
  lt_get_example_shape(shape, job->result->sizes, example);
  const int64_t inner = lt_product(lt_ndim(job->result) - job->dim - 1, shape + job->dim + 1);
  lt_array from;
  view_piece(&from, piece, example, lt_product(job->dim, shape), inner);
  return copy_strided(job, to, shape[job->dim] * inner, &from);
}

static lt_status copy_examples(const void *argument, int64_t begin, int64_t end) {
  const pieces_job *job = argument;
  const lt_sizes *sizes = job->result->sizes;
  for (int64_t i = begin; i < end; i++) {
    if (lt_run_length(&sizes->runs, i) == 0) continue;
    int64_t shape[LT_MAX_DIMS];
    lt_get_example_shape(shape, sizes, i);
    const int64_t inner = lt_product(sizes->ndim - job->dim - 1, shape + job->dim + 1);
    int64_t at = lt_example_start(sizes, i);
    for (const lt_piece *piece = job->pieces; piece < job->pieces + job->count; piece++) {
      LT_TRY(copy_piece(lt_element(&job->result->array, at), job, piece, i));
      at += lt_each_at(piece->length, i) * inner;
    }
  }
  return LT_OK;
}

// The usual case is along the first dim, of examples whose rows all have one size. A piece is then
// a few rows, and those of many examples are listed before they are copied.
enum { MOST_LISTED = 512 };

typedef struct {
  const char *from;
  int64_t bytes;
} listed_piece;

// Lists one piece of each of `n` examples, `spacing` apart.
static void list_piece(listed_piece *list, int64_t spacing, lt_piece piece, int64_t row_bytes,
                       int64_t first, int64_t n) {
  const char *data = piece.values->data;
  const int64_t size = lt_dtype_size(piece.values->dtype);
  for (int64_t i = first; i < first + n; i++, list += spacing) {
    list->from = data + lt_run_start(&piece.runs, i) * size + lt_each_at(piece.from, i) * row_bytes;
    list->bytes = lt_each_at(piece.length, i) * row_bytes;
  }
}

// Where the copies of one chunk go.
typedef struct {
  const pieces_job *job;
  char *to;
  const char *limit;
  int64_t size, row_bytes;
} writer;

static inline void copy_stepped(char *to, listed_piece rows, int64_t row_bytes, int64_t step) {
  const char *from = rows.from;
  for (const char *end = to + rows.bytes; to < end; to += row_bytes, from += step * row_bytes)
    lt_copy_exactly(to, from, row_bytes);
}

static lt_status copy_listed(writer *shared, const listed_piece *list, int64_t count, int64_t first,
                             int64_t n) {
  writer w = *shared;
  const lt_piece *pieces = w.job->pieces;
  for (int64_t i = first; i < first + n; i++) {
    for (int64_t k = 0; k < count; k++, w.to += list->bytes, list++) {
      const lt_array *values = pieces[k].values;
      lt_prefetch_ahead(w.to);
      lt_prefetch_ahead(list->from);
      if (list->bytes >= LT_WORTH_A_PASS)
        LT_TRY(copy_piece(w.to, w.job, &pieces[k], i));
      else if (pieces[k].step == 1 && !pieces[k].length.own)
        lt_copy_exactly(w.to, list->from, list->bytes);
      else if (pieces[k].step == 1)
        lt_copy_short(w.to, w.limit, list->from, values->data + values->shape[0] * w.size,
                      list->bytes);
      else if (pieces[k].step == 0)
        lt_fill_short(w.to, w.limit, lt_repeated_word(list->from, w.size), list->bytes);
      else
        copy_stepped(w.to, *list, w.row_bytes, pieces[k].step);
    }
  }
  shared->to = w.to;
  return LT_OK;
}

static lt_status copy_rows(const void *argument, int64_t begin, int64_t end) {
  const pieces_job *job = argument;
  const lt_array *out = &job->result->array;
  const lt_sizes *sizes = job->result->sizes;
  writer w = {.job = job,
              .to = lt_element(out, lt_example_start(sizes, begin)),
              .limit = lt_element(out, lt_example_start(sizes, end)),
              .size = lt_dtype_size(out->dtype)};
  w.row_bytes = w.size * lt_product(sizes->ndim - 1, sizes->largest + 1);
  listed_piece list[MOST_LISTED];
  const int64_t at_once = MOST_LISTED / job->count;
  for (int64_t first = begin; first < end; first += at_once) {
    const int64_t n = lt_min(at_once, end - first);
    for (int64_t k = 0; k < job->count; k++)
      list_piece(list + k, job->count, job->pieces[k], w.row_bytes, first, n);
    LT_TRY(copy_listed(&w, list, job->count, first, n));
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
  const bool takes_rows = dim == 0 && lt_has_even_rows(result->sizes) && count <= MOST_LISTED;
  return lt_share_runs(&result->sizes->runs, effort, takes_rows ? copy_rows : copy_examples, &job);
}
