// Finds where each object of a JSON file starts and ends, so that threads can share them.
#pragma once

#include "io/stream/text_window.h"

typedef struct {
  uint32_t start, end; // in the window
} lt_json_record;

// Initialise to {0}.
typedef struct {
  enum {
    LT_JSON_UNSEEN,
    LT_JSON_LINES,    // one object on each line
    LT_JSON_SEQUENCE, // one after another, laid out in any way
    LT_JSON_IN_ARRAY,
  } layout;
  lt_json_record *records;
  int64_t count, room;
} lt_json_records;

// Lists the next objects, about a window's worth, and passes them. There are none only at the end.
lt_status lt_find_records(lt_json_records *found, lt_text_window *window);
