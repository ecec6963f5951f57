// Which strings of a list are among some others.
#pragma once

#include "frame/dictionary.h"

// `is_wanted` has an entry for each of the strings.
lt_status lt_find_wanted(bool *is_wanted, const lt_strings *strings, const lt_dictionary *wanted);
