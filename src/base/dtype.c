// Dtype traits, and NumPy 2's promotion.
#include "base/dtype.h"

#include <string.h>

#define TRAITS(id, text, type, kind_id)                                                            \
  [LT_##id] = {.name = text, .size = sizeof(type), .kind = LT_KIND_##kind_id},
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

static lt_dtype promote_within_kind(lt_dtype a, lt_dtype b) {
  if (a == b) return a;
  if (lt_dtype_size(a) == lt_dtype_size(b)) return LT_FLOAT32; // float16 with bfloat16
  return lt_dtype_size(a) > lt_dtype_size(b) ? a : b;
}

// `general` is of the more general kind.
static lt_dtype promote_across_kinds(lt_dtype general, lt_dtype other) {
  if (other == LT_BOOL || lt_dtype_size(general) > lt_dtype_size(other)) return general;
  // A more general kind needs twice the bytes to hold every value of a less general one.
  return narrowest(lt_dtype_kind(general), 2 * lt_dtype_size(other));
}

static bool is_more_general(lt_dtype a, lt_dtype b) { return lt_dtype_kind(a) > lt_dtype_kind(b); }

lt_dtype lt_promote(lt_dtype a, lt_dtype b) {
  if (lt_dtype_kind(a) == lt_dtype_kind(b)) return promote_within_kind(a, b);
  if (is_more_general(a, b)) return promote_across_kinds(a, b);
  return promote_across_kinds(b, a);
}

lt_status lt_dtype_parse(const char *name, lt_dtype *dtype) {
  for (*dtype = 0; *dtype < LT_DTYPE_COUNT; ++*dtype) {
    const char *own = lt_dtype_name(*dtype);
    if (name[0] == own[0] && strcmp(name, own) == 0) return LT_OK; // which spares most calls
  }
  lt_phrase known = {""};
  for (lt_dtype each = 0; each < LT_DTYPE_COUNT; each++)
    lt_phrase_add(&known, "%s%s", each ? ", " : "", lt_dtype_name(each));
  return lt_fail("unknown dtype \"%.40s\"; the dtypes are %s", name, known.chars);
}
