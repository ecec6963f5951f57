// Times in the formats of strptime and strftime, with English names in every locale. %f is the
// digits of a fraction of a second.
#pragma once

#include <locale.h>

#include "frame/column.h"
#include "frame/time/spelling.h"
#include "frame/time/zone.h"

enum { LT_LONGEST_TIME_FORMAT = 200 }; // bytes

// Initialise to {0}. Any number of threads may use one.
typedef struct {
  const char *text; // borrowed
  locale_t locale;
} lt_time_format;

lt_status lt_time_format_open(lt_time_format *format, const char *text);
void lt_time_format_close(lt_time_format *format);

// Refuses a format with a part that strptime would pass over.
lt_status lt_check_readable(const lt_time_format *format);

// Gives false if the text does not fit.
bool lt_read_formatted(lt_written_time *time, lt_string text, const lt_time_format *format);

// With NULL for a format, it writes ISO 8601. The instants are contiguous.
lt_status lt_text_of_instants(lt_column *result, const lt_array *instants, const lt_zone *zone,
                              const lt_time_format *format);

// Room for one time's text, which has at most 32 bytes for each of its format.
typedef struct {
  char chars[32 * LT_LONGEST_TIME_FORMAT];
} lt_time_text;

// The same for one instant.
lt_status lt_spell_instant(lt_string *text, lt_time_text *room, int64_t instant,
                           const lt_zone *zone, const lt_time_format *format);
