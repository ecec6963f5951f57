// A borrowed run of bytes, which need not end in a zero byte or be UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

typedef struct {
  const char *bytes;
  size_t length;
} lt_string;

// What trimming takes off a field: spaces and tabs.
static inline bool lt_is_blank(char c) { return c == ' ' || c == '\t'; }

static inline bool lt_is_digit(char c) { return c >= '0' && c <= '9'; }

lt_string lt_trimmed(lt_string text);

// Takes from `rest` the text before the first `mark`, and drops that mark.
lt_string lt_take_piece(lt_string *rest, lt_string mark);

// In quotes and cut short, for a message.
lt_phrase lt_quoted(lt_string text);
