// Dtype traits, and NumPy 2's promotion.
#include "base/dtype.h"

#include <string.h>

#define TRAITS(id, name, type, kind) [LT_##id] = {name, sizeof(type), LT_KIND_##kind},
const lt_dtype_traits lt_dtypes[LT_DTYPE_COUNT] = {LT_DTYPES(TRAITS)};

lt_dtype lt_widest(lt_dtype dtype) {
  if (lt_is_float(dtype)) return LT_FLOAT64;
  return dtype == LT_UINT64 ? LT_UINT64 : LT_INT64;
}

// The narrowest dtype of a kind with at least `size` bytes; float64 is the last resort.
static lt_dtype narrowest(lt_kind kind, int64_t size) {
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++)
    if (lt_dtype_kind(dtype) == kind && lt_dtype_size(dtype) >= size) return dtype;
  return LT_FLOAT64;
}

lt_dtype lt_promote(lt_dtype a, lt_dtype b) {
  if (a == b) return a;
  lt_dtype lower = lt_dtype_kind(a) < lt_dtype_kind(b) ? a : b;
  lt_dtype higher = lower == a ? b : a;
  int64_t lower_size = lt_dtype_size(lower), higher_size = lt_dtype_size(higher);
  if (lower == LT_BOOL) return higher;
  if (lt_dtype_kind(a) == lt_dtype_kind(b)) {
    if (lower_size == higher_size) return LT_FLOAT32; // the two halves
    return lower_size > higher_size ? lower : higher;
  }
  // A more general kind needs twice the bytes to hold every value of a less general one.
  return higher_size > lower_size ? higher : narrowest(lt_dtype_kind(higher), 2 * lower_size);
}

lt_status lt_dtype_parse(const char *name, lt_dtype *dtype) {
  for (*dtype = 0; *dtype < LT_DTYPE_COUNT; ++*dtype)
    if (strcmp(name, lt_dtype_name(*dtype)) == 0) return LT_OK;
  lt_phrase known = {""};
  for (lt_dtype each = 0; each < LT_DTYPE_COUNT; each++)
    lt_phrase_add(&known, "%s%s", each ? ", " : "", lt_dtype_name(each));
  return lt_fail("unknown dtype \"%.40s\"; the dtypes are %s", name, known.chars);
}
