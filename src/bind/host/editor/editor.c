// require "lutensor.editor": line editing with libedit. Only the prompt loads it, so a host needs
// no terminal library.
#include <dirent.h>
#include <errno.h>
#include <histedit.h>
#include <langinfo.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <wchar.h>

#include "bind/call/lua_api.h"

enum { REMEMBERED = 10000, PROMPT = 1, COMPLETER = 2 };

// There is one terminal, and so one editor. `L` is that of the call to `read` that is running.
static struct {
  EditLine *line;
  History *history;
  lua_State *L;
} editor;

static char *prompt(EditLine *line) {
  (void)line;
  return (char *)lua_tostring(editor.L, PROMPT);
}

// The completer gets the text before the cursor, and gives text to insert and text to show.
static unsigned char complete(EditLine *line, wint_t key) {
  (void)key;
  lua_State *L = editor.L;
  const LineInfo *info = el_line(line);
  lua_pushvalue(L, COMPLETER);
  lua_pushlstring(L, info->buffer, info->cursor - info->buffer);
  const bool failed = lua_pcall(L, 1, 2, 0) != 0;
  const char *inserted = failed ? NULL : lua_tostring(L, -2),
             *shown = failed ? NULL : lua_tostring(L, -1);
  if (inserted) el_insertstr(line, inserted);
  if (shown) printf("\n%s\n", shown);
  lua_settop(L, COMPLETER);
  return shown ? CC_REDISPLAY : inserted ? CC_REFRESH : CC_ERROR;
}

// A terminal puts marks around a paste. What is between them is text, whatever keys it holds.
static unsigned char paste(EditLine *line, wint_t key) {
  static const wchar_t end_mark[] = L"\033[201~";
  (void)key;
  wchar_t c, previous = 0;
  for (size_t matched = 0; end_mark[matched] && el_wgetc(line, &c) > 0; previous = c) {
    matched = c == end_mark[matched] ? matched + 1 : c == end_mark[0];
    if (matched > 0 || (c == '\n' && previous == '\r')) continue;
    el_winsertstr(line, (wchar_t[]){c == '\r' ? L'\n' : c, 0});
  }
  return CC_REFRESH;
}

static void bind_keys(EditLine *line) {
  static const char *const keys[][2] = {
      {"^I", "complete"},
      {"\\e[200~", "paste"},
      {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"},
      {"\\e[3~", "ed-delete-next-char"},
      {"\\e[1~", "ed-move-to-beg"},
      {"\\e[4~", "ed-move-to-end"},
      {"\\e[1;5C", "em-next-word"},
      {"\\e[1;5D", "ed-prev-word"},
  };
  el_wset(line, EL_ADDFN, L"complete", L"Complete a name", complete);
  el_wset(line, EL_ADDFN, L"paste", L"Insert pasted text", paste);
  for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
    el_set(line, EL_BIND, keys[k][0], keys[k][1], NULL);
}

// Source text is UTF-8, whatever the environment says. Only the class of characters changes.
static void use_utf8(void) {
  setlocale(LC_CTYPE, "");
  if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0 && !setlocale(LC_CTYPE, "C.UTF-8"))
    setlocale(LC_CTYPE, "en_US.UTF-8");
}

static void start(lua_State *L) {
  use_utf8();
  editor.history = history_init();
  editor.line = editor.history ? el_init("lutensor", stdin, stdout, stderr) : NULL;
  if (!editor.line) luaL_error(L, "lutensor: cannot start the line editor");
  history(editor.history, &(HistEvent){0}, H_SETSIZE, REMEMBERED);
  el_set(editor.line, EL_HIST, history, editor.history);
  el_set(editor.line, EL_PROMPT, prompt);
  el_set(editor.line, EL_EDITOR, "emacs");
  el_set(editor.line, EL_SIGNAL, 1);
  bind_keys(editor.line);
  el_source(editor.line, NULL);
}

// read(prompt, completer) gives a line; or nothing, at the end of the input or after a signal.
static int read_line(lua_State *L) {
  luaL_checkstring(L, PROMPT);
  lua_settop(L, COMPLETER);
  editor.L = L;
  el_resize(editor.line);
  el_set(editor.line, EL_PREP_TERM,
         1); // before the prompt shows, or early keys would be echoed twice
  int length;
  const char *text = el_gets(editor.line, &length);
  if (!text) return 0;
  length = (int)strlen(text);
  lua_pushlstring(L, text, length - (length > 0 && text[length - 1] == '\n'));
  return 1;
}

static int remember(lua_State *L) {
  history(editor.history, &(HistEvent){0}, H_ENTER, luaL_checkstring(L, 1));
  return 0;
}

// Only its owner may read what is kept there.
static int make_folder(lua_State *L) {
  lua_pushboolean(L, mkdir(luaL_checkstring(L, 1), 0700) == 0 || errno == EEXIST);
  return 1;
}

// Gives its names, with a slash after each folder's.
static int list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const int list = lt_push_list(L, 0);
  DIR *folder = opendir(path);
  if (!folder) return 1;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    struct stat status;
    const bool is_folder =
        fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
    lua_pushfstring(L, is_folder ? "%s/" : "%s", entry->d_name);
    lt_set_item(L, list, lt_list_length(L, list) + 1);
  }
  closedir(folder);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_lutensor_editor(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_line},
                                       {"remember", remember},
                                       {"make_folder", make_folder},
                                       {"list_folder", list_folder},
                                       {0}};
  if (!editor.line) start(L);
  lua_newtable(L);
  for (const luaL_Reg *f = functions; f->name; f++) {
    lua_pushcfunction(L, f->func);
    lua_setfield(L, -2, f->name);
  }
  return 1;
}
