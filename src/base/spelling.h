// Helping with a mistyped word.
#pragma once

#include "base/status.h"

// The nearest of some words separated by spaces, or "" if none is near.
lt_phrase lt_nearest_word(const char *word, const char *words);

// Refuses a key that is not among `known`, and suggests the nearest.
lt_status lt_check_option(const char *key, const char *known);
