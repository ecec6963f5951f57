// Time zones. Times here are in seconds, and offsets in seconds east of UTC.
#pragma once

#include "base/status.h"
#include "frame/time/calendar.h"
#include "frame/time/database/rules.h"

// {0} is UTC. Any number of threads may use one, and it needs no releasing.
typedef struct {
  const lt_zone_functions *library;
  lt_zone_rules rules;
} lt_zone;

lt_status lt_zone_open(lt_zone *zone, const char *name);

static inline bool lt_is_utc(const lt_zone *zone) { return !zone->library; }

static inline int64_t lt_offset_at(const lt_zone *zone, int64_t instant) {
  if (lt_is_utc(zone)) return 0;
  if (instant >= LT_END_OF_SPANS) return zone->library->offset_at(&zone->rules, instant);
  const lt_zone_span *span = zone->rules.spans;
  for (int64_t left = zone->rules.span_count; left > 1; left -= left / 2)
    span = span[left / 2].start <= instant ? span + left / 2 : span;
  return span->offset;
}

// Such as "CET".
const char *lt_abbreviation_at(const lt_zone *zone, int64_t instant);

// Finds the first instant at which the clocks show a local time. If they skip it, this gives false,
// and the instant at which they do so.
bool lt_instant_of_local(int64_t *instant, const lt_zone *zone, int64_t local);
