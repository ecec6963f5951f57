// Rows go through the instructions in groups, whose values stay in the cache.
#include "encoder/recipe/run.h"

#include "base/pool.h"
#include "frame/text/maker.h"
#include "kernel/kernel.h"

static lt_status blame(const lt_instruction_call *call) {
  const char *subject = call->instruction->subject.chars;
  if (call->rows.first_in_source == 0) return lt_fail("%s: %s", subject, lt_message());
  const int64_t row = call->rows.first_in_source + call->rows.first + call->row;
  return lt_fail("row %" PRId64 ", %s: %s", row, subject, lt_message());
}

lt_status lt_run_recipe(lt_workspace *work, lt_recipe_rows rows) {
  lt_workspace_clear(work);
  lt_instruction_call call = {.work = work, .rows = rows, .matcher = work->matchers};
  for (int64_t k = 0; k < work->recipe->count; k++) {
    call.instruction = &work->recipe->instructions[k];
    call.out = lt_values_of(work, k);
    call.row = 0;
    if (call.instruction->operation->run(&call) != LT_OK) return blame(&call);
    if (call.instruction->operation->has_pattern) call.matcher++;
  }
  return LT_OK;
}

lt_field lt_derived_field(const lt_workspace *work, int64_t instruction) {
  const lt_instruction *giver = &work->recipe->instructions[instruction];
  const void *values = lt_values_of(work, instruction);
  if (giver->type == LT_TEXTS) return (lt_field){.text = *(const lt_string *)values};
  const double number = *(const double *)values;
  return (lt_field){.number = giver->is_boolean ? lt_boolean(number != 0) : lt_number(number)};
}

typedef struct {
  const lt_derivation *recipe;
  lt_recipe_rows rows;
  lt_array *const *vectors;
  const int64_t *instructions;
  int64_t count;
} deriving;

static lt_recipe_rows group_at(const deriving *job, int64_t first, int64_t end) {
  lt_recipe_rows group = job->rows;
  group.first = first;
  group.count = lt_min(LT_FEATURE_GROUP, end - first);
  return group;
}

static lt_status derive_some_numbers(const void *argument, int64_t begin, int64_t end) {
  const deriving *job = argument;
  LT_SCOPED_WORKSPACE lt_workspace work = {0};
  LT_TRY(lt_workspace_start(&work, job->recipe, LT_FEATURE_GROUP));
  for (int64_t first = begin; first < end; first += LT_FEATURE_GROUP) {
    const lt_recipe_rows group = group_at(job, first, end);
    LT_TRY(lt_run_recipe(&work, group));
    for (int64_t k = 0; k < job->count; k++) {
      const lt_array *vector = job->vectors[k];
      lt_kernels.cast[LT_FLOAT64][vector->dtype](
          lt_element(vector, first), lt_values_of(&work, job->instructions[k]), group.count);
    }
  }
  return LT_OK;
}

lt_status lt_derive_numbers(lt_array *const *vectors, const int64_t *instructions, int64_t count,
                            const lt_derivation *recipe, lt_recipe_rows rows) {
  enum { ROWS_FOR_A_TASK = 64 * LT_FEATURE_GROUP };
  for (int64_t k = 0; k < count; k++) {
    const bool is_boolean = recipe->instructions[instructions[k]].is_boolean;
    LT_TRY(lt_vector_new(vectors[k], is_boolean ? LT_BOOL : LT_FLOAT64, rows.count));
  }
  const deriving job = {recipe, rows, vectors, instructions, count};
  return lt_parallel_for(rows.count, ROWS_FOR_A_TASK, derive_some_numbers, &job);
}

static lt_status derive_some_text(const void *argument, lt_outlet *outlet, int64_t begin,
                                  int64_t end) {
  const deriving *job = argument;
  LT_SCOPED_WORKSPACE lt_workspace work = {0};
  LT_TRY(lt_workspace_start(&work, job->recipe, LT_FEATURE_GROUP));
  const lt_string *texts = lt_values_of(&work, job->recipe->count - 1);
  for (int64_t first = begin; first < end; first += LT_FEATURE_GROUP) {
    const lt_recipe_rows group = group_at(job, first, end);
    LT_TRY(lt_run_recipe(&work, group));
    for (int64_t i = 0; i < group.count; i++) LT_TRY(lt_emit(outlet, texts[i]));
  }
  return LT_OK;
}

lt_status lt_derive_text(lt_column *text, const lt_derivation *recipe, lt_recipe_rows rows) {
  return lt_make_text(text, rows.count, derive_some_text,
                      &(deriving){.recipe = recipe, .rows = rows});
}
