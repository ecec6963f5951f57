// The tz database, through GLib. It is a library of its own, zones.so, which is loaded for the
// first zone other than UTC. Times are in seconds from 1970, and offsets in seconds east of UTC.
#pragma once

#include <stdint.h>

// A stretch of time with one offset.
typedef struct {
  int64_t start;
  int64_t offset;
} lt_zone_span;

#define LT_END_OF_SPANS ((int64_t)1 << 32) // in the year 2106

// They last as long as the process.
typedef struct {
  void *zone;
  const lt_zone_span *spans; // up to LT_END_OF_SPANS; a search of them is quicker than the library
  int64_t span_count;
} lt_zone_rules;

// All are safe on any thread, and none reads or sets TZ.
typedef struct {
  const lt_zone_rules *(*find)(const char *name); // or NULL, if there is no such zone
  int32_t (*offset_at)(const lt_zone_rules *rules, int64_t instant);
  const char *(*abbreviation_at)(const lt_zone_rules *rules, int64_t instant);
} lt_zone_functions;
