// An example is seen as {outer, positions along the dim, inner}.
#include "ragged/pieces.h"

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/join.h"
#include "compute/map.h"
#include "kernel/shuffles.h"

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
enum { MOST_LISTED = 256 };

static bool is_shared(const lt_piece *piece) {
  return !piece->runs.starts && piece->runs.pitch == 0;
}

// Lists one piece of each of `n` examples, `spacing` apart. Gives the most bytes in one; or
// INT64_MAX, if they are not runs that can be read on past their ends.
static int64_t list_piece(lt_listed_run *list, int64_t spacing, lt_piece piece, int64_t row_bytes,
                          int64_t first, int64_t n) {
  const char *data = piece.values->data;
  const int64_t size = lt_dtype_size(piece.values->dtype);
  int64_t longest = 0, furthest = 0;
  for (int64_t i = first; i < first + n; i++, list += spacing) {
    const int64_t start =
        lt_run_start(&piece.runs, i) * size + lt_each_at(piece.from, i) * row_bytes;
    const int64_t bytes = lt_each_at(piece.length, i) * row_bytes;
    *list = (lt_listed_run){data + start, bytes};
    longest = lt_max(longest, bytes);
    furthest = lt_max(furthest, start);
  }
  const bool is_run = piece.step == 1 || (piece.step == 0 && is_shared(&piece));
  const bool has_room = furthest + LT_LONGEST_LISTED <= piece.values->shape[0] * size;
  return is_run && has_room ? longest : INT64_MAX;
}

// Where the copies of one chunk go.
typedef struct {
  const pieces_job *job;
  char *to;
  const char *limit;
  int64_t size, row_bytes;
} writer;

static inline void copy_stepped(char *to, lt_listed_run rows, int64_t row_bytes, int64_t step) {
  const char *from = rows.from;
  for (const char *end = to + rows.bytes; to < end; to += row_bytes, from += step * row_bytes)
    lt_copy_exactly(to, from, row_bytes);
}

static lt_status copy_listed(writer *shared, const lt_listed_run *list, int64_t count,
                             int64_t first, int64_t n) {
  writer w = *shared;
  const lt_piece *pieces = w.job->pieces;
  for (int64_t i = first; i < first + n; i++) {
    for (int64_t k = 0; k < count; k++, w.to += list->bytes, list++) {
      const lt_array *values = pieces[k].values;
      lt_prefetch_ahead(w.to);
      lt_prefetch_ahead(list->from);
      if (list->bytes >= LT_WORTH_A_PASS)
        LT_TRY(copy_piece(w.to, w.job, &pieces[k], i));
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
  w.row_bytes = w.size * lt_row_width(sizes);
  lt_listed_run list[MOST_LISTED];
  const int64_t at_once = MOST_LISTED / job->count;
  for (int64_t first = begin; first < end; first += at_once) {
    const int64_t n = lt_min(at_once, end - first);
    int64_t longest = 0;
    for (int64_t k = 0; k < job->count; k++)
      longest =
          lt_max(longest, list_piece(list + k, job->count, job->pieces[k], w.row_bytes, first, n));
    const bool has_room =
        w.limit - lt_element(out, lt_example_start(sizes, first + n)) >= LT_LONGEST_LISTED;
    if (longest <= LT_LONGEST_LISTED && has_room)
      w.to = lt_shuffles.pack_runs(w.to, list, n * job->count, longest);
    else
      LT_TRY(copy_listed(&w, list, job->count, first, n));
  }
  return LT_OK;
}

// A small source that all the examples share, with room to be read on past its end.
typedef struct {
  lt_array values;
  char bytes[2 * LT_LONGEST_LISTED];
} padded_source;

// The padding repeats the first element, so a fill is then a copy like any other.
static void pad_if_small(lt_piece *piece, padded_source *padded) {
  const lt_array *values = piece->values;
  const int64_t size = lt_dtype_size(values->dtype);
  const int64_t bytes = values->shape[0] * size;
  if (!is_shared(piece) || bytes == 0 || bytes > LT_LONGEST_LISTED) return;
  const int64_t count = (int64_t)sizeof padded->bytes / size;
  for (int64_t i = 0; i < count; i++) memcpy(padded->bytes + i * size, values->data, size);
  memcpy(padded->bytes, values->data, bytes);
  padded->values = lt_array_over(padded->bytes, values->dtype, 1, &count);
  piece->values = &padded->values;
}

static lt_status copy_by_rows(pieces_job job, lt_effort effort) {
  LT_SCOPED lt_piece *pieces = NULL;
  LT_SCOPED padded_source *padded = NULL;
  LT_ALLOC(pieces, job.count);
  LT_ALLOC(padded, job.count);
  for (int64_t k = 0; k < job.count; k++) {
    pieces[k] = job.pieces[k];
    pad_if_small(&pieces[k], &padded[k]);
  }
  job.pieces = pieces;
  return lt_share_runs(&job.result->sizes->runs, effort, copy_rows, &job);
}

// Whether it is the same part of every outer position, in all the examples.
static bool is_regular(const lt_piece *piece) {
  if (piece->size.own || piece->from.own || piece->length.own) return false;
  return is_shared(piece) == (piece->step == 0);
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
  if (takes_rows) return copy_by_rows(job, effort);
  return lt_share_runs(&result->sizes->runs, effort, copy_examples, &job);
}
