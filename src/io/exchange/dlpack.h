// DLPack's DLManagedTensor and DLManagedTensorVersioned, on the CPU. Neither direction copies.
#pragma once

#include "array/array.h"

// The consumer calls its deleter, from any thread.
lt_status lt_dlpack_export(void **managed, const lt_array *array, bool versioned);

// Takes over a tensor of either kind, unless it fails.
lt_status lt_dlpack_import(lt_array *array, void *managed);
