// A frame as C sees it, to write it out; and columns that are built from another library's.
#pragma once

#include "array/array.h"
#include "frame/dictionary.h"
#include "frame/string.h"

// All borrowed.
typedef struct {
  lt_string name;
  lt_array values; // for text, codes from 1
  bool is_text;
  const lt_string *levels;
  int64_t level_count;
} lt_column;

bool lt_levels_are_utf8(const lt_column *column);

typedef struct {
  const lt_column *columns;
  int64_t count, rows;
} lt_table;

// Set `dtype` or `is_text`, and `is_time` if it applies. Leave the rest 0.
typedef struct {
  lt_dtype dtype;
  bool is_text;
  bool is_time;        // its int64s are microseconds
  const char *warning; // of what was lost, to follow the column's name; or NULL
  bool has_warned;     // a scan warns only once
  lt_array values;     // once finished
  lt_dictionary dictionary;
  char *data;
  bool *gaps;
  bool has_gaps;
  int64_t rows, capacity;
} lt_builder;

typedef enum { LT_DAYS, LT_SECONDS, LT_MILLISECONDS, LT_MICROSECONDS, LT_NANOSECONDS } lt_time_unit;

// Bit i of a validity map is set if value i is present. With no map, all are.
static inline bool lt_is_valid(const void *validity, int64_t i) {
  return !validity || (((const uint8_t *)validity)[i / 8] >> i % 8 & 1);
}

// Adds the values at first .. first + count - 1.
lt_status lt_builder_add(lt_builder *builder, const void *values, const void *validity,
                         int64_t first, int64_t count);

// An empty string is missing.
lt_status lt_builder_add_text(lt_builder *builder, lt_string text);

// Adds a count of units since 1970, as microseconds.
lt_status lt_builder_add_time(lt_builder *builder, int64_t count, lt_time_unit unit);

lt_status lt_builder_add_gap(lt_builder *builder);

// Integers and booleans with gaps become float64. If that rounds one, it is an error; or for a
// time, which is then centuries away and off by microseconds, a warning.
lt_status lt_builder_finish(lt_builder *builder);

// Leaves it ready for more rows of the same type.
void lt_builder_reset(lt_builder *builder);
