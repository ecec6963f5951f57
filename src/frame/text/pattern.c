// A pattern is compiled to machine code where the system allows that. Each task has a matcher of
// its own.
#include "frame/text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <time.h>

#include "base/pool.h"
#include "frame/text/maker.h"
#include "frame/utf8.h"

enum {
  LEAST_STEPS = 1000000,  // that a match may take
  STEPS_PER_BYTE = 100,   // of its string, on top of those
  MOST_STACK = 64 << 20,  // bytes in which a match keeps its choices
  FIRST_STACK = 32 << 10, // the same, at first
};

// PCRE2 counts steps anew at each place where it tries the pattern. On a long string, those could
// add up to hours, so the time is watched as well.
enum {
  LONG_STRING = 4096,  // bytes
  TRIES_PER_LOOK = 64, // at the clock
};
#define LEAST_SECONDS 2.0
#define SECONDS_PER_BYTE 1e-6

static lt_phrase error_text(int error) {
  lt_phrase text = {""};
  pcre2_get_error_message(error, (PCRE2_UCHAR *)text.chars, sizeof text.chars);
  return text;
}

static pcre2_code *compile(lt_string source, int *error, size_t *offset) {
  const uint32_t options =
      PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
  pcre2_code *code =
      pcre2_compile((PCRE2_SPTR)source.bytes, source.length, options, error, offset, NULL);
  if (code) pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  return code;
}

// Settings such as (*CRLF) must stay at the start of a pattern.
static size_t length_of_settings(lt_string source) {
  size_t length = 0;
  while (source.length > length + 2 && memcmp(source.bytes + length, "(*", 2) == 0) {
    const char *start = source.bytes + length;
    const char *end = memchr(start, ')', source.length - length);
    if (!end || memchr(start, ':', end - start)) break;
    length = end + 1 - source.bytes;
  }
  return length;
}

static lt_status compile_watched(lt_pattern *pattern, lt_string source) {
  static const char callout[4] = {'(', '?', 'C', ')'};
  const size_t before = length_of_settings(source);
  const size_t length = source.length + sizeof callout;
  LT_SCOPED char *text = NULL;
  LT_ALLOC(text, length);
  memcpy(text, source.bytes, before);
  memcpy(text + before, callout, sizeof callout);
  memcpy(text + before + sizeof callout, source.bytes + before, source.length - before);
  int error;
  size_t offset;
  pattern->watched_code = compile((lt_string){text, length}, &error, &offset);
  if (pattern->watched_code) return LT_OK;
  return lt_fail("the pattern %s is not valid: %s", pattern->quoted.chars, error_text(error).chars);
}

lt_status lt_pattern_compile(lt_pattern *pattern, lt_string source) {
  int error;
  size_t offset;
  pattern->quoted = lt_quoted(source);
  pattern->code = compile(source, &error, &offset);
  if (!pattern->code)
    return lt_fail(
        "the pattern %s is not valid: %s, after byte %zu; to match a sign such as ( or * "
        "itself, put a backslash before it",
        pattern->quoted.chars, error_text(error).chars, offset);
  uint32_t groups = 0;
  pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
  pattern->has_group = groups > 0;
  return compile_watched(pattern, source);
}

void lt_pattern_release(lt_pattern *pattern) {
  pcre2_code_free(pattern->code);
  pcre2_code_free(pattern->watched_code);
  pattern->code = pattern->watched_code = NULL;
}

void lt_matcher_release(lt_matcher *m) {
  pcre2_match_data_free(m->data);
  pcre2_match_context_free(m->context);
  pcre2_jit_stack_free(m->stack);
  lt_release(m->replaced);
}

static double seconds_of_thread(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The callout. A result below zero ends the match with that error.
static int watch(pcre2_callout_block *block, void *argument) {
  lt_matcher *m = argument;
  if (++m->tries % TRIES_PER_LOOK != 0) return 0;
  const double now = seconds_of_thread();
  if (m->tries == TRIES_PER_LOOK)
    m->deadline = now + LEAST_SECONDS + SECONDS_PER_BYTE * (double)block->subject_length;
  return now < m->deadline ? 0 : PCRE2_ERROR_MATCHLIMIT;
}

lt_status lt_matcher_start(lt_matcher *m, const lt_pattern *pattern) {
  m->pattern = pattern;
  m->data = pcre2_match_data_create_from_pattern(pattern->code, NULL);
  m->context = pcre2_match_context_create(NULL);
  if (!m->data || !m->context) return lt_fail(LT_NO_MEMORY " to match a pattern");
  pcre2_set_heap_limit(m->context, MOST_STACK >> 10);
  pcre2_set_callout(m->context, watch, m);
  m->ends = pcre2_get_ovector_pointer(m->data);
  return LT_OK;
}

static void start_string(lt_matcher *m, lt_string text) {
  m->code = text.length < LONG_STRING ? m->pattern->code : m->pattern->watched_code;
  m->tries = 0;
  const int64_t steps = LEAST_STEPS + STEPS_PER_BYTE * (int64_t)text.length;
  pcre2_set_match_limit(m->context, (uint32_t)lt_min(steps, INT32_MAX));
}

// Gives whether the outcome was for lack of stack, and there is now more.
static bool gains_stack(lt_matcher *m, int outcome) {
  if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || m->stack) return false;
  m->stack = pcre2_jit_stack_create(FIRST_STACK, MOST_STACK, NULL);
  pcre2_jit_stack_assign(m->context, NULL, m->stack);
  return m->stack != NULL;
}

static lt_status refuse_match(const lt_matcher *m, lt_string text, int outcome) {
  const bool explodes = outcome == PCRE2_ERROR_MATCHLIMIT || outcome == PCRE2_ERROR_DEPTHLIMIT ||
                        outcome == PCRE2_ERROR_HEAPLIMIT || outcome == PCRE2_ERROR_JIT_STACKLIMIT;
  if (!explodes)
    return lt_fail("the pattern %s failed on %s: %s", m->pattern->quoted.chars,
                   lt_quoted(text).chars, error_text(outcome).chars);
  return lt_fail("the pattern %s was stopped at its limit of backtracking, on %s; avoid a repeat "
                 "inside a repeat, such as (a+)+, or anchor it with ^ or \\b",
                 m->pattern->quoted.chars, lt_quoted(text).chars);
}

lt_status lt_match(bool *is_found, lt_matcher *m, lt_string text, size_t from) {
  *is_found = false;
  if (text.length == 0) return LT_OK;
  if (from == 0) start_string(m, text);
  int outcome;
  do {
    outcome =
        pcre2_match(m->code, (PCRE2_SPTR)text.bytes, text.length, from, 0, m->data, m->context);
  } while (gains_stack(m, outcome));
  *is_found = outcome >= 0;
  return *is_found || outcome == PCRE2_ERROR_NOMATCH ? LT_OK : refuse_match(m, text, outcome);
}

// It is empty if the group took no part in the match.
static lt_string matched(const lt_matcher *m, lt_string text, int group) {
  const size_t start = m->ends[2 * group];
  const size_t end = m->ends[2 * group + 1];
  return start < end ? (lt_string){text.bytes + start, end - start} : (lt_string){"", 0};
}

typedef struct {
  const lt_strings *strings;
  const lt_pattern *pattern;
  bool *is_found;
  int64_t *counts;
  lt_string with;
} pattern_job;

static lt_status find_in_some(const void *argument, int64_t begin, int64_t end) {
  const pattern_job *job = argument;
  LT_SCOPED_MATCHER lt_matcher m = {0};
  LT_TRY(lt_matcher_start(&m, job->pattern));
  for (int64_t place = begin; place < end; place++)
    LT_TRY(lt_match(&job->is_found[place], &m, lt_string_of_place(job->strings, place), 0));
  return LT_OK;
}

lt_status lt_find_pattern(bool *is_found, const lt_strings *strings, const lt_pattern *pattern) {
  const pattern_job job = {.strings = strings, .pattern = pattern, .is_found = is_found};
  return lt_parallel_for(strings->count + 1, lt_grain(64), find_in_some, &job);
}

lt_status lt_first_match(lt_string *match, lt_matcher *m, lt_string text) {
  bool is_found;
  LT_TRY(lt_match(&is_found, m, text, 0));
  *match = is_found ? matched(m, text, m->pattern->has_group) : (lt_string){"", 0};
  return LT_OK;
}

static lt_status extract_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const pattern_job *job = argument;
  LT_SCOPED_MATCHER lt_matcher m = {0};
  LT_TRY(lt_matcher_start(&m, job->pattern));
  for (int64_t place = begin; place < end; place++) {
    lt_string match;
    LT_TRY(lt_first_match(&match, &m, lt_string_of_place(job->strings, place)));
    LT_TRY(lt_emit_padded(outlet, match));
  }
  return LT_OK;
}

lt_status lt_extract(lt_column *result, const lt_strings *strings, const lt_pattern *pattern) {
  const pattern_job job = {.strings = strings, .pattern = pattern};
  return lt_make_text(result, strings->count + 1, extract_some, &job);
}

static lt_status refuse_replacement(const lt_matcher *m, lt_string text, lt_string with,
                                    int outcome) {
  switch (outcome) {
  case PCRE2_ERROR_BADREPLACEMENT:
  case PCRE2_ERROR_REPMISSINGBRACE:
  case PCRE2_ERROR_NOSUBSTRING:
    return lt_fail("the replacement %s has a $ that names no group of %s; write $1 or ${1} for a "
                   "group, and $$ for a dollar sign",
                   lt_quoted(with).chars, m->pattern->quoted.chars);
  default: return refuse_match(m, text, outcome);
  }
}

static lt_status reserve_replaced(lt_matcher *m, int64_t size) {
  if (size <= m->replaced_room) return LT_OK;
  LT_TRY(lt_resize(&m->replaced, 0, 2 * size, 1));
  m->replaced_room = 2 * size;
  return LT_OK;
}

lt_status lt_replace_matches(lt_string *result, lt_matcher *m, lt_string text, lt_string with) {
  const uint32_t options =
      PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
  *result = text;
  if (text.length == 0) return LT_OK;
  start_string(m, text);
  LT_TRY(reserve_replaced(m, (int64_t)(text.length + with.length) + 1));
  for (;;) {
    size_t length = m->replaced_room;
    const int outcome = pcre2_substitute(m->code, (PCRE2_SPTR)text.bytes, text.length, 0, options,
                                         m->data, m->context, (PCRE2_SPTR)with.bytes, with.length,
                                         (PCRE2_UCHAR *)m->replaced, &length);
    *result = (lt_string){m->replaced, length};
    if (outcome >= 0) return LT_OK;
    const bool needs_room = outcome == PCRE2_ERROR_NOMEMORY && length != PCRE2_UNSET &&
                            (int64_t)length > m->replaced_room;
    if (needs_room)
      LT_TRY(reserve_replaced(m, (int64_t)length));
    else if (!gains_stack(m, outcome))
      return refuse_replacement(m, text, with, outcome);
  }
}

static lt_status replace_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const pattern_job *job = argument;
  LT_SCOPED_MATCHER lt_matcher m = {0};
  LT_TRY(lt_matcher_start(&m, job->pattern));
  for (int64_t place = begin; place < end; place++) {
    lt_string replaced;
    LT_TRY(lt_replace_matches(&replaced, &m, lt_string_of_place(job->strings, place), job->with));
    LT_TRY(lt_emit(outlet, replaced));
  }
  return LT_OK;
}

lt_status lt_replace(lt_column *result, const lt_strings *strings, const lt_pattern *pattern,
                     lt_string with) {
  const pattern_job job = {.strings = strings, .pattern = pattern, .with = with};
  return lt_make_text(result, strings->count + 1, replace_some, &job);
}

// After an empty match, the search goes on from the next character.
static size_t end_of_match(const lt_matcher *m, lt_string text) {
  size_t end = m->ends[1];
  if (end > m->ends[0]) return end;
  end++;
  while (end < text.length && lt_continues_character(text.bytes[end])) end++;
  return end;
}

lt_status lt_next_match(lt_string *match, lt_matcher *m, lt_string text, size_t *from, int group) {
  *match = (lt_string){"", 0};
  while (match->length == 0 && *from < text.length) {
    bool is_found;
    LT_TRY(lt_match(&is_found, m, text, *from));
    if (!is_found) break;
    *match = matched(m, text, group);
    *from = end_of_match(m, text);
  }
  return LT_OK;
}

static lt_status emit_matches(lt_outlet *outlet, lt_matcher *m, lt_string text) {
  for (size_t from = 0;;) {
    lt_string match;
    LT_TRY(lt_next_match(&match, m, text, &from, 0));
    if (match.length == 0) return LT_OK;
    LT_TRY(lt_emit_padded(outlet, match));
  }
}

static lt_status match_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  const pattern_job *job = argument;
  LT_SCOPED_MATCHER lt_matcher m = {0};
  LT_TRY(lt_matcher_start(&m, job->pattern));
  for (int64_t place = begin; place < end; place++) {
    const int64_t before = outlet->count;
    LT_TRY(emit_matches(outlet, &m, lt_string_of_place(job->strings, place)));
    job->counts[place] = outlet->count - before;
  }
  return LT_OK;
}

lt_status lt_find_matches(lt_column *matches, int64_t *counts, const lt_strings *strings,
                          const lt_pattern *pattern) {
  const pattern_job job = {.strings = strings, .pattern = pattern, .counts = counts};
  return lt_make_text(matches, strings->count + 1, match_some, &job);
}
