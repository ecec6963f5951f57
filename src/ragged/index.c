// A range in one dim is copied as a piece, and a mask of each example's own works on all the
// elements at once. Any other index becomes a selection from the elements of the whole batch.
#include "ragged/index.h"

#include "array/overlap.h"
#include "array/view.h"
#include "compute/map.h"
#include "compute/pick/gather.h"
#include "compute/sequence.h"
#include "defer/copy.h"
#include "ragged/chosen.h"
#include "ragged/mask.h"
#include "ragged/pieces.h"
#include "tensor/elementwise.h"
#include "tensor/gather.h"

enum { NO_DIM = -1, SEVERAL_DIMS = -2 };

// The one dim that the entries choose in.
static int indexed_dim(const lt_tensor *x, const lt_index *index) {
  int dim = NO_DIM;
  for (int d = 0; d < lt_ndim(x); d++)
    if (!lt_takes_all(&index->entries[d])) dim = dim == NO_DIM ? d : SEVERAL_DIMS;
  return dim;
}

// The mask over the leading dims of x, however it was written; or NULL.
static const lt_tensor *leading_mask(const lt_tensor *x, const lt_index *index) {
  if (index->mask) return index->mask;
  if (indexed_dim(x, index) != 0 || index->entries[0].kind != LT_INDEX_PICK) return NULL;
  const lt_tensor *picks = index->entries[0].picks;
  return lt_dtype_of(picks) == LT_BOOL && lt_ndim(picks) == 1 ? picks : NULL;
}

// Whether it has a flag for each slice of the whole batch, and those are of one size.
static bool covers_batch(const lt_tensor *mask, const lt_tensor *x) {
  if (!mask || !lt_is_batch(mask) || !lt_is_batch(x)) return false;
  const int covered = lt_ndim(mask);
  if (covered > lt_ndim(x) || x->sizes->uneven >> covered) return false;
  for (int d = 0; d < covered; d++) {
    lt_label label = lt_label_of(x, d);
    if (!lt_unify(&label, lt_label_of(mask, d))) return false;
    if (!lt_each_equal(lt_size_in_each(x, d), lt_size_in_each(mask, d), x->sizes->count))
      return false;
  }
  return true;
}

// The whole batch as a plain tensor with a row for each flag of such a mask, and an index of it.
typedef struct {
  lt_tensor rows, flags;
  lt_index index;
} flat_mask;

static void flatten_mask(flat_mask *flat, const lt_tensor *x, const lt_tensor *mask) {
  const int covered = lt_ndim(mask);
  const int64_t width = lt_product(lt_ndim(x) - covered, x->sizes->largest + covered);
  *flat = (flat_mask){.flags = {.array = mask->array}, .index = {.mask = &flat->flags}};
  lt_start_view(&flat->rows.array, &x->array);
  lt_add_dim(&flat->rows.array, lt_numel(&mask->array), width);
  if (covered < lt_ndim(x)) lt_add_dim(&flat->rows.array, width, 1);
}

// The covered dims become one, which keeps a name only if there was one of them.
static lt_status new_masked(lt_tensor *result, const lt_tensor *x, const lt_tensor *mask) {
  const int covered = lt_ndim(mask);
  LT_SCOPED_MASK lt_mask bits = {0};
  LT_SCOPED_NUMBERS lt_numbers counts = {0};
  LT_TRY(lt_mask_of(&bits, &mask->array));
  LT_TRY(lt_count_in_examples(&counts, &bits, mask->sizes));
  lt_label label = {.dynamic = true};
  if (covered == 1) label.name = lt_label_of(x, 0).name;
  if (covered == 1 && !label.name) label.name = lt_label_of(mask, 0).name;
  lt_outline outline = {.count = x->sizes->count};
  LT_TRY(lt_outline_add(&outline, lt_each_of(&counts), label));
  for (int d = covered; d < lt_ndim(x); d++)
    LT_TRY(lt_outline_add(&outline, lt_size_in_each(x, d), lt_label_of(x, d)));
  LT_TRY(lt_sizes_of_dims(&result->sizes, outline.count, outline.ndim, outline.sizes));
  return lt_set_labels(result, outline.labels);
}

static lt_status get_masked(lt_tensor *result, const lt_tensor *x, const lt_tensor *mask) {
  LT_TRY(new_masked(result, x, mask));
  flat_mask flat;
  flatten_mask(&flat, x, mask);
  LT_SCOPED_TENSOR lt_tensor taken = {0};
  LT_TRY(lt_index_get(&taken, &flat.rows, &flat.index));
  return lt_array_reshaped(&result->array, &taken.array, 1, &(int64_t){lt_numel(&taken.array)});
}

// Any other mask is taken only if it is a vector, as an entry for the first dim.
static lt_status choose(lt_choice *choice, const lt_tensor *x, const lt_index *index,
                        int64_t examples) {
  if (!index->mask) return lt_choose(choice, x, index, examples);
  if (lt_ndim(x) == 0) return LT_PER_EXAMPLE;
  const lt_index by_entry = {.entries = {{.kind = LT_INDEX_PICK, .picks = index->mask}}};
  return lt_choose(choice, x, &by_entry, examples);
}

static lt_status copy_range(const lt_tensor *result, const lt_tensor *x, int dim, lt_each from,
                            lt_each length, int64_t step) {
  LT_SCOPED_ARRAY lt_array values = {0};
  LT_TRY(lt_packed_vector(&values, &x->array, lt_dtype_of(x)));
  const lt_piece piece = {&values, lt_runs_of(x), lt_size_in_each(x, dim), from, length, step};
  return lt_copy_pieces(result, dim, &piece, 1);
}

typedef struct {
  lt_each sizes, from, length;
  int64_t *firsts;
} narrowing;

static lt_status find_firsts(const void *argument, int64_t begin, int64_t end) {
  const narrowing job = *(const narrowing *)argument;
  bool fits = true;
  for (int64_t i = begin; i < end; i++) {
    const int64_t size = lt_each_at(job.sizes, i);
    const int64_t position = lt_each_at(job.from, i);
    const int64_t first = position > 0 ? position - 1 : size + position;
    fits &= (position != 0) & (first >= 0) & (lt_each_at(job.length, i) <= size - first);
    job.firsts[i] = first;
  }
  return fits ? LT_OK : LT_PER_EXAMPLE;
}

// `firsts` counts from 0, and may borrow from `room`.
static lt_status resolve_firsts(lt_each *firsts, lt_numbers *room, narrowing job,
                                int64_t examples) {
  const lt_lengths *lengths = job.sizes.lengths;
  // If one range fits the shortest example, it fits them all.
  const bool is_one_range = lengths && !job.from.own && !job.length.own;
  if (is_one_range) job.sizes = lt_same_for_each(lengths->smallest);
  LT_TRY(lt_numbers_new(room, examples, job.sizes.own || job.from.own || job.length.own));
  job.firsts = room->numbers;
  LT_TRY(lt_parallel_for(room->count, LT_NUMBERS_AT_ONCE, find_firsts, &job));
  *firsts = lt_each_of(room);
  if (is_one_range && job.from.same < 0) *firsts = (lt_each){job.from.same, .own = lengths->sizes};
  return LT_OK;
}

lt_status lt_narrow_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each from,
                          lt_each length, int64_t examples) {
  lt_outline outline = lt_outline_of(x, examples);
  LT_SCOPED_NUMBERS lt_numbers room = {0};
  lt_each firsts;
  const narrowing job = {.sizes = outline.sizes[dim], .from = from, .length = length};
  LT_TRY(resolve_firsts(&firsts, &room, job, examples));
  outline.sizes[dim] = length;
  outline.labels[dim].dynamic = length.own != NULL;
  LT_TRY(lt_batch_new(result, lt_dtype_of(x), &outline, NULL));
  return copy_range(result, x, dim, firsts, length, 1);
}

lt_status lt_flip_batch(lt_tensor *result, const lt_tensor *x, int dim) {
  const lt_each sizes = lt_size_in_each(x, dim);
  lt_each lasts = sizes;
  lasts.same--;
  LT_TRY(lt_tensor_like(result, x, lt_dtype_of(x)));
  return copy_range(result, x, dim, lasts, sizes, -1);
}

// Whether the index is the same for every example, and leaves their only uneven dim alone.
static bool is_within_rows(const lt_tensor *x, const lt_index *index) {
  if (index->mask || !lt_is_batch(x) || !lt_has_even_rows(x->sizes)) return false;
  for (int d = 1; d < lt_ndim(x); d++) {
    const lt_index_entry *entry = &index->entries[d];
    if (entry->kind == LT_INDEX_PICK && lt_is_batch(entry->picks)) return false;
    if (entry->kind == LT_INDEX_RANGE && entry->range.varies) return false;
  }
  return lt_takes_all(&index->entries[0]);
}

// The plain index then serves for the rows of all the examples together.
static lt_status get_within_rows(lt_tensor *result, const lt_tensor *x, const lt_index *index,
                                 lt_timing timing) {
  lt_tensor rows = lt_borrowed_example(x, 0);
  rows.array = lt_joined_dims(x, 1);
  LT_SCOPED_TENSOR lt_tensor chosen = {0};
  LT_TRY(lt_index_get(&chosen, &rows, index));
  lt_outline outline = lt_outline_of(&chosen, x->sizes->count);
  outline.sizes[0] = lt_size_in_each(x, 0);
  LT_TRY(lt_sizes_of_dims(&result->sizes, outline.count, outline.ndim, outline.sizes));
  LT_TRY(lt_set_labels(result, outline.labels));
  const bool is_view = chosen.array.storage == x->array.storage;
  if (is_view) return lt_copy_to_vector(&result->array, &chosen.array, timing);
  return lt_packed_vector(&result->array, &chosen.array, lt_dtype_of(x));
}

lt_status lt_index_batch_get(lt_tensor *result, const lt_tensor *x, const lt_index *index,
                             int64_t examples, lt_timing timing) {
  const lt_tensor *mask = leading_mask(x, index);
  if (covers_batch(mask, x)) return get_masked(result, x, mask);
  if (is_within_rows(x, index)) return get_within_rows(result, x, index, timing);
  LT_SCOPED_CHOICE(choice);
  LT_TRY(choose(&choice, x, index, examples));
  LT_TRY(lt_batch_new(result, lt_dtype_of(x), &choice.outline, x));
  const int dim = index->mask ? 0 : indexed_dim(x, index);
  if (dim == NO_DIM) return lt_is_batch(x) ? lt_copy(&result->array, &x->array) : LT_PER_EXAMPLE;
  const lt_dim_choice *range = dim == SEVERAL_DIMS ? NULL : &choice.dims[dim];
  if (range && !range->ids)
    return copy_range(result, x, dim, range->from, range->length, range->step);
  return lt_read_chosen(result, &choice);
}

// A gather or a scatter along the first dim is just an index of whole rows, if the ids have size 1
// in every later dim. `picks` is then given those ids as a vector, and is otherwise left alone.
static lt_status find_picks_of_rows(lt_tensor *picks, const lt_tensor *x, int dim,
                                    const lt_tensor *ids) {
  if (dim != 0 || lt_ndim(ids) != lt_ndim(x) || lt_dtype_of(ids) == LT_BOOL) return LT_OK;
  if (lt_ndim(ids) == 1) {
    lt_tensor_share(picks, ids);
    return LT_OK;
  }
  if (!lt_is_batch(ids) || ids->names || ids->dynamic > lt_dim_bit(0)) return LT_OK;
  if (lt_row_width(ids->sizes) != 1) return LT_OK;
  const lt_each length = lt_size_in_each(ids, 0);
  LT_TRY(lt_sizes_of_dims(&picks->sizes, ids->sizes->count, 1, &length));
  picks->dynamic = ids->dynamic;
  lt_array_share(&picks->array, &ids->array);
  return LT_OK;
}

// Stacks would be small, since both the length and the count of ids may differ.
lt_status lt_gather_any(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *ids) {
  LT_SCOPED_TENSOR lt_tensor picks = {0};
  if (lt_is_batch(x) && x->sizes->uneven) LT_TRY(find_picks_of_rows(&picks, x, dim, ids));
  if (!picks.array.storage) return lt_gather_tensor(result, x, dim, ids);
  if (lt_is_batch(ids)) LT_TRY(lt_check_counts(x->sizes->count, ids->sizes->count));
  const lt_index index = {.entries = {{.kind = LT_INDEX_PICK, .picks = &picks}}};
  return lt_index_batch_get(result, x, &index, x->sizes->count, LT_NOW);
}

static bool is_one_value(const lt_tensor *value) { return !lt_is_batch(value) && !lt_ndim(value); }

static bool can_lend_elements(const lt_tensor *source, const lt_tensor *values,
                              const lt_tensor *target) {
  if (!lt_is_batch(source) || source->names || lt_is_deferred(source)) return false;
  if (lt_dtype_of(source) != lt_dtype_of(target)) return false;
  return lt_sizes_equal(source->sizes, values->sizes) &&
         !lt_may_overlap(&source->array, &target->array);
}

// `values` has its sizes and labels. This gives it the source's elements, as an assignment would.
// They lie apart from the target, and are only to be read.
static lt_status fill_values(lt_tensor *values, const lt_tensor *target, const lt_tensor *source) {
  const lt_shape flat = {.ndim = 1, .sizes = {lt_total_elements(values->sizes)}};
  if (can_lend_elements(source, values, target)) {
    lt_array_share(&values->array, &source->array);
    return LT_OK;
  }
  if (!is_one_value(source)) {
    LT_TRY(lt_vector_new(&values->array, lt_dtype_of(target), flat.sizes[0]));
    return lt_assign(values, source);
  }
  LT_SCOPED_TENSOR lt_tensor repeated = {0};
  LT_TRY(lt_realise_tensor(source));
  LT_TRY(lt_values_to_scatter(&repeated, &target->array, &flat, source));
  lt_array_share(&values->array, &repeated.array);
  return LT_OK;
}

static lt_status set_masked(const lt_tensor *x, const lt_tensor *mask, const lt_tensor *value) {
  flat_mask flat;
  flatten_mask(&flat, x, mask);
  if (is_one_value(value)) return lt_index_set(&flat.rows, &flat.index, value);
  LT_SCOPED_TENSOR lt_tensor values = {0}, rows = {0};
  LT_TRY(new_masked(&values, x, mask));
  LT_TRY(fill_values(&values, x, value));
  const int64_t shape[] = {values.sizes->rows, flat.rows.array.strides[0]};
  LT_TRY(lt_array_reshaped(&rows.array, &values.array, flat.rows.array.ndim, shape));
  return lt_index_set(&flat.rows, &flat.index, &rows);
}

// Also gives `values` the sizes and labels of what is chosen.
static lt_status choose_to_write(lt_choice *choice, lt_tensor *values, const lt_tensor *x,
                                 const lt_index *index) {
  LT_TRY(choose(choice, x, index, x->sizes->count));
  const lt_outline *outline = &choice->outline;
  LT_TRY(lt_sizes_of_dims(&values->sizes, outline->count, outline->ndim, outline->sizes));
  return lt_set_labels(values, outline->labels);
}

lt_status lt_index_batch_set(const lt_tensor *x, const lt_index *index, const lt_tensor *value) {
  const lt_tensor *mask = leading_mask(x, index);
  if (covers_batch(mask, x)) return set_masked(x, mask, value);
  LT_SCOPED_TENSOR lt_tensor values = {0};
  if (!index->mask && indexed_dim(x, index) == NO_DIM) {
    lt_tensor_share(&values, x); // which gains any names in place of x
    return lt_assign(&values, value);
  }
  LT_SCOPED_CHOICE(choice);
  LT_TRY(choose_to_write(&choice, &values, x, index));
  LT_TRY(fill_values(&values, x, value));
  return lt_write_chosen(&choice, &values, false);
}

// Gathers from the offsets of x's own elements, which gives those that a scatter writes to.
static lt_status select_along(lt_selection *selection, lt_tensor *values, const lt_tensor *x,
                              int dim, const lt_tensor *ids) {
  LT_SCOPED_TENSOR lt_tensor places = {0}, chosen = {0};
  LT_TRY(lt_tensor_like(&places, x, LT_INT64));
  LT_TRY(lt_fill_sequence(&places.array, lt_integer(0), lt_integer(1)));
  LT_TRY(lt_gather_tensor(&chosen, &places, dim, ids));
  values->sizes = lt_retain(chosen.sizes);
  int64_t *offsets = lt_retain(chosen.array.storage);
  lt_select_offsets(selection, &x->array, offsets, lt_numel(&chosen.array), 1);
  return lt_set_labels(values, lt_shape_of(&chosen).labels);
}

lt_status lt_scatter_batch(lt_tensor *x, int dim, const lt_tensor *ids, const lt_tensor *source,
                           bool add) {
  if (add && !source->weak && !lt_casts_implicitly(lt_dtype_of(source), lt_dtype_of(x)))
    return LT_PER_EXAMPLE;
  LT_SCOPED_CHOICE(choice);
  LT_SCOPED_SELECTION(selection);
  LT_SCOPED_TENSOR lt_tensor values = {0}, renamed = {0}, picks = {0};
  LT_TRY(find_picks_of_rows(&picks, x, dim, ids));
  const bool takes_rows = picks.array.storage != NULL;
  const lt_index index = {.entries = {{.kind = LT_INDEX_PICK, .picks = &picks}}};
  if (takes_rows)
    LT_TRY(choose_to_write(&choice, &values, x, &index));
  else
    LT_TRY(select_along(&selection, &values, x, dim, ids));
  lt_shape shape = lt_shape_of(&values);
  shape.labels[dim] = lt_label_of(ids, dim);
  LT_TRY(lt_set_labels(&values, shape.labels));
  LT_TRY(fill_values(&values, x, source));
  LT_TRY(lt_name_like_values(&renamed, x, dim, &values));
  if (takes_rows)
    LT_TRY(lt_write_chosen(&choice, &values, add));
  else
    LT_TRY(lt_scatter(&x->array, &selection, &values.array, add));
  lt_swap_names(x, &renamed);
  return LT_OK;
}
