// The library lists a zone's changes once, when it is opened.
#include "frame/time/zone.h"

#include <dlfcn.h>
#include <string.h>

#include "base/integer.h"
#include "base/memory.h"
#include "base/sibling.h"

#define BEFORE_ALL_CHANGES (-((int64_t)1 << 40))

// cctz would also take a path, or "localtime" for what TZ says.
static bool is_database_name(const char *name) {
  static const char allowed[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/_+-";
  return name[0] >= 'A' && name[0] <= 'Z' && name[strspn(name, allowed)] == '\0';
}

static lt_status load_library(lt_zone *zone) {
  void *library = lt_open_sibling("zones.so");
  zone->library = library ? dlsym(library, "lt_cctz_functions") : NULL;
  return zone->library ? LT_OK : lt_fail("cannot load the library of time zones: %s", dlerror());
}

// With NULL, it only counts them.
static int64_t list_spans(lt_zone_span *spans, const lt_zone *zone) {
  int64_t count = 0;
  for (int64_t start = BEFORE_ALL_CHANGES; start < LT_END_OF_SPANS; count++) {
    if (spans) spans[count] = (lt_zone_span){start, zone->library->offset_at(zone->rules, start)};
    start = lt_max(start + 1, zone->library->next_change(zone->rules, start));
  }
  return count;
}

lt_status lt_zone_open(lt_zone *zone, const char *name) {
  if (strcmp(name, "UTC") == 0) return LT_OK;
  LT_TRY(load_library(zone));
  if (is_database_name(name)) zone->rules = zone->library->open(name);
  if (!zone->rules)
    return lt_fail("there is no zone \"%.80s\" in the system's tz database; write a name such as "
                   "\"UTC\", \"Europe/Oslo\" or \"America/New_York\"",
                   name);
  zone->span_count = list_spans(NULL, zone);
  LT_ALLOC(zone->spans, zone->span_count);
  list_spans(zone->spans, zone);
  return LT_OK;
}

void lt_zone_close(lt_zone *zone) {
  if (zone->rules) zone->library->close(zone->rules);
  lt_release(zone->spans);
  *zone = (lt_zone){0};
}

const char *lt_abbreviation_at(const lt_zone *zone, int64_t instant) {
  return lt_is_utc(zone) ? "UTC" : zone->library->abbreviation_at(zone->rules, instant);
}

// The offset at `before` is not that at `after`.
static int64_t change_between(const lt_zone *zone, int64_t before, int64_t after) {
  const int64_t old_offset = lt_offset_at(zone, before);
  while (after - before > 1) {
    const int64_t middle = before + (after - before) / 2;
    if (lt_offset_at(zone, middle) == old_offset)
      before = middle;
    else
      after = middle;
  }
  return after;
}

// No offset is as much as a day, and no zone has changed twice in two days.
bool lt_instant_of_local(int64_t *instant, const lt_zone *zone, int64_t local) {
  const int64_t earlier = lt_offset_at(zone, local - LT_SECONDS_IN_DAY);
  *instant = local - earlier;
  if (lt_offset_at(zone, *instant) == earlier) return true;
  const int64_t later = lt_offset_at(zone, local + LT_SECONDS_IN_DAY);
  *instant = local - later;
  if (lt_offset_at(zone, *instant) == later) return true;
  *instant = change_between(zone, local - later, local - earlier);
  return false;
}
