// Reads the ways in which people write a date and a time, with no format to go by.
#pragma once

#include "frame/string.h"
#include "frame/time/calendar.h"

// What a text says. The date may be one that no calendar has.
typedef struct {
  lt_date date;
  bool may_swap;   // it is such as 03/05/2024, and has been read with the day first
  int64_t seconds; // since midnight
  int64_t microseconds;
  bool has_offset;
  int64_t offset; // in seconds east of UTC
} lt_written_time;

// Gives false if it is none of those ways.
bool lt_read_spelling(lt_written_time *time, lt_string text);

// Reads the digits after a decimal mark as microseconds, and gives how many there are.
size_t lt_read_fraction(int64_t *microseconds, lt_string text);
