// Instants, and the Gregorian calendar. An instant counts microseconds from 1970 in UTC, with no
// leap seconds. A *local* count is what it would be if the clocks of some zone were UTC's.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LT_NO_TIME INT64_MIN // a gap
#define LT_MICROSECONDS_IN_SECOND ((int64_t)1000000)
#define LT_SECONDS_IN_DAY ((int64_t)86400)

enum { LT_FIRST_YEAR = 1, LT_LAST_YEAR = 9999 };

typedef struct {
  int year, month, day; // the last two from 1
} lt_date;

// `divisor` is positive.
static inline int64_t lt_floor_div(int64_t a, int64_t divisor) {
  return a / divisor - (a % divisor < 0);
}

static inline int64_t lt_floor_mod(int64_t a, int64_t divisor) {
  return a - lt_floor_div(a, divisor) * divisor;
}

static inline bool lt_is_valid_date(lt_date date) {
  static const int days_in[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (date.year < LT_FIRST_YEAR || date.year > LT_LAST_YEAR) return false;
  if (date.month < 1 || date.month > 12 || date.day < 1) return false;
  const bool is_leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
  return date.day <= days_in[date.month - 1] + (date.month == 2 && is_leap);
}

// The two conversions count from 1 March of the year -400. A leap day is then the last of its year,
// no count is negative, and from March on every 5 months have 153 days.
enum { LT_DAYS_IN_400_YEARS = 146097, LT_DAYS_BEFORE_1970 = 719468 + LT_DAYS_IN_400_YEARS };

// From 1970.
static inline int64_t lt_days_of_date(lt_date date) {
  const uint32_t years = date.year + 400 - (date.month <= 2);
  const uint32_t months = (date.month + 9) % 12;
  const uint32_t leap_days = years / 4 - years / 100 + years / 400;
  const uint32_t days = 365 * years + leap_days + (153 * months + 2) / 5 + date.day - 1;
  return (int64_t)days - LT_DAYS_BEFORE_1970;
}

static inline lt_date lt_date_of_days(int64_t days) {
  const uint32_t quarter_days = 4 * (uint32_t)(days + LT_DAYS_BEFORE_1970) + 3;
  const uint32_t centuries = quarter_days / LT_DAYS_IN_400_YEARS;
  const uint32_t in_century = quarter_days % LT_DAYS_IN_400_YEARS | 3;
  const uint32_t years = 100 * centuries + in_century / 1461;
  const uint32_t in_year = in_century % 1461 / 4;
  const uint32_t months = (5 * in_year + 2) / 153;
  return (lt_date){.year = (int)years - 400 + (months >= 10),
                   .month = (int)(months + 2) % 12 + 1,
                   .day = (int)(in_year - (153 * months + 2) / 5) + 1};
}

// Monday is 1.
static inline int lt_weekday(int64_t days) { return (int)lt_floor_mod(days + 3, 7) + 1; }

// From 1.
static inline int lt_day_of_year(int64_t days) {
  return (int)(days - lt_days_of_date((lt_date){lt_date_of_days(days).year, 1, 1})) + 1;
}

// Whether it is within the years that a column may have.
static inline bool lt_is_valid_instant(int64_t instant) {
  const int64_t day = LT_SECONDS_IN_DAY * LT_MICROSECONDS_IN_SECOND;
  return instant >= lt_days_of_date((lt_date){LT_FIRST_YEAR, 1, 1}) * day &&
         instant < lt_days_of_date((lt_date){LT_LAST_YEAR + 1, 1, 1}) * day;
}
