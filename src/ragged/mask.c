// One mask covers all the examples, and its bits are then counted out to them.
#include "ragged/mask.h"

#include "array/walk.h"

typedef struct {
  const uint64_t *words;
  const int64_t *before; // for each word: how many set bits come before it
  const lt_runs *runs;
  int64_t *counts;
} count_job;

// The baseline instruction set has no such count, and the compiler would call a function.
static inline int64_t count_bits(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555U;
  word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
  word = (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU;
  return (int64_t)(word * 0x0101010101010101U >> 56);
}

// The end of the mask may be just past its last word, where the mask's own counts lie.
static inline int64_t set_bits_before(const count_job *job, uint64_t bit) {
  const uint64_t lower_bits = ((uint64_t)1 << bit % 64) - 1;
  return job->before[bit / 64] + count_bits(job->words[bit / 64] & lower_bits);
}

static lt_status count_chunk(const void *argument, int64_t begin, int64_t end) {
  const count_job job = *(const count_job *)argument;
  int64_t so_far = set_bits_before(&job, lt_run_start(job.runs, begin));
  for (int64_t i = begin; i < end; i++) {
    const int64_t with_this = set_bits_before(&job, lt_run_start(job.runs, i + 1));
    job.counts[i] = with_this - so_far;
    so_far = with_this;
  }
  return LT_OK;
}

lt_status lt_count_in_examples(lt_numbers *counts, const lt_mask *mask, const lt_sizes *sizes) {
  enum { COST_OF_A_COUNT = 8 };
  const int64_t full_words = mask->length / 64;
  LT_SCOPED int64_t *before = NULL;
  LT_ALLOC(before, full_words + 1);
  before[0] = 0;
  for (int64_t k = 0; k < full_words; k++) before[k + 1] = before[k] + count_bits(mask->words[k]);
  LT_TRY(lt_numbers_new(counts, sizes->count, true));
  const count_job job = {mask->words, before, &sizes->runs, counts->numbers};
  return lt_parallel_for(sizes->count, lt_grain(COST_OF_A_COUNT), count_chunk, &job);
}

typedef struct {
  const lt_tensor *result, *x;
  // Of the set bits, in the whole batch. For vectors, they lie in the result, and are overwritten.
  const int64_t *indices;
} locate_job;

static void locate_in_example(int64_t *positions, int64_t index, const lt_sizes *sizes,
                              int64_t example) {
  for (int d = sizes->ndim - 1; d > 0; d--) {
    const int64_t size = lt_example_size(sizes, example, d);
    positions[d] = index % size + 1;
    index /= size;
  }
  positions[0] = index + 1;
}

static lt_status locate(const void *argument, int64_t begin, int64_t end) {
  const locate_job *job = argument;
  const lt_sizes *sizes = job->x->sizes;
  const int ndim = sizes->ndim;
  int64_t *out = (int64_t *)job->result->array.data;
  int64_t at = lt_example_start(job->result->sizes, begin) / ndim;
  for (int64_t i = begin; i < end; i++) {
    const int64_t start = lt_example_start(sizes, i);
    const int64_t last = at + lt_example_rows(job->result->sizes, i);
    for (; at < last; at++) locate_in_example(out + at * ndim, job->indices[at] - start, sizes, i);
  }
  return LT_OK;
}

// For vectors, and a result with uneven examples. The items are its elements.
static lt_status locate_in_vectors(const void *argument, int64_t begin, int64_t end) {
  const locate_job *job = argument;
  const lt_indirect origins = {.table = (const char *)job->x->sizes->runs.starts,
                               .width = 1,
                               .dtype = LT_INT64,
                               .starts = job->result->sizes->runs.starts,
                               .run_count = job->x->sizes->count};
  int64_t *out = (int64_t *)job->result->array.data;
  int64_t starts[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    lt_read_indirect(&origins, at, n, (char *)starts);
    for (int64_t i = 0; i < n; i++) out[at + i] += 1 - starts[i];
  }
  return LT_OK;
}

lt_status lt_nonzero_batch(lt_tensor *result, const lt_tensor *x, bool as_ids) {
  const int ndim = lt_ndim(x);
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_SCOPED_NUMBERS lt_numbers counts = {0};
  LT_TRY(lt_mask_of(&mask, &x->array));
  LT_TRY(lt_count_in_examples(&counts, &mask, x->sizes));
  const lt_outline outline = {.count = x->sizes->count,
                              .ndim = as_ids ? 1 : 2,
                              .sizes = {lt_each_of(&counts), lt_same_for_each(ndim)},
                              .labels = {{.dynamic = true}}};
  LT_TRY(lt_batch_new(result, LT_INT64, &outline, NULL));
  if (ndim == 0) return LT_OK;
  LT_SCOPED int64_t *apart = NULL;
  if (ndim > 1) LT_ALLOC(apart, mask.count);
  int64_t *indices = apart ? apart : (int64_t *)result->array.data;
  lt_mask_list(&mask, 0, indices);
  const locate_job job = {result, x, indices};
  if (ndim == 1 && x->sizes->uneven && result->sizes->uneven)
    return lt_parallel_for(mask.count, lt_grain(2), locate_in_vectors, &job);
  const lt_effort effort = {.per_element = 2, .per_run = 8};
  return lt_share_runs(&result->sizes->runs, effort, locate, &job);
}
