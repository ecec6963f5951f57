// Each thread takes a few thousand examples, which stay in its cache while it sorts them into
// groups. A group is copied to a stack, run, and copied out to its places.
#include "tensor/stacks.h"

#include <string.h>

#include "array/view.h"
#include "base/cpu.h"
#include "base/short_copy.h"
#include "tensor/batch.h"
#include "tensor/groups.h"
#include "tensor/labels.h"

enum {
  MOST_TENSORS = LT_MOST_STACKED_INPUTS + LT_MOST_STACKED_OUTPUTS,
  WORTH_A_RUN = 4096, // bytes in an example, which would take longer to copy than to run alone
};

// The outputs come first among the tensors, and then the inputs.
typedef struct {
  const lt_stacking *stacking;
  const lt_tensor *tensors[MOST_TENSORS];
  int count;
  lt_traits traits;
} stacking_job;

// Some examples of one shape, in rising order.
typedef struct {
  const int64_t *examples;
  int64_t count;
} members;

static int64_t bytes_in_example(const lt_tensor *t, int64_t example) {
  if (!lt_is_batch(t)) return 0; // it is never copied
  return lt_run_length(&t->sizes->runs, example) * lt_dtype_size(lt_dtype_of(t));
}

static char *example_data(const lt_tensor *batch, int64_t example) {
  return lt_element(&batch->array, lt_example_start(batch->sizes, example));
}

// Examples that follow one another are a stack as they lie.
static void stack_in_place(lt_array *stack, const lt_tensor *t, int64_t first, int64_t count) {
  const lt_array example = lt_example(t, first);
  lt_start_view(stack, &example);
  lt_add_dim(stack, count, lt_is_batch(t) ? lt_numel(&example) : 0);
  lt_add_dims(stack, &example, lt_all_dims(example.ndim));
}

static lt_status run(const stacking_job *job, const lt_array *stacks) {
  const lt_stacking *stacking = job->stacking;
  return stacking->run(stacking->args, stacks, stacks + stacking->output_count);
}

static lt_status run_in_place(const stacking_job *job, int64_t first, int64_t count) {
  lt_array stacks[MOST_TENSORS];
  for (int k = 0; k < job->count; k++) stack_in_place(&stacks[k], job->tensors[k], first, count);
  return run(job, stacks);
}

static void copy_to_stack(char *stack, const lt_tensor *batch, members group) {
  const int64_t bytes = bytes_in_example(batch, group.examples[0]);
  const int64_t size = lt_dtype_size(lt_dtype_of(batch));
  const lt_runs runs = batch->sizes->runs;
  const char *data = batch->array.data;
  for (int64_t i = 0; i < group.count; i++)
    lt_copy_exactly(stack + i * bytes, data + lt_run_start(&runs, group.examples[i]) * size, bytes);
}

static void copy_from_stack(const char *stack, const lt_tensor *batch, members group) {
  const int64_t bytes = bytes_in_example(batch, group.examples[0]);
  const int64_t size = lt_dtype_size(lt_dtype_of(batch));
  const lt_runs runs = batch->sizes->runs;
  char *data = batch->array.data;
  for (int64_t i = 0; i < group.count; i++)
    lt_copy_exactly(data + lt_run_start(&runs, group.examples[i]) * size, stack + i * bytes, bytes);
}

static int64_t bytes_in_stack(const lt_tensor *t, members group) {
  const int64_t bytes = group.count * bytes_in_example(t, group.examples[0]);
  return lt_ceil_div(bytes, LT_CACHE_LINE) * LT_CACHE_LINE;
}

// Memory that the groups of a chunk use in turn.
typedef struct {
  char *bytes;
  int64_t size;
} room;

static void release_room(room *r) { lt_release(r->bytes); }

static lt_status make_room(room *r, const stacking_job *job, members group) {
  int64_t size = 0;
  for (int k = 0; k < job->count; k++) size += bytes_in_stack(job->tensors[k], group);
  if (r->bytes && size <= r->size) return LT_OK;
  r->size = 2 * size;
  return lt_resize(&r->bytes, 0, r->size, 1);
}

static lt_status run_on_copies(const stacking_job *job, members group, room *r) {
  const int outputs = job->stacking->output_count;
  LT_TRY(make_room(r, job, group));
  lt_array stacks[MOST_TENSORS];
  char *next = r->bytes;
  for (int k = 0; k < job->count; k++) {
    const lt_tensor *t = job->tensors[k];
    stack_in_place(&stacks[k], t, group.examples[0], group.count);
    if (!lt_is_batch(t)) continue;
    stacks[k].storage = NULL;
    stacks[k].data = next;
    if (k >= outputs) copy_to_stack(next, t, group);
    next += bytes_in_stack(t, group);
  }
  LT_TRY(run(job, stacks));
  for (int k = 0; k < outputs; k++) copy_from_stack(stacks[k].data, job->tensors[k], group);
  return LT_OK;
}

static lt_status run_group(const stacking_job *job, members group, room *r) {
  const int64_t first = group.examples[0];
  const bool is_consecutive = group.examples[group.count - 1] - first < group.count;
  if (is_consecutive) return run_in_place(job, first, group.count);
  int64_t bytes = 0;
  for (int k = 0; k < job->count; k++) bytes += bytes_in_example(job->tensors[k], first);
  if (bytes < WORTH_A_RUN) return run_on_copies(job, group, r);
  for (int64_t i = 0; i < group.count; i++) LT_TRY(run_in_place(job, group.examples[i], 1));
  return LT_OK;
}

// Lists the examples group by group, and sets where each group ends in that list.
static void sort_by_group(int64_t *sorted, int64_t *ends, const lt_groups *groups, int64_t begin,
                          int64_t count) {
  memset(ends, 0, groups->count * sizeof *ends);
  for (int64_t i = 0; i < count; i++) ends[groups->of[i]]++;
  int64_t start = 0;
  for (int64_t group = 0; group < groups->count; group++) {
    const int64_t size = ends[group];
    ends[group] = start; // it moves on to the end as the group is listed
    start += size;
  }
  for (int64_t i = 0; i < count; i++) sorted[ends[groups->of[i]]++] = begin + i;
}

// The groups jump about in the chunk, so it is brought into the cache in order first.
static void prefetch_examples(const lt_tensor *t, int64_t begin, int64_t end) {
  enum { MOST_BYTES = 256 << 10 };
  if (!lt_is_batch(t)) return;
  const int64_t bytes = example_data(t, end) - example_data(t, begin);
  if (bytes <= MOST_BYTES) lt_prefetch(example_data(t, begin), bytes);
}

static lt_status run_chunk(const void *argument, int64_t begin, int64_t end) {
  const stacking_job *job = argument;
  const int64_t count = end - begin;
  if (count == 1 || job->traits.count == 0) return run_in_place(job, begin, count);
  LT_SCOPED_GROUPS lt_groups groups = {0};
  LT_TRY(lt_find_groups(&groups, &job->traits, begin, end));
  LT_SCOPED int64_t *sorted = NULL;
  LT_ALLOC(sorted, count + groups.count);
  int64_t *ends = sorted + count;
  sort_by_group(sorted, ends, &groups, begin, count);
  for (int k = 0; k < job->count; k++) prefetch_examples(job->tensors[k], begin, end);
  __attribute__((cleanup(release_room))) room r = {0};
  int64_t start = 0;
  for (int64_t group = 0; group < groups.count; group++) {
    LT_TRY(run_group(job, (members){sorted + start, ends[group] - start}, &r));
    start = ends[group];
  }
  return LT_OK;
}

// Large chunks make large groups. So a costly operation gets smaller ones only as far as it takes
// to have a few for the threads.
static lt_effort effort_of(const lt_sizes *sizes, int cost) {
  enum { PER_EXAMPLE = 8, FEW_CHUNKS = 8 };
  const int64_t work = lt_total_elements(sizes) + PER_EXAMPLE * sizes->count;
  const int64_t scale = lt_min(cost, lt_ceil_div((int64_t)FEW_CHUNKS * LT_CHUNK_WORK, work + 1));
  return (lt_effort){.per_element = scale, .per_run = PER_EXAMPLE * scale};
}

lt_status lt_run_on_stacks(const lt_stacking *stacking) {
  stacking_job job = {.stacking = stacking, .tensors = {stacking->outputs[0]}};
  for (int k = 0; k < stacking->output_count; k++) job.tensors[job.count++] = stacking->outputs[k];
  for (int k = 0; k < stacking->input_count; k++) job.tensors[job.count++] = stacking->inputs[k];
  for (int k = 0; k < job.count; k++) {
    if (lt_ndim(job.tensors[k]) == LT_MAX_DIMS) return LT_PER_EXAMPLE;
    lt_add_shape_traits(&job.traits, job.tensors[k]);
  }
  const lt_sizes *sizes = lt_largest_sizes(job.tensors[0]->sizes, job.tensors, job.count);
  return lt_share_runs(&sizes->runs, effort_of(sizes, stacking->cost), run_chunk, &job);
}

static lt_status measure_example(lt_shape *shape, lt_measure measure, const void *args,
                                 const lt_tensor *const *inputs, int input_count, int64_t example) {
  lt_tensor examples[LT_MOST_STACKED_INPUTS];
  for (int k = 0; k < input_count; k++) examples[k] = lt_borrowed_example(inputs[k], example);
  if (measure(args, shape, examples) != LT_OK) return LT_PER_EXAMPLE;
  return lt_check_shape(shape->ndim, shape->sizes) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}

lt_status lt_batch_measured(lt_tensor *result, lt_dtype dtype, lt_measure measure, const void *args,
                            const lt_tensor *const *inputs, int input_count) {
  lt_traits traits = {0};
  const lt_tensor *model = inputs[0]; // the first batch
  for (int k = 0; k < input_count; k++) {
    lt_add_shape_traits(&traits, inputs[k]);
    if (!lt_is_batch(model)) model = inputs[k];
  }
  LT_SCOPED_GROUPS lt_groups groups = {0};
  LT_TRY(lt_find_groups(&groups, &traits, 0, traits.count > 0 ? model->sizes->count : 1));
  LT_SCOPED lt_sizes *of_groups = NULL;
  lt_shape shape = {0}; // its rank and labels are the same for every group
  for (int64_t group = 0; group < groups.count; group++) {
    LT_TRY(measure_example(&shape, measure, args, inputs, input_count, groups.first[group]));
    if (!of_groups) LT_TRY(lt_sizes_new(&of_groups, groups.count, shape.ndim));
    lt_draft_shape(of_groups, group, shape.sizes);
  }
  LT_TRY(lt_sizes_finish(of_groups));
  LT_TRY(lt_sizes_by_group(&result->sizes, of_groups, &groups, model->sizes));
  return lt_batch_allocate(result, dtype, shape.labels);
}
