// Building selections, and working out their offsets a block at a time.
#include "compute/pick/selection.h"

#include <string.h>

#include "array/view.h"
#include "base/pool.h"

enum { WORK_PER_ID = 2 };

// Extends the offsets of one row to those of several. Each pass doubles what there is.
static void repeat_row(int64_t *pattern, int64_t columns, int64_t rows, int64_t pitch) {
  for (int64_t done = 1; done < rows; done *= 2) {
    int64_t *later = pattern + done * columns;
    const int64_t n = lt_min(done, rows - done) * columns;
    for (int64_t i = 0; i < n; i++) later[i] = pattern[i] + done * pitch;
  }
}

// How many positions there are from this one to the end of a dim, counting through the dims before.
static int64_t left_in_dim(const lt_array *array, int dim, int64_t position) {
  return array->shape[dim] - position % array->shape[dim];
}

// How many of `n` items from `at` one pattern covers: either whole rows, or part of one. The rows
// lie along `dim` of the array, which is -1 if there is only one.
static int64_t covered_by_pattern(const lt_array *array, int dim, int64_t columns, int64_t at,
                                  int64_t n) {
  const int64_t column = at % columns;
  const bool has_whole_rows = dim >= 0 && column == 0 && n >= 2 * columns;
  if (!has_whole_rows) return lt_min(n, columns - column);
  const int64_t rows = lt_min(n / columns, left_in_dim(array, dim, at / columns));
  return rows * columns;
}

// Fills the pattern with the offsets of the first places: as many rows of them as fit.
static void lay_out_places(lt_selection *selection) {
  const lt_array *places = &selection->places;
  const int last = places->ndim - 1;
  const int64_t columns = lt_min(places->shape[last], LT_BLOCK);
  const int64_t step = places->strides[last];
  for (int64_t i = 0; i < columns; i++) selection->pattern[i] = i * step;
  if (last == 0 || columns == 0) return;
  const int64_t rows = lt_min(places->shape[last - 1], LT_BLOCK / columns);
  repeat_row(selection->pattern, columns, rows, places->strides[last - 1]);
}

// For how many of up to LT_BLOCK ids from `at` the pattern has the places, measured from the first.
static int64_t places_at_once(const lt_array *places, int64_t at, int64_t n) {
  const int last = places->ndim - 1;
  return covered_by_pattern(places, last - 1, places->shape[last], at, n);
}

// Adds to the offset of each of `n` ids from `at` that of its own place.
static void add_places(const lt_selection *selection, int64_t at, int64_t n, int64_t *offsets) {
  int64_t done = 0;
  while (done < n) {
    const int64_t first = lt_offset_of(&selection->places, at + done);
    const int64_t part = places_at_once(&selection->places, at + done, n - done);
    for (int64_t i = 0; i < part; i++) offsets[done + i] += first + selection->pattern[i];
    done += part;
  }
}

static lt_status work_out_offsets(const lt_selection *selection, int64_t at, int64_t n,
                                  int64_t *offsets) {
  LT_TRY(lt_read_id_block(&selection->reader, at, n, selection->stride, offsets));
  if (selection->places.ndim > 0) add_places(selection, at, n, offsets);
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

// Writes the offsets of `count` positions in a dim that starts at `origin`.
static void list_dim(int64_t *offsets, int64_t origin, int64_t stride, const int64_t *positions,
                     int64_t count) {
  if (origin == LT_NO_ID)
    for (int64_t i = 0; i < count; i++) offsets[i] = LT_NO_ID;
  else if (positions)
    for (int64_t i = 0; i < count; i++) offsets[i] = origin + positions[i] * stride;
  else
    for (int64_t i = 0; i < count; i++) offsets[i] = origin + i * stride;
}

lt_status lt_selection_add(lt_selection *selection, int64_t stride, const int64_t *positions,
                           int64_t count) {
  int64_t *offsets;
  LT_ALLOC(offsets, lt_capped_mul(selection->count, count));
  for (int64_t i = 0; i < selection->count; i++)
    list_dim(offsets + i * count, selection->offsets[i], stride, positions, count);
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

// Whether any of the dims from `first` up to `end` has the same elements at each position.
static bool repeats_elements(const lt_array *x, int first, int end) {
  for (int d = first; d < end; d++)
    if (x->strides[d] == 0 && x->shape[d] > 1) return true;
  return false;
}

// A short list is repeated for several outer positions, which one call of a loop can then serve.
static void lay_out_list(lt_selection *selection) {
  const lt_array *outer = &selection->outer;
  const int last = outer->ndim - 1;
  const int64_t count = selection->count;
  if (count == 0 || count > LT_BLOCK / 2) return;
  memcpy(selection->pattern, selection->offsets, count * sizeof(int64_t));
  const int64_t rows = lt_min(outer->shape[last], LT_BLOCK / count);
  repeat_row(selection->pattern, count, rows, outer->strides[last]);
}

// A slice has one step. So if the dims from `end` do not merge, the last is the slice, and the
// others join the list of offsets. With several outer positions the offsets are listed too, so that
// they are worked out only once.
lt_status lt_selection_finish(lt_selection *selection, const lt_array *x, int first, int end) {
  lt_array inner;
  merge_range(&selection->outer, x, 0, first);
  merge_range(&inner, x, end, x->ndim);
  const int last = inner.ndim - 1;
  selection->width = inner.shape[last];
  selection->step = inner.strides[last];
  const bool has_outer = lt_numel(&selection->outer) != 1;
  if (last > 0 || has_outer) LT_TRY(lt_selection_list(selection));
  for (int d = 0; d < last; d++)
    LT_TRY(lt_selection_add(selection, inner.strides[d], NULL, inner.shape[d]));
  if (has_outer) lay_out_list(selection);
  selection->group = repeats_elements(x, 0, first) ? lt_count_slices(selection) : selection->count;
  selection->lanes = 1;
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
    lay_out_places(selection);
  }
  LT_TRY(lt_selection_finish(selection, x, first, end));
  // Two slices differ if their positions do in any dim but `dim`.
  if (selection->count > 0 && !repeats_elements(x, 0, dim))
    selection->group = selection->count / lt_product(dim - first, ids->shape + first);
  if (!selection->offsets && !repeats_elements(x, dim + 1, end))
    selection->lanes = lt_product(end - dim - 1, ids->shape + dim + 1);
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

void lt_select_offsets(lt_selection *selection, const lt_array *x, int64_t *offsets, int64_t count,
                       int64_t width) {
  merge_range(&selection->outer, x, 0, 0);
  selection->offsets = offsets;
  selection->count = count;
  selection->width = width;
  selection->step = 1;
  selection->group = count;
  selection->lanes = 1;
}

// Points `slices` at as many of its count, from `at`, as lie together in the list or the pattern.
static void read_listed(const lt_selection *selection, int64_t at, lt_slices *slices) {
  const lt_array *outer = &selection->outer;
  const int64_t count = selection->count;
  slices->origin = lt_element(outer, lt_offset_of(outer, at / count));
  slices->count = covered_by_pattern(outer, outer->ndim - 1, count, at, slices->count);
  slices->offsets = slices->count > count ? selection->pattern : selection->offsets + at % count;
}

lt_status lt_selection_read(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                            lt_slices *slices) {
  *slices = (lt_slices){.origin = selection->outer.data,
                        .offsets = buffer,
                        .count = lt_min(LT_BLOCK, end - at),
                        .width = selection->width,
                        .step = selection->step};
  if (!selection->offsets) return work_out_offsets(selection, at, slices->count, buffer);
  read_listed(selection, at, slices);
  return LT_OK;
}

// Whether the first `n` of the pattern are all zero, as they are within a row that ids pick along.
static bool is_one_place(const lt_array *places, int64_t n) {
  const int last = places->ndim - 1;
  return places->strides[last] == 0 && n <= places->shape[last];
}

bool lt_selection_peek(const lt_selection *selection, int64_t at, int64_t end, int64_t *buffer,
                       lt_elements *elements) {
  const lt_id_reader *reader = &selection->reader;
  if (selection->offsets || selection->width != 1) return false;
  if (lt_is_float(reader->ids->dtype) || reader->rule.padding) return false;
  *elements = (lt_elements){.origin = selection->outer.data,
                            .n = lt_min(LT_BLOCK, end - at),
                            .base = reader->rule.base,
                            .count = reader->rule.count,
                            .stride = selection->stride};
  if (selection->places.ndim > 0) {
    elements->origin = lt_element(&selection->outer, lt_offset_of(&selection->places, at));
    elements->places = selection->pattern;
    elements->n = places_at_once(&selection->places, at, elements->n);
    if (is_one_place(&selection->places, elements->n)) elements->places = NULL;
  }
  elements->ids = lt_walk_read(&reader->walk, at, elements->n, LT_INT64, buffer);
  return true;
}
