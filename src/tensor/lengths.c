// The threads first measure stretches of the examples, and then write where each example starts.
#include "tensor/lengths.h"

#include <string.h>

#include "base/integer.h"
#include "base/pool.h"
#include "kernel/kernel.h"

enum { STRETCH = LT_LINE_BYTES / sizeof(int64_t) }; // examples

typedef struct {
  int64_t smallest, largest;
  int64_t sum;
  int64_t start; // the sum of the earlier stretches
} stretch;

typedef struct {
  lt_lengths *lengths;
  lt_length_source source;
  stretch *stretches;
} measuring;

static void copy_sizes(int64_t *restrict sizes, lt_length_source source, int64_t begin,
                       int64_t end) {
  if (source.positions)
    for (int64_t i = begin; i < end; i++)
      sizes[i] = source.numbers[source.positions[i] * source.pitch] + source.added;
  else if (source.pitch == 1)
    for (int64_t i = begin; i < end; i++) sizes[i] = source.numbers[i] + source.added;
  else
    for (int64_t i = begin; i < end; i++)
      sizes[i] = source.numbers[i * source.pitch] + source.added;
}

static lt_status measure_stretch(const void *argument, int64_t begin, int64_t end) {
  const measuring *job = argument;
  copy_sizes(job->lengths->sizes, job->source, begin, end);
  stretch *s = &job->stretches[begin / STRETCH];
  const lt_fold_tile sizes = {.x = job->lengths->sizes + begin, .lines = 1, .length = end - begin};
  lt_kernels.fold[LT_FOLD_min][LT_INT64](&s->smallest, &sizes, NULL);
  lt_kernels.fold[LT_FOLD_max][LT_INT64](&s->largest, &sizes, NULL);
  lt_kernels.fold[LT_FOLD_sum][LT_INT64](&s->sum, &sizes, NULL);
  return LT_OK;
}

static void add_up_stretches(lt_lengths *lengths, stretch *stretches, int64_t count) {
  int64_t total = 0;
  lengths->smallest = INT64_MAX;
  lengths->largest = INT64_MIN;
  for (stretch *s = stretches; s < stretches + count; s++) {
    lengths->smallest = lt_min(lengths->smallest, s->smallest);
    lengths->largest = lt_max(lengths->largest, s->largest);
    s->start = total;
    total += s->sum;
  }
  lengths->starts[lengths->count] = total;
}

static lt_status place_stretch(const void *argument, int64_t begin, int64_t end) {
  const measuring *job = argument;
  const int64_t *restrict sizes = job->lengths->sizes;
  int64_t *restrict starts = job->lengths->starts;
  int64_t total = job->stretches[begin / STRETCH].start;
  for (int64_t i = begin; i < end; i++) {
    starts[i] = total;
    total += sizes[i];
  }
  return LT_OK;
}

static lt_status allocate(lt_lengths **lengths, int64_t count) {
  static _Atomic int64_t latest_identity;
  const int64_t struct_words = sizeof(lt_lengths) / sizeof(int64_t);
  const int64_t words = lt_capped_add(lt_capped_mul(count, 2), 1 + struct_words);
  lt_lengths *made = lt_alloc(words, sizeof(int64_t));
  if (!made) return LT_ERROR;
  made->count = count;
  made->starts = made->sizes + count;
  atomic_init(&made->identity, ++latest_identity);
  *lengths = made;
  return LT_OK;
}

lt_status lt_lengths_new(lt_lengths **lengths, int64_t count, lt_length_source source) {
  const int64_t stretch_count = lt_ceil_div(count, STRETCH);
  stretch only;
  LT_SCOPED stretch *several = NULL;
  if (stretch_count > 1) LT_ALLOC(several, stretch_count);
  LT_TRY(allocate(lengths, count));
  const measuring job = {*lengths, source, .stretches = several ? several : &only};
  lt_parallel_run(count, STRETCH, measure_stretch, &job);
  add_up_stretches(*lengths, job.stretches, stretch_count);
  lt_parallel_run(count, STRETCH, place_stretch, &job);
  return LT_OK;
}

bool lt_lengths_equal(lt_lengths *a, lt_lengths *b) {
  const int64_t of_a = a->identity;
  const int64_t of_b = b->identity;
  if (of_a == of_b) return true;
  if (memcmp(a->sizes, b->sizes, a->count * sizeof(int64_t)) != 0) return false;
  // Taking the older identity lets any number of equal lengths settle on one.
  a->identity = lt_min(of_a, of_b);
  b->identity = lt_min(of_a, of_b);
  return true;
}
