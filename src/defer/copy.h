// Copies that can wait, as the views of a batch do.
#pragma once

#include "defer/defer.h"

// Gives the elements of a view, which may be promised, as a contiguous vector of their own.
lt_status lt_copy_to_vector(lt_array *vector, const lt_array *view, lt_timing timing);
