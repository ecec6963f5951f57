// Instants from text.
#pragma once

#include "frame/time/format.h"

// What became of one string. lua/lutensor/frame/columns/time_input.lua has the same numbers.
typedef enum {
  LT_TIME_READ,
  LT_TIME_EITHER_ORDER, // it was read, but is another date with its day and month swapped
  LT_TIME_THIS_ORDER,   // it was read, and is no date with those swapped
  LT_TIME_OTHER_ORDER,  // it is a date only with those swapped
  LT_TIME_MISFIT,
  LT_TIME_SKIPPED, // by the zone's clocks
} lt_time_outcome;

typedef struct {
  const lt_time_format *format; // or NULL, for any usual spelling
  const lt_zone *zone;          // of a time with no offset
  bool is_month_first;          // in such as 03/05/2024
} lt_time_rules;

// Both results have an entry for each place of the strings, from 0. What was not read is a gap.
lt_status lt_parse_times(int64_t *instants, uint8_t *outcomes, const lt_strings *strings,
                         const lt_time_rules *rules);

// The same for one string. Any format must have passed lt_check_readable.
lt_time_outcome lt_parse_time(int64_t *instant, lt_string text, const lt_time_rules *rules);
