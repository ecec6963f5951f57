// What is at a path, for choosing a reader.
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "io/stream/byte_input.h"

static void close_folder(void *folder) {
  if (*(DIR **)folder) closedir(*(DIR **)folder);
}

// Gives the names in a folder, or nothing if the path is not a folder's.
static int list_folder(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  DIR **folder = lt_scratch_object(call, &(DIR *){NULL}, sizeof(DIR *), close_folder);
  *folder = opendir(path);
  if (!*folder) return 0;
  const int names = lt_push_list(call->L, 0);
  for (int64_t count = 1;; count++) {
    errno = 0;
    const struct dirent *entry = readdir(*folder);
    if (!entry && errno) lt_check_file(call, lt_fail_system("list it"));
    if (!entry) return 1;
    lua_pushstring(call->L, entry->d_name);
    lt_set_item(call->L, names, count);
  }
}

static void close_input(void *input) { lt_bytes_close(input); }

// Gives "parquet" for that or a folder, "jsonl", or nothing. A pipe is left unread.
static int format_by_content(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  struct stat status;
  if (strcmp(path, "-") == 0 || stat(path, &status) != 0) return 0;
  const char *kind = S_ISDIR(status.st_mode) ? LT_PARQUET_KIND : NULL;
  if (S_ISREG(status.st_mode)) {
    lt_byte_input *input =
        lt_scratch_object(call, &(lt_byte_input)LT_NO_BYTE_INPUT, sizeof *input, close_input);
    char start[LT_SIGNATURE_BYTES];
    int64_t size;
    lt_check_file(call, lt_bytes_open(input, path));
    lt_check_file(call, lt_bytes_read(input, start, sizeof start, &size));
    kind = lt_binary_kind(start, size);
    if (!kind) kind = lt_text_kind(start, size);
  }
  if (kind && strcmp(kind, LT_PARQUET_KIND) == 0) {
    lua_pushliteral(call->L, "parquet");
  } else if (kind && strcmp(kind, LT_JSON_KIND) == 0) {
    lua_pushliteral(call->L, "jsonl");
  } else {
    lua_pushnil(call->L);
  }
  return 1;
}

const lt_function lt_path_functions[] = {
    {"list_folder", "path", NULL, list_folder, LT_PRIVATE, 0},
    {"format_by_content", "path", NULL, format_by_content, LT_PRIVATE, 0},
    {0},
};
