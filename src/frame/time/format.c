// The C library does the work, on fields that we fill in or take out. So TZ plays no part.
#include "frame/time/format.h"

#include <stdio.h>
#include <time.h>

#include "frame/text/maker.h"

enum { FRACTION_DIGITS = 6, TM_FIRST_YEAR = 1900 };

lt_status lt_time_format_open(lt_time_format *format, const char *text) {
  if (strlen(text) > LT_LONGEST_TIME_FORMAT)
    return lt_fail("format may have at most %d bytes", LT_LONGEST_TIME_FORMAT);
  format->text = text;
  format->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  return format->locale ? LT_OK : lt_fail(LT_NO_MEMORY " for a locale");
}

void lt_time_format_close(lt_time_format *format) {
  if (format->locale) freelocale(format->locale);
}

// The letter of the first conversion that has one of these; or NULL. Flags may come before it.
static const char *find_conversion(const char *format, const char *letters) {
  for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
    at += 1 + strspn(at + 1, "_-^#0123456789EO");
    if (!*at) break;
    if (strchr(letters, *at)) return at;
  }
  return NULL;
}

// Of the conversion with this letter.
static const char *start_of(const char *letter) {
  while (*letter != '%') letter--;
  return letter;
}

// Reading.

lt_status lt_check_readable(const lt_time_format *format) {
  if (find_conversion(format->text, "Z"))
    return lt_fail("format cannot read %%Z, since names such as CST have several meanings; write "
                   "the name itself in the format and pass zone, or use %%z");
  const char *week = find_conversion(format->text, "GgV");
  if (week) return lt_fail("format cannot read %%%c, or any other part of an ISO week date", *week);
  return LT_OK;
}

// Takes the digits for a %f out of the text, and the %f out of the format. The two parts of the
// format cannot be read apart, because a %p in one may belong to a %I in the other.
static bool take_out_fraction(int64_t *microseconds, char *text, char *format, const char *letter) {
  char *conversion = format + (start_of(letter) - format);
  *conversion = '\0';
  char *digits = strptime(text, format, &(struct tm){0});
  if (!digits) return false;
  const size_t count = lt_read_fraction(microseconds, (lt_string){digits, strlen(digits)});
  memmove(digits, digits + count, strlen(digits + count) + 1);
  memmove(conversion, letter + 1, strlen(letter + 1) + 1);
  return count > 0;
}

static bool read_fields(struct tm *fields, int64_t *microseconds, char *text, const char *given) {
  char format[LT_LONGEST_TIME_FORMAT + 1];
  memcpy(format, given, strlen(given) + 1);
  const char *fraction = find_conversion(format, "f");
  if (fraction && !take_out_fraction(microseconds, text, format, fraction)) return false;
  const char *rest = strptime(text, format, fields);
  return rest && !*rest;
}

bool lt_read_formatted(lt_written_time *time, lt_string text, const lt_time_format *format) {
  enum { LONGEST_TEXT = 4 * LT_LONGEST_TIME_FORMAT };
  if (text.length > LONGEST_TEXT || memchr(text.bytes, '\0', text.length)) return false;
  char copy[LONGEST_TEXT + 1];
  memcpy(copy, text.bytes, text.length);
  copy[text.length] = '\0';
  *time = (lt_written_time){.has_offset = find_conversion(format->text, "zs") != NULL};
  struct tm fields = {.tm_mday = 1};
  const locale_t hosts = uselocale(format->locale);
  const bool fits = read_fields(&fields, &time->microseconds, copy, format->text);
  uselocale(hosts);
  time->date = (lt_date){fields.tm_year + TM_FIRST_YEAR, fields.tm_mon + 1, fields.tm_mday};
  time->seconds = fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec;
  time->offset = fields.tm_gmtoff;
  return fits && fields.tm_sec < 60;
}

// Writing.

// An instant, as a zone's clocks show it.
typedef struct {
  int64_t seconds; // from 1970
  int microseconds;
  struct tm fields;
} shown_time;

static shown_time show(int64_t instant, const lt_zone *zone) {
  const int64_t seconds = lt_floor_div(instant, LT_MICROSECONDS_IN_SECOND);
  const int64_t offset = lt_offset_at(zone, seconds);
  const int64_t days = lt_floor_div(seconds + offset, LT_SECONDS_IN_DAY);
  const int in_day = (int)lt_floor_mod(seconds + offset, LT_SECONDS_IN_DAY);
  const lt_date date = lt_date_of_days(days);
  return (shown_time){.seconds = seconds,
                      .microseconds = (int)lt_floor_mod(instant, LT_MICROSECONDS_IN_SECOND),
                      .fields = {.tm_year = date.year - TM_FIRST_YEAR,
                                 .tm_mon = date.month - 1,
                                 .tm_mday = date.day,
                                 .tm_hour = in_day / 3600,
                                 .tm_min = in_day / 60 % 60,
                                 .tm_sec = in_day % 60,
                                 .tm_wday = lt_weekday(days) % 7,
                                 .tm_yday = lt_day_of_year(days) - 1,
                                 .tm_gmtoff = offset}};
}

// Each of these gives the end of what it has written.
static char *put_digits(char *out, int number, int digits) {
  for (int k = digits - 1; k >= 0; k--, number /= 10) out[k] = (char)('0' + number % 10);
  return out + digits;
}

static char *put_field(char *out, char mark, int number, int digits) {
  *out = mark;
  return put_digits(out + 1, number, digits);
}

// Before standard time, offsets had seconds too.
static char *put_offset(char *out, int offset) {
  const int size = (int)lt_abs(offset);
  out = put_field(out, offset < 0 ? '-' : '+', size / 3600, 2);
  out = put_field(out, ':', size / 60 % 60, 2);
  return size % 60 == 0 ? out : put_field(out, ':', size % 60, 2);
}

static size_t put_iso(char *text, const shown_time *time, const lt_zone *zone) {
  const struct tm *fields = &time->fields;
  const int year = fields->tm_year + TM_FIRST_YEAR;
  char *out = put_digits(text, year, year > LT_LAST_YEAR ? 5 : 4);
  out = put_field(out, '-', fields->tm_mon + 1, 2);
  out = put_field(out, '-', fields->tm_mday, 2);
  out = put_field(out, 'T', fields->tm_hour, 2);
  out = put_field(out, ':', fields->tm_min, 2);
  out = put_field(out, ':', fields->tm_sec, 2);
  if (time->microseconds != 0) out = put_field(out, '.', time->microseconds, FRACTION_DIGITS);
  if (lt_is_utc(zone))
    *out++ = 'Z';
  else
    out = put_offset(out, (int)fields->tm_gmtoff);
  return out - text;
}

// Writes %f and %s, which strftime lacks or would take from TZ. A space goes at the end, since
// strftime tells an empty result from a failure in no other way.
static void fill_in(char *out, const char *format, const shown_time *time) {
  for (const char *letter; (letter = find_conversion(format, "fs")); format = letter + 1) {
    const size_t before = start_of(letter) - format;
    memcpy(out, format, before);
    out += before;
    if (*letter == 'f')
      out = put_digits(out, time->microseconds, FRACTION_DIGITS);
    else
      out += sprintf(out, "%" PRId64, time->seconds);
  }
  out = stpcpy(out, format);
  memcpy(out, " ", sizeof " ");
}

lt_status lt_spell_instant(lt_string *text, lt_time_text *room, int64_t instant,
                           const lt_zone *zone, const lt_time_format *format) {
  *text = (lt_string){room->chars, 0};
  if (instant == LT_NO_TIME) return LT_OK;
  shown_time time = show(instant, zone);
  if (!format) {
    text->length = put_iso(room->chars, &time, zone);
    return LT_OK;
  }
  if (find_conversion(format->text, "Z"))
    time.fields.tm_zone = (char *)lt_abbreviation_at(zone, time.seconds);
  lt_time_text filled;
  fill_in(filled.chars, format->text, &time);
  const size_t length =
      strftime_l(room->chars, sizeof *room, filled.chars, &time.fields, format->locale);
  if (length == 0) return lt_fail("format gives more than %zu bytes for one time", sizeof *room);
  text->length = length - 1;
  return LT_OK;
}

typedef struct {
  const int64_t *instants;
  const lt_zone *zone;
  const lt_time_format *format;
} writing;

static lt_status write_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const writing *job = argument;
  lt_time_text room;
  for (int64_t i = begin; i < end; i++) {
    lt_string text;
    LT_TRY(lt_spell_instant(&text, &room, job->instants[i], job->zone, job->format));
    LT_TRY(lt_emit(outlet, text));
  }
  return LT_OK;
}

lt_status lt_text_of_instants(lt_column *result, const lt_array *instants, const lt_zone *zone,
                              const lt_time_format *format) {
  const writing job = {(const int64_t *)instants->data, zone, format};
  return lt_make_text(result, instants->shape[0], write_some, &job);
}
