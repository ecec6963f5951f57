// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "array/array.h"

lt_status lt_npy_save(const char *path, const lt_array *array);
lt_status lt_npy_load(lt_array *array, const char *path);
