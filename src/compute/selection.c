// Building selections, and working out their offsets a block at a time.
#include "compute/selection.h"

#include "array/view.h"
#include "base/pool.h"

enum {
  FEW_SLICES = 64, // at each outer position, which are too few for a call of their own
  WORK_PER_ID = 2,
};

// A matrix of offsets: first + row * pitch + column * step.
typedef struct {
  int64_t rows, columns;
  int64_t first, pitch, step;
} patch;

// How many there are from this position of a dim to its end, counting through all the dims before.
static int64_t left_in_dim(const lt_array *array, int dim, int64_t position) {
  return array->shape[dim] - position % array->shape[dim];
}

// The offsets of some of `n` elements, from `start` in row-major order: as many as make a matrix.
static patch patch_of(const lt_array *array, int64_t start, int64_t n) {
  const int last = array->ndim - 1;
  patch p = {.rows = 1,
             .columns = lt_min(n, left_in_dim(array, last, start)),
             .first = lt_offset_of(array, start),
             .step = array->strides[last]};
  if (last > 0 && p.columns == array->shape[last]) {
    p.rows = lt_min(n / p.columns, left_in_dim(array, last - 1, start / p.columns));
    p.pitch = array->strides[last - 1];
  }
  return p;
}

// Adds the offsets of `n` elements of `places`, from `start` in row-major order.
static void add_places(int64_t *offsets, const lt_array *places, int64_t start, int64_t n) {
  int64_t done = 0;
  while (done < n) {
    const patch p = patch_of(places, start + done, n - done);
    for (int64_t row = 0; row < p.rows; row++) {
      for (int64_t column = 0; column < p.columns; column++)
        offsets[done + column] += p.first + row * p.pitch + column * p.step;
      done += p.columns;
    }
  }
}

static lt_status work_out_offsets(const lt_selection *selection, int64_t at, int64_t n,
                                  int64_t *offsets) {
  LT_TRY(lt_read_id_block(&selection->reader, at, n, selection->stride, offsets));
  if (selection->places.ndim > 0) add_places(offsets, &selection->places, at, n);
  return LT_OK;
}

static lt_status check_chunk(const void *argument, int64_t begin, int64_t end) {
  const lt_selection *selection = argument;
  for (int64_t at = begin; at < end; at += LT_BLOCK)
    LT_TRY(lt_read_id_block(&selection->reader, at, lt_min(LT_BLOCK, end - at), 1, NULL));
  return LT_OK;
}

lt_status lt_selection_check(const lt_selection *selection) {
  if (selection->offsets) return LT_OK;
  return lt_parallel_for(selection->count, lt_grain(WORK_PER_ID), check_chunk, selection);
}

static lt_status list_chunk(const void *argument, int64_t begin, int64_t end) {
  const lt_selection *selection = argument;
  for (int64_t at = begin; at < end; at += LT_BLOCK)
    LT_TRY(work_out_offsets(selection, at, lt_min(LT_BLOCK, end - at), selection->offsets + at));
  return LT_OK;
}

lt_status lt_selection_list(lt_selection *selection) {
  if (selection->offsets) return LT_OK;
  LT_ALLOC(selection->offsets, selection->count);
  return lt_parallel_for(selection->count, lt_grain(WORK_PER_ID), list_chunk, selection);
}

lt_status lt_selection_start(lt_selection *selection) {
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
    const int64_t origin = selection->offsets[i];
    for (int64_t j = 0; j < count; j++) {
      const int64_t position = positions ? positions[j] : j;
      offsets[i * count + j] = origin == LT_NO_ID ? LT_NO_ID : origin + position * stride;
    }
  }
  lt_release(selection->offsets);
  selection->offsets = offsets;
  selection->count *= count;
  return LT_OK;
}

// The dims of x from `first` up to `end`, in as few as there can be.
static void merge_range(lt_array *merged, const lt_array *x, int first, int end) {
  lt_array range;
  lt_start_view(&range, x);
  for (int d = first; d < end; d++) lt_add_dim(&range, x->shape[d], x->strides[d]);
  lt_merge_dims(merged, &range);
}

static bool repeats_elements(const lt_array *x, int ndim) {
  for (int d = 0; d < ndim; d++)
    if (x->strides[d] == 0 && x->shape[d] > 1) return true;
  return false;
}

// A slice has one step. So if the dims from `end` do not merge, all but the last add to the
// offsets. Offsets that more than one outer position would work out are listed instead.
lt_status lt_selection_finish(lt_selection *selection, const lt_array *x, int first, int end) {
  lt_array inner;
  merge_range(&selection->outer, x, 0, first);
  merge_range(&inner, x, end, x->ndim);
  const int last = inner.ndim - 1;
  selection->width = inner.shape[last];
  selection->step = inner.strides[last];
  if (last > 0 || lt_numel(&selection->outer) != 1) LT_TRY(lt_selection_list(selection));
  for (int d = 0; d < last; d++)
    LT_TRY(lt_selection_add(selection, inner.strides[d], NULL, inner.shape[d]));
  selection->group = repeats_elements(x, first) ? lt_count_slices(selection) : selection->count;
  return LT_OK;
}

static lt_status start_with_ids(lt_selection *selection, int64_t stride, const lt_array *ids,
                                const lt_id_rule *rule) {
  selection->count = lt_numel(ids);
  selection->stride = stride;
  selection->places.ndim = 0;
  return lt_id_reader_start(&selection->reader, ids, rule);
}

lt_status lt_select_ids(lt_selection *selection, const lt_array *x, int dim, const lt_array *ids,
                        const lt_id_rule *rule) {
  LT_TRY(start_with_ids(selection, x->strides[dim], ids, rule));
  return lt_selection_finish(selection, x, dim, dim + 1);
}

// If the ids are the same all along the dim, keeps only the first of them. Gives whether they are.
static bool drop_repeats(lt_array *ids, int dim) {
  if (ids->strides[dim] != 0 && ids->shape[dim] != 1) return false;
  ids->shape[dim] = lt_min(ids->shape[dim], 1);
  return true;
}

// Leading dims in which the ids repeat become outer ones, and trailing ones become the slice. So
// ids that were expanded to cover whole rows move whole rows.
lt_status lt_select_along(lt_selection *selection, const lt_array *x, int dim,
                          const lt_array *ids) {
  lt_array *distinct = &selection->ids;
  *distinct = *ids;
  int first = 0;
  int end = x->ndim;
  while (first < dim && drop_repeats(distinct, first)) first++;
  while (end > dim + 1 && drop_repeats(distinct, end - 1)) end--;
  const lt_id_rule rule = lt_positions_in(x->shape[dim]);
  LT_TRY(start_with_ids(selection, x->strides[dim], distinct, &rule));
  if (end - first > 1) {
    lt_array places = *x;
    places.shape[dim] = ids->shape[dim];
    places.strides[dim] = 0;
    merge_range(&selection->places, &places, first, end);
  }
  LT_TRY(lt_selection_finish(selection, x, first, end));
  // Two slices differ if their positions do in any dim before `dim`.
  if (selection->count > 0 && !repeats_elements(x, dim))
    selection->group = selection->count / lt_product(dim - first, ids->shape + first);
  return LT_OK;
}

lt_status lt_select_indices(lt_selection *selection, const lt_array *x, int ndim, int64_t *indices,
                            int64_t count) {
  selection->offsets = indices;
  selection->count = count;
  lt_array covered;
  merge_range(&covered, x, 0, ndim);
  const int64_t stride = covered.strides[0];
  if (covered.ndim > 1)
    for (int64_t i = 0; i < count; i++) indices[i] = lt_offset_of(&covered, indices[i]);
  else if (stride != 1)
    for (int64_t i = 0; i < count; i++) indices[i] *= stride;
  return lt_selection_finish(selection, x, 0, ndim);
}

// Some of `n` listed slices from `at`: a row for each outer position, with a run of the list. Sets
// `*pick` to where that run starts.
static patch listed_patch(const lt_selection *selection, int64_t at, int64_t n, int64_t *pick) {
  const lt_array *outer = &selection->outer;
  const int64_t count = selection->count;
  const int64_t position = at / count;
  *pick = at % count;
  patch p = {.rows = 1,
             .columns = lt_min(n, count - *pick),
             .first = lt_offset_of(outer, position),
             .pitch = outer->strides[outer->ndim - 1]};
  if (p.columns == count) p.rows = lt_min(n / count, left_in_dim(outer, outer->ndim - 1, position));
  return p;
}

lt_status lt_selection_read(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                            lt_slices *slices) {
  const int64_t room = lt_min(LT_BLOCK, end - at);
  *slices = (lt_slices){.origin = selection->outer.data,
                        .offsets = buffer,
                        .count = room,
                        .width = selection->width,
                        .step = selection->step};
  if (!selection->offsets) return work_out_offsets(selection, at, room, buffer);
  int64_t pick;
  const patch p = listed_patch(selection, at, room, &pick);
  slices->origin = lt_element(&selection->outer, p.first);
  if (p.rows == 1 || p.columns >= FEW_SLICES) {
    slices->offsets = selection->offsets + pick;
    slices->count = p.columns;
    return LT_OK;
  }
  for (int64_t column = 0; column < p.columns; column++) {
    const int64_t offset = selection->offsets[column];
    for (int64_t row = 0; row < p.rows; row++)
      buffer[row * p.columns + column] = offset + row * p.pitch;
  }
  slices->count = p.rows * p.columns;
  return LT_OK;
}

// The offsets serve as ids. A negative one, such as LT_NO_ID, stops the loop.
static lt_elements listed_elements(const lt_selection *selection, int64_t at, int64_t n) {
  int64_t pick;
  const patch p = listed_patch(selection, at, n, &pick);
  return (lt_elements){.origin = lt_element(&selection->outer, p.first),
                       .ids = selection->offsets + pick,
                       .rows = p.rows,
                       .columns = p.columns,
                       .count = INT64_MAX,
                       .stride = 1,
                       .pitch = p.pitch};
}

static lt_elements elements_at_ids(const lt_selection *selection, int64_t at, int64_t n,
                                   int64_t *buffer) {
  const lt_id_reader *reader = &selection->reader;
  // Only ids that must be copied to the buffer are limited to a block.
  if (!lt_walk_span(&reader->walk, at, n, LT_INT64)) n = lt_min(n, LT_BLOCK);
  patch p = {.rows = 1, .columns = n};
  if (selection->places.ndim > 0) p = patch_of(&selection->places, at, n);
  return (lt_elements){.origin = lt_element(&selection->outer, p.first),
                       .ids = lt_walk_read(&reader->walk, at, p.rows * p.columns, LT_INT64, buffer),
                       .rows = p.rows,
                       .columns = p.columns,
                       .id_pitch = p.columns,
                       .base = reader->rule.base,
                       .count = reader->rule.count,
                       .stride = selection->stride,
                       .pitch = p.pitch,
                       .step = p.step};
}

bool lt_selection_peek(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                       lt_elements *elements) {
  if (selection->width != 1) return false;
  if (selection->offsets) {
    *elements = listed_elements(selection, at, end - at);
    return true;
  }
  if (lt_is_float(selection->reader.ids->dtype) || selection->reader.rule.padding) return false;
  *elements = elements_at_ids(selection, at, end - at, buffer);
  return true;
}
