// For each group, this works out once how to copy its view.
#include "ragged/views.h"

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/map.h"
#include "defer/copy.h"
#include "ragged/outline.h"

enum {
  MOST_PLACES = 256, // elements in a view that is copied from a list of their places
};

typedef struct {
  const lt_array *view;
  int64_t offset;        // of its first element, in the example
  int64_t count;         // of its elements
  bool is_one_run;       // it is contiguous
  bool is_transpose;     // and a small one
  const int64_t *places; // of its elements, from the first; or NULL
} way_to_copy;

typedef struct {
  const lt_tensor *result, *batch;
  const int64_t *group_of;
  const way_to_copy *ways; // for each group
  int64_t mean_bytes;      // in a view, as far as they are prefetched
} views_job;

// The move loops turn such a matrix in vectors.
static bool is_small_transpose(const lt_array *view) {
  enum { LEAST_SIDE = 4 };
  if (view->ndim != 2 || view->strides[0] != 1) return false;
  if (lt_numel(view) * lt_dtype_size(view->dtype) >= LT_WORTH_A_PASS) return false;
  return view->shape[0] >= LEAST_SIDE && view->shape[1] >= LEAST_SIDE;
}

static bool needs_places(const lt_array *view) {
  return !lt_is_contiguous(view) && lt_numel(view) <= MOST_PLACES && !is_small_transpose(view);
}

static lt_status find_ways(way_to_copy **ways, int64_t **places, const lt_tensor *batch,
                           const lt_groups *groups, const lt_tensor *const *views) {
  int64_t place_count = 0;
  for (int64_t group = 0; group < groups->count; group++)
    if (needs_places(&views[group]->array)) place_count += lt_numel(&views[group]->array);
  LT_ALLOC(*ways, groups->count);
  LT_ALLOC(*places, place_count);
  int64_t *next = *places;
  for (int64_t group = 0; group < groups->count; group++) {
    const lt_array *view = &views[group]->array;
    const int64_t first = (view->data - batch->array.data) / lt_dtype_size(view->dtype);
    way_to_copy *way = &(*ways)[group];
    *way = (way_to_copy){.view = view,
                         .offset = first - lt_example_start(batch->sizes, groups->first[group]),
                         .count = lt_numel(view),
                         .is_one_run = lt_is_contiguous(view),
                         .is_transpose = is_small_transpose(view)};
    if (!needs_places(view)) continue;
    way->places = next;
    for (int64_t k = 0; k < way->count; k++) *next++ = lt_offset_of(view, k);
  }
  return LT_OK;
}

static inline void copy_places_of_size(char *to, const char *from, const way_to_copy *way,
                                       int64_t size) {
  const int64_t *places = way->places;
  const int64_t count = way->count;
  for (int64_t k = 0; k < count; k++) memcpy(to + k * size, from + places[k] * size, size);
}

static void copy_places(char *to, const char *from, const way_to_copy *way, int64_t size) {
  switch (size) {
  case 1: copy_places_of_size(to, from, way, 1); break;
  case 2: copy_places_of_size(to, from, way, 2); break;
  case 4: copy_places_of_size(to, from, way, 4); break;
  default: copy_places_of_size(to, from, way, 8);
  }
}

static void copy_matrix(char *to, char *from, const lt_array *view) {
  const lt_grid rows = {.data = to, .pitch = view->shape[1], .step = 1};
  const lt_grid source = {.data = from, .pitch = view->strides[0], .step = view->strides[1]};
  lt_kernels.move[view->dtype](rows, source, view->shape[0], view->shape[1]);
}

static lt_status copy_large(const views_job *job, int64_t example, const way_to_copy *way,
                            char *from) {
  const lt_array to = lt_example(job->result, example);
  lt_array view = *way->view;
  view.data = from;
  view.storage = job->batch->array.storage;
  return lt_copy(&to, &view);
}

static lt_status copy_views(const void *argument, int64_t begin, int64_t end) {
  const views_job *job = argument;
  const lt_array *source = &job->batch->array;
  const int64_t size = lt_dtype_size(source->dtype);
  const char *source_end = lt_element(source, source->shape[0]);
  const char *limit = lt_element(&job->result->array, lt_example_start(job->result->sizes, end));
  char *to = lt_element(&job->result->array, lt_example_start(job->result->sizes, begin));
  for (int64_t i = begin; i < end; i++) {
    const way_to_copy *way = &job->ways[job->group_of[i]];
    if (way->count == 0) continue;
    char *from = source->data + (lt_example_start(job->batch->sizes, i) + way->offset) * size;
    const int64_t bytes = way->count * size;
    lt_prefetch(from + LT_BYTES_AHEAD, job->mean_bytes);
    lt_prefetch(to + LT_BYTES_AHEAD, job->mean_bytes);
    if (way->places)
      copy_places(to, from, way, size);
    else if (way->is_transpose)
      copy_matrix(to, from, way->view);
    else if (way->is_one_run && bytes < LT_WORTH_A_PASS)
      lt_copy_short(to, limit, from, source_end, bytes);
    else
      LT_TRY(copy_large(job, i, way, from));
    to += bytes;
  }
  return LT_OK;
}

// As with reshape, whose examples keep all their elements, in order.
static bool keeps_everything(const lt_tensor *batch, const lt_groups *groups,
                             const way_to_copy *ways) {
  for (int64_t group = 0; group < groups->count; group++) {
    const int64_t length = lt_run_length(&batch->sizes->runs, groups->first[group]);
    if (!ways[group].is_one_run || ways[group].count != length) return false;
  }
  return true;
}

// Whether a view has all the rows of its example, and the same part of each as the first view has.
static bool has_same_part_of_rows(const way_to_copy *way, const way_to_copy *first, int64_t rows,
                                  int64_t width) {
  const lt_array *view = way->view;
  if (view->shape[0] != rows) return false;
  if (rows == 0) return true;
  if (way->offset != first->offset || (rows > 1 && view->strides[0] != width)) return false;
  for (int d = 1; d < view->ndim; d++)
    if (view->shape[d] > 1 && view->strides[d] != first->view->strides[d]) return false;
  return true;
}

// As with unbind along a later dim. One view of the rows of all the examples then serves.
static bool view_joined_rows(lt_array *joined, const views_job *job, const lt_groups *groups) {
  const lt_sizes *sizes = job->batch->sizes;
  if (!lt_has_even_rows(sizes) || !lt_has_even_rows(job->result->sizes)) return false;
  const int64_t width = lt_row_width(sizes);
  const way_to_copy *first = job->ways;
  while (first->count == 0) first++;
  for (int64_t group = 0; group < groups->count; group++) {
    const int64_t rows = lt_example_rows(sizes, groups->first[group]);
    if (!has_same_part_of_rows(&job->ways[group], first, rows, width)) return false;
  }
  *joined = *first->view;
  joined->data = lt_element(&job->batch->array, first->offset);
  joined->shape[0] = sizes->rows;
  joined->strides[0] = width;
  return true;
}

static lt_status copy_of_one_shape(lt_tensor *result, const lt_tensor *batch, const lt_tensor *view,
                                   lt_timing timing) {
  LT_TRY(lt_check_rank(view->array.ndim + 1));
  lt_array stack;
  lt_start_view(&stack, &view->array);
  lt_add_dim(&stack, batch->sizes->count, batch->sizes->runs.length);
  lt_add_dims(&stack, &view->array, lt_all_dims(view->array.ndim));
  result->weak = view->weak;
  LT_TRY(lt_sizes_uniform(&result->sizes, stack.shape[0], stack.ndim - 1, stack.shape + 1));
  LT_TRY(lt_set_labels(result, lt_shape_of(view).labels));
  return lt_copy_to_vector(&result->array, &stack, timing);
}

// The batch may have been computed since some of its views were made.
static lt_status give_one_storage(const lt_tensor *batch, const lt_tensor *const *views,
                                  int64_t count) {
  bool have_one = true;
  for (int64_t k = 0; k < count; k++) have_one &= views[k]->array.storage == batch->array.storage;
  if (have_one) return LT_OK;
  for (int64_t k = 0; k < count; k++) LT_TRY(lt_realise_tensor(views[k]));
  return lt_realise_tensor(batch);
}

// The result has its sizes, which are not all empty.
static lt_status copy_of_groups(lt_tensor *result, const lt_tensor *batch, const lt_groups *groups,
                                const lt_tensor *const *views, lt_timing timing) {
  LT_SCOPED way_to_copy *ways = NULL;
  LT_SCOPED int64_t *places = NULL;
  LT_TRY(find_ways(&ways, &places, batch, groups, views));
  if (keeps_everything(batch, groups, ways))
    return lt_copy_to_vector(&result->array, &batch->array, timing);
  const int64_t bytes = lt_total_elements(result->sizes) * lt_dtype_size(lt_dtype_of(batch));
  const views_job job = {result, batch, groups->of, ways,
                         .mean_bytes = lt_min(LT_BYTES_AHEAD, bytes / batch->sizes->count)};
  lt_array rows;
  if (view_joined_rows(&rows, &job, groups))
    return lt_copy_to_vector(&result->array, &rows, timing);
  LT_TRY(lt_realise_tensor(batch));
  LT_TRY(lt_vector_new(&result->array, lt_dtype_of(batch), lt_total_elements(result->sizes)));
  const lt_effort effort = {.per_element = 2, .per_run = 8};
  return lt_share_runs(&result->sizes->runs, effort, copy_views, &job);
}

lt_status lt_batch_of_views(lt_tensor *result, const lt_tensor *batch, const lt_groups *groups,
                            const lt_tensor *const *views, lt_timing timing) {
  LT_TRY(give_one_storage(batch, views, groups->count));
  if (groups->count == 1) return copy_of_one_shape(result, batch, views[0], timing);
  LT_SCOPED_TENSOR lt_tensor of_groups = {0};
  lt_dtype dtype;
  LT_TRY(lt_batch_like_list(&of_groups, &dtype, views, groups->count));
  LT_TRY(lt_sizes_by_group(&result->sizes, of_groups.sizes, groups, batch->sizes));
  LT_TRY(lt_set_labels(result, lt_shape_of(&of_groups).labels));
  result->weak = of_groups.weak;
  if (lt_total_elements(result->sizes) == 0) return lt_vector_new(&result->array, dtype, 0);
  return copy_of_groups(result, batch, groups, views, timing);
}
