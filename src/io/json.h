// What the users of Jansson share.
#pragma once

#include <jansson.h>

static inline void lt_release_json(json_t **value) { json_decref(*value); }

// Marks a value, initialised to NULL, whose reference is dropped when it goes out of scope.
#define LT_SCOPED_JSON __attribute__((cleanup(lt_release_json)))
