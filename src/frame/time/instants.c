// Each row is brought to its local time, and then to the calendar.
#include "frame/time/instants.h"

#include <math.h>

#include "array/walk.h"
#include "base/pool.h"

enum { COST = 8, MINUTE = 60, HOUR = 3600 }; // simple operations for each row; and seconds

typedef struct {
  void *out;
  const int64_t *instants;
  const lt_zone *zone;
  lt_time_part part;
} part_job;

static inline int64_t seconds_of(int64_t instant) {
  return lt_floor_div(instant, LT_MICROSECONDS_IN_SECOND);
}

// A week belongs to the year that has its Thursday.
static inline int iso_week(int64_t days) {
  const int64_t thursday = days - lt_weekday(days) + 4;
  return (lt_day_of_year(thursday) - 1) / 7 + 1;
}

static inline int part_of(int64_t local, lt_time_part part) {
  const int64_t days = lt_floor_div(local, LT_SECONDS_IN_DAY);
  const int in_day = (int)(local - days * LT_SECONDS_IN_DAY);
  switch (part) {
  case LT_PART_year: return lt_date_of_days(days).year;
  case LT_PART_month: return lt_date_of_days(days).month;
  case LT_PART_week: return iso_week(days);
  case LT_PART_day: return lt_date_of_days(days).day;
  case LT_PART_hour: return in_day / HOUR;
  case LT_PART_minute: return in_day / MINUTE % 60;
  case LT_PART_second: return in_day % MINUTE;
  case LT_PART_weekday: return lt_weekday(days);
  default: return lt_day_of_year(days);
  }
}

static lt_status find_some_parts(const void *argument, int64_t begin, int64_t end) {
  const part_job job = *(const part_job *)argument;
  const lt_zone zone = *job.zone;
  double *out = job.out;
  for (int64_t i = begin; i < end; i++) {
    out[i] = NAN;
    if (job.instants[i] == LT_NO_TIME) continue;
    const int64_t seconds = seconds_of(job.instants[i]);
    out[i] = part_of(seconds + lt_offset_at(&zone, seconds), job.part);
  }
  return LT_OK;
}

lt_status lt_find_time_part(double *out, const lt_array *instants, const lt_zone *zone,
                            lt_time_part part) {
  const part_job job = {out, (const int64_t *)instants->data, zone, part};
  return lt_parallel_for(instants->shape[0], lt_grain(COST), find_some_parts, &job);
}

static inline int64_t floor_local(int64_t local, lt_time_part unit) {
  int64_t days = lt_floor_div(local, LT_SECONDS_IN_DAY);
  switch (unit) {
  case LT_PART_minute: return local - lt_floor_mod(local, MINUTE);
  case LT_PART_hour: return local - lt_floor_mod(local, HOUR);
  case LT_PART_week: days -= lt_weekday(days) - 1; break;
  case LT_PART_month: days -= lt_date_of_days(days).day - 1; break;
  case LT_PART_year: days -= lt_day_of_year(days) - 1; break;
  default: break;
  }
  return days * LT_SECONDS_IN_DAY;
}

// An hour that the clocks repeat is two hours, each with its own start. A day is still one day.
static int64_t floor_seconds(const lt_zone *zone, int64_t seconds, lt_time_part unit) {
  const int64_t offset = lt_offset_at(zone, seconds);
  const int64_t local = floor_local(seconds + offset, unit);
  if (lt_is_utc(zone)) return local;
  const bool is_within_day = unit == LT_PART_hour || unit == LT_PART_minute;
  if (is_within_day && lt_offset_at(zone, local - offset) == offset) return local - offset;
  int64_t start;
  lt_instant_of_local(&start, zone, local);
  return start;
}

static lt_status floor_some(const void *argument, int64_t begin, int64_t end) {
  const part_job job = *(const part_job *)argument;
  const lt_zone zone = *job.zone;
  int64_t *out = job.out;
  for (int64_t i = begin; i < end; i++) {
    out[i] = LT_NO_TIME;
    if (job.instants[i] == LT_NO_TIME) continue;
    out[i] =
        floor_seconds(&zone, seconds_of(job.instants[i]), job.part) * LT_MICROSECONDS_IN_SECOND;
  }
  return LT_OK;
}

lt_status lt_floor_instants(int64_t *out, const lt_array *instants, const lt_zone *zone,
                            lt_time_part unit) {
  const part_job job = {out, (const int64_t *)instants->data, zone, unit};
  return lt_parallel_for(instants->shape[0], lt_grain(COST), floor_some, &job);
}

#define TOO_FAR ((int64_t)1 << 62) // microseconds; it can be added to any instant

typedef struct {
  int64_t *out;
  lt_walk numbers;
  lt_dtype wide;        // in which they are read: int64 or float64
  int64_t microseconds; // in a unit; or 0, for nanoseconds
  const int64_t *origins;
} numbers_job;

static inline int64_t microseconds_in_integer(int64_t count, int64_t unit) {
  if (unit == 0) return lt_floor_div(count, 1000);
  int64_t product;
  if (__builtin_mul_overflow(count, unit, &product)) return TOO_FAR;
  return product > -TOO_FAR && product < TOO_FAR ? product : TOO_FAR;
}

// To the nearest. The whole part is scaled as an integer, so that it is not rounded.
static inline int64_t microseconds_in_real(double count, int64_t unit) {
  if (isnan(count)) return LT_NO_TIME;
  if (unit == 0) return microseconds_in_real(floor(count / 1000), 1);
  if (!(fabs(count) < 0x1p62)) return TOO_FAR;
  const int64_t whole = (int64_t)count;
  const double rest = (count - (double)whole) * (double)unit;
  return microseconds_in_integer(whole, unit) + (int64_t)(rest + copysign(0.5, rest));
}

static lt_status refuse_number(const numbers_job *job, int64_t row, lt_cell number) {
  const lt_phrase text = lt_scalar_text((lt_scalar){job->wide, number});
  return lt_fail("row %" PRId64 ": %s gives a time outside the years %d to %d%s", row + 1,
                 text.chars, LT_FIRST_YEAR, LT_LAST_YEAR,
                 job->origins ? ""
                              : "; if it counts smaller units, pass one, as in {unit = \"ms\"}");
}

static lt_status convert_some(const void *argument, int64_t begin, int64_t end) {
  const numbers_job *job = argument;
  const bool are_real = job->wide == LT_FLOAT64;
  const int64_t unit = job->microseconds;
  const int64_t *origins = job->origins;
  int64_t *out = job->out;
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    const lt_cell *numbers = lt_walk_read(&job->numbers, at, n, job->wide, &block);
    for (int64_t i = 0; i < n; i++) {
      const int64_t origin = origins ? origins[at + i] : 0;
      const int64_t distance = are_real ? microseconds_in_real(numbers[i].f, unit)
                                        : microseconds_in_integer(numbers[i].i, unit);
      const bool is_gap = origin == LT_NO_TIME || distance == LT_NO_TIME;
      if (!is_gap && !lt_is_valid_instant(origin + distance))
        return refuse_number(job, at + i, numbers[i]);
      out[at + i] = is_gap ? LT_NO_TIME : origin + distance;
    }
  }
  return LT_OK;
}

// A uint64 that int64 cannot hold is read as a float, and is then too far in any unit but the
// least.
static lt_dtype dtype_to_read(const lt_array *numbers) {
  if (numbers->dtype != LT_UINT64) return lt_is_float(numbers->dtype) ? LT_FLOAT64 : LT_INT64;
  for (int64_t i = 0; i < numbers->shape[0]; i++)
    if (*(const int64_t *)lt_element(numbers, i * numbers->strides[0]) < 0) return LT_FLOAT64;
  return LT_INT64;
}

lt_status lt_instants_of_numbers(int64_t *out, const lt_array *numbers, int64_t nanoseconds,
                                 const lt_array *origins) {
  numbers_job job = {.out = out,
                     .wide = dtype_to_read(numbers),
                     .microseconds = nanoseconds / 1000,
                     .origins = origins ? (const int64_t *)origins->data : NULL};
  lt_walk_init(&job.numbers, numbers);
  return lt_parallel_for(numbers->shape[0], lt_grain(4), convert_some, &job);
}
