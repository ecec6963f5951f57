// A date, then perhaps a time of day, and then perhaps an offset. Names are English, in any case.
#include "frame/time/spelling.h"

#include <string.h>

#include "base/integer.h"

// Each function that takes something moves on past it. One that gives false or 0 has not moved,
// unless it reads a whole date, time or offset.
typedef struct {
  const char *at, *end;
} scanner;

// Or 0, at the end.
static char next_of(const scanner *s) { return s->at < s->end ? *s->at : '\0'; }

static char in_lower_case(char letter) { return (char)(letter | ('a' ^ 'A')); }
static bool is_letter(char c) { return in_lower_case(c) >= 'a' && in_lower_case(c) <= 'z'; }

static bool take(scanner *s, char c) {
  if (s->at == s->end || *s->at != c) return false;
  s->at++;
  return true;
}

// Gives the one that it has taken.
static char take_one_of(scanner *s, const char *set) {
  for (; *set; set++)
    if (take(s, *set)) return *set;
  return '\0';
}

static bool take_bytes(scanner *s, const char *bytes) {
  const size_t length = strlen(bytes);
  if ((size_t)(s->end - s->at) < length || memcmp(s->at, bytes, length) != 0) return false;
  s->at += length;
  return true;
}

// Some systems put a no-break space before AM and PM.
static bool take_spaces(scanner *s) {
  const char *start = s->at;
  while (take(s, ' ') || take_bytes(s, "\u00a0") || take_bytes(s, "\u202f")) continue;
  return s->at > start;
}

// Takes up to `most` digits, and gives how many there were.
static int take_number(scanner *s, int *number, int most) {
  int digits = 0;
  for (*number = 0; digits < most && lt_is_digit(next_of(s)); digits++)
    *number = 10 * *number + (*s->at++ - '0');
  return digits;
}

// Takes a word that is `whole`, or its first `least` letters or more.
static bool take_word(scanner *s, const char *whole, int least) {
  int length = 0;
  for (; s->at + length < s->end && is_letter(s->at[length]); length++)
    if (in_lower_case(s->at[length]) != whole[length]) return false;
  if (length < least) return false;
  s->at += length;
  return true;
}

// Gives its number, from 1.
static int take_name(scanner *s, const char *const *names, int count) {
  if (!is_letter(next_of(s))) return 0;
  for (int k = 0; k < count; k++)
    if (take_word(s, names[k], 3)) return k + 1;
  return 0;
}

static int take_month_name(scanner *s) {
  static const char *const names[] = {"january",   "february", "march",    "april",
                                      "may",       "june",     "july",     "august",
                                      "september", "october",  "november", "december"};
  return take_name(s, names, LT_COUNT_OF(names));
}

// What stands beside a name in a date.
static void skip_punctuation(scanner *s) {
  take_one_of(s, ".-/");
  take(s, ',');
  take_spaces(s);
}

static void skip_weekday(scanner *s) {
  static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                      "friday", "saturday", "sunday"};
  if (take_name(s, names, LT_COUNT_OF(names))) skip_punctuation(s);
}

// As in 1st and 22nd.
static void skip_ordinal(scanner *s) {
  static const char *const endings[] = {"st", "nd", "rd", "th"};
  for (int k = 0; k < LT_COUNT_OF(endings) && is_letter(next_of(s)); k++)
    take_word(s, endings[k], 2);
}

// A year of two digits could be in any century, and could be a day.
static bool take_year(scanner *s, lt_date *date) { return take_number(s, &date->year, 4) == 4; }

// March 5, 2024
static bool read_after_month(scanner *s, lt_date *date) {
  skip_punctuation(s);
  if (take_number(s, &date->day, 2) == 0 || lt_is_digit(next_of(s))) return false;
  skip_ordinal(s);
  skip_punctuation(s);
  return take_year(s, date);
}

// 2024-03-05, 2024/3/5, 2024-Mar-05, and ISO's 2024-03
static bool read_after_year(scanner *s, lt_date *date) {
  const char mark = take_one_of(s, "-/.");
  const int digits = take_number(s, &date->month, 2);
  if (digits == 0) date->month = take_month_name(s);
  date->day = 1;
  if (mark == '-' && digits == 2 && s->at == s->end) return true;
  return mark && take(s, mark) && take_number(s, &date->day, 2) > 0;
}

// 5 Mar 2024, 05.03.2024, and 03/05/2024 in either order
static bool read_after_day(scanner *s, lt_written_time *time) {
  skip_ordinal(s);
  const char mark = take_one_of(s, "-/.");
  take_spaces(s);
  time->date.month = take_month_name(s);
  if (time->date.month != 0) {
    skip_punctuation(s);
    return take_year(s, &time->date);
  }
  time->may_swap = mark != '.';
  if (!mark || take_number(s, &time->date.month, 2) == 0 || !take(s, mark)) return false;
  take_spaces(s);
  return take_year(s, &time->date);
}

static bool read_date(scanner *s, lt_written_time *time) {
  lt_date *date = &time->date;
  skip_weekday(s);
  date->month = take_month_name(s);
  if (date->month != 0) return read_after_month(s, date);
  int first;
  switch (take_number(s, &first, 8)) {
  case 1:
  case 2: date->day = first; return read_after_day(s, time);
  case 4: date->year = first; return read_after_year(s, date);
  case 8: *date = (lt_date){first / 10000, first / 100 % 100, first % 100}; return true;
  default: return false;
  }
}

size_t lt_read_fraction(int64_t *microseconds, lt_string text) {
  size_t digits = 0;
  *microseconds = 0;
  int64_t worth = LT_MICROSECONDS_IN_SECOND;
  for (; digits < text.length && lt_is_digit(text.bytes[digits]); digits++) {
    worth /= 10;
    *microseconds += worth * (text.bytes[digits] - '0');
  }
  return digits;
}

// Hours, and perhaps minutes and seconds, with colons between them or not.
typedef struct {
  int numbers[3];
  int count; // of those that were written
  bool has_colons;
} clock_face;

static bool read_clock(scanner *s, clock_face *face) {
  *face = (clock_face){.count = 1};
  if (take_number(s, &face->numbers[0], 2) == 0) return false;
  face->has_colons = next_of(s) == ':';
  while (face->count < 3 && (face->has_colons ? take(s, ':') : lt_is_digit(next_of(s)))) {
    int *number = &face->numbers[face->count++];
    if (take_number(s, number, 2) != 2 || *number > 59) return false;
  }
  return true;
}

static int64_t seconds_on(const clock_face *face) {
  return face->numbers[0] * 3600 + face->numbers[1] * 60 + face->numbers[2];
}

// Gives 'a' for AM or a.m., and 'p' for PM or p.m.
static char take_half_of_day(scanner *s) {
  scanner ahead = *s;
  take_spaces(&ahead);
  const char half = take_one_of(&ahead, "AaPp");
  if (!half) return '\0';
  take(&ahead, '.');
  if (!take_one_of(&ahead, "Mm")) return '\0';
  take(&ahead, '.');
  *s = ahead;
  return in_lower_case(half);
}

// Only after ISO's T may a time have neither colons nor AM or PM.
static bool read_time_of_day(scanner *s, lt_written_time *time, bool is_after_t) {
  clock_face face;
  if (!read_clock(s, &face)) return false;
  if (face.count == 3 && take_one_of(s, ".,")) {
    const size_t digits = lt_read_fraction(&time->microseconds, (lt_string){s->at, s->end - s->at});
    if (digits == 0) return false;
    s->at += digits;
  }
  const char half = s->at < s->end ? take_half_of_day(s) : '\0';
  int *hour = &face.numbers[0];
  if (half && *hour > 12) return false;
  if (half) *hour = *hour % 12 + (half == 'p' ? 12 : 0);
  time->seconds = seconds_on(&face);
  const bool is_end_of_day = time->seconds == LT_SECONDS_IN_DAY && time->microseconds == 0;
  return (*hour < 24 || is_end_of_day) && (face.has_colons || half || is_after_t);
}

static bool read_offset(scanner *s, lt_written_time *time) {
  take_spaces(s);
  time->has_offset = take_one_of(s, "Zz") || take_word(s, "utc", 3) || take_word(s, "gmt", 3);
  const char sign = take_one_of(s, "+-");
  if (!sign) return time->has_offset;
  clock_face face;
  if (!read_clock(s, &face) || face.numbers[0] > 23) return false;
  time->has_offset = true;
  time->offset = sign == '-' ? -seconds_on(&face) : seconds_on(&face);
  return true;
}

// Between the date and the time. Web servers put a colon there.
static bool take_divider(scanner *s) {
  const bool has_mark = take_one_of(s, ",:_");
  if (!take_spaces(s)) return has_mark;
  if (is_letter(next_of(s)) && take_word(s, "at", 2)) take_spaces(s);
  return true;
}

bool lt_read_spelling(lt_written_time *time, lt_string text) {
  scanner s = {text.bytes, text.bytes + text.length};
  *time = (lt_written_time){0};
  if (!read_date(&s, time)) return false;
  if (s.at == s.end) return true;
  const bool is_after_t = take_one_of(&s, "Tt");
  if (!is_after_t && !take_divider(&s)) return false;
  if (!read_time_of_day(&s, time, is_after_t)) return false;
  return s.at == s.end || (read_offset(&s, time) && s.at == s.end);
}
