// Distinct strings, each with a code from 1 in the order that they came, found by their hash.
#pragma once

#include "frame/strings.h"

// What is compared first. For a short string, it is all that there is to compare.
typedef struct {
  uint64_t head[LT_TEXT_SLACK / 8]; // the first bytes, padded with zeros
  uint32_t length, hash;
} lt_fingerprint;

// Initialise to {0}.
typedef struct {
  lt_strings strings;
  lt_fingerprint *fingerprints; // one for each string
  int32_t *slots;               // codes, or 0 where free
  int64_t slot_count;
} lt_dictionary;

// Gives the string's code, or 0 with the message set.
int32_t lt_dictionary_add(lt_dictionary *dictionary, lt_string text);

// The same for a padded string, and quicker.
int32_t lt_dictionary_add_padded(lt_dictionary *dictionary, lt_string text);

// Gives the string's code, or 0 if it is not there.
int32_t lt_dictionary_find(const lt_dictionary *dictionary, lt_string text);

// Releases all but the strings, which the caller then owns.
lt_strings lt_dictionary_take_strings(lt_dictionary *dictionary);

void lt_dictionary_release(lt_dictionary *dictionary);
