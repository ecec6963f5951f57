// Arithmetic on columns of instants. Those are contiguous int64 vectors, and a gap stays a gap.
#pragma once

#include "array/array.h"
#include "frame/time/zone.h"

// clang-format off
#define LT_TIME_PARTS(X) X(year) X(month) X(week) X(day) X(hour) X(minute) X(second) X(weekday) X(yearday)
// clang-format on

#define LT_TIME_PART_ID(name) LT_PART_##name,
typedef enum { LT_TIME_PARTS(LT_TIME_PART_ID) } lt_time_part;

// What a zone's calendar or clock shows. The second is whole, and weeks are ISO's.
lt_status lt_find_time_part(double *out, const lt_array *instants, const lt_zone *zone,
                            lt_time_part part);

// The start of the year, month, week, day, hour or minute that each instant is in.
lt_status lt_floor_instants(int64_t *out, const lt_array *instants, const lt_zone *zone,
                            lt_time_part unit);

// Each number counts units of so many nanoseconds, from its row of `origins`, or from 1970 if that
// is NULL. NaN gives a gap. A result outside the calendar's years is an error that names its row.
lt_status lt_instants_of_numbers(int64_t *out, const lt_array *numbers, int64_t nanoseconds,
                                 const lt_array *origins);
