// DLPack's DLManagedTensor, on the CPU. Neither direction copies.
#pragma once

#include "array/array.h"

typedef struct lt_dl_managed lt_dl_managed;

// The consumer calls its deleter, from any thread.
lt_status lt_dlpack_export(lt_dl_managed **managed, const lt_array *array);

// Takes the tensor over, unless it fails.
lt_status lt_dlpack_import(lt_array *array, lt_dl_managed *managed);
