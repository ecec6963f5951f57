// The C half of save and load. lua/lutensor/io chooses the format, and keeps the metadata.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "io/tensors/bundle.h"
#include "io/tensors/matrix_file.h"
#include "io/tensors/npy.h"

static int save_npy(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_check_file(call, lt_npy_save(path, &lt_arg_tensor(call, 2)->array));
  return 0;
}

static int load_npy(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_check_file(call, lt_npy_load(&lt_push_result(call)->array, path, lua_toboolean(call->L, 2)));
  return 1;
}

enum { NPZ, SAFETENSORS };

static int save_bundle(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_bundle bundle = {.metadata = lt_has_arg(call, 4) ? lt_arg_string(call, 4, NULL) : NULL};
  const lt_tensor *const *tensors = lt_arg_tensors(call, 3, &bundle.count);
  bundle.members = lt_scratch(call, bundle.count, sizeof *bundle.members);
  call->option = "a key";
  for (int64_t k = 0; k < bundle.count; k++) {
    const char *key = lt_arg_string(call, lt_push_item(call->L, 2, k + 1), NULL);
    lua_pop(call->L, 1);
    bundle.members[k] = (lt_member){key, tensors[k]->array};
  }
  if (call->variant == NPZ)
    lt_check_file(call, lt_npz_save(path, &bundle));
  else
    lt_check_file(call, lt_safetensors_save(path, &bundle));
  return 0;
}

static void release_bundle(void *bundle) { lt_bundle_release(bundle); }

// Gives the tensors by name, and the metadata.
static int load_bundle(lt_call *call) {
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  lt_bundle *bundle = lt_scratch_object(call, &(lt_bundle){0}, sizeof *bundle, release_bundle);
  if (call->variant == NPZ)
    lt_check_file(call, lt_npz_load(bundle, path));
  else
    lt_check_file(call, lt_safetensors_load(bundle, path, lua_toboolean(L, 2)));
  int tensors = lt_push_list(L, 0);
  for (int64_t k = 0; k < bundle->count; k++) {
    const lt_member *member = &bundle->members[k];
    lua_getfield(L, tensors, member->name);
    if (!lua_isnil(L, -1)) lt_check_file(call, lt_fail("it holds \"%.80s\" twice", member->name));
    lt_array_share(&lt_push_result(call)->array, &member->array);
    lua_setfield(L, tensors, member->name);
    lua_pop(L, 1);
  }
  lua_pushstring(L, bundle->metadata);
  return 2;
}

static int read_text(lt_call *call) {
  lt_array *bytes = &lt_temporary(call)->array;
  lt_check_file(call, lt_read_file(bytes, lt_arg_string(call, 1, NULL)));
  lua_pushlstring(call->L, bytes->data, bytes->shape[0]);
  return 1;
}

static int write_text(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  size_t length;
  const char *text = lt_arg_string(call, 2, &length);
  lt_check_file(call, lt_write_file(path, text, (int64_t)length));
  return 0;
}

static void close_matrix(void *file) { lt_matrix_file_close(file); }

static int open_matrix(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_matrix_file *file =
      lt_push_handle(call, &(lt_matrix_file){.output = LT_NO_OUTPUT}, sizeof *file, close_matrix);
  const lt_dtype dtype = lt_arg_dtype(call, 2);
  const int64_t width = lt_arg_extent(call, 3).size;
  lt_check_file(call, lt_matrix_file_open(file, path, call->variant, dtype, width));
  return 1;
}

// With no rows, it finishes the file.
static int write_matrix(lt_call *call) {
  lt_arg_string(call, 1, NULL);
  lt_matrix_file *file = lt_arg_handle(call, 2, close_matrix);
  if (lt_has_arg(call, 3))
    lt_check_file(call, lt_matrix_file_add(file, &lt_arg_tensor(call, 3)->array));
  else
    lt_check_file(call, lt_matrix_file_commit(file));
  return 0;
}

const lt_function lt_file_functions[] = {
    {"save_npy", "path, value", NULL, save_npy, LT_PRIVATE | LT_STREAMS, 0},
    {"load_npy", "path, [mmap]", NULL, load_npy, LT_PRIVATE, 0},
    {"save_npz", "path, keys, tensors, [metadata]", NULL, save_bundle, LT_PRIVATE | LT_STREAMS,
     NPZ},
    {"load_npz", "path, [mmap]", NULL, load_bundle, LT_PRIVATE, NPZ},
    {"save_safetensors", "path, keys, tensors, [metadata]", NULL, save_bundle,
     LT_PRIVATE | LT_STREAMS, SAFETENSORS},
    {"load_safetensors", "path, [mmap]", NULL, load_bundle, LT_PRIVATE, SAFETENSORS},
    {"read_text", "path", NULL, read_text, LT_PRIVATE, 0},
    {"write_text", "path, text", NULL, write_text, LT_PRIVATE | LT_STREAMS, 0},
    {"open_npy_matrix", "path, dtype, width", NULL, open_matrix, LT_PRIVATE, LT_MATRIX_NPY},
    {"open_npz_matrix", "path, dtype, width", NULL, open_matrix, LT_PRIVATE, LT_MATRIX_NPZ},
    {"open_safetensors_matrix", "path, dtype, width", NULL, open_matrix, LT_PRIVATE,
     LT_MATRIX_SAFETENSORS},
    {"write_matrix", "path, file, [rows]", NULL, write_matrix, LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
