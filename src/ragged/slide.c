// Many examples move in one copy. Then each has a gap at one end, with rows of its neighbour, and
// only that is written again.
#include "ragged/slide.h"

#include "base/short_copy.h"

enum { WIDEST_GAP = 256 }; // bytes

typedef struct {
  const lt_runs *runs;
  char *out;
  const char *in;
  int64_t size; // of an element, in bytes
  int64_t gap;  // in bytes
  bool is_forward;
  const char *fills; // enough for a gap; or NULL
} slide_job;

static int64_t bytes_in_row(const lt_tensor *t) {
  return lt_row_width(t->sizes) * lt_dtype_size(lt_dtype_of(t));
}

bool lt_can_slide(const lt_tensor *result, int dim, lt_each shift) {
  if (dim != 0 || shift.own || !lt_has_even_rows(result->sizes)) return false;
  if (lt_total_elements(result->sizes) == 0 || lt_has_long_examples(result)) return false;
  const int64_t most_rows = WIDEST_GAP / bytes_in_row(result);
  return shift.same >= -most_rows && shift.same <= most_rows;
}

// For an example that is shorter than the gap.
static void roll_whole(char *out, const char *in, int64_t bytes, const slide_job *job) {
  if (bytes == 0) return;
  const int64_t moved = job->is_forward ? job->gap % bytes : bytes - job->gap % bytes;
  memcpy(out, in + bytes - moved, moved);
  memcpy(out + moved, in, bytes - moved);
}

static lt_status slide_examples(const void *argument, int64_t begin, int64_t end) {
  const slide_job job = *(const slide_job *)argument;
  const lt_runs runs = *job.runs;
  const int64_t first = lt_run_start(&runs, begin) * job.size;
  const int64_t kept = lt_run_start(&runs, end) * job.size - first - job.gap;
  if (kept > 0 && job.is_forward) memcpy(job.out + first + job.gap, job.in + first, kept);
  if (kept > 0 && !job.is_forward) memcpy(job.out + first, job.in + first + job.gap, kept);

  for (int64_t i = begin; i < end; i++) {
    const int64_t start = lt_run_start(&runs, i) * job.size;
    const int64_t bytes = lt_run_length(&runs, i) * job.size;
    const int64_t open = lt_min(job.gap, bytes);
    const int64_t last_part = start + bytes - open;
    char *gap = job.out + (job.is_forward ? start : last_part);
    if (job.fills)
      lt_copy_exactly(gap, job.fills, open);
    else if (open == job.gap)
      lt_copy_exactly(gap, job.in + (job.is_forward ? last_part : start), open);
    else
      roll_whole(job.out + start, job.in + start, bytes, &job);
  }
  return LT_OK;
}

lt_status lt_slide_rows(const lt_tensor *result, const lt_array *values, int64_t shift,
                        const void *fill) {
  char fills[WIDEST_GAP];
  const slide_job job = {.runs = &result->sizes->runs,
                         .out = result->array.data,
                         .in = values->data,
                         .size = lt_dtype_size(values->dtype),
                         .gap = lt_abs(shift) * bytes_in_row(result),
                         .is_forward = shift > 0,
                         .fills = fill ? fills : NULL};
  for (int64_t at = 0; fill && at < job.gap; at += job.size) memcpy(fills + at, fill, job.size);
  const lt_effort effort = {.per_element = 1, .per_run = 4};
  return lt_share_runs(job.runs, effort, slide_examples, &job);
}
