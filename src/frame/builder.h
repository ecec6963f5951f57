// Builds a column from values whose type is known beforehand, such as another library's.
#pragma once

#include "frame/column.h"

// Set `dtype` or `is_text`, and `is_time` if it applies. Leave the rest 0.
typedef struct {
  lt_dtype dtype;
  bool is_text;
  bool is_time;             // its int64s are microseconds
  bool marks_missing_times; // with LT_NO_TIME, so that they stay int64
  const char *warning;      // of what was lost, to follow the column's name; or NULL
  bool has_warned;          // a scan warns only once

  // The rows so far.
  char *data;
  bool *gaps; // for each row; NULL until there is one, and for text
  int64_t rows, capacity;
  lt_pool_builder strings;

  lt_column finished;
} lt_builder;

typedef enum { LT_DAYS, LT_SECONDS, LT_MILLISECONDS, LT_MICROSECONDS, LT_NANOSECONDS } lt_time_unit;

// Bit i of a validity map is set if value i is present. With no map, all are.
static inline bool lt_is_valid(const void *validity, int64_t i) {
  const uint8_t *bits = validity;
  return !bits || (bits[i / 8] & (1 << i % 8)) != 0;
}

// Makes room for `count` more rows.
lt_status lt_builder_reserve(lt_builder *builder, int64_t count);

// Adds the values at first .. first + count - 1.
lt_status lt_builder_add(lt_builder *builder, const void *values, const void *validity,
                         int64_t first, int64_t count);

// An empty string is missing.
lt_status lt_builder_add_text(lt_builder *builder, lt_string text);

// Adds a count of units since 1970, as microseconds.
lt_status lt_builder_add_time(lt_builder *builder, int64_t count, lt_time_unit unit);

lt_status lt_builder_add_gap(lt_builder *builder);

// Moves the rows of another builder of the same type to the end of this one.
lt_status lt_builder_absorb(lt_builder *builder, lt_builder *later);

// Fills `finished`, unless that has its values already. If a gap makes float64 round an integer,
// it is an error; or for a time, which is then centuries away and off by microseconds, a warning.
lt_status lt_builder_finish(lt_builder *builder);

// Releases the rows, and leaves it ready for more of the same type.
void lt_builder_reset(lt_builder *builder);
