// The storage of such an array is a small block that stands in for the owner. It is guarded until
// a first write has found the memory fit for that.
#include "array/foreign.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "array/overlap.h"

typedef struct {
  lt_foreign source;
  lt_byte_span span; // of the array that was adopted
} proxy;

static int64_t size_of(const proxy *p) { return p->span.end - p->span.start; }

static void close_proxy(void *block) {
  const proxy *p = block;
  const bool is_written_mapping = p->source.origin == LT_MAPPED && !lt_has_mark(p, LT_GUARDED);
  if (is_written_mapping)
    lt_count_live(-size_of(p));
  else if (p->source.origin != LT_LENT)
    lt_count_borrowed(-size_of(p));
  p->source.release(p->source.owner);
}

lt_status lt_array_adopt(lt_array *array, const lt_array *view, lt_foreign source) {
  const bool is_aligned = (uintptr_t)view->data % lt_dtype_size(view->dtype) == 0;
  if (lt_numel(view) > 0 && (!view->data || !is_aligned))
    return lt_fail("the memory is at NULL, or is not aligned for %s", lt_dtype_name(view->dtype));
  proxy *p;
  LT_ALLOC(p, 1);
  *p = (proxy){.source = source, .span = lt_span_of(view)};
  lt_on_release(p, close_proxy);
  lt_add_mark(p, LT_GUARDED | LT_EXPOSED);
  if (source.origin != LT_LENT) lt_count_borrowed(size_of(p));
  *array = *view;
  array->storage = p;
  if (!array->data) array->data = (char *)p; // even an empty array has an address
  return LT_OK;
}

static const proxy *guarded_proxy(const lt_array *array) {
  return lt_has_mark(array->storage, LT_GUARDED) ? array->storage : NULL;
}

bool lt_is_marked_read_only(const lt_array *array) {
  const proxy *p = guarded_proxy(array);
  return p && p->source.origin == LT_READ_ONLY;
}

// Sends the byte through a pipe and back to its place. On read-only memory a store would crash, but
// the system call only fails.
static bool can_store(char *byte, const int *pipe_ends) {
  return write(pipe_ends[1], byte, 1) == 1 && read(pipe_ends[0], byte, 1) == 1;
}

static lt_status try_writing(bool *is_writable, lt_byte_span span) {
  int ends[2];
  if (pipe(ends) != 0)
    return lt_fail("cannot tell whether the memory is writable: %s", strerror(errno));
  *is_writable = can_store(span.start, ends) && can_store(span.end - 1, ends);
  close(ends[0]);
  close(ends[1]);
  return LT_OK;
}

lt_status lt_is_read_only(bool *is_read_only, const lt_array *array) {
  const proxy *p = guarded_proxy(array);
  *is_read_only = lt_is_marked_read_only(array);
  if (!p || *is_read_only || p->source.origin == LT_MAPPED || size_of(p) == 0) return LT_OK;
  bool is_writable;
  LT_TRY(try_writing(&is_writable, p->span));
  *is_read_only = !is_writable;
  return LT_OK;
}

lt_status lt_prepare_write(const lt_array *array) {
  const proxy *p = guarded_proxy(array);
  if (!p) return LT_OK;
  bool is_read_only;
  LT_TRY(lt_is_read_only(&is_read_only, array));
  if (is_read_only)
    return lt_fail("the tensor shares memory that its owner has made read-only; clone it first");
  // Which pages will be written is not known, so from now on they all count.
  if (p->source.origin == LT_MAPPED) {
    lt_count_borrowed(-size_of(p));
    lt_count_live(size_of(p));
  }
  lt_remove_mark(array->storage, LT_GUARDED);
  return LT_OK;
}
