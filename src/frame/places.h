// Reading a table of results by the places of a column's rows.
#pragma once

#include "array/array.h"

// A new vector with the value at each place. Unlike ids, places count from 0, which is for a gap.
lt_status lt_values_at_places(lt_array *result, const lt_array *values, const lt_array *places);
