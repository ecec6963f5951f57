// The layout of the structs is DLPack's stable ABI.
#include "io/dlpack.h"

#include "array/foreign.h"

enum { CPU = 1, CUDA_HOST = 3 };

struct lt_dl_managed {
  void *data;
  int32_t device_type, device_id;
  int32_t ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
  void *manager;
  void (*deleter)(lt_dl_managed *self);
};

static int code_of(lt_dtype dtype) {
  static const int codes[] = {
      [LT_KIND_SIGNED] = 0, [LT_KIND_UNSIGNED] = 1, [LT_KIND_FLOAT] = 2, [LT_KIND_BOOL] = 6};
  return dtype == LT_BFLOAT16 ? 4 : codes[lt_dtype_kind(dtype)];
}

typedef struct {
  lt_dl_managed managed;
  lt_array array;
} exported;

static void delete_exported(lt_dl_managed *managed) {
  lt_array_release(&((exported *)managed->manager)->array);
  lt_release(managed->manager);
}

// PyTorch aborts the process on a negative stride.
lt_status lt_dlpack_export(lt_dl_managed **managed, const lt_array *array) {
  for (int d = 0; d < array->ndim; d++)
    if (array->strides[d] < 0)
      return lt_fail("a reversed view cannot be shared safely; use contiguous or clone first");
  exported *e;
  LT_ALLOC(e, 1);
  lt_array_share(&e->array, array);
  e->managed = (lt_dl_managed){array->data,
                               CPU,
                               0,
                               array->ndim,
                               code_of(array->dtype),
                               8 * lt_dtype_size(array->dtype),
                               1,
                               e->array.shape,
                               e->array.strides,
                               0,
                               e,
                               delete_exported};
  *managed = &e->managed;
  return LT_OK;
}

static void delete_imported(void *owner) {
  lt_dl_managed *managed = owner;
  if (managed->deleter) managed->deleter(managed);
}

lt_status lt_dlpack_import(lt_array *array, lt_dl_managed *managed) {
  if (managed->device_type != CPU && managed->device_type != CUDA_HOST)
    return lt_fail("the tensor is on device type %d; move it to the CPU", managed->device_type);
  lt_dtype dtype = 0;
  while (dtype < LT_DTYPE_COUNT &&
         (code_of(dtype) != managed->code || 8 * lt_dtype_size(dtype) != managed->bits))
    dtype++;
  if (dtype == LT_DTYPE_COUNT || managed->lanes != 1)
    return lt_fail("DLPack's type %d of %d bits has no equivalent here", managed->code,
                   managed->bits * managed->lanes);
  if (managed->ndim < 0) return lt_fail("the tensor has a negative rank");
  LT_TRY(lt_check_shape(managed->ndim, managed->shape));
  lt_array view = lt_array_over((char *)managed->data + managed->byte_offset, dtype, managed->ndim,
                                managed->shape);
  for (int d = 0; managed->strides && d < view.ndim; d++) view.strides[d] = managed->strides[d];
  return lt_array_adopt(array, &view, managed, delete_imported);
}
