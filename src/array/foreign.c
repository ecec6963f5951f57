// The storage of such an array is a small block that stands in for the owner.
#include "array/foreign.h"

typedef struct {
  void *owner;
  void (*release)(void *);
} proxy;

static void close_proxy(void *block) {
  const proxy *p = block;
  p->release(p->owner);
}

lt_status lt_array_adopt(lt_array *array, const lt_array *view, void *owner,
                         void (*release)(void *)) {
  if (lt_numel(view) > 0 &&
      (!view->data || (uintptr_t)view->data % lt_dtype_size(view->dtype) != 0))
    return lt_fail("the memory is at NULL, or is not aligned for %s", lt_dtype_name(view->dtype));
  proxy *p;
  LT_ALLOC(p, 1);
  *p = (proxy){owner, release};
  lt_on_release(p, close_proxy);
  *array = *view;
  array->storage = p;
  if (!array->data) array->data = (char *)p;
  return LT_OK;
}
