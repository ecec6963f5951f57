// Apache Arrow's C stream interface. The layout of the structs is its stable ABI.
#pragma once

#include "frame/builder.h"

typedef struct lt_arrow_schema {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
  struct lt_arrow_schema **children, *dictionary;
  void (*release)(struct lt_arrow_schema *);
  void *private_data;
} lt_arrow_schema;

typedef struct lt_arrow_array {
  int64_t length, null_count, offset, n_buffers, n_children;
  const void **buffers;
  struct lt_arrow_array **children, *dictionary;
  void (*release)(struct lt_arrow_array *);
  void *private_data;
} lt_arrow_array;

typedef struct lt_arrow_stream {
  int (*get_schema)(struct lt_arrow_stream *, lt_arrow_schema *);
  int (*get_next)(struct lt_arrow_stream *, lt_arrow_array *);
  const char *(*get_last_error)(struct lt_arrow_stream *);
  void (*release)(struct lt_arrow_stream *);
  void *private_data;
} lt_arrow_stream;

// The format of each dtype, or "" if Arrow has none.
static const char *const lt_arrow_formats[LT_DTYPE_COUNT] = {"b", "c", "s", "i", "l", "C", "S",
                                                             "I", "L", "e", "",  "f", "g"};

typedef enum {
  LT_TO_SHARE,
  LT_TO_STORE, // NaN is null, and float16 becomes float32
} lt_export_purpose;

// Fills the stream with one batch, which shares the numeric columns.
lt_status lt_arrow_export(lt_arrow_stream *stream, const lt_table *table,
                          lt_export_purpose purpose);

// Start from {0}, and close even after a failure.
typedef struct {
  lt_arrow_schema schema; // which has the names
  lt_builder *columns;    // left to be finished. For lists, it has their values, end to end.
  lt_builder *lengths;    // of the lists, as int64; the others' have no dtype
  int64_t count, rows;
} lt_arrow_import;

// Reads the whole stream, and releases it.
lt_status lt_arrow_read(lt_arrow_import *import, lt_arrow_stream *stream);
void lt_arrow_close(lt_arrow_import *import);
