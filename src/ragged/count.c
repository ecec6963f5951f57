// Distinct values, and counts of ids.
#include "ragged/count.h"

#include <string.h>

#include "array/view.h"
#include "compute/map.h"
#include "compute/order/unique.h"
#include "ragged/mask.h"
#include "tensor/along.h"
#include "tensor/search.h"

// The same elements, with each example as a vector.
static lt_status as_vectors(lt_tensor *vectors, const lt_tensor *x) {
  lt_array_share(&vectors->array, &x->array);
  if (lt_ndim(x) == 1) {
    vectors->sizes = lt_retain(x->sizes);
    return LT_OK;
  }
  LT_SCOPED_NUMBERS lt_numbers lengths = {0};
  LT_TRY(lt_numbers_new(&lengths, x->sizes->count, x->sizes->uneven));
  for (int64_t i = 0; i < lengths.count; i++)
    lengths.numbers[i] = lt_run_length(&x->sizes->runs, i);
  const lt_each length = lt_each_of(&lengths);
  return lt_sizes_of_dims(&vectors->sizes, x->sizes->count, 1, &length);
}

// A value is the first of its kind if it starts an example, or follows another number than itself.
static lt_status mark_firsts(lt_array *firsts, const lt_tensor *sorted) {
  const lt_array *values = &sorted->array;
  const int64_t count = values->shape[0];
  LT_TRY(lt_vector_new(firsts, LT_BOOL, count));
  if (count == 0) return LT_OK;
  const lt_array rest = lt_narrowed(firsts, 0, 1, count - 1);
  const lt_array later = lt_narrowed(values, 0, 1, count - 1);
  const lt_array earlier = lt_narrowed(values, 0, 0, count - 1);
  const lt_dtype work = lt_computed_as(values->dtype);
  lt_chain chain;
  lt_chain_start(&chain);
  const int pair[] = {lt_chain_input(&chain, &later, work), lt_chain_input(&chain, &earlier, work)};
  const int differs = lt_chain_map(&chain, LT_OP_ne, work, pair);
  if (lt_is_float(work)) {
    const int follows_nan = lt_chain_map(&chain, LT_OP_isnan, work, &pair[1]);
    lt_chain_map(&chain, LT_OP_gt, LT_BOOL, (int[]){differs, follows_nan});
  }
  LT_TRY(lt_run_chain(&chain, &rest));
  for (int64_t i = 0; i < sorted->sizes->count; i++) {
    const int64_t start = lt_example_start(sorted->sizes, i);
    if (start < count) firsts->data[start] = true;
  }
  return LT_OK;
}

static lt_status unique_by_sorting(lt_tensor *values, lt_tensor *counts, const lt_tensor *x) {
  LT_SCOPED_TENSOR lt_tensor vectors = {0}, sorted = {0};
  LT_TRY(as_vectors(&vectors, x));
  LT_TRY(lt_along_tensor(&sorted, (lt_along){.op = LT_SORT}, &vectors, 0));
  LT_SCOPED_ARRAY lt_array firsts = {0};
  LT_SCOPED_MASK lt_mask starts = {0};
  LT_SCOPED_NUMBERS lt_numbers lengths = {0};
  LT_TRY(mark_firsts(&firsts, &sorted));
  LT_TRY(lt_mask_of(&starts, &firsts));
  LT_TRY(lt_count_in_examples(&lengths, &starts, sorted.sizes));
  const lt_outline outline = {x->sizes->count, 1, {lt_each_of(&lengths)}, {{.dynamic = true}}};
  LT_TRY(lt_batch_new(values, lt_dtype_of(x), &outline, NULL));
  lt_mask_take(&values->array, &sorted.array, &starts);
  if (!counts) return LT_OK;
  counts->sizes = lt_retain(values->sizes);
  LT_TRY(lt_set_labels(counts, outline.labels));
  return lt_measure_runs(&counts->array, &starts);
}

// A plain result for each example.
typedef struct {
  lt_tensor *tensors;
  int64_t count;
} result_list;

static void release_list(result_list *list) {
  for (int64_t i = 0; i < list->count; i++) lt_tensor_release(&list->tensors[i]);
  lt_release(list->tensors);
}

static lt_status start_list(result_list *list, int64_t count) {
  LT_ALLOC(list->tensors, count);
  memset(list->tensors, 0, count * sizeof *list->tensors);
  list->count = count;
  return LT_OK;
}

static lt_status batch_of_list(lt_tensor *result, const result_list *list) {
  LT_SCOPED const lt_tensor **examples = lt_alloc(list->count, sizeof(const lt_tensor *));
  if (!examples) return LT_ERROR;
  for (int64_t i = 0; i < list->count; i++) examples[i] = &list->tensors[i];
  return lt_batch_of(result, examples, list->count);
}

typedef struct {
  const lt_tensor *x;
  lt_tensor *values, *counts; // for each example; `counts` may be NULL
} unique_job;

static lt_status unique_of_examples(const void *argument, int64_t begin, int64_t end) {
  const unique_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    const lt_tensor example = lt_borrowed_example(job->x, i);
    LT_TRY(lt_unique_tensor(&job->values[i], job->counts ? &job->counts[i] : NULL, &example));
  }
  return LT_OK;
}

// A long example may have so few values that they are better counted than sorted.
static lt_status unique_one_by_one(lt_tensor *values, lt_tensor *counts, const lt_tensor *x) {
  __attribute__((cleanup(release_list))) result_list value_list = {0}, count_list = {0};
  LT_TRY(start_list(&value_list, x->sizes->count));
  if (counts) LT_TRY(start_list(&count_list, x->sizes->count));
  const unique_job job = {x, value_list.tensors, count_list.tensors};
  const lt_effort effort = {.per_element = 8, .per_run = LT_COST_OF_A_CALL};
  LT_TRY(lt_share_runs(&x->sizes->runs, effort, unique_of_examples, &job));
  LT_TRY(batch_of_list(values, &value_list));
  return counts ? batch_of_list(counts, &count_list) : LT_OK;
}

lt_status lt_unique_batch(lt_tensor *values, lt_tensor *counts, const lt_tensor *x) {
  if (lt_has_long_examples(x)) return unique_one_by_one(values, counts, x);
  return unique_by_sorting(values, counts, x);
}

typedef struct {
  const lt_tensor *result;
  const int64_t *ids;
  lt_runs id_runs;
  int64_t base;
} bincount_job;

static lt_status count_ids(const void *argument, int64_t begin, int64_t end) {
  const bincount_job job = *(const bincount_job *)argument;
  const lt_runs *bins = &job.result->sizes->runs;
  int64_t *all_counts = (int64_t *)job.result->array.data;
  const int64_t first_bin = lt_run_start(bins, begin);
  memset(all_counts + first_bin, 0, (lt_run_start(bins, end) - first_bin) * sizeof(int64_t));
  for (int64_t i = begin; i < end; i++) {
    const int64_t *ids = job.ids + lt_run_start(&job.id_runs, i);
    const int64_t count = lt_run_length(&job.id_runs, i);
    int64_t *counts = all_counts + lt_run_start(bins, i);
    const uint64_t n = lt_run_length(bins, i);
    for (int64_t k = 0; k < count; k++) {
      const uint64_t bin = ids[k] - job.base;
      if (bin >= n) return LT_PER_EXAMPLE;
      counts[bin]++;
    }
  }
  return LT_OK;
}

lt_status lt_bincount_batch(lt_tensor *result, const lt_tensor *ids, lt_each n, int64_t base,
                            int64_t examples) {
  LT_SCOPED_ARRAY lt_array numbers = {0};
  LT_TRY(lt_whole_numbers(&numbers, ids));
  const lt_outline outline = {examples, 1, {n}, {{.dynamic = n.own != NULL}}};
  LT_TRY(lt_batch_new(result, LT_INT64, &outline, NULL));
  const bincount_job job = {result, (const int64_t *)numbers.data, lt_runs_of(ids), base};
  const lt_runs *runs = lt_is_batch(ids) ? &ids->sizes->runs : &result->sizes->runs;
  const lt_effort effort = {.per_element = 2, .per_run = 8 + result->array.shape[0] / examples};
  return lt_share_runs(runs, effort, count_ids, &job);
}
