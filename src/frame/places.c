// Every operation on text ends here, so it is one pass over the places, as they are stored.
#include "frame/places.h"

#include <string.h>

#include "compute/map.h"

typedef struct {
  char *out;
  const lt_array *values;
  const uint32_t *places;
} looking;

// Gives false at a place that has no value.
static inline bool copy_values(const looking *job, int64_t begin, int64_t end, int64_t size) {
  char *restrict out = job->out;
  const char *restrict values = job->values->data;
  const uint32_t *restrict places = job->places;
  const int64_t count = job->values->shape[0];
  for (int64_t i = begin; i < end; i++) {
    if (places[i] >= count) return false;
    memcpy(out + i * size, values + places[i] * size, size);
  }
  return true;
}

static lt_status look_up_some(const void *argument, int64_t begin, int64_t end) {
  const looking *job = argument;
  bool are_all_there;
  switch (lt_dtype_size(job->values->dtype)) {
  case 1: are_all_there = copy_values(job, begin, end, 1); break;
  case 2: are_all_there = copy_values(job, begin, end, 2); break;
  case 4: are_all_there = copy_values(job, begin, end, 4); break;
  default: are_all_there = copy_values(job, begin, end, 8);
  }
  return are_all_there ? LT_OK : lt_fail("the column's codes were changed, and one has no level");
}

lt_status lt_values_at_places(lt_array *result, const lt_array *values, const lt_array *places) {
  LT_SCOPED_ARRAY lt_array packed_values = {0};
  LT_SCOPED_ARRAY lt_array packed_places = {0};
  LT_TRY(lt_array_packed(&packed_values, values, values->dtype));
  LT_TRY(lt_array_packed(&packed_places, places, LT_INT32));
  LT_TRY(lt_vector_new(result, values->dtype, places->shape[0]));
  const looking job = {result->data, &packed_values, (const uint32_t *)packed_places.data};
  return lt_parallel_for(places->shape[0], lt_grain(1), look_up_some, &job);
}
