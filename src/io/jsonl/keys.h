// The keys that a JSON file has shown, each of which is a column.
#pragma once

#include "io/fields/splitter.h"

// Initialise to {0}, and then fill in what is asked for.
typedef struct {
  // What is asked for: the kind and the dtype of the column for each named key, and for any other.
  lt_dictionary named;
  lt_field_column *for_named;
  lt_field_column for_others;

  lt_dictionary seen; // a column's place is its code, less one
  int64_t room;       // for columns
} lt_json_keys;

// What is asked for a key.
const lt_field_column *lt_model_for_key(const lt_json_keys *keys, lt_string name);

// Adds the column for a key that is new, and is not skipped.
lt_status lt_add_key(lt_json_keys *keys, lt_splitter *splitter, lt_string name);

// Skips each column with no values whose key is elsewhere that of an object, as in "user": null.
void lt_skip_null_objects(const lt_json_keys *keys, lt_splitter *splitter);

// Before the splitter is closed.
void lt_json_keys_release(lt_json_keys *keys, lt_splitter *splitter);
