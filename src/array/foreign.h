// Arrays over memory that something else owns.
#pragma once

#include "array/array.h"

// Where the memory came from decides how it is counted, and whether it may be written to.
typedef enum {
  LT_LENT,      // by a Lua value, which the collector counts by itself
  LT_IMPORTED,  // from another library, which did not say whether it is writable
  LT_READ_ONLY, // from another library, which said that it is not
  LT_MAPPED,    // from a file; its pages take memory of our own once they are written to
} lt_origin;

typedef struct {
  lt_origin origin;
  void *owner;
  void (*release)(void *owner);
} lt_foreign;

// Makes `view` an array, whose last reference calls `release(owner)`. A failure does not call it.
lt_status lt_array_adopt(lt_array *array, const lt_array *view, lt_foreign source);

// Call before writing to any array that a user holds. It refuses read-only memory.
lt_status lt_prepare_write(const lt_array *array);

// Whether its owner has said that it is read-only.
bool lt_is_marked_read_only(const lt_array *array);

// Whether it is marked so, or lies in memory that the system would not let us write to.
lt_status lt_is_read_only(bool *is_read_only, const lt_array *array);
