// utf8proc has the properties of characters. ASCII needs no look at them.
#include "frame/text/characters.h"

#include <math.h>
#include <utf8proc.h>

#include "base/pool.h"
#include "frame/text/maker.h"
#include "frame/utf8.h"

enum {
  NOT_A_CHARACTER = -1,
  NEXT_LINE = 0x85,
  CAPITAL_I_WITH_DOT = 0x130,
  COMBINING_DOT = 0x307,
  CAPITAL_SIGMA = 0x3a3,
  FINAL_SIGMA = 0x3c2,
};

typedef struct {
  int32_t code; // or NOT_A_CHARACTER
  int bytes;
} character;

// The text is not empty.
static inline character first_of(const char *at, const char *end) {
  if ((uint8_t)*at < 0x80) return (character){*at, 1};
  int32_t code;
  const int bytes = (int)utf8proc_iterate((const uint8_t *)at, end - at, &code);
  return bytes > 0 ? (character){code, bytes} : (character){NOT_A_CHARACTER, 1};
}

static inline character last_of(const char *start, const char *end) {
  const char *at = end - 1;
  while (at > start && end - at < LT_LONGEST_CHARACTER && lt_continues_character(*at)) at--;
  const character found = first_of(at, end);
  return at + found.bytes == end ? found : (character){NOT_A_CHARACTER, 1};
}

static bool is_ascii(lt_string text) {
  uint8_t bits = 0;
  for (size_t i = 0; i < text.length; i++) bits |= (uint8_t)text.bytes[i];
  return bits < 0x80;
}

static inline bool is_space(int32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  const utf8proc_category_t category = utf8proc_category(code);
  return code == NEXT_LINE ||
         (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

lt_string lt_stripped(lt_string text) {
  const char *start = text.bytes;
  const char *end = start + text.length;
  while (start < end && is_space(first_of(start, end).code)) start += first_of(start, end).bytes;
  while (start < end && is_space(last_of(start, end).code)) end -= last_of(start, end).bytes;
  return (lt_string){start, end - start};
}

// Case.

static bool is_cased(int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

// Such as an accent or an apostrophe, which does not end a word.
static bool is_ignored_by_case(int32_t code) {
  enum { RIGHT_QUOTE = 0x2019 };
  switch (utf8proc_category(code)) {
  case UTF8PROC_CATEGORY_MN:
  case UTF8PROC_CATEGORY_ME:
  case UTF8PROC_CATEGORY_CF:
  case UTF8PROC_CATEGORY_LM:
  case UTF8PROC_CATEGORY_SK: return true;
  default: return code == '\'' || code == '.' || code == ':' || code == RIGHT_QUOTE;
  }
}

// Whether the character from `before` up to `after` is the last letter of a word, but not its
// first.
static bool ends_word(lt_string text, const char *before, const char *after) {
  const char *start = text.bytes;
  const char *end = start + text.length;
  while (before > start && is_ignored_by_case(last_of(start, before).code))
    before -= last_of(start, before).bytes;
  while (after < end && is_ignored_by_case(first_of(after, end).code))
    after += first_of(after, end).bytes;
  if (before == start || !is_cased(last_of(start, before).code)) return false;
  return after == end || !is_cased(first_of(after, end).code);
}

// Each of these gives the end of what it has written.
static char *put(char *out, int32_t code) {
  return out + utf8proc_encode_char(code, (uint8_t *)out);
}

static char *put_lower(char *out, character c, lt_string text, const char *at) {
  if (c.code == CAPITAL_I_WITH_DOT) return put(put(out, 'i'), COMBINING_DOT);
  if (c.code == CAPITAL_SIGMA && ends_word(text, at, at + c.bytes)) return put(out, FINAL_SIGMA);
  return put(out, utf8proc_tolower(c.code));
}

// A letter that folds to several, as ß does to ss, has their capitals.
static char *put_upper(char *out, character c) {
  enum { MOST_FOLDED = 4 };
  int32_t folded[MOST_FOLDED];
  const int64_t count =
      utf8proc_decompose_char(c.code, folded, MOST_FOLDED, UTF8PROC_CASEFOLD, NULL);
  if (count <= 1 || utf8proc_category(c.code) == UTF8PROC_CATEGORY_LU)
    return put(out, utf8proc_toupper(c.code));
  for (int64_t k = 0; k < count; k++) out = put(out, utf8proc_toupper(folded[k]));
  return out;
}

static inline char in_case(char c, bool to_upper) {
  const bool changes = (uint8_t)(c - (to_upper ? 'a' : 'A')) < 26;
  return (char)(changes ? c ^ ('a' ^ 'A') : c);
}

char *lt_put_in_case(char *out, lt_string text, bool to_upper) {
  if (is_ascii(text)) {
    for (size_t i = 0; i < text.length; i++) out[i] = in_case(text.bytes[i], to_upper);
    return out + text.length;
  }
  const char *end = text.bytes + text.length;
  for (const char *at = text.bytes; at < end;) {
    const character c = first_of(at, end);
    if (c.bytes == 1)
      *out++ = in_case(*at, to_upper);
    else if (to_upper)
      out = put_upper(out, c);
    else
      out = put_lower(out, c, text, at);
    at += c.bytes;
  }
  return out;
}

typedef struct {
  const lt_strings *strings;
  bool to_upper;
} case_job;

static lt_status change_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const case_job *job = argument;
  for (int64_t place = begin; place < end; place++) {
    const lt_string text = lt_string_of_place(job->strings, place);
    LT_TRY(lt_reserve_scratch(outlet, LT_CASE_GROWTH * (int64_t)text.length));
    const char *written = lt_put_in_case(outlet->scratch, text, job->to_upper);
    LT_TRY(lt_emit(outlet, (lt_string){outlet->scratch, written - outlet->scratch}));
  }
  return LT_OK;
}

lt_status lt_change_case(lt_column *result, const lt_strings *strings, bool to_upper) {
  return lt_make_text(result, strings->count + 1, change_some, &(case_job){strings, to_upper});
}

// White space, lengths and pieces.

static lt_status strip_some(const void *strings, lt_outlet *outlet, int64_t begin, int64_t end) {
  for (int64_t place = begin; place < end; place++)
    LT_TRY(lt_emit_padded(outlet, lt_stripped(lt_string_of_place(strings, place))));
  return LT_OK;
}

lt_status lt_strip(lt_column *result, const lt_strings *strings) {
  return lt_make_text(result, strings->count + 1, strip_some, strings);
}

typedef struct {
  const lt_strings *strings;
  double *counts;
} counting;

int64_t lt_characters_in(lt_string text) {
  if (is_ascii(text)) return (int64_t)text.length;
  const char *end = text.bytes + text.length;
  int64_t count = 0;
  for (const char *at = text.bytes; at < end; at += first_of(at, end).bytes) count++;
  return count;
}

static lt_status count_some(const void *argument, int64_t begin, int64_t end) {
  const counting *job = argument;
  for (int64_t k = begin; k < end; k++)
    job->counts[k + 1] = (double)lt_characters_in(lt_strings_at(job->strings, k));
  return LT_OK;
}

lt_status lt_count_characters(double *counts, const lt_strings *strings) {
  counts[0] = NAN;
  return lt_parallel_for(strings->count, lt_grain(16), count_some, &(counting){strings, counts});
}

typedef struct {
  const lt_strings *strings;
  lt_string sep;
  int64_t *counts;
} splitting;

static lt_status split_one(lt_outlet *outlet, lt_string text, lt_string sep) {
  while (text.length > 0) {
    const lt_string piece = lt_stripped(lt_take_piece(&text, sep));
    if (piece.length > 0) LT_TRY(lt_emit_padded(outlet, piece));
  }
  return LT_OK;
}

static lt_status split_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const splitting *job = argument;
  for (int64_t place = begin; place < end; place++) {
    const int64_t before = outlet->count;
    LT_TRY(split_one(outlet, lt_string_of_place(job->strings, place), job->sep));
    job->counts[place] = outlet->count - before;
  }
  return LT_OK;
}

lt_status lt_split(lt_column *pieces, int64_t *counts, const lt_strings *strings, lt_string sep) {
  return lt_make_text(pieces, strings->count + 1, split_some, &(splitting){strings, sep, counts});
}
