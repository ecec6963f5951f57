// The tz database, through cctz. That is C++, so it is a library of its own, zones.so, which is
// loaded for the first zone other than UTC. Times are in seconds from 1970.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct lt_zone_rules lt_zone_rules;

// All are safe on any thread, and none reads or sets TZ.
typedef struct {
  lt_zone_rules *(*open)(const char *name); // or NULL, if there is no such zone
  void (*close)(lt_zone_rules *rules);
  int32_t (*offset_at)(const lt_zone_rules *rules, int64_t instant); // east of UTC
  const char *(*abbreviation_at)(const lt_zone_rules *rules, int64_t instant);
  // The first instant after this one at which the clocks change; or INT64_MAX.
  int64_t (*next_change)(const lt_zone_rules *rules, int64_t instant);
} lt_zone_functions;
