// What the users of Jansson share.
#pragma once

#include <jansson.h>

#include "base/status.h"

static inline void lt_release_json(json_t **value) { json_decref(*value); }

// Jansson leaves no text when it runs out of memory.
static inline const char *lt_json_fault(const json_error_t *error) {
  return error->text[0] ? error->text : "there is " LT_NO_MEMORY " for it";
}

// Marks a value, initialised to NULL, whose reference is dropped when it goes out of scope.
#define LT_SCOPED_JSON __attribute__((cleanup(lt_release_json)))
