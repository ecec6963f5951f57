// The 13 element types, their traits and how they promote.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"

// In order of generality: a cast to the same kind or a later one is NumPy's "same kind".
typedef enum { LT_KIND_BOOL, LT_KIND_UNSIGNED, LT_KIND_SIGNED, LT_KIND_FLOAT } lt_kind;

// X(id, name, C type of the stored bits, kind)
#define LT_DTYPES(X)                                                                               \
  X(BOOL, "bool", uint8_t, BOOL)                                                                   \
  X(INT8, "int8", int8_t, SIGNED)                                                                  \
  X(INT16, "int16", int16_t, SIGNED)                                                               \
  X(INT32, "int32", int32_t, SIGNED)                                                               \
  X(INT64, "int64", int64_t, SIGNED)                                                               \
  X(UINT8, "uint8", uint8_t, UNSIGNED)                                                             \
  X(UINT16, "uint16", uint16_t, UNSIGNED)                                                          \
  X(UINT32, "uint32", uint32_t, UNSIGNED)                                                          \
  X(UINT64, "uint64", uint64_t, UNSIGNED)                                                          \
  X(FLOAT16, "float16", uint16_t, FLOAT)                                                           \
  X(BFLOAT16, "bfloat16", uint16_t, FLOAT)                                                         \
  X(FLOAT32, "float32", float, FLOAT)                                                              \
  X(FLOAT64, "float64", double, FLOAT)

#define LT_DTYPE_ID(id, ...) LT_##id,
typedef enum { LT_DTYPES(LT_DTYPE_ID) LT_DTYPE_COUNT } lt_dtype;

// Stands where a dtype may be left for the callee to choose.
#define LT_NO_DTYPE LT_DTYPE_COUNT

typedef struct {
  const char *name;
  int size; // of an element, in bytes
  lt_kind kind;
} lt_dtype_traits;

extern const lt_dtype_traits lt_dtypes[LT_DTYPE_COUNT];

static inline const char *lt_dtype_name(lt_dtype dtype) { return lt_dtypes[dtype].name; }
static inline int64_t lt_dtype_size(lt_dtype dtype) { return lt_dtypes[dtype].size; }
static inline lt_kind lt_dtype_kind(lt_dtype dtype) { return lt_dtypes[dtype].kind; }
static inline bool lt_is_float(lt_dtype dtype) { return lt_dtype_kind(dtype) == LT_KIND_FLOAT; }
static inline bool lt_is_integer(lt_dtype dtype) { return dtype != LT_BOOL && !lt_is_float(dtype); }

// The dtype that arithmetic is done in: halves are only a way to store a float32.
static inline lt_dtype lt_computed_as(lt_dtype dtype) {
  return dtype == LT_FLOAT16 || dtype == LT_BFLOAT16 ? LT_FLOAT32 : dtype;
}

// The dtype of a result that is a real number.
static inline lt_dtype lt_real_dtype(lt_dtype dtype) {
  return lt_is_float(dtype) ? dtype : LT_FLOAT64;
}

// The 8-byte dtype that holds every value of this one.
lt_dtype lt_widest(lt_dtype dtype);

// The dtype in which two tensors meet, by NumPy 2's rules.
lt_dtype lt_promote(lt_dtype a, lt_dtype b);

// Whether a result may be written to a target of another dtype without being asked for.
static inline bool lt_casts_implicitly(lt_dtype from, lt_dtype to) {
  return lt_dtype_kind(from) <= lt_dtype_kind(to);
}

lt_status lt_dtype_parse(const char *name, lt_dtype *dtype);
