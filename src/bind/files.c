// Saving and loading tensors. The format goes by the extension.
#include <string.h>

#include "bind/arguments.h"
#include "bind/families.h"
#include "frame/number.h"
#include "io/npy.h"

static const char *arg_npy_path(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL), *extension = strrchr(path, '.');
  if (!extension || !lt_is_word(extension, strlen(extension), ".npy"))
    lt_refuse(call, "%.400s: the extension chooses the format, and must be .npy", path);
  return path;
}

static int save(lt_call *call) {
  const char *path = arg_npy_path(call);
  const lt_tensor *x = lt_arg_operand(call, 2);
  if (lt_is_batch(x))
    lt_refuse(call, "a .npy file holds one tensor; save the batch's data and sizes in one each");
  lt_check_file(call, lt_npy_save(path, &x->array));
  return 0;
}

static int load(lt_call *call) {
  const char *path = arg_npy_path(call);
  lt_check_file(call, lt_npy_load(&lt_push_result(call)->array, path));
  return 1;
}

const lt_function lt_file_functions[] = {
    {"save", "path, value", "", save, LT_ON_LISTS, 0},
    {"load", "path", "", load, LT_ON_LISTS, 0},
    {0},
};
