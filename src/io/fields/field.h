// Fields: the values in a file of text, once it has been split. CSV and JSON both become these.
#pragma once

#include "frame/missing.h"

// A value's text, with no quotes or blanks around it. One of all zeros is a gap.
typedef struct {
  uint32_t start;
  uint32_t length : 29;
  uint32_t quoted : 1;
  uint32_t has_escapes : 1; // in CSV: it needs lt_unescape
  // In JSON: it is an array, and `length` counts its items. Among the items, the one at `start` is
  // the text of the whole array, and these follow it.
  uint32_t is_list : 1;
} lt_split_field;

// How a file's fields are to be read.
typedef struct {
  char quote;            // or 0 for none
  char escape;           // makes the next quote or escape plain text; or 0, if quotes are doubled
  bool quotes_mean_text; // so "12" is no number, unless a type says so
  lt_missing missing;
} lt_split_rules;

// The fields of some rows, in one column.
typedef struct {
  const lt_split_rules *rules;
  const char *bytes; // that the fields are in. Each is followed by LT_TEXT_SLACK that may be read.
  const lt_split_field *fields;
  const lt_split_field *items; // of any lists
  int64_t count;
} lt_field_run;

static inline lt_string lt_text_of_field(const lt_field_run *run, lt_split_field field) {
  if (field.is_list) field = run->items[field.start];
  return (lt_string){run->bytes + field.start, field.length};
}

// Copies a quoted field's text without its escapes, and gives its length. Both are followed by
// LT_TEXT_SLACK bytes that it may use.
size_t lt_unescape(const lt_split_rules *rules, lt_string text, char *out);
