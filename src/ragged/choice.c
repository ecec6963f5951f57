// Works out the positions in each dim, and the outline of what they choose together.
#include "ragged/choice.h"

#include "ragged/mask.h"

void lt_choice_release(lt_choice *choice) {
  for (int d = 0; d < choice->dim_count; d++) {
    lt_numbers_release(&choice->dims[d].own_from);
    lt_numbers_release(&choice->dims[d].own_length);
    lt_tensor_release(&choice->dims[d].own_ids);
  }
}

static lt_each end_of_range(int64_t same, const int64_t *own) {
  return own ? lt_own_for_each(own) : lt_same_for_each(same);
}

typedef struct {
  const lt_dim_choice *choice;
  lt_each size, from, to;
} ranges_job;

static inline void resolve_with_step(ranges_job job, int64_t step, int64_t begin, int64_t end) {
  int64_t *firsts = job.choice->own_from.numbers;
  int64_t *lengths = job.choice->own_length.numbers;
  for (int64_t i = begin; i < end; i++) {
    const lt_range own = {
        .from = lt_each_at(job.from, i), .to = lt_each_at(job.to, i), .step = step};
    lengths[i] = lt_resolve_range(own, lt_each_at(job.size, i), &firsts[i]);
  }
}

static lt_status resolve_some(const void *argument, int64_t begin, int64_t end) {
  const ranges_job *job = argument;
  if (job->choice->step == 1)
    resolve_with_step(*job, 1, begin, end);
  else
    resolve_with_step(*job, job->choice->step, begin, end);
  return LT_OK;
}

// `largest` is the most that the size can be.
static lt_status resolve_ranges(lt_dim_choice *c, const lt_range *range, lt_each size,
                                int64_t largest, int64_t examples) {
  const lt_each from = end_of_range(range->from, range->own_from);
  const lt_each to = end_of_range(range->to, range->own_to);
  LT_TRY(lt_numbers_new(&c->own_from, examples, size.own || from.own || to.own));
  LT_TRY(lt_numbers_new(&c->own_length, examples, size.own || from.own || to.own));
  // A step that is too long ever to be taken might overflow.
  c->step = lt_max(-largest - 1, lt_min(range->step, largest + 1));
  lt_fill_numbers(&c->own_length, resolve_some, &(ranges_job){c, size, from, to});
  c->from = lt_each_of(&c->own_from);
  c->length = lt_each_of(&c->own_length);
  return LT_OK;
}

static lt_status ids_of_mask(lt_tensor *ids, const lt_tensor *mask) {
  if (lt_is_batch(mask)) return lt_nonzero_batch(ids, mask, true);
  LT_SCOPED_MASK lt_mask bits = {0};
  LT_TRY(lt_mask_of(&bits, &mask->array));
  LT_TRY(lt_vector_new(&ids->array, LT_INT64, bits.count));
  lt_mask_list(&bits, 1, (int64_t *)ids->array.data);
  return LT_OK;
}

static lt_status choose_by_mask(lt_choice *choice, int dim, const lt_tensor *mask) {
  lt_dim_choice *c = &choice->dims[dim];
  lt_outline *outline = &choice->outline;
  lt_label label = lt_label_of(choice->x, dim);
  if (lt_ndim(mask) != 1 || !lt_unify(&label, lt_label_of(mask, 0))) return LT_PER_EXAMPLE;
  if (!lt_each_equal(lt_size_in_each(mask, 0), lt_size_in_each(choice->x, dim), outline->count))
    return LT_PER_EXAMPLE;
  LT_TRY(ids_of_mask(&c->own_ids, mask));
  c->ids = (const int64_t *)c->own_ids.array.data;
  c->id_runs = lt_runs_of(&c->own_ids);
  label.dynamic = true;
  return lt_outline_add(outline, lt_size_in_each(&c->own_ids, 0), label);
}

static lt_status choose_by_ids(lt_choice *choice, int dim, const lt_tensor *ids) {
  lt_dim_choice *c = &choice->dims[dim];
  LT_TRY(lt_whole_numbers(&c->own_ids.array, ids));
  c->ids = (const int64_t *)c->own_ids.array.data;
  c->id_runs = lt_runs_of(ids);
  for (int d = 0; d < lt_ndim(ids); d++) {
    const lt_label label = lt_label_of_ids(ids, d, lt_label_of(choice->x, dim));
    LT_TRY(lt_outline_add(&choice->outline, lt_size_in_each(ids, d), label));
  }
  return LT_OK;
}

static lt_status choose_in_dim(lt_choice *choice, int dim, const lt_index_entry *entry) {
  lt_dim_choice *c = &choice->dims[dim];
  const lt_each size = lt_size_in_each(choice->x, dim);
  lt_label label = lt_label_of(choice->x, dim);
  switch (lt_takes_all(entry) ? LT_INDEX_ALL : entry->kind) {
  case LT_INDEX_AT:
    c->ids = &entry->position;
    c->id_runs.length = 1;
    return LT_OK;
  case LT_INDEX_PICK:
    if (lt_dtype_of(entry->picks) == LT_BOOL) return choose_by_mask(choice, dim, entry->picks);
    return choose_by_ids(choice, dim, entry->picks);
  case LT_INDEX_RANGE:
    LT_TRY(
        resolve_ranges(c, &entry->range, size, lt_sizes_of(choice->x)[dim], choice->outline.count));
    label.dynamic |= entry->range.varies;
    return lt_outline_add(&choice->outline, c->length, label);
  default:
    c->length = size;
    c->step = 1;
    return lt_outline_add(&choice->outline, size, label);
  }
}

lt_status lt_choose(lt_choice *choice, const lt_tensor *x, const lt_index *index,
                    int64_t examples) {
  choice->x = x;
  choice->outline.count = examples;
  choice->outline.ndim = 0;
  choice->listed_dims = 0;
  for (int d = 0; d < lt_ndim(x); d++) {
    choice->dims[choice->dim_count++] = (lt_dim_choice){0};
    LT_TRY(choose_in_dim(choice, d, &index->entries[d]));
    const bool is_listed = !lt_takes_all(&index->entries[d]) || lt_size_in_each(x, d).own;
    if (is_listed) choice->listed_dims = d + 1;
  }
  return LT_OK;
}
