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
