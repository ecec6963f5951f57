// A window that moves through a file of text, and grows if one row does not fit.
#pragma once

#include "io/stream/text_input.h"

enum {
  LT_WINDOW_BYTES = 1 << 20,
  LT_WINDOW_SLACK = 128,
  LT_LONGEST_ROW = 1 << 28, // bytes
};

// Initialise with LT_NO_TEXT_WINDOW, open its input, and rewind it. Close it even after a failure.
typedef struct {
  lt_text_input input;
  char *bytes; // after `size` of them come a newline, and LT_WINDOW_SLACK more that may be read
  int64_t size, capacity;
  bool is_last;          // nothing follows in the file
  int64_t dropped;       // bytes of the text before these
  int64_t at, line;      // the next row, and its line in the file
  int64_t not_utf8_line; // from which the bytes were taken for Windows-1252, or 0
} lt_text_window;

#define LT_NO_TEXT_WINDOW                                                                          \
  { .input = LT_NO_TEXT_INPUT }

// Goes to the start of the text, and past any byte order mark.
lt_status lt_window_rewind(lt_text_window *window);

// Drops what is before `at`, and reads more.
lt_status lt_window_advance(lt_text_window *window);

// Reading more any sooner would make the window grow.
static inline bool lt_window_is_mostly_passed(const lt_text_window *window) {
  return window->size - window->at <= LT_WINDOW_BYTES / 2;
}

// Moves `at` on, and counts the lines.
void lt_window_pass(lt_text_window *window, int64_t end);

// The line in the file of a place in the window.
int64_t lt_window_line_at(const lt_text_window *window, int64_t place);

void lt_window_close(lt_text_window *window);
