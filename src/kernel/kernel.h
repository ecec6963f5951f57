// The table of inner loops. The files in loops/ fill it, and are compiled once per instruction set.
#pragma once

#include <stddef.h>

#include "base/cpu.h"
#include "base/dtype.h"
#include "kernel/folds.h"
#include "kernel/ops.h"

// Loops see only contiguous elements of their own dtype; array/walk deals with the rest. So a
// result cannot depend on layout. `out` may be one of `in`, but may not overlap it otherwise.
typedef void (*lt_map_loop)(void *out, const void *const *in, int64_t n);
typedef void (*lt_cast_loop)(void *out, const void *in, int64_t n);

// Elements in rows.
typedef struct {
  void *data;
  int64_t pitch; // elements from one row to the next
  int64_t step;  // elements from one column to the next
} lt_grid;

// The two grids do not overlap.
typedef void (*lt_move_loop)(lt_grid to, lt_grid from, int64_t rows, int64_t width);

// Where a value goes among sorted bounds that it equals.
typedef enum { LT_TIE_LOW, LT_TIE_HIGH, LT_TIE_MIDDLE } lt_tie;

// Counts the bounds that come before each value. NaN comes after every number.
typedef void (*lt_rank_loop)(int64_t *ranks, const void *x, int64_t n, const void *bounds,
                             int64_t bound_count, lt_tie tie);

typedef struct {
  lt_isa isa;                                        // the widest set whose loops are in use
  lt_map_loop map[LT_OP_COUNT][LT_DTYPE_COUNT];      // NULL outside an operation's domain
  lt_cast_loop cast[LT_DTYPE_COUNT][LT_DTYPE_COUNT]; // [from][to]
  bool map_prefetches[LT_OP_COUNT][LT_DTYPE_COUNT];  // the loop fetches its own output ahead
  lt_map_loop portable[LT_OP_COUNT]; // of float64, with the same bits on every instruction set
  lt_fold_loop fold[LT_FOLD_COUNT][LT_DTYPE_COUNT]; // for the dtypes that lt_folded_as gives
  lt_find_loop find[LT_DTYPE_COUNT];
  lt_rank_loop rank[LT_DTYPE_COUNT];
  lt_move_loop move[LT_DTYPE_COUNT];
  // Converts doubles to int64. Gives false, with `out` undefined, unless all are whole and within
  // low..high, which lies within 2^51 of zero.
  bool (*whole_numbers)(int64_t *out, const double *x, int64_t n, double low, double high);
  // A memcpy that bypasses the cache. Call `stream_fence` before another thread reads the bytes.
  void (*stream)(void *to, const void *from, size_t size);
  void (*stream_fence)(void);
} lt_kernel_table;

extern lt_kernel_table lt_kernels;

// Results from this many bytes up would only push the inputs out of the cache.
enum { LT_STREAM_FROM = 16 << 20 };

// Call once, before anything else here.
void lt_kernels_load(lt_isa isa);

// The dtype in which the fold and find loops read this one.
static inline lt_dtype lt_folded_as(lt_dtype dtype) {
  switch (dtype) {
  case LT_BOOL: return LT_UINT8;
  case LT_UINT16: return LT_INT32;
  case LT_UINT32: return LT_INT64;
  default: return lt_computed_as(dtype);
  }
}

// The dtype in which the rank loops read this one.
static inline lt_dtype lt_scanned_as(lt_dtype dtype) {
  return lt_is_float(dtype) ? lt_computed_as(dtype) : lt_widest(dtype);
}
