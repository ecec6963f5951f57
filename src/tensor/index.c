// Positions and ranges make a view. Picks and masks then select from that view.
#include "tensor/index.h"

#include "array/overlap.h"
#include "array/view.h"
#include "compute/map.h"
#include "compute/pick/gather.h"
#include "compute/pick/ids.h"
#include "compute/pick/mask.h"
#include "tensor/batch.h"
#include "tensor/elementwise.h"
#include "tensor/gather.h"
#include "tensor/labels.h"
#include "tensor/view.h"

static lt_status list_set_bits(int64_t **indices, const lt_mask *mask) {
  LT_ALLOC(*indices, mask->count);
  lt_mask_list(mask, 0, *indices);
  return LT_OK;
}

lt_status lt_resolve_picks(int64_t **positions, int64_t *count, const lt_tensor *picks,
                           int64_t size) {
  if (lt_dtype_of(picks) != LT_BOOL) {
    lt_id_rule rule = lt_positions_in(size);
    *count = lt_numel(&picks->array);
    return lt_read_ids(positions, &picks->array, &rule);
  }
  if (!lt_has_shape(&picks->array, 1, &size))
    return lt_fail("a mask of shape %s does not fit a dim of size %" PRId64,
                   lt_describe(picks).chars, size);
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_TRY(lt_mask_of(&mask, &picks->array));
  *count = mask.count;
  return list_set_bits(positions, &mask);
}

// What is left once positions and ranges have been applied.
typedef struct {
  lt_view view;
  const lt_tensor *picks[LT_MAX_DIMS]; // still to be made in each dim of the view, or NULL
  int first_pick;                      // the first dim that has picks
  int end_of_picks;                    // just past the last one; or 0, if none has
} sliced;

static void note_picks(sliced *s, int view_dim, const lt_tensor *picks) {
  s->picks[view_dim] = picks;
  if (!picks) return;
  if (s->end_of_picks == 0) s->first_pick = view_dim;
  s->end_of_picks = view_dim + 1;
}

static lt_status slice_dim(sliced *s, int dim, const lt_index_entry *entry) {
  const lt_tensor *x = s->view.source;
  int64_t size = x->array.shape[dim];
  int64_t stride = x->array.strides[dim];
  int64_t offset = 0;
  note_picks(s, s->view.array.ndim, entry->kind == LT_INDEX_PICK ? entry->picks : NULL);
  if (entry->kind == LT_INDEX_AT) {
    if (lt_read_position(&offset, entry->position, size) != LT_OK)
      return lt_fail("%s: %s", lt_dim_text(x, dim).chars, lt_message());
  } else if (entry->kind == LT_INDEX_RANGE) {
    lt_label label = lt_label_of(x, dim);
    int64_t count = lt_resolve_range(entry->range, size, &offset);
    label.dynamic |= entry->range.varies;
    // A step that is never taken may be so large that the stride would overflow.
    int64_t step = count > 1 ? entry->range.step : 1;
    lt_view_add(&s->view, count, stride * step, label);
  } else {
    lt_view_keep(&s->view, dim, dim + 1);
  }
  s->view.array.data = lt_element(&s->view.array, offset * stride);
  return LT_OK;
}

static lt_status slice(sliced *s, const lt_tensor *x, const lt_index *index) {
  lt_view_start(&s->view, x);
  s->first_pick = 0;
  s->end_of_picks = 0;
  for (int d = 0; d < x->array.ndim; d++) LT_TRY(slice_dim(s, d, &index->entries[d]));
  return LT_OK;
}

static bool gives_view(const sliced *s, const lt_index *index) {
  return !index->mask && s->end_of_picks == 0;
}

// The elements that picks or a mask choose.
typedef struct {
  lt_view shape;          // the sizes and labels that they are seen in; its strides mean nothing
  lt_mask mask;           // where they are, if a mask covers every dim; otherwise it has no words
  lt_selection selection; // where they are in any other case
} chosen;

static void release_chosen(chosen *c) {
  lt_mask_release(&c->mask);
  lt_selection_release(&c->selection);
}

// Declares one that is released when it goes out of scope. It is too large to clear.
#define SCOPED_CHOSEN(name)                                                                        \
  __attribute__((cleanup(release_chosen))) chosen name;                                            \
  (name).mask.words = NULL;                                                                        \
  (name).selection.offsets = NULL

static lt_status check_mask_name(lt_label *label, const lt_tensor *mask, int dim) {
  if (lt_unify(label, lt_label_of(mask, dim))) return LT_OK;
  return lt_fail("a mask of shape %s meets a dim named \"%s\"; use align_to, or index by name",
                 lt_describe(mask).chars, label->name);
}

lt_label lt_label_of_ids(const lt_tensor *ids, int dim, lt_label picked) {
  lt_label label = lt_label_of(ids, dim);
  if (lt_ndim(ids) == 1 && picked.name) label.name = picked.name;
  return label;
}

// Adds the dims that replace a picked one, whose label is `label`: one dynamic dim for a bool
// vector, or the dims of the ids.
static lt_status add_picked_dims(lt_view *shape, lt_label label, const lt_tensor *picks,
                                 int64_t count) {
  if (lt_dtype_of(picks) == LT_BOOL) {
    LT_TRY(check_mask_name(&label, picks, 0));
    lt_view_add(shape, count, 0, (lt_label){.name = label.name, .dynamic = true});
    return LT_OK;
  }
  for (int d = 0; d < picks->array.ndim; d++)
    lt_view_add(shape, picks->array.shape[d], 0, lt_label_of_ids(picks, d, label));
  return LT_OK;
}

// For ids in just one dim, which need not be listed as positions first.
static lt_status choose_by_ids(chosen *c, const sliced *s) {
  const lt_array *x = &s->view.array;
  const int dim = s->first_pick;
  const lt_array *ids = &s->picks[dim]->array;
  for (int d = 0; d < x->ndim; d++) {
    if (d == dim)
      LT_TRY(add_picked_dims(&c->shape, s->view.labels[d], s->picks[d], lt_numel(ids)));
    else
      lt_view_add(&c->shape, x->shape[d], 0, s->view.labels[d]);
  }
  const lt_id_rule rule = lt_positions_in(x->shape[dim]);
  return lt_select_ids(&c->selection, x, dim, ids, &rule);
}

static lt_status choose_by_picks(chosen *c, const sliced *s) {
  const lt_array *x = &s->view.array;
  if (s->end_of_picks == s->first_pick + 1 && lt_dtype_of(s->picks[s->first_pick]) != LT_BOOL)
    return choose_by_ids(c, s);
  LT_TRY(lt_selection_start(&c->selection));
  for (int d = 0; d < x->ndim; d++) {
    LT_SCOPED int64_t *positions = NULL;
    int64_t count = x->shape[d];
    if (s->picks[d]) {
      LT_TRY(lt_resolve_picks(&positions, &count, s->picks[d], x->shape[d]));
      LT_TRY(add_picked_dims(&c->shape, s->view.labels[d], s->picks[d], count));
    } else {
      lt_view_add(&c->shape, count, 0, s->view.labels[d]);
    }
    if (d >= s->first_pick && d < s->end_of_picks)
      LT_TRY(lt_selection_add(&c->selection, x->strides[d], positions, count));
  }
  return lt_selection_finish(&c->selection, x, s->first_pick, s->end_of_picks);
}

// Turns a mask over x's first `covered` dims into a selection of the slices there.
static lt_status select_masked_slices(chosen *c, const lt_array *x, int covered) {
  int64_t *indices = NULL;
  LT_TRY(list_set_bits(&indices, &c->mask));
  lt_mask_release(&c->mask);
  c->mask.words = NULL;
  return lt_select_indices(&c->selection, x, covered, indices, c->mask.count);
}

static lt_status choose_by_mask(chosen *c, const lt_tensor *x, const lt_tensor *mask) {
  int covered = mask->array.ndim;
  if (covered > x->array.ndim || !lt_has_shape(&mask->array, covered, x->array.shape))
    return lt_fail("a mask of shape %s does not cover the leading dims of %s",
                   lt_describe(mask).chars, lt_describe(x).chars);
  lt_label label = {0};
  for (int d = 0; d < covered; d++) {
    label = lt_label_of(x, d);
    LT_TRY(check_mask_name(&label, mask, d));
  }
  LT_TRY(lt_mask_of(&c->mask, &mask->array));
  // The covered dims become one, which keeps a name only if there was one of them.
  const lt_label merged = {.name = covered == 1 ? label.name : NULL, .dynamic = true};
  lt_view_add(&c->shape, c->mask.count, 0, merged);
  lt_view_keep(&c->shape, covered, x->array.ndim);
  return covered == x->array.ndim ? LT_OK : select_masked_slices(c, &x->array, covered);
}

static lt_status choose(chosen *c, const sliced *s, const lt_index *index) {
  lt_view_start(&c->shape, s->view.source);
  if (index->mask)
    LT_TRY(choose_by_mask(c, s->view.source, index->mask));
  else
    LT_TRY(choose_by_picks(c, s));
  return lt_check_shape(c->shape.array.ndim, c->shape.array.shape);
}

static lt_status allocate_chosen(lt_tensor *result, const chosen *c) {
  const lt_array *like = &c->shape.array;
  LT_TRY(lt_array_new(&result->array, like->dtype, like->ndim, like->shape));
  return lt_set_labels(result, c->shape.labels);
}

lt_status lt_index_get(lt_tensor *result, const lt_tensor *x, const lt_index *index) {
  sliced s;
  LT_TRY(slice(&s, x, index));
  if (gives_view(&s, index)) return lt_view_finish(&s.view, result);
  SCOPED_CHOSEN(c);
  LT_TRY(choose(&c, &s, index));
  LT_TRY(allocate_chosen(result, &c));
  if (!c.mask.words) return lt_gather(&result->array, &c.selection);
  lt_mask_take(&result->array, &x->array, &c.mask);
  return LT_OK;
}

static lt_status write_chosen(const lt_tensor *x, chosen *c, const lt_tensor *value) {
  lt_shape shape;
  shape.ndim = c->shape.array.ndim;
  for (int d = 0; d < shape.ndim; d++) {
    shape.sizes[d] = c->shape.array.shape[d];
    shape.labels[d] = c->shape.labels[d];
  }
  LT_SCOPED_TENSOR lt_tensor values = {0};
  LT_TRY(lt_values_to_scatter(&values, &x->array, &shape, value));
  if (!c->mask.words) return lt_scatter(&x->array, &c->selection, &values.array, false);
  lt_mask_put(&x->array, &c->mask, &values.array);
  return LT_OK;
}

// As in NumPy, a value may have spare leading dims of size 1. If it has some beyond `ndim`, this
// points `*value` at a view in `room` that lacks them.
static lt_status drop_spare_dims(const lt_tensor **value, int ndim, lt_tensor *room) {
  const lt_tensor *whole = *value;
  const int spare = whole->array.ndim - ndim;
  if (spare <= 0 || lt_product(spare, whole->array.shape) != 1) return LT_OK;
  *value = room;
  return lt_squeeze(room, whole, lt_all_dims(spare));
}

lt_status lt_index_set(const lt_tensor *x, const lt_index *index, const lt_tensor *value) {
  sliced s;
  LT_TRY(lt_check_writable(&x->array));
  LT_TRY(slice(&s, x, index));
  LT_SCOPED_TENSOR lt_tensor trimmed = {0};
  if (gives_view(&s, index)) {
    LT_SCOPED_TENSOR lt_tensor target = {0};
    LT_TRY(lt_view_finish(&s.view, &target));
    LT_TRY(drop_spare_dims(&value, target.array.ndim, &trimmed));
    return lt_assign(&target, value);
  }
  SCOPED_CHOSEN(c);
  LT_TRY(choose(&c, &s, index));
  LT_TRY(lt_realise_tensor(value));
  LT_TRY(drop_spare_dims(&value, c.shape.array.ndim, &trimmed));
  return write_chosen(x, &c, value);
}

static lt_status assign_example(const lt_tensor *batch, int64_t index, const lt_tensor *value) {
  LT_SCOPED_TENSOR lt_tensor target = {0};
  LT_SCOPED_TENSOR lt_tensor source = {0};
  lt_example_share(&target, batch, index);
  lt_example_share(&source, value, index);
  return lt_assign(&target, &source);
}

// The examples are worked on in a copy, so that an error in one leaves them all as they were.
lt_status lt_batch_put(const lt_tensor *batch, const int64_t *positions, int64_t count,
                       const lt_tensor *value) {
  if (lt_is_batch(value)) LT_TRY(lt_check_counts(count, value->sizes->count));
  LT_SCOPED_TENSOR lt_tensor copy = {0};
  LT_TRY(lt_batch_take(&copy, batch, positions, count));
  for (int64_t i = 0; i < count; i++)
    if (assign_example(&copy, i, value) != LT_OK)
      return lt_fail("example %" PRId64 ": %s", positions[i] + 1, lt_message());
  for (int64_t i = 0; i < count; i++) {
    lt_array to = lt_example(batch, positions[i]);
    lt_array from = lt_example(&copy, i);
    LT_TRY(lt_copy(&to, &from));
  }
  return LT_OK;
}
