// Arrays over memory that something else owns.
#pragma once

#include "array/array.h"

// Makes `view` an array, whose last reference calls `release(owner)`. A failure does not call it.
lt_status lt_array_adopt(lt_array *array, const lt_array *view, void *owner,
                         void (*release)(void *));
