// A draw of an odd count uses up one more number. So this draws all the examples at once, each with
// an even count, and then leaves out the spare numbers.
#include "ragged/random.h"

#include "ragged/pieces.h"

lt_status lt_draw_batch(const lt_tensor *result, lt_draw draw, const void *args) {
  const int64_t count = result->sizes->count;
  LT_SCOPED int64_t *lengths = NULL;
  LT_ALLOC(lengths, 2 * count);
  int64_t *even_lengths = lengths + count;
  for (int64_t i = 0; i < count; i++) {
    lengths[i] = lt_run_length(&result->sizes->runs, i);
    even_lengths[i] = lengths[i] + lengths[i] % 2;
  }
  const lt_outline outline = {.count = count, .ndim = 1, .sizes = {lt_own_for_each(even_lengths)}};
  LT_SCOPED_TENSOR lt_tensor drawn = {0}, vectors = {0};
  LT_TRY(lt_batch_new(&drawn, lt_dtype_of(result), &outline, NULL));
  lt_piece kept = lt_whole_piece(&drawn, &drawn.array, outline.sizes[0]);
  kept.length = lt_own_for_each(lengths);
  LT_TRY(lt_sizes_of_dims(&vectors.sizes, count, 1, &kept.length));
  lt_array_share(&vectors.array, &result->array);
  draw(args, &drawn.array);
  return lt_copy_pieces(&vectors, 0, &kept, 1);
}
