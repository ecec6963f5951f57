// The pieces of Torch7's binary format. bind/data/t7.c builds Lua values from them.
#pragma once

#include "array/array.h"
#include "frame/string.h"

// The tag before each value.
enum {
  LT_T7_NIL,
  LT_T7_NUMBER,
  LT_T7_STRING,
  LT_T7_TABLE,
  LT_T7_OBJECT,
  LT_T7_BOOLEAN,
  LT_T7_LAST_FUNCTION = 8 // the tags after LT_T7_BOOLEAN, up to this one, are of functions
};

// What is left of the file.
typedef struct {
  const char *at;
  int64_t left;
  int long_size; // 8; or 4, if it comes from Windows or a 32-bit system
} lt_t7;

// With NULL for `value`, it skips the bytes.
lt_status lt_t7_bytes(lt_t7 *file, void *value, int64_t size);

// The string borrows the file's bytes.
lt_status lt_t7_string(lt_t7 *file, lt_string *string);

// Reads an object's class, which must be a tensor's or a storage's.
lt_status lt_t7_class(lt_t7 *file, lt_dtype *dtype, bool *is_tensor);

lt_status lt_t7_storage(lt_t7 *file, lt_dtype dtype, lt_array *storage);

// A tensor is its layout, and then its storage as an object.
typedef struct {
  lt_array form;  // the dtype, shape and strides, with no elements
  int64_t offset; // of the first element in the storage, from 1
} lt_t7_layout;

lt_status lt_t7_tensor_layout(lt_t7 *file, lt_dtype dtype, lt_t7_layout *layout);

// `storage` may be NULL, as it is for an empty tensor.
lt_status lt_t7_view(lt_array *tensor, const lt_t7_layout *layout, const lt_array *storage);
