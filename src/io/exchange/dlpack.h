// DLPack's DLManagedTensor and DLManagedTensorVersioned, on the CPU. Neither direction copies.
#pragma once

#include "array/foreign.h"

// DLTensor.
typedef struct {
  void *data;
  int32_t device_type, device_id;
  int32_t ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
} lt_dl_tensor;

// It borrows the array's elements, shape and strides.
lt_dl_tensor lt_dlpack_describe(lt_array *array);

// As lt_array_adopt.
lt_status lt_dlpack_adopt(lt_array *array, const lt_dl_tensor *tensor, lt_foreign source);

// The consumer calls its deleter, from any thread.
lt_status lt_dlpack_export(void **managed, const lt_array *array, bool versioned);

// Takes over a tensor of either kind, unless it fails.
lt_status lt_dlpack_import(lt_array *array, void *managed);
