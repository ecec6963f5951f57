// A string is read as it is written, and is then checked against the calendar and the zone.
#include "frame/time/parse.h"

#include "base/pool.h"

// Leaves the date in the order that the rules ask for.
static lt_time_outcome order_date(lt_written_time *time, bool is_month_first) {
  const lt_date day_first = time->date;
  if (!time->may_swap || day_first.day == day_first.month)
    return lt_is_valid_date(day_first) ? LT_TIME_READ : LT_TIME_MISFIT;
  const lt_date month_first = {day_first.year, .month = day_first.day, .day = day_first.month};
  time->date = is_month_first ? month_first : day_first;
  const bool other_is_valid = lt_is_valid_date(is_month_first ? day_first : month_first);
  if (lt_is_valid_date(time->date))
    return other_is_valid ? LT_TIME_EITHER_ORDER : LT_TIME_THIS_ORDER;
  return other_is_valid ? LT_TIME_OTHER_ORDER : LT_TIME_MISFIT;
}

lt_time_outcome lt_parse_time(int64_t *instant, lt_string text, const lt_time_rules *rules) {
  *instant = LT_NO_TIME;
  text = lt_trimmed(text);
  if (text.length == 0) return LT_TIME_READ;
  lt_written_time time;
  const bool fits =
      rules->format ? lt_read_formatted(&time, text, rules->format) : lt_read_spelling(&time, text);
  const lt_time_outcome outcome = fits ? order_date(&time, rules->is_month_first) : LT_TIME_MISFIT;
  if (outcome == LT_TIME_MISFIT || outcome == LT_TIME_OTHER_ORDER) return outcome;
  const int64_t local = lt_days_of_date(time.date) * LT_SECONDS_IN_DAY + time.seconds;
  int64_t seconds = local - time.offset;
  if (!time.has_offset && !lt_instant_of_local(&seconds, rules->zone, local))
    return LT_TIME_SKIPPED;
  const int64_t found = seconds * LT_MICROSECONDS_IN_SECOND + time.microseconds;
  if (!lt_is_valid_instant(found)) return LT_TIME_MISFIT;
  *instant = found;
  return outcome;
}

typedef struct {
  int64_t *instants;
  uint8_t *outcomes;
  const lt_strings *strings;
  const lt_time_rules *rules;
} parsing;

static lt_status parse_some(const void *argument, int64_t begin, int64_t end) {
  const parsing job = *(const parsing *)argument;
  for (int64_t place = begin; place < end; place++)
    job.outcomes[place] =
        lt_parse_time(&job.instants[place], lt_string_of_place(job.strings, place), job.rules);
  return LT_OK;
}

lt_status lt_parse_times(int64_t *instants, uint8_t *outcomes, const lt_strings *strings,
                         const lt_time_rules *rules) {
  if (rules->format) LT_TRY(lt_check_readable(rules->format));
  const parsing job = {instants, outcomes, strings, rules};
  return lt_parallel_for(strings->count + 1, lt_grain(32), parse_some, &job);
}
