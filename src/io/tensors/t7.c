// Integers are little-endian: 32 bits for tags and lengths, and the writer's long for sizes.
#include "io/tensors/t7.h"

#include <string.h>

lt_status lt_t7_bytes(lt_t7 *file, void *value, int64_t size) {
  if (size < 0 || size > file->left) return lt_fail("it is cut short, or not a binary .t7 file");
  if (value) memcpy(value, file->at, size);
  file->at += size;
  file->left -= size;
  return LT_OK;
}

lt_status lt_t7_string(lt_t7 *file, lt_string *string) {
  int32_t length;
  LT_TRY(lt_t7_bytes(file, &length, sizeof length));
  *string = (lt_string){.bytes = file->at, .length = length};
  return lt_t7_bytes(file, NULL, length);
}

static lt_status read_longs(lt_t7 *file, int64_t *values, int64_t count) {
  if (file->long_size == sizeof *values) return lt_t7_bytes(file, values, count * file->long_size);
  for (int64_t k = 0; k < count; k++) {
    int32_t narrow;
    LT_TRY(lt_t7_bytes(file, &narrow, sizeof narrow));
    values[k] = narrow;
  }
  return LT_OK;
}

// Drops `start` from the text, if the text begins with it.
static bool take(lt_string *text, const char *start) {
  size_t length = strlen(start);
  if (text->length < length || memcmp(text->bytes, start, length) != 0) return false;
  text->bytes += length;
  text->length -= length;
  return true;
}

// Reads a name such as torch.FloatTensor, torch.CudaTensor or torch.CudaLongStorage.
static bool parse_class(lt_string name, lt_dtype *dtype, bool *is_tensor) {
  static const struct {
    const char *name;
    lt_dtype dtype;
  } types[] = {{"Byte", LT_UINT8},    {"Char", LT_INT8},     {"Short", LT_INT16},
               {"Int", LT_INT32},     {"Long", LT_INT64},    {"Half", LT_FLOAT16},
               {"Float", LT_FLOAT32}, {"Double", LT_FLOAT64}};
  if (!take(&name, "torch.")) return false;
  *dtype = take(&name, "Cuda") ? LT_FLOAT32 : LT_NO_DTYPE;
  for (int k = 0; k < LT_COUNT_OF(types); k++)
    if (take(&name, types[k].name)) *dtype = types[k].dtype;
  if (*dtype == LT_NO_DTYPE) return false;
  *is_tensor = take(&name, "Tensor");
  if (!*is_tensor && !take(&name, "Storage")) return false;
  return name.length == 0;
}

lt_status lt_t7_class(lt_t7 *file, lt_dtype *dtype, bool *is_tensor) {
  enum { MOST_SHOWN = 80 };
  lt_string name;
  LT_TRY(lt_t7_string(file, &name));
  // A version such as "V 1" comes before the name, except in the oldest files.
  if (take(&name, "V ")) LT_TRY(lt_t7_string(file, &name));
  if (parse_class(name, dtype, is_tensor)) return LT_OK;
  return lt_fail("it holds an object of class %.*s; only tensors and plain tables can be loaded",
                 (int)lt_min((int64_t)name.length, MOST_SHOWN), name.bytes);
}

lt_status lt_t7_storage(lt_t7 *file, lt_dtype dtype, lt_array *storage) {
  int64_t count;
  LT_TRY(read_longs(file, &count, 1));
  const int64_t element_size = dtype == LT_INT64 ? file->long_size : lt_dtype_size(dtype);
  // Skipping the elements first checks that the file holds them, before anything is allocated.
  lt_t7 elements = *file;
  LT_TRY(lt_t7_bytes(file, NULL, lt_capped_mul(count, element_size)));
  LT_TRY(lt_vector_new(storage, dtype, count));
  if (dtype == LT_INT64) return read_longs(&elements, storage->storage, count);
  return lt_t7_bytes(&elements, storage->data, count * element_size);
}

// Torch7 had no scalars: rank 0 was its empty tensor.
lt_status lt_t7_tensor_layout(lt_t7 *file, lt_dtype dtype, lt_t7_layout *layout) {
  int32_t ndim;
  LT_TRY(lt_t7_bytes(file, &ndim, sizeof ndim));
  if (ndim < 0 || ndim > LT_MAX_DIMS)
    return lt_fail("a tensor has %d dims, and the limit is %d", ndim, LT_MAX_DIMS);
  lt_array *form = &layout->form;
  *form = (lt_array){.dtype = dtype, .ndim = ndim > 0 ? ndim : 1};
  LT_TRY(read_longs(file, form->shape, ndim));
  LT_TRY(read_longs(file, form->strides, ndim));
  LT_TRY(read_longs(file, &layout->offset, 1));
  return lt_check_shape(form->ndim, form->shape);
}

static bool fits_in_storage(const lt_t7_layout *layout, const lt_array *storage) {
  const lt_array *form = &layout->form;
  if (!storage || storage->dtype != form->dtype) return false;
  if (storage->ndim != 1 || storage->strides[0] != 1) return false;
  if (layout->offset < 1) return false;
  int64_t last = layout->offset; // the position of the furthest element, from 1
  for (int d = 0; d < form->ndim; d++) {
    if (form->strides[d] < 0) return false;
    last = lt_capped_add(last, lt_capped_mul(form->shape[d] - 1, form->strides[d]));
  }
  return last <= storage->shape[0];
}

lt_status lt_t7_view(lt_array *tensor, const lt_t7_layout *layout, const lt_array *storage) {
  const lt_array *form = &layout->form;
  if (lt_numel(form) == 0) return lt_array_new(tensor, form->dtype, form->ndim, form->shape);
  if (!fits_in_storage(layout, storage))
    return lt_fail("a tensor of shape %s reaches outside its storage", lt_shape_text(form).chars);
  *tensor = *form;
  tensor->storage = lt_retain(storage->storage);
  tensor->data = lt_element(storage, layout->offset - 1);
  return LT_OK;
}
