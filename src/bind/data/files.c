// The C half of save and load. lua/lutensor/io chooses the format, and keeps the metadata.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "io/tensors/bundle.h"
#include "io/tensors/matrix_file.h"
#include "io/tensors/npy.h"
#include "io/tensors/padded_text.h"

static int save_npy(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_check_file(call, lt_npy_save(path, &lt_arg_tensor(call, 2)->array));
  return 0;
}

// Gives the tensor, and whether it holds strings.
static int load_npy(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  const bool map = lua_toboolean(call->L, 2);
  bool is_text;
  lt_check_file(call, lt_npy_load(&lt_push_result(call)->array, &is_text, path, map));
  lua_pushboolean(call->L, is_text);
  return 2;
}

static int pad_text(lt_call *call) {
  const lt_column text = {.values = lt_arg_tensor(call, 2)->array, .pool = *lt_arg_pool(call, 1)};
  const lt_dtype dtype =
      lua_toboolean(call->L, 3) && lt_strings_are_utf8(&text.pool.strings) ? LT_UINT32 : LT_UINT8;
  lt_check(call, lt_pad_text(&lt_push_result(call)->array, &text, dtype));
  return 1;
}

static int unpad_text(lt_call *call) {
  lt_column *text = lt_scratch_column(call);
  return lt_return_text(call, text, lt_unpad_text(text, &lt_arg_tensor(call, 1)->array));
}

enum { NPZ, SAFETENSORS };

static void close_matrix(void *file) { lt_matrix_file_close(file); }

// The list has a key and then an open .npy file, for each of some members.
static void save_with_files(lt_call *call, const char *path, const lt_bundle *bundle, int list) {
  const int count = (int)(lt_list_length(call->L, list) / 2);
  lt_npy_member *files = lt_scratch(call, count, sizeof *files);
  for (int k = 0; k < count; k++) {
    files[k].key = lt_arg_string(call, lt_push_item(call->L, list, 2 * k + 1), NULL);
    lt_matrix_file *file =
        lt_arg_handle(call, lt_push_item(call->L, list, 2 * k + 2), close_matrix);
    lua_pop(call->L, 2);
    lt_check_file(call, lt_matrix_file_as_member(file, &files[k]));
  }
  lt_check_file(call, lt_npz_wrap(path, files, count, bundle));
}

// `are_text` says, by place, which of the tensors hold strings.
static int save_bundle(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_bundle bundle = {.metadata = lt_has_arg(call, 5) ? lt_arg_string(call, 5, NULL) : NULL};
  const lt_tensor *const *tensors = lt_arg_tensors(call, 3, &bundle.count);
  bundle.members = lt_scratch(call, bundle.count, sizeof *bundle.members);
  call->option = "a key";
  for (int64_t k = 0; k < bundle.count; k++) {
    const char *key = lt_arg_string(call, lt_push_item(call->L, 2, k + 1), NULL);
    const bool is_text = lua_toboolean(call->L, lt_push_item(call->L, 4, k + 1));
    lua_pop(call->L, 2);
    bundle.members[k] = (lt_member){.name = key, .array = tensors[k]->array, .is_text = is_text};
  }
  if (lt_has_arg(call, 6))
    save_with_files(call, path, &bundle, 6);
  else if (call->variant == NPZ)
    lt_check_file(call, lt_npz_save(path, &bundle));
  else
    lt_check_file(call, lt_safetensors_save(path, &bundle));
  return 0;
}

static void release_bundle(void *bundle) { lt_bundle_release(bundle); }

static void release_dictionary(void *dictionary) { lt_dictionary_release(dictionary); }

static const lt_dictionary *arg_wanted(lt_call *call, int index) {
  if (!lt_has_arg(call, index)) return NULL;
  lt_dictionary *wanted =
      lt_scratch_object(call, &(lt_dictionary){0}, sizeof *wanted, release_dictionary);
  lt_add_listed_strings(call, index, INT32_MAX, wanted);
  return wanted;
}

// Gives the tensors by name, with false for those that are not wanted; a set of the names of those
// that hold strings; and the metadata.
static int load_bundle(lt_call *call) {
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  const lt_bundle empty = {.wanted = arg_wanted(call, 3)};
  lt_bundle *bundle = lt_scratch_object(call, &empty, sizeof empty, release_bundle);
  if (call->variant == NPZ)
    lt_check_file(call, lt_npz_load(bundle, path));
  else
    lt_check_file(call, lt_safetensors_load(bundle, path, lua_toboolean(L, 2)));
  const int tensors = lt_push_list(L, 0);
  const int are_text = lt_push_list(L, 0);
  for (int64_t k = 0; k < bundle->count; k++) {
    const lt_member *member = &bundle->members[k];
    lua_getfield(L, tensors, member->name);
    if (!lua_isnil(L, -1)) lt_check_file(call, lt_fail("it holds \"%.80s\" twice", member->name));
    if (member->is_loaded)
      lt_array_share(&lt_push_result(call)->array, &member->array);
    else
      lua_pushboolean(L, false);
    lua_setfield(L, tensors, member->name);
    lua_pushboolean(L, member->is_text);
    lua_setfield(L, are_text, member->name);
    lua_pop(L, 1);
  }
  lua_pushstring(L, bundle->metadata);
  return 3;
}

static int read_text(lt_call *call) {
  lt_array *bytes = &lt_temporary(call)->array;
  const int64_t most = lt_has_arg(call, 2) ? lt_arg_extent(call, 2).size : INT64_MAX;
  lt_check_file(call, lt_read_file(bytes, lt_arg_string(call, 1, NULL), most));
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

static void close_output(void *output) { lt_output_close(output); }

static int open_text(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_output *output = lt_push_handle(call, &(lt_output)LT_NO_OUTPUT, sizeof *output, close_output);
  lt_check_file(call, lt_output_open(output, path));
  return 1;
}

// With no text, it finishes the file.
static int add_text(lt_call *call) {
  lt_output *output = lt_arg_handle(call, 2, close_output);
  size_t length = 0;
  const char *text = lt_has_arg(call, 3) ? lt_arg_string(call, 3, &length) : NULL;
  lt_check_file(call,
                text ? lt_output_write(output, text, (int64_t)length) : lt_output_commit(output));
  return 0;
}

static int open_matrix(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_matrix_file *file =
      lt_push_handle(call, &(lt_matrix_file){.output = LT_NO_OUTPUT}, sizeof *file, close_matrix);
  const lt_dtype dtype = lt_arg_dtype(call, 2);
  const int64_t width = lt_has_arg(call, 3) ? lt_arg_extent(call, 3).size : LT_NO_WIDTH;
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
    {"save_npz", "path, keys, tensors, are_text, [metadata], [files]", NULL, save_bundle,
     LT_PRIVATE | LT_STREAMS, NPZ},
    {"load_npz", "path, [mmap], [wanted]", NULL, load_bundle, LT_PRIVATE, NPZ},
    {"save_safetensors", "path, keys, tensors, are_text, [metadata]", NULL, save_bundle,
     LT_PRIVATE | LT_STREAMS, SAFETENSORS},
    {"load_safetensors", "path, [mmap], [wanted]", NULL, load_bundle, LT_PRIVATE, SAFETENSORS},
    {"pad_text", "pool, places, [as_code_points]", NULL, pad_text, LT_PRIVATE, 0},
    {"unpad_text", "padded", NULL, unpad_text, LT_PRIVATE, 0},
    {"read_text", "path, [most]", NULL, read_text, LT_PRIVATE, 0},
    {"write_text", "path, text", NULL, write_text, LT_PRIVATE | LT_STREAMS, 0},
    {"open_text", "path", NULL, open_text, LT_PRIVATE | LT_STREAMS, 0},
    {"add_text", "path, file, [text]", NULL, add_text, LT_PRIVATE | LT_STREAMS, 0},
    {"open_npy_matrix", "path, dtype, [width]", NULL, open_matrix, LT_PRIVATE, LT_MATRIX_NPY},
    {"open_npz_matrix", "path, dtype, width", NULL, open_matrix, LT_PRIVATE, LT_MATRIX_NPZ},
    {"open_safetensors_matrix", "path, dtype, width", NULL, open_matrix, LT_PRIVATE,
     LT_MATRIX_SAFETENSORS},
    {"write_matrix", "path, file, [rows]", NULL, write_matrix, LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
