// Each thread takes a few thousand examples, and deals them out to a stack for each shape. It runs
// the stacks while they are in its cache, and then collects the results in the examples' order.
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

// The examples of a chunk that have one shape.
typedef struct {
  int64_t count;
  bool is_stacked; // or else each is run where it lies
} group;

// One thread's examples, and their stacks.
typedef struct {
  const stacking_job *job;
  int64_t begin, end;
  lt_groups grouping;
  group *groups;
  char *room; // for all the stacks
  char *room_end;
  char **stacks;  // for each tensor, and then for each group: where its stack starts
  char **cursors; // for each group: the next example of the stack in hand
} chunk;

static void release_chunk(chunk *c) {
  lt_groups_release(&c->grouping);
  lt_release(c->groups);
  lt_release(c->room);
  lt_release(c->stacks);
}

static lt_status find_groups(chunk *c) {
  const stacking_job *job = c->job;
  LT_TRY(lt_find_groups(&c->grouping, &job->traits, c->begin, c->end));
  LT_ALLOC(c->groups, c->grouping.count);
  memset(c->groups, 0, c->grouping.count * sizeof *c->groups);
  for (int64_t i = 0; i < c->end - c->begin; i++) c->groups[c->grouping.of[i]].count++;
  for (int64_t g = 0; g < c->grouping.count; g++) {
    int64_t bytes = 0;
    for (int k = 0; k < job->count; k++)
      bytes += bytes_in_example(job->tensors[k], c->grouping.first[g]);
    c->groups[g].is_stacked = c->groups[g].count > 1 && bytes < WORTH_A_RUN;
  }
  return LT_OK;
}

// A short copy may run on past the end of the stack.
static int64_t room_for_stack(const chunk *c, int tensor, int64_t g) {
  if (!c->groups[g].is_stacked) return 0;
  const int64_t bytes = bytes_in_example(c->job->tensors[tensor], c->grouping.first[g]);
  return lt_ceil_div(c->groups[g].count * bytes + LT_SHORT_RUN, LT_CACHE_LINE) * LT_CACHE_LINE;
}

static char **stacks_of(const chunk *c, int tensor) {
  return c->stacks + tensor * c->grouping.count;
}

static lt_status lay_out_stacks(chunk *c) {
  const int tensors = c->job->count;
  int64_t size = 0;
  for (int k = 0; k < tensors; k++)
    for (int64_t g = 0; g < c->grouping.count; g++) size += room_for_stack(c, k, g);
  LT_ALLOC(c->room, size);
  LT_ALLOC(c->stacks, (tensors + 1) * c->grouping.count);
  c->cursors = stacks_of(c, tensors);
  c->room_end = c->room;
  for (int k = 0; k < tensors; k++) {
    for (int64_t g = 0; g < c->grouping.count; g++) {
      stacks_of(c, k)[g] = c->groups[g].is_stacked ? c->room_end : NULL;
      c->room_end += room_for_stack(c, k, g);
    }
  }
  return LT_OK;
}

typedef enum { DEAL, COLLECT } direction;

// Goes through the batch in order, which the processor can foresee.
static inline void move_examples(const chunk *c, int tensor, direction way) {
  const lt_tensor *batch = c->job->tensors[tensor];
  const lt_runs runs = batch->sizes->runs;
  const int64_t size = lt_dtype_size(lt_dtype_of(batch));
  const int64_t *group_of = c->grouping.of;
  const int64_t begin = c->begin, end = c->end;
  const char *limit = example_data(batch, end);
  const char *room_end = c->room_end;
  char **cursors = memcpy(c->cursors, stacks_of(c, tensor), c->grouping.count * sizeof *cursors);
  char *example = example_data(batch, begin);
  for (int64_t i = begin; i < end; i++) {
    const int64_t bytes = lt_run_length(&runs, i) * size;
    char *in_stack = cursors[group_of[i - begin]];
    lt_prefetch_ahead(example);
    if (in_stack) {
      cursors[group_of[i - begin]] += bytes;
      if (way == DEAL) lt_copy_short(in_stack, room_end, example, limit, bytes);
      if (way == COLLECT) lt_copy_short(example, limit, in_stack, room_end, bytes);
    }
    example += bytes;
  }
}

static lt_status run_stacks(const chunk *c, int64_t g) {
  const stacking_job *job = c->job;
  lt_array stacks[MOST_TENSORS];
  for (int k = 0; k < job->count; k++) {
    stack_in_place(&stacks[k], job->tensors[k], c->grouping.first[g], c->groups[g].count);
    if (!lt_is_batch(job->tensors[k])) continue;
    stacks[k].storage = NULL;
    stacks[k].data = stacks_of(c, k)[g];
  }
  return run(job, stacks);
}

static lt_status run_chunk(const void *argument, int64_t begin, int64_t end) {
  const stacking_job *job = argument;
  if (end - begin == 1 || job->traits.count == 0) return run_in_place(job, begin, end - begin);
  __attribute__((cleanup(release_chunk))) chunk c = {.job = job, .begin = begin, .end = end};
  LT_TRY(find_groups(&c));
  if (c.grouping.count == 1) return run_in_place(job, begin, end - begin);
  LT_TRY(lay_out_stacks(&c));
  const int outputs = job->stacking->output_count;
  for (int k = outputs; k < job->count; k++)
    if (lt_is_batch(job->tensors[k])) move_examples(&c, k, DEAL);
  for (int64_t g = 0; g < c.grouping.count; g++)
    if (c.groups[g].is_stacked) LT_TRY(run_stacks(&c, g));
  for (int k = 0; k < outputs; k++) move_examples(&c, k, COLLECT);
  // These come last, since collecting may have run on into their places.
  for (int64_t i = begin; i < end; i++)
    if (!c.groups[c.grouping.of[i - begin]].is_stacked) LT_TRY(run_in_place(job, i, 1));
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
