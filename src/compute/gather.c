// Selections as lists of offsets, so that one gather and one scatter serve every kind of index.
#include "compute/gather.h"

#include <string.h>

#include "array/overlap.h"
#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"
#include "compute/ids.h"
#include "compute/map.h"
#include "compute/reduce.h"

enum {
  PREFETCH_AHEAD = 8,                  // slices
  MOST_PREFETCHED = 8 * LT_CACHE_LINE, // bytes of one slice
  WORK_PER_SLICE = 4,                  // beyond copying its elements
};

void lt_selection_release(lt_selection *selection) {
  lt_release(selection->offsets);
  selection->offsets = NULL;
}

static void split_dims(lt_selection *selection, const lt_array *x, int first, int end) {
  selection->outer = lt_only_dims(x, lt_all_dims(first));
  selection->inner = lt_only_dims(x, ~lt_all_dims(end));
}

lt_status lt_selection_start(lt_selection *selection, const lt_array *x, int first, int end) {
  split_dims(selection, x, first, end);
  LT_ALLOC(selection->offsets, 1);
  selection->offsets[0] = 0;
  selection->count = 1;
  return LT_OK;
}

lt_status lt_selection_add(lt_selection *selection, int64_t stride, const int64_t *positions,
                           int64_t count) {
  int64_t *offsets;
  LT_ALLOC(offsets, lt_capped_mul(selection->count, count));
  for (int64_t i = 0; i < selection->count; i++) {
    int64_t origin = selection->offsets[i];
    for (int64_t j = 0; j < count; j++) {
      int64_t position = positions ? positions[j] : j;
      offsets[i * count + j] = position == LT_NO_ID ? LT_NO_OFFSET : origin + position * stride;
    }
  }
  lt_release(selection->offsets);
  selection->offsets = offsets;
  selection->count *= count;
  return LT_OK;
}

lt_status lt_find_nonzero(int64_t **indices, int64_t *count, const lt_array *x) {
  lt_cell total = {0};
  const lt_array out = lt_array_over(&total, LT_INT64, 0, NULL);
  LT_TRY(
      lt_reduce(LT_REDUCE_count_nonzero, &out, x, lt_all_dims(x->ndim), &(lt_reduce_options){0}));
  LT_ALLOC(*indices, total.i + 1); // the spare one lets the loop store without a branch
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, x);
  int64_t *found = *indices;
  const int64_t size = lt_numel(x);
  for (int64_t at = 0; at < size; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, size - at);
    const uint8_t *flags = lt_walk_read(&walk, at, n, LT_BOOL, &block);
    for (int64_t i = 0; i < n; i++) {
      *found = at + i;
      found += flags[i] != 0;
    }
  }
  *count = total.i;
  return LT_OK;
}

lt_status lt_select_masked(lt_selection *selection, const lt_array *x, const lt_array *mask) {
  split_dims(selection, x, 0, mask->ndim);
  LT_TRY(lt_find_nonzero(&selection->offsets, &selection->count, mask));
  lt_array covered = lt_only_dims(x, lt_all_dims(mask->ndim));
  if (lt_is_contiguous(&covered)) return LT_OK; // then the indices are the offsets
  lt_array merged;
  lt_merge_dims(&merged, &covered);
  for (int64_t i = 0; i < selection->count; i++)
    selection->offsets[i] = lt_offset_of(&merged, selection->offsets[i]);
  return LT_OK;
}

lt_status lt_select_along(lt_selection *selection, const lt_array *x, int dim,
                          const lt_array *ids) {
  split_dims(selection, x, 0, x->ndim);
  lt_id_rule rule = lt_positions_in(x->shape[dim]);
  LT_TRY(lt_read_ids(&selection->offsets, ids, &rule));
  selection->count = lt_numel(ids);
  // This view gives the offset of each id's own position, with `dim` left at 0.
  lt_array others = *x;
  memcpy(others.shape, ids->shape, sizeof others.shape);
  others.strides[dim] = 0;
  int64_t width = ids->shape[ids->ndim - 1];
  int64_t step = others.strides[ids->ndim - 1];
  for (int64_t row = 0; row < selection->count; row += width) {
    int64_t origin = lt_offset_of(&others, row);
    int64_t *offsets = selection->offsets + row;
    for (int64_t j = 0; j < width; j++)
      offsets[j] = origin + j * step + offsets[j] * x->strides[dim];
  }
  return LT_OK;
}

typedef struct {
  const lt_selection *selection;
  const lt_array *out;
  int64_t slice;   // elements in each slice
  bool contiguous; // each slice is
  bool stream;     // the output is written past the cache
} gather_job;

// Inlined for each element size, so that a single element costs no call.
static inline void copy_slices(char *to, const char *origin, const int64_t *offsets, int64_t n,
                               int64_t element_size, int64_t bytes) {
  for (int64_t i = 0; i < n; i++) {
    if (i + PREFETCH_AHEAD < n && offsets[i + PREFETCH_AHEAD] != LT_NO_OFFSET)
      __builtin_prefetch(origin + offsets[i + PREFETCH_AHEAD] * element_size);
    if (offsets[i] == LT_NO_OFFSET)
      memset(to, 0, bytes);
    else
      memcpy(to, origin + offsets[i] * element_size, bytes);
    to += bytes;
  }
}

// For slices of whole cache lines, in a result so large that caching it would only push the source
// out of the cache.
static void stream_slices(char *to, const char *origin, const int64_t *offsets, int64_t n,
                          int64_t element_size, int64_t bytes) {
  for (int64_t i = 0; i < n; i++) {
    const int64_t ahead = i + PREFETCH_AHEAD < n ? offsets[i + PREFETCH_AHEAD] : LT_NO_OFFSET;
    if (ahead != LT_NO_OFFSET)
      lt_prefetch(origin + ahead * element_size, lt_min(bytes, MOST_PREFETCHED));
    if (offsets[i] == LT_NO_OFFSET)
      memset(to, 0, bytes);
    else
      lt_kernels.stream(to, origin + offsets[i] * element_size, bytes);
    to += bytes;
  }
  lt_kernels.stream_fence();
}

static void copy_strided_slices(const gather_job *job, char *to, char *origin,
                                const int64_t *offsets, int64_t n) {
  int64_t size = lt_dtype_size(job->out->dtype);
  lt_walk walk;
  lt_walk_init(&walk, &job->selection->inner);
  for (int64_t i = 0; i < n; i++) {
    if (offsets[i] == LT_NO_OFFSET) {
      memset(to, 0, job->slice * size);
    } else {
      walk.merged.data = origin + offsets[i] * size;
      lt_walk_get(&walk, 0, job->slice, job->out->dtype, to);
    }
    to += job->slice * size;
  }
}

static void copy_contiguous_slices(const gather_job *job, char *to, const char *origin,
                                   const int64_t *offsets, int64_t n) {
  const int64_t size = lt_dtype_size(job->out->dtype);
  const int64_t bytes = job->slice * size;
  if (bytes == 1)
    copy_slices(to, origin, offsets, n, size, 1);
  else if (bytes == 4)
    copy_slices(to, origin, offsets, n, size, 4);
  else if (bytes == 8)
    copy_slices(to, origin, offsets, n, size, 8);
  else if (job->stream)
    stream_slices(to, origin, offsets, n, size, bytes);
  else
    copy_slices(to, origin, offsets, n, size, bytes);
}

// The items are slices. Those of one outer position are copied together.
static lt_status gather_chunk(const void *argument, int64_t begin, int64_t end) {
  const gather_job *job = argument;
  const lt_selection *selection = job->selection;
  int64_t at = begin;
  while (at < end) {
    const int64_t outer = at / selection->count;
    const int64_t pick = at % selection->count;
    const int64_t n = lt_min(selection->count - pick, end - at);
    char *origin = lt_element(&selection->outer, lt_offset_of(&selection->outer, outer));
    char *to = lt_element(job->out, at * job->slice);
    if (job->contiguous)
      copy_contiguous_slices(job, to, origin, selection->offsets + pick, n);
    else
      copy_strided_slices(job, to, origin, selection->offsets + pick, n);
    at += n;
  }
  return LT_OK;
}

void lt_gather(const lt_array *out, const lt_selection *selection) {
  if (lt_numel(out) == 0) return;
  gather_job job = {.selection = selection,
                    .out = out,
                    .slice = lt_numel(&selection->inner),
                    .contiguous = lt_is_contiguous(&selection->inner)};
  const int64_t size = lt_dtype_size(out->dtype);
  job.stream = lt_numel(out) * size >= LT_STREAM_FROM && job.slice * size % LT_CACHE_LINE == 0;
  lt_parallel_run(lt_numel(out) / job.slice, lt_grain(job.slice + WORK_PER_SLICE), gather_chunk,
                  &job);
}

static void add_to(const lt_walk *target, int64_t at, int64_t n, lt_dtype work, const void *terms) {
  lt_block buffer;
  const void *operands[] = {lt_walk_read(target, at, n, work, &buffer), terms};
  void *sums = (void *)operands[0];
  lt_kernels.map[LT_OP_add][work](sums, operands, n);
  if (sums == &buffer) lt_walk_put(target, at, n, work, sums);
}

// Writes `n` elements, the first of which is at `index` in the selection.
static void scatter_block(const lt_selection *selection, lt_walk *target, int64_t index, int64_t n,
                          lt_dtype dtype, const char *values, bool add) {
  const int64_t slice = lt_numel(&selection->inner);
  const int64_t size = lt_dtype_size(dtype);
  // The place in {outer, count, slice} of the next element.
  int64_t outer = index / slice / selection->count;
  int64_t pick = index / slice % selection->count;
  int64_t within = index % slice;
  int64_t origin = lt_offset_of(&selection->outer, outer);
  while (n > 0) {
    if (pick == selection->count) {
      pick = 0;
      outer++;
      origin = lt_offset_of(&selection->outer, outer);
    }
    const int64_t piece = lt_min(n, slice - within);
    target->merged.data = lt_element(&selection->outer, origin + selection->offsets[pick]);
    void *span = lt_walk_span(target, within, piece, dtype);
    if (add)
      add_to(target, within, piece, dtype, values);
    else if (span)
      memcpy(span, values, piece * size);
    else
      lt_walk_put(target, within, piece, dtype, values);
    values += piece * size;
    n -= piece;
    pick++;
    within = 0;
  }
}

void lt_scatter(const lt_selection *selection, const lt_array *source, bool add) {
  lt_dtype dtype = add ? lt_computed_as(selection->outer.dtype) : selection->outer.dtype;
  lt_walk from, target;
  lt_block block;
  lt_walk_init(&from, source);
  lt_walk_init(&target, &selection->inner);
  const int64_t count = lt_numel(source);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, count - at);
    scatter_block(selection, &target, at, n, dtype, lt_walk_read(&from, at, n, dtype, &block), add);
  }
}
