// Turns some JSON objects into a block of fields.
#pragma once

#include "io/jsonl/keys.h"
#include "io/jsonl/parser.h"
#include "io/jsonl/records.h"

// One thread's memory for that. Initialise to {0}.
typedef struct {
  const lt_json_record *records;
  int64_t count;
  bool met_new_key; // and stopped there

  void *parser;
  char *bytes; // copies of the values
  lt_split_field *fields, *items;
  char *path; // of the latest key
  int64_t bytes_room, fields_room, items_room, path_room;
} lt_json_piece;

typedef struct {
  const lt_json_library *library;
  lt_splitter *splitter;
  lt_json_keys *keys;
  bool may_add_keys; // since no other thread is at work
} lt_json_file;

// Fills the block from the piece's records.
lt_status lt_parse_piece(lt_json_piece *piece, lt_block *block, const lt_json_file *file);

// Gives a block gaps in the columns from `had` up to `count`.
lt_status lt_widen_piece(lt_json_piece *piece, lt_block *block, int64_t had, int64_t count);

void lt_json_piece_release(lt_json_piece *piece, const lt_json_library *library);
