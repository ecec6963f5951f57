// Splits JSON lines, or one array of objects, into fields, a window at a time, on all threads.
#pragma once

#include "io/jsonl/piece.h"

// Initialise with LT_NO_JSONL_SPLITTER, and close even after a failure.
typedef struct {
  lt_splitter base;
  const lt_json_library *library;
  lt_json_keys keys;
  lt_json_records found;
  lt_json_piece pieces[LT_BLOCKS];
} lt_jsonl_splitter;

extern const lt_format lt_jsonl_format;

#define LT_NO_JSONL_SPLITTER                                                                       \
  {                                                                                                \
    .base = {                                                                                      \
      .format = &lt_jsonl_format,                                                                  \
      .window = LT_NO_TEXT_WINDOW,                                                                 \
      .rules.quotes_mean_text = true                                                               \
    }                                                                                              \
  }

// `encoding` is as for lt_text_open.
lt_status lt_jsonl_open(lt_jsonl_splitter *jsonl, const char *path, const char *encoding);

// For a scan that has rows beyond those that fixed its types: gives a column to each key that has a
// type, and has not been seen.
lt_status lt_jsonl_expect_typed_keys(lt_jsonl_splitter *jsonl);
