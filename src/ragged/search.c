// Both sides are brought to a dtype that holds them exactly.
#include "ragged/search.h"

#include "compute/map.h"
#include "kernel/searches.h"

enum { LONGEST_TABLE = 64 }; // elements, on average

typedef struct {
  lt_finding finding;
  const lt_array *x, *table, *out;
  lt_runs x_runs, table_runs, out_runs;
} search_job;

// `positions` is for the first of these examples.
static bool find_positions(int64_t *positions, const search_job *job, int64_t begin, int64_t end) {
  const lt_search_loops loops = lt_searches[job->x->dtype];
  const bool after_equals = job->finding == LT_FIND_PLACE_AFTER;
  const bool places = after_equals || job->finding == LT_FIND_PLACE_BEFORE;
  bool are_sorted = true;
  for (int64_t i = begin; i < end; i++) {
    const char *table = lt_element(job->table, lt_run_start(&job->table_runs, i));
    const int64_t length = lt_run_length(&job->table_runs, i);
    const char *x = lt_element(job->x, lt_run_start(&job->x_runs, i));
    const int64_t count = lt_run_length(&job->x_runs, i);
    if (places)
      are_sorted &= loops.place(positions, x, count, table, length, after_equals);
    else
      loops.find(positions, x, count, table, length);
    positions += count;
  }
  return are_sorted;
}

static lt_status search_examples(const void *argument, int64_t begin, int64_t end) {
  const search_job *job = argument;
  const int64_t first = lt_run_start(&job->out_runs, begin);
  const int64_t count = lt_run_start(&job->out_runs, end) - first;
  char *out = lt_element(job->out, first);
  LT_SCOPED int64_t *apart = NULL;
  if (job->finding == LT_FIND_FLAG) LT_ALLOC(apart, count);
  int64_t *positions = apart ? apart : (int64_t *)out;
  if (!find_positions(positions, job, begin, end)) return LT_PER_EXAMPLE;
  if (apart) lt_kernels.cast[LT_INT64][LT_BOOL](out, apart, count);
  for (int64_t i = 0; job->finding == LT_FIND_POSITION && i < count; i++)
    if (positions[i] == 0) return LT_PER_EXAMPLE;
  return LT_OK;
}

static bool is_wide_integer(lt_dtype dtype) { return dtype == LT_INT64 || dtype == LT_UINT64; }

static bool are_all_whole(const lt_tensor *t) {
  LT_SCOPED_ARRAY lt_array numbers = {0};
  return lt_whole_numbers(&numbers, t) == LT_OK;
}

// As in the plain searches, a Lua number is rounded to a float table's dtype.
static lt_dtype dtype_of_sought(const lt_tensor *x, const lt_tensor *table) {
  return x->weak && lt_is_float(lt_dtype_of(table)) ? lt_dtype_of(table) : lt_dtype_of(x);
}

// Or LT_NO_DTYPE, if there is none.
static lt_dtype exact_dtype(const lt_tensor *x, const lt_tensor *table) {
  const lt_dtype sought = dtype_of_sought(x, table);
  const lt_dtype listed = lt_dtype_of(table);
  const lt_dtype common = lt_promote(sought, listed);
  if (!lt_is_float(common)) return common == LT_UINT64 ? LT_NO_DTYPE : LT_INT64;
  if (!is_wide_integer(sought) && !is_wide_integer(listed)) return lt_computed_as(common);
  return are_all_whole(x) && are_all_whole(table) ? LT_INT64 : LT_NO_DTYPE;
}

bool lt_suits_short_search(const lt_tensor *x, const lt_tensor *table) {
  if (!lt_is_batch(table) || table->sizes->count == 0) return false;
  if (lt_is_batch(x) && x->sizes->count != table->sizes->count) return false;
  const lt_sizes *sizes = table->sizes;
  // One long table among many short ones would take the square of its length.
  const bool is_short = lt_product(sizes->ndim, sizes->largest) <= 16 * LONGEST_TABLE &&
                        lt_total_elements(sizes) <= LONGEST_TABLE * sizes->count;
  return is_short && exact_dtype(x, table) != LT_NO_DTYPE;
}

lt_status lt_search_short(lt_tensor *result, lt_finding finding, const lt_tensor *x,
                          const lt_tensor *table) {
  if (finding != LT_FIND_FLAG) LT_TRY(lt_check_vector(table, "sorted"));
  const lt_dtype dtype = exact_dtype(x, table);
  if (dtype == LT_NO_DTYPE) return LT_ERROR; // it lacked the memory to check
  LT_SCOPED_ARRAY lt_array rounded = {0}, sought = {0}, listed = {0};
  LT_TRY(lt_array_packed(&rounded, &x->array, dtype_of_sought(x, table)));
  LT_TRY(lt_array_packed(&sought, &rounded, dtype));
  LT_TRY(lt_array_packed(&listed, &table->array, dtype));
  const lt_outline outline = lt_outline_of(x, table->sizes->count);
  LT_TRY(lt_batch_new(result, finding == LT_FIND_FLAG ? LT_BOOL : LT_INT64, &outline, x));
  result->weak = x->weak;
  const search_job job = {.finding = finding,
                          .x = &sought,
                          .table = &listed,
                          .out = &result->array,
                          .x_runs = lt_runs_of(x),
                          .table_runs = lt_runs_of(table),
                          .out_runs = lt_runs_of(result)};
  const int64_t mean_length = 1 + lt_total_elements(table->sizes) / outline.count;
  const lt_effort effort = {.per_element = 1 + mean_length / 8, .per_run = 8 + mean_length};
  return lt_share_runs(&job.out_runs, effort, search_examples, &job);
}
