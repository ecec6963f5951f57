// Regular expressions, on PCRE2. They take UTF-8, with Unicode's classes, and other bytes match
// nothing. A match that takes too many steps is an error. Results are as in characters.h.
#pragma once

#include "frame/column.h"

// Initialise to {0}. Any number of threads may use one.
typedef struct {
  void *code;
  void *watched_code; // the same for long strings, with a callout at each place where it is tried
  bool has_group;
  lt_phrase quoted; // for messages
} lt_pattern;

lt_status lt_pattern_compile(lt_pattern *pattern, lt_string source);
void lt_pattern_release(lt_pattern *pattern);

lt_status lt_find_pattern(bool *is_found, const lt_strings *strings, const lt_pattern *pattern);

// The first group of the first match, or the match if the pattern has no group, or a gap.
lt_status lt_extract(lt_column *result, const lt_strings *strings, const lt_pattern *pattern);

// Replaces every match. In `with`, $1 stands for a group.
lt_status lt_replace(lt_column *result, const lt_strings *strings, const lt_pattern *pattern,
                     lt_string with);

// All the matches that are not empty. `counts` gets how many each place has.
lt_status lt_find_matches(lt_column *matches, int64_t *counts, const lt_strings *strings,
                          const lt_pattern *pattern);

// What one thread needs to match a pattern on one string after another. Initialise to {0}, and do
// not move it once it has started.
typedef struct {
  const lt_pattern *pattern;
  void *data, *context; // PCRE2's
  void *stack;          // or NULL, while the small one on the thread's own will do
  const size_t *ends;   // of the latest match, and then of its groups
  const void *code;     // for the current string
  int64_t tries;        // in that string, if it is watched
  double deadline;      // for that string, once it has had a few tries
  char *replaced;
  int64_t replaced_room;
} lt_matcher;

lt_status lt_matcher_start(lt_matcher *matcher, const lt_pattern *pattern);

#define LT_SCOPED_MATCHER __attribute__((cleanup(lt_matcher_release)))
void lt_matcher_release(lt_matcher *matcher);

// Looks from the byte `from` on. A gap has no match.
lt_status lt_match(bool *is_found, lt_matcher *matcher, lt_string text, size_t from);

// As lt_extract.
lt_status lt_first_match(lt_string *match, lt_matcher *matcher, lt_string text);

// A group of the next match in which that is not empty; or an empty string at the end. Group 0 is
// the whole match. `*from` starts at 0, and is moved on.
lt_status lt_next_match(lt_string *match, lt_matcher *matcher, lt_string text, size_t *from,
                        int group);

// As lt_replace. The result lasts until the matcher's next.
lt_status lt_replace_matches(lt_string *result, lt_matcher *matcher, lt_string text,
                             lt_string with);
