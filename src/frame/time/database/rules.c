// A library in C++ would load the system's runtime, and DuckDB could then not load its newer one.
#include "frame/time/database/rules.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define BEFORE_ALL_CHANGES (-((int64_t)1 << 40))
#define FOUR_CENTURIES ((int64_t)146097 * 86400) // after which the calendar repeats

// Where the database gives a rule in place of a list of changes, GLib takes a seasonal offset of 0
// for none, and uses the default. So Ireland's winters get this offset, and end that much too soon.
enum { MISREAD_OFFSET = 7200 };

static bool is_misread(GTimeZone *zone, int interval) {
  return g_time_zone_get_offset(zone, interval) == MISREAD_OFFSET &&
         strcmp(g_time_zone_get_abbreviation(zone, interval), "GMT") == 0;
}

// GLib knows the changes only up to the year 2999.
static int interval_at(GTimeZone *zone, int64_t instant) {
  if (instant >= 2 * FOUR_CENTURIES) instant = FOUR_CENTURIES + instant % FOUR_CENTURIES;
  const int before =
      g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant - MISREAD_OFFSET);
  if (is_misread(zone, before)) return before;
  return g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant);
}

static int32_t offset_at(const lt_zone_rules *rules, int64_t instant) {
  const int interval = interval_at(rules->zone, instant);
  return is_misread(rules->zone, interval) ? 0 : g_time_zone_get_offset(rules->zone, interval);
}

static const char *abbreviation_at(const lt_zone_rules *rules, int64_t instant) {
  return g_time_zone_get_abbreviation(rules->zone, interval_at(rules->zone, instant));
}

// The first instant after this one that is in another interval; or LT_END_OF_SPANS.
static int64_t next_change(GTimeZone *zone, int64_t before) {
  const int interval = interval_at(zone, before);
  int64_t after = LT_END_OF_SPANS;
  while (after - before > 1) {
    const int64_t middle = before + (after - before) / 2;
    if (interval_at(zone, middle) == interval)
      before = middle;
    else
      after = middle;
  }
  return after;
}

static lt_zone_rules *read_rules(const char *name) {
  char *file = g_strconcat(":", name, NULL); // or else GLib would take "UTC+1" as a rule of POSIX
  GTimeZone *zone = g_time_zone_new_identifier(file);
  g_free(file);
  if (!zone) return NULL;
  lt_zone_rules *rules = g_new(lt_zone_rules, 1);
  rules->zone = zone;
  GArray *spans = g_array_new(FALSE, FALSE, sizeof(lt_zone_span));
  for (int64_t start = BEFORE_ALL_CHANGES; start < LT_END_OF_SPANS;) {
    const lt_zone_span span = {start, offset_at(rules, start)};
    g_array_append_val(spans, span);
    start = next_change(zone, start);
  }
  rules->span_count = spans->len;
  rules->spans = (const lt_zone_span *)g_array_free(spans, FALSE);
  return rules;
}

static const lt_zone_rules *find(const char *name) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static GHashTable *by_name;
  pthread_mutex_lock(&lock);
  if (!by_name) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  lt_zone_rules *rules = g_hash_table_lookup(by_name, name);
  if (!rules) {
    rules = read_rules(name);
    if (rules) g_hash_table_insert(by_name, g_strdup(name), rules);
  }
  pthread_mutex_unlock(&lock);
  return rules;
}

__attribute__((visibility("default")))
const lt_zone_functions lt_zone_library = {find, offset_at, abbreviation_at};
