// A C face for cctz.
#include <cctz/time_zone.h>

#include <exception>

extern "C" {
#include "frame/time/cctz/rules.h"
}

struct lt_zone_rules {
  cctz::time_zone zone;
};

namespace {

cctz::time_point<cctz::seconds> point_of(int64_t instant) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(instant));
}

lt_zone_rules *open_rules(const char *name) {
  try {
    cctz::time_zone zone;
    return cctz::load_time_zone(name, &zone) ? new lt_zone_rules{zone} : nullptr;
  } catch (const std::exception &) {
    return nullptr;
  }
}

void close_rules(lt_zone_rules *rules) { delete rules; }

int32_t offset_at(const lt_zone_rules *rules, int64_t instant) {
  return rules->zone.lookup(point_of(instant)).offset;
}

const char *abbreviation_at(const lt_zone_rules *rules, int64_t instant) {
  return rules->zone.lookup(point_of(instant)).abbr;
}

// cctz gives the local time at which the old offset ends.
int64_t next_change(const lt_zone_rules *rules, int64_t instant) {
  cctz::time_zone::civil_transition change;
  if (!rules->zone.next_transition(point_of(instant), &change)) return INT64_MAX;
  return change.from - cctz::civil_second(1970) - offset_at(rules, instant);
}

} // namespace

extern "C" __attribute__((visibility("default"))) const lt_zone_functions lt_cctz_functions = {
    open_rules, close_rules, offset_at, abbreviation_at, next_change};
