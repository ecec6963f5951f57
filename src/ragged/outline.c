// Describing the shapes of a result's examples, and making it.
#include "ragged/outline.h"

#include "array/walk.h"
#include "compute/map.h"

lt_outline lt_outline_of(const lt_tensor *t, int64_t count) {
  lt_outline outline;
  outline.count = count;
  outline.ndim = lt_ndim(t);
  for (int d = 0; d < outline.ndim; d++) {
    outline.sizes[d] = lt_size_in_each(t, d);
    outline.labels[d] = lt_label_of(t, d);
  }
  return outline;
}

lt_status lt_outline_add(lt_outline *outline, lt_each size, lt_label label) {
  LT_TRY(lt_check_rank(outline->ndim + 1));
  outline->sizes[outline->ndim] = size;
  outline->labels[outline->ndim] = label;
  outline->ndim++;
  return LT_OK;
}

lt_status lt_batch_new(lt_tensor *result, lt_dtype dtype, const lt_outline *outline,
                       const lt_tensor *like) {
  if (like && lt_has_own_sizes(like, outline->ndim, outline->sizes))
    result->sizes = lt_retain(like->sizes);
  else
    LT_TRY(lt_sizes_of_dims(&result->sizes, outline->count, outline->ndim, outline->sizes));
  return lt_batch_allocate(result, dtype, outline->labels);
}

lt_status lt_numbers_new(lt_numbers *room, int64_t examples, bool differ) {
  room->count = differ ? examples : 1;
  LT_ALLOC(room->numbers, room->count);
  return LT_OK;
}

lt_status lt_packed_vector(lt_array *values, const lt_array *x, lt_dtype dtype) {
  LT_SCOPED_ARRAY lt_array packed = {0};
  LT_TRY(lt_array_packed(&packed, x, dtype));
  return lt_array_reshaped(values, &packed, 1, &(int64_t){lt_numel(x)});
}

typedef struct {
  lt_walk values;
  int64_t *out;
} conversion;

static lt_status convert_checked(const void *argument, int64_t begin, int64_t end) {
  const conversion *job = argument;
  const lt_dtype wide = lt_widest(job->values.merged.dtype);
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const void *values = lt_walk_read(&job->values, at, n, wide, &block);
    if (lt_store_checked(job->out + at, LT_INT64, values, wide, n) < n) return LT_PER_EXAMPLE;
  }
  return LT_OK;
}

lt_status lt_whole_numbers(lt_array *numbers, const lt_tensor *t) {
  const lt_array *x = &t->array;
  if (x->dtype == LT_BOOL) return LT_PER_EXAMPLE;
  if (lt_promote(x->dtype, LT_INT64) == LT_INT64) return lt_array_packed(numbers, x, LT_INT64);
  LT_TRY(lt_array_new(numbers, LT_INT64, x->ndim, x->shape));
  conversion job = {.out = (int64_t *)numbers->data};
  lt_walk_init(&job.values, x);
  return lt_parallel_for(lt_numel(x), LT_CHUNK_WORK, convert_checked, &job);
}
