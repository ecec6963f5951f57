// A draw of an odd count uses up one more number. So this draws all the examples at once, each with
// an even count, and then leaves out the spare numbers.
#include "ragged/random.h"

#include "ragged/pieces.h"

typedef struct {
  const lt_runs *runs;
  int64_t *lengths, *even_lengths;
} measuring;

static lt_status measure_draws(const void *argument, int64_t begin, int64_t end) {
  const measuring job = *(const measuring *)argument;
  const lt_runs runs = *job.runs;
  for (int64_t i = begin; i < end; i++) {
    const int64_t length = lt_run_length(&runs, i);
    job.lengths[i] = length;
    job.even_lengths[i] = length + (length & 1);
  }
  return LT_OK;
}

lt_status lt_draw_batch(const lt_tensor *result, lt_draw draw, const void *args) {
  const int64_t count = result->sizes->count;
  LT_SCOPED int64_t *lengths = NULL;
  LT_ALLOC(lengths, 2 * count);
  const measuring job = {&result->sizes->runs, lengths, .even_lengths = lengths + count};
  lt_parallel_run(count, LT_NUMBERS_AT_ONCE, measure_draws, &job);
  const lt_outline outline = {
      .count = count, .ndim = 1, .sizes = {lt_own_for_each(job.even_lengths)}};
  LT_SCOPED_TENSOR lt_tensor drawn = {0}, vectors = {0};
  LT_TRY(lt_batch_new(&drawn, lt_dtype_of(result), &outline, NULL));
  lt_piece kept = lt_whole_piece(&drawn, &drawn.array, outline.sizes[0]);
  kept.length = lt_ndim(result) == 1 ? lt_size_in_each(result, 0) : lt_own_for_each(lengths);
  LT_TRY(lt_sizes_of_dims(&vectors.sizes, count, 1, &kept.length));
  lt_array_share(&vectors.array, &result->array);
  draw(args, &drawn.array);
  return lt_copy_pieces(&vectors, 0, &kept, 1);
}
