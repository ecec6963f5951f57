// Each operation works out its result's outline, and the pieces that fill it.
#include "ragged/join.h"

#include "ragged/pieces.h"
#include "ragged/slide.h"
#include "tensor/promote.h"

// As lt_packed_vector, for Lua values, which must fit the dtype.
static lt_status pack_checked(lt_array *values, const lt_tensor *t, lt_dtype dtype) {
  LT_SCOPED_TENSOR lt_tensor checked = {0};
  LT_TRY(lt_clone_checked(&checked, t, dtype));
  return lt_packed_vector(values, &checked.array, dtype);
}

enum { NO_FREE_DIM = -1 };

// Adds the labels of the other parts to the outline of the first. Sizes may differ only on
// `free_dim`.
static lt_status match_parts(lt_outline *outline, const lt_tensor *const *parts, int64_t count,
                             int free_dim) {
  for (int64_t k = 1; k < count; k++) {
    if (lt_ndim(parts[k]) != outline->ndim) return LT_PER_EXAMPLE;
    LT_TRY(lt_unify_all(outline->labels, parts[k]));
    for (int d = 0; d < outline->ndim; d++) {
      const lt_each size = lt_size_in_each(parts[k], d);
      if (d != free_dim && !lt_each_equal(size, outline->sizes[d], outline->count))
        return LT_PER_EXAMPLE;
    }
  }
  return LT_OK;
}

// The pieces of a cat or a stack, with the elements that they borrow.
typedef struct {
  lt_piece *pieces;
  lt_array *values;
  int64_t count; // of the values that have been started
} part_list;

static void release_parts(part_list *list) {
  for (int64_t k = 0; k < list->count; k++) lt_array_release(&list->values[k]);
  lt_release(list->values);
  lt_release(list->pieces);
}

// A part that lacks the result's dim takes one position.
static lt_status copy_parts(const lt_tensor *result, int dim, const lt_tensor *const *parts,
                            int64_t count) {
  __attribute__((cleanup(release_parts))) part_list list = {0};
  LT_ALLOC(list.pieces, count);
  LT_ALLOC(list.values, count);
  for (int64_t k = 0; k < count; k++) {
    const lt_tensor *part = parts[k];
    list.values[list.count++] = (lt_array){0};
    if (part->weak)
      LT_TRY(pack_checked(&list.values[k], part, lt_dtype_of(result)));
    else
      LT_TRY(lt_packed_vector(&list.values[k], &part->array, lt_dtype_of(result)));
    const bool has_dim = lt_ndim(part) == lt_ndim(result);
    const lt_each size = has_dim ? lt_size_in_each(part, dim) : lt_same_for_each(1);
    list.pieces[k] = lt_whole_piece(part, &list.values[k], size);
  }
  return lt_copy_pieces(result, dim, list.pieces, count);
}

typedef struct {
  int64_t *sums;
  lt_each a, b;
} addition;

static lt_status add_some(const void *argument, int64_t begin, int64_t end) {
  const addition job = *(const addition *)argument;
  for (int64_t i = begin; i < end; i++) job.sums[i] = lt_capped_add(job.a.own[i], job.b.own[i]);
  return LT_OK;
}

// Adds sizes to `total`, which may then borrow from `room`.
static lt_status add_sizes(lt_each *total, lt_each sizes, lt_numbers *room, int64_t examples) {
  const int64_t same = lt_capped_add(total->same, sizes.same);
  if (total->own && sizes.own) {
    if (!room->numbers) LT_TRY(lt_numbers_new(room, examples, true));
    lt_fill_numbers(room, add_some, &(addition){room->numbers, *total, sizes});
    *total = lt_own_for_each(room->numbers);
  } else if (sizes.own) {
    *total = sizes;
  }
  total->same = same;
  return LT_OK;
}

lt_status lt_cat_batches(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                         int64_t examples) {
  lt_outline outline = lt_outline_of(parts[0], examples);
  LT_TRY(match_parts(&outline, parts, count, dim));
  LT_SCOPED_NUMBERS lt_numbers room = {0};
  for (int64_t k = 1; k < count; k++)
    LT_TRY(add_sizes(&outline.sizes[dim], lt_size_in_each(parts[k], dim), &room, examples));
  LT_TRY(lt_batch_new(result, lt_common_dtype(parts, count), &outline, NULL));
  return copy_parts(result, dim, parts, count);
}

lt_status lt_stack_batches(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                           const char *name, int64_t examples) {
  lt_outline part = lt_outline_of(parts[0], examples);
  LT_TRY(match_parts(&part, parts, count, NO_FREE_DIM));
  lt_outline outline = {.count = examples};
  for (int d = 0; d <= part.ndim; d++) {
    if (d == dim)
      LT_TRY(lt_outline_add(&outline, lt_same_for_each(count), (lt_label){.name = name}));
    if (d < part.ndim) LT_TRY(lt_outline_add(&outline, part.sizes[d], part.labels[d]));
  }
  LT_TRY(lt_batch_new(result, lt_dtype_to_store(parts, count), &outline, NULL));
  return copy_parts(result, dim, parts, count);
}

static lt_piece filled_piece(const lt_tensor *value, const lt_array *values, lt_each length) {
  return (lt_piece){.values = values, .runs = lt_runs_of(value), .length = length};
}

// Puts a piece of x between two fills. One that no example has is left out.
static lt_status copy_between_fills(const lt_tensor *result, int dim, lt_each before, lt_piece kept,
                                    lt_each after, const lt_tensor *value) {
  LT_SCOPED_ARRAY lt_array fills = {0};
  LT_TRY(pack_checked(&fills, value, lt_dtype_of(result)));
  lt_piece pieces[3];
  int count = 0;
  if (before.own || before.same > 0) pieces[count++] = filled_piece(value, &fills, before);
  pieces[count++] = kept;
  if (after.own || after.same > 0) pieces[count++] = filled_piece(value, &fills, after);
  return lt_copy_pieces(result, dim, pieces, count);
}

lt_status lt_pad_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each before,
                       lt_each after, const lt_tensor *value, int64_t examples) {
  lt_outline outline = lt_outline_of(x, examples);
  const lt_each size = outline.sizes[dim];
  LT_SCOPED_NUMBERS lt_numbers room = {0};
  LT_TRY(add_sizes(&outline.sizes[dim], before, &room, examples));
  LT_TRY(add_sizes(&outline.sizes[dim], after, &room, examples));
  if (before.own || after.own) outline.labels[dim].dynamic = true;
  LT_TRY(lt_batch_new(result, lt_dtype_of(x), &outline, NULL));
  LT_SCOPED_ARRAY lt_array values = {0};
  LT_TRY(lt_packed_vector(&values, &x->array, lt_dtype_of(x)));
  return copy_between_fills(result, dim, before, lt_whole_piece(x, &values, size), after, value);
}

// Cuts each example in two, for a shift. What is `kept` moves along, and the `rest` leaves the dim
// at one end, so that as many positions are left open at the other.
typedef struct {
  lt_each size, shift;
  lt_numbers kept, rest;
  lt_numbers skipped; // if the shifts may go either way: the rest where it is negative, and else 0
} cut;

static void release_cut(cut *c) {
  lt_numbers_release(&c->kept);
  lt_numbers_release(&c->rest);
  lt_numbers_release(&c->skipped);
}

static lt_status make_cut(cut *c, lt_task task, int64_t examples) {
  LT_TRY(lt_numbers_new(&c->kept, examples, c->size.own || c->shift.own));
  LT_TRY(lt_numbers_new(&c->rest, examples, c->size.own || c->shift.own));
  lt_fill_numbers(&c->kept, task, c);
  return LT_OK;
}

// Where `skipped` has the gap, the rest is left as 0.
static lt_status cut_to_shift(const void *argument, int64_t begin, int64_t end) {
  const cut c = *(const cut *)argument;
  for (int64_t i = begin; i < end; i++) {
    const int64_t size = lt_each_at(c.size, i);
    const int64_t by = lt_max(-size, lt_min(lt_each_at(c.shift, i), size));
    c.kept.numbers[i] = size - lt_abs(by);
    c.rest.numbers[i] = c.shift.own ? lt_max(by, 0) : lt_abs(by);
    if (c.shift.own) c.skipped.numbers[i] = lt_max(-by, 0);
  }
  return LT_OK;
}

lt_status lt_shift_batch(lt_tensor *result, lt_dtype dtype, const lt_tensor *x, int dim,
                         lt_each shift, const lt_tensor *value, int64_t examples) {
  const lt_outline outline = lt_outline_of(x, examples);
  LT_TRY(lt_batch_new(result, dtype, &outline, x));
  LT_SCOPED_ARRAY lt_array values = {0};
  LT_TRY(lt_packed_vector(&values, &x->array, dtype));
  if (lt_is_batch(x) && !lt_is_batch(value) && lt_can_slide(result, dim, shift)) {
    LT_SCOPED_ARRAY lt_array fill = {0};
    LT_TRY(pack_checked(&fill, value, dtype));
    return lt_slide_rows(result, &values, shift.same, fill.data);
  }

  __attribute__((cleanup(release_cut))) cut c = {.size = outline.sizes[dim], .shift = shift};
  if (shift.own) LT_TRY(lt_numbers_new(&c.skipped, examples, true));
  LT_TRY(make_cut(&c, cut_to_shift, examples));
  const lt_each none = lt_same_for_each(0);
  const lt_each before = shift.own || shift.same > 0 ? lt_each_of(&c.rest) : none;
  lt_each after = shift.same < 0 ? lt_each_of(&c.rest) : none;
  if (shift.own) after = lt_each_of(&c.skipped);
  lt_piece kept = lt_whole_piece(x, &values, c.size);
  kept.from = after;
  kept.length = lt_each_of(&c.kept);
  return copy_between_fills(result, dim, before, kept, after, value);
}

// From 0 to size, even if the shift is negative. Most need no division.
static int64_t wrapped(int64_t shift, int64_t size) {
  if (shift > size || shift < -size) shift = size > 0 ? shift % size : 0;
  return shift < 0 ? shift + size : shift;
}

static lt_status cut_to_roll(const void *argument, int64_t begin, int64_t end) {
  const cut c = *(const cut *)argument;
  for (int64_t i = begin; i < end; i++) {
    const int64_t size = lt_each_at(c.size, i);
    c.rest.numbers[i] = wrapped(lt_each_at(c.shift, i), size);
    c.kept.numbers[i] = size - c.rest.numbers[i];
  }
  return LT_OK;
}

lt_status lt_roll_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each shift,
                        int64_t examples) {
  const lt_outline outline = lt_outline_of(x, examples);
  LT_TRY(lt_batch_new(result, lt_dtype_of(x), &outline, x));
  LT_SCOPED_ARRAY lt_array values = {0};
  LT_TRY(lt_packed_vector(&values, &x->array, lt_dtype_of(x)));
  if (lt_is_batch(x) && lt_can_slide(result, dim, shift))
    return lt_slide_rows(result, &values, shift.same, NULL);

  __attribute__((cleanup(release_cut))) cut c = {.size = outline.sizes[dim], .shift = shift};
  LT_TRY(make_cut(&c, cut_to_roll, examples));
  lt_piece tail = lt_whole_piece(x, &values, c.size);
  lt_piece head = tail;
  tail.from = lt_each_of(&c.kept);
  tail.length = lt_each_of(&c.rest);
  head.length = tail.from;
  return lt_copy_pieces(result, dim, (lt_piece[]){tail, head}, 2);
}
