// The layout of the structs is DLPack's stable ABI.
#include "io/exchange/dlpack.h"

#include <string.h>

enum { CPU = 1, CUDA_HOST = 3 };
enum { MAJOR_VERSION = 1, READ_ONLY_FLAG = 1 };

typedef struct dl_managed {
  lt_dl_tensor tensor;
  void *manager;
  void (*deleter)(struct dl_managed *self);
} dl_managed;

typedef struct dl_versioned {
  uint32_t major, minor;
  void *manager;
  void (*deleter)(struct dl_versioned *self);
  uint64_t flags;
  lt_dl_tensor tensor;
} dl_versioned;

enum { CODE_INT = 0, CODE_UINT = 1, CODE_FLOAT = 2, CODE_BFLOAT = 4, CODE_BOOL = 6 };

static int code_of(lt_dtype dtype) {
  static const int codes[] = {[LT_KIND_SIGNED] = CODE_INT,
                              [LT_KIND_UNSIGNED] = CODE_UINT,
                              [LT_KIND_FLOAT] = CODE_FLOAT,
                              [LT_KIND_BOOL] = CODE_BOOL};
  return dtype == LT_BFLOAT16 ? CODE_BFLOAT : codes[lt_dtype_kind(dtype)];
}

static lt_dtype dtype_of(const lt_dl_tensor *tensor) {
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++)
    if (code_of(dtype) == tensor->code && 8 * lt_dtype_size(dtype) == tensor->bits) return dtype;
  return LT_NO_DTYPE;
}

// What a consumer is given, and the array whose storage, shape and strides that points to.
typedef struct {
  union {
    dl_managed plain;
    dl_versioned versioned;
  } as;
  lt_array array;
} exported;

static void release_exported(exported *e) {
  lt_array_release(&e->array);
  lt_release(e);
}

static void delete_exported_plain(dl_managed *self) { release_exported(self->manager); }
static void delete_exported_versioned(dl_versioned *self) { release_exported(self->manager); }

lt_dl_tensor lt_dlpack_describe(lt_array *array) {
  return (lt_dl_tensor){.data = array->data,
                        .device_type = CPU,
                        .ndim = array->ndim,
                        .code = code_of(array->dtype),
                        .bits = 8 * lt_dtype_size(array->dtype),
                        .lanes = 1,
                        .shape = array->shape,
                        .strides = array->strides};
}

lt_status lt_dlpack_export(void **managed, const lt_array *array, bool versioned) {
  // PyTorch aborts the process on a negative stride.
  for (int d = 0; d < array->ndim; d++)
    if (array->strides[d] < 0)
      return lt_fail("a reversed view cannot be shared safely; use contiguous or clone first");
  if (!versioned && lt_is_marked_read_only(array))
    return lt_fail("the tensor is read-only, which only versioned DLPack can say; pass "
                   "{versioned = true}, or clone it first");
  bool is_read_only = false;
  if (versioned) LT_TRY(lt_is_read_only(&is_read_only, array));
  exported *e;
  LT_ALLOC(e, 1);
  lt_array_share(&e->array, array);
  if (versioned)
    e->as.versioned = (dl_versioned){.major = MAJOR_VERSION,
                                     .manager = e,
                                     .deleter = delete_exported_versioned,
                                     .flags = is_read_only ? READ_ONLY_FLAG : 0,
                                     .tensor = lt_dlpack_describe(&e->array)};
  else
    e->as.plain = (dl_managed){lt_dlpack_describe(&e->array), e, delete_exported_plain};
  *managed = &e->as;
  return LT_OK;
}

static bool is_on_the_cpu(int32_t device_type) {
  return device_type == CPU || device_type == CUDA_HOST;
}

lt_status lt_dlpack_adopt(lt_array *array, const lt_dl_tensor *tensor, lt_foreign source) {
  if (!is_on_the_cpu(tensor->device_type))
    return lt_fail("the tensor is on device type %d; move it to the CPU", tensor->device_type);
  const lt_dtype dtype = dtype_of(tensor);
  if (tensor->lanes != 1) return lt_fail("the dtype must have 1 lane, not %d", tensor->lanes);
  if (dtype == LT_NO_DTYPE)
    return lt_fail("DLPack's type %d of %d bits has no equivalent here", tensor->code,
                   tensor->bits);
  if (tensor->ndim < 0) return lt_fail("the tensor has a negative rank");
  if (tensor->ndim > 0 && !tensor->shape) return lt_fail("the tensor has no shape");
  LT_TRY(lt_check_shape(tensor->ndim, tensor->shape));
  const char *data = tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
  lt_array view = lt_array_over(data, dtype, tensor->ndim, tensor->shape);
  for (int d = 0; tensor->strides && d < view.ndim; d++) view.strides[d] = tensor->strides[d];
  return lt_array_adopt(array, &view, source);
}

static void delete_imported_plain(void *owner) {
  dl_managed *managed = owner;
  if (managed->deleter) managed->deleter(managed);
}

static void delete_imported_versioned(void *owner) {
  dl_versioned *managed = owner;
  if (managed->deleter) managed->deleter(managed);
}

// One kind starts with two small numbers and a pointer, and the other with a pointer and a device.
// No pointer is as small as a device's number, so a tensor that we could use is never mistaken.
static bool is_versioned(const void *managed) {
  enum { SMALL = 256 };
  struct {
    uint32_t major, minor;
    int32_t device_type;
  } start;
  memcpy(&start, managed, sizeof start);
  const bool has_version = start.major > 0 && start.major < SMALL && start.minor < SMALL;
  return has_version && !is_on_the_cpu(start.device_type);
}

static lt_status import_versioned(lt_array *array, dl_versioned *managed) {
  if (managed->major != MAJOR_VERSION)
    return lt_fail("the tensor has DLPack version %u.%u; ask its producer for version %d",
                   managed->major, managed->minor, MAJOR_VERSION);
  const lt_origin origin = managed->flags & READ_ONLY_FLAG ? LT_READ_ONLY : LT_IMPORTED;
  return lt_dlpack_adopt(array, &managed->tensor,
                         (lt_foreign){origin, managed, delete_imported_versioned});
}

lt_status lt_dlpack_import(lt_array *array, void *managed) {
  if (is_versioned(managed)) return import_versioned(array, managed);
  dl_managed *plain = managed;
  return lt_dlpack_adopt(array, &plain->tensor,
                         (lt_foreign){LT_IMPORTED, plain, delete_imported_plain});
}
