// The distinct strings of a text column, each with a code from 1.
#pragma once

#include <stddef.h>

#include "base/memory.h"

// Bytes after a string that lt_dictionary_add may read, so that short ones need no loop.
enum { LT_TEXT_SLACK = 32 };

typedef struct {
  uint64_t head[LT_TEXT_SLACK / 8]; // the first bytes, padded with zeros
  int64_t start;                    // in `text`
  uint32_t length, hash;
} lt_level;

// Initialise to {0}.
typedef struct {
  lt_level *levels;
  int32_t *slots; // codes, or 0 where free
  char *text;
  int64_t count, slot_count, text_used, text_capacity;
} lt_dictionary;

// Gives the string's code, or 0 with the message set.
int32_t lt_dictionary_add(lt_dictionary *dictionary, const char *text, uint32_t length);

// The same, for a string that cannot be read past.
int32_t lt_dictionary_add_unpadded(lt_dictionary *dictionary, const char *text, size_t length);

// Gives the code of a string, which is not read past, or 0 if it is not there.
int32_t lt_dictionary_find(const lt_dictionary *dictionary, const char *text, size_t length);

// Sorts the levels bytewise, and renumbers these codes to match. Nothing can be added afterwards.
lt_status lt_dictionary_sort(lt_dictionary *dictionary, int32_t *codes, int64_t count);

void lt_dictionary_release(lt_dictionary *dictionary);
