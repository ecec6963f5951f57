// Local times are found from the offsets on either side of them.
#include "frame/time/zone.h"

#include <dlfcn.h>
#include <string.h>

#include "base/sibling.h"

// GLib would also take a path, or "localtime" for the system's zone.
static bool is_database_name(const char *name) {
  static const char allowed[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/_+-";
  if (strstr(name, "//")) return false; // each spelling would be kept
  return name[0] >= 'A' && name[0] <= 'Z' && name[strspn(name, allowed)] == '\0';
}

lt_status lt_zone_open(lt_zone *zone, const char *name) {
  *zone = (lt_zone){0};
  if (strcmp(name, "UTC") == 0) return LT_OK;
  void *file = lt_open_sibling("zones.so");
  const lt_zone_functions *library = file ? dlsym(file, "lt_zone_library") : NULL;
  if (!library) return lt_fail("cannot load the library of time zones: %s", dlerror());
  const lt_zone_rules *rules = is_database_name(name) ? library->find(name) : NULL;
  if (!rules)
    return lt_fail("there is no zone \"%.80s\" in the system's tz database; write a name such as "
                   "\"UTC\", \"Europe/Oslo\" or \"America/New_York\"",
                   name);
  *zone = (lt_zone){library, *rules};
  return LT_OK;
}

const char *lt_abbreviation_at(const lt_zone *zone, int64_t instant) {
  return lt_is_utc(zone) ? "UTC" : zone->library->abbreviation_at(&zone->rules, instant);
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
