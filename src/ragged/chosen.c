// Lists the offset of each slice that is chosen, for one gather or scatter over the whole batch.
// Long vectors with ids of their own need no such list.
#include "ragged/chosen.h"

#include "array/overlap.h"
#include "base/interrupt.h"
#include "compute/pick/gather.h"

enum { CACHED_BYTES = 1 << 20 }; // that fit the second-level cache

typedef struct {
  const lt_choice *choice;
  const lt_sizes *chosen;
  int64_t width; // elements in a slice
  int64_t *offsets;
} list_job;

// From 0. It is not below `size` unless the id is valid.
static inline uint64_t position_of(int64_t id, int64_t size) {
  const int64_t is_from_end = (id - 1) >> 63; // all ones, or 0; a branch might be mispredicted
  return id - 1 + (is_from_end & (size + 1));
}

static bool has_valid_ids(const lt_dim_choice *c, int64_t example, int64_t size) {
  const int64_t *ids = c->ids + lt_run_start(&c->id_runs, example);
  const int64_t count = lt_run_length(&c->id_runs, example);
  bool are_valid = true;
  for (int64_t k = 0; k < count; k++) are_valid &= position_of(ids[k], size) < (uint64_t)size;
  return are_valid;
}

// One example, while its offsets are listed.
typedef struct {
  const lt_choice *choice;
  int64_t example;
  int64_t shape[LT_MAX_DIMS];
  int64_t strides[LT_MAX_DIMS];
} walk;

// Gives the end of what it has listed.
static int64_t *list_from_dim(const walk *w, int dim, int64_t origin, int64_t *out) {
  const lt_dim_choice *c = &w->choice->dims[dim];
  const bool is_last = dim + 1 == w->choice->listed_dims;
  const int64_t *ids = c->ids ? c->ids + lt_run_start(&c->id_runs, w->example) : NULL;
  const int64_t from = lt_each_at(c->from, w->example);
  const int64_t count =
      ids ? lt_run_length(&c->id_runs, w->example) : lt_each_at(c->length, w->example);
  for (int64_t k = 0; k < count; k++) {
    const int64_t position = ids ? (int64_t)position_of(ids[k], w->shape[dim]) : from + k * c->step;
    const int64_t offset = origin + position * w->strides[dim];
    if (is_last)
      *out++ = offset;
    else
      out = list_from_dim(w, dim + 1, offset, out);
  }
  return out;
}

static lt_status list_examples(const void *argument, int64_t begin, int64_t end) {
  const list_job *job = argument;
  const lt_choice *choice = job->choice;
  const lt_runs runs = lt_runs_of(choice->x);
  int64_t *out = job->offsets + lt_example_start(job->chosen, begin) / job->width;
  walk w = {.choice = choice};
  for (w.example = begin; w.example < end; w.example++) {
    lt_get_sizes_in_example(w.shape, choice->x, w.example);
    int64_t stride = job->width;
    for (int d = choice->listed_dims - 1; d >= 0; d--) {
      const lt_dim_choice *c = &choice->dims[d];
      if (c->ids && !has_valid_ids(c, w.example, w.shape[d])) return LT_PER_EXAMPLE;
      w.strides[d] = stride;
      stride *= w.shape[d];
    }
    out = list_from_dim(&w, 0, lt_run_start(&runs, w.example), out);
  }
  return LT_OK;
}

// The usual case, of ids in the first dim alone, with less to do for each example.
static inline bool list_by_ids(list_job job, int64_t begin, int64_t end, bool has_one_id) {
  const int64_t *all_ids = job.choice->dims[0].ids;
  const lt_runs id_runs = job.choice->dims[0].id_runs;
  const lt_runs runs = lt_runs_of(job.choice->x);
  const lt_each sizes = lt_size_in_each(job.choice->x, 0);
  int64_t *out = job.offsets + lt_example_start(job.chosen, begin) / job.width;
  bool are_valid = true;
  for (int64_t i = begin; i < end; i++) {
    const int64_t *ids = all_ids + (has_one_id ? i * id_runs.pitch : lt_run_start(&id_runs, i));
    const int64_t count = has_one_id ? 1 : lt_run_length(&id_runs, i);
    const int64_t origin = lt_run_start(&runs, i);
    const int64_t size = lt_each_at(sizes, i);
    for (int64_t k = 0; k < count; k++) {
      const uint64_t position = position_of(ids[k], size);
      are_valid &= position < (uint64_t)size;
      *out++ = origin + (int64_t)position * job.width;
    }
  }
  return are_valid;
}

static lt_status list_rows_by_ids(const void *argument, int64_t begin, int64_t end) {
  const list_job *job = argument;
  const lt_runs *id_runs = &job->choice->dims[0].id_runs;
  const lt_sizes *sizes = job->choice->x->sizes;
  if (id_runs->starts && sizes && sizes->lengths[0]) {
    const lt_id_runs runs = {.ids = job->choice->dims[0].ids,
                             .id_starts = id_runs->starts + begin,
                             .origins = sizes->runs.starts + begin,
                             .sizes = sizes->lengths[0]->sizes + begin,
                             .count = end - begin,
                             .stride = job->width};
    return lt_picks.offsets_in_runs(job->offsets, &runs) ? LT_OK : LT_PER_EXAMPLE;
  }
  const bool has_one_id = !id_runs->starts && id_runs->length == 1;
  const bool are_valid =
      has_one_id ? list_by_ids(*job, begin, end, true) : list_by_ids(*job, begin, end, false);
  return are_valid ? LT_OK : LT_PER_EXAMPLE;
}

// Checks the ids, and selects what is chosen from `values`.
static lt_status select_chosen(lt_selection *selection, const lt_choice *choice,
                               const lt_array *values, const lt_sizes *chosen) {
  enum { COST_OF_A_DIM = 4 };
  const int listed = choice->listed_dims;
  const int64_t width = lt_product(lt_ndim(choice->x) - listed, lt_sizes_of(choice->x) + listed);
  if (listed == 0 || width == 0) return LT_PER_EXAMPLE;
  list_job job = {.choice = choice, .chosen = chosen, .width = width};
  const int64_t count = lt_total_elements(chosen) / width;
  LT_ALLOC(job.offsets, count);
  lt_select_offsets(selection, values, job.offsets, count, width);
  const lt_task task = listed == 1 && choice->dims[0].ids ? list_rows_by_ids : list_examples;
  const int64_t work = 1 + count / chosen->count + (int64_t)COST_OF_A_DIM * listed;
  return lt_parallel_for(chosen->count, lt_grain(work), task, &job);
}

// Whether vectors have many ids of their own, but none so many that threads should share them.
static bool has_own_ids(const lt_choice *choice, const lt_tensor *chosen) {
  if (!lt_is_batch(choice->x) || lt_ndim(choice->x) != 1 || !choice->dims[0].id_runs.starts)
    return false;
  if (!lt_has_long_examples(chosen)) return false;
  const int64_t most = lt_product(lt_ndim(chosen), lt_sizes_of(chosen));
  return most <= lt_max(LT_CHUNK_WORK, lt_total_elements(chosen->sizes) / lt_threads());
}

typedef struct {
  const lt_choice *choice;
  lt_element_loop move;   // or NULL, only to check the ids
  const lt_array *packed; // a vector with an element for each id
} own_ids_job;

// It fails at any id that does not count from 1.
static lt_status move_by_own_ids(const void *argument, int64_t begin, int64_t end) {
  const own_ids_job job = *(const own_ids_job *)argument;
  const lt_tensor *x = job.choice->x;
  const int64_t *id_starts = job.choice->dims[0].id_runs.starts;
  const int64_t step = job.packed->strides[0];
  for (int64_t i = begin; i < end; i++) {
    const lt_elements e = {.origin = lt_element(&x->array, lt_example_start(x->sizes, i)),
                           .ids = job.choice->dims[0].ids + id_starts[i],
                           .n = id_starts[i + 1] - id_starts[i],
                           .base = 1,
                           .count = lt_example_rows(x->sizes, i),
                           .stride = 1};
    const lt_id_scale scale = {.base = 1, .count = e.count, .stride = 1};
    // Memory comes sooner in order than at the ids, if those will need most of it.
    const int64_t bytes = e.count * lt_dtype_size(x->array.dtype);
    if (job.move && bytes <= lt_min(CACHED_BYTES, e.n * LT_CACHE_LINE))
      lt_prefetch(e.origin, bytes);
    if (!job.move && !lt_picks.offsets_of_ids(NULL, e.ids, e.n, scale)) return LT_PER_EXAMPLE;
    if (job.move && job.move(&e, lt_element(job.packed, id_starts[i] * step), step) < e.n)
      return LT_PER_EXAMPLE;
  }
  return LT_OK;
}

static lt_status run_on_own_ids(const lt_choice *choice, lt_element_loop move,
                                const lt_array *packed) {
  const lt_effort effort = {.per_element = 2, .per_run = 16};
  const own_ids_job job = {.choice = choice, .move = move, .packed = packed};
  return lt_share_runs(&choice->dims[0].id_runs, effort, move_by_own_ids, &job);
}

// The ids of all the examples can then pick from it together.
static bool picks_rows_of_plain(const lt_choice *choice) {
  const lt_dim_choice *first = &choice->dims[0];
  if (lt_is_batch(choice->x) || choice->listed_dims != 1 || !first->ids) return false;
  return first->id_runs.starts || first->id_runs.pitch > 0;
}

static lt_status read_rows_of_plain(const lt_tensor *result, const lt_choice *choice) {
  const lt_array *x = &choice->x->array;
  const lt_id_rule rule = lt_positions_in(x->shape[0]);
  LT_SCOPED_SELECTION(selection);
  LT_TRY(lt_select_ids(&selection, x, 0, &choice->dims[0].own_ids.array, &rule));
  return lt_gather(&result->array, &selection);
}

lt_status lt_read_chosen(const lt_tensor *result, const lt_choice *choice) {
  if (picks_rows_of_plain(choice)) return read_rows_of_plain(result, choice);
  const lt_dtype dtype = lt_dtype_of(result);
  if (has_own_ids(choice, result)) {
    const lt_status status = run_on_own_ids(choice, lt_picks.take_elements[dtype], &result->array);
    if (status != LT_PER_EXAMPLE) return status;
  }
  LT_SCOPED_ARRAY lt_array values = {0};
  LT_TRY(lt_packed_vector(&values, &choice->x->array, dtype));
  LT_SCOPED_SELECTION(selection);
  LT_TRY(select_chosen(&selection, choice, &values, result->sizes));
  return lt_gather(&result->array, &selection);
}

// No write may change an id, or come before a bad one.
static bool can_write_by_own_ids(const lt_choice *choice, const lt_tensor *values) {
  if (!has_own_ids(choice, values)) return false;
  if (lt_may_overlap(&choice->x->array, &choice->dims[0].own_ids.array)) return false;
  return run_on_own_ids(choice, NULL, &values->array) == LT_OK;
}

typedef struct {
  const lt_selection *selection;
  const lt_tensor *values;
  lt_put_loop put;
} write_job;

// No two examples have an element in common, so threads can take any of them.
static lt_status write_examples(const void *argument, int64_t begin, int64_t end) {
  const write_job *job = argument;
  const lt_array *values = &job->values->array;
  const int64_t width = job->selection->width;
  const int64_t step = values->strides[0];
  const int64_t first = lt_example_start(job->values->sizes, begin);
  const lt_slices slices = {.origin = job->selection->outer.data,
                            .offsets = job->selection->offsets + first / width,
                            .count = (lt_example_start(job->values->sizes, end) - first) / width,
                            .width = width,
                            .step = 1};
  job->put(&slices, (lt_grid){lt_element(values, first * step), width * step, step}, NULL);
  return LT_OK;
}

lt_status lt_write_chosen(const lt_choice *choice, const lt_tensor *values, bool add) {
  const lt_array *x = &choice->x->array;
  if (can_write_by_own_ids(choice, values)) {
    LT_UNINTERRUPTED;
    const lt_element_loop *loops = add ? lt_picks.add_elements : lt_picks.put_elements;
    return run_on_own_ids(choice, loops[x->dtype], &values->array);
  }
  LT_SCOPED_SELECTION(selection);
  LT_TRY(select_chosen(&selection, choice, x, values->sizes));
  LT_UNINTERRUPTED;
  const write_job job = {&selection, values, add ? lt_picks.add[x->dtype] : lt_picks.put[x->dtype]};
  const lt_effort effort = {.per_element = 2, .per_run = 1};
  return lt_share_runs(&values->sizes->runs, effort, write_examples, &job);
}
