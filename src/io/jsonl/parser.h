// The C face of simdjson. It is json.so, which is loaded on first use.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LT_DEEPEST_JSON = 64 };

typedef enum {
  LT_JSON_NULL, // or NaN, which Python writes for a gap
  LT_JSON_BARE, // a number or a boolean, as it was written
  LT_JSON_STRING,
} lt_json_scalar;

// What an object holds is told to these, in order. Each gives false to stop the walk.
typedef struct {
  // `depth` is 0 for the keys of the outermost object. A nested object is its keys and their
  // values.
  bool (*key)(void *sink, int depth, const char *name, size_t length);
  bool (*scalar)(void *sink, lt_json_scalar kind, const char *text, size_t length);

  // Between these come an array's scalars. One that is not flat holds arrays or objects too, of
  // which nothing is told. `text` is all of it.
  bool (*array_start)(void *sink);
  bool (*array_end)(void *sink, bool is_flat, const char *text, size_t length);
} lt_json_events;

typedef struct {
  void *(*create)(void); // gives a parser for one thread at a time, or NULL
  void (*destroy)(void *parser);

  // The text is one object, followed by 64 bytes that may be read. Gives NULL if the walk came to
  // its end, "" if the sink stopped it, or else what is wrong.
  const char *(*walk)(void *parser, const char *text, size_t length, const lt_json_events *events,
                      void *sink);
} lt_json_library;
