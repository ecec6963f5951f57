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

enum { REMEMBERED = 10000 };        // lines of history
enum { PROMPT = 1, COMPLETER = 2 }; // the indices of read's arguments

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
  const char *inserted = NULL;
  const char *shown = NULL;
  if (lua_pcall(L, 1, 2, 0) == 0) {
    inserted = lua_tostring(L, -2);
    shown = lua_tostring(L, -1);
  }
  if (inserted) el_insertstr(line, inserted);
  if (shown) printf("\n%s\n", shown);
  lua_settop(L, COMPLETER);
  if (shown) return CC_REDISPLAY;
  if (inserted) return CC_REFRESH;
  return CC_ERROR;
}

// CR and CR LF both become LF.
static void insert_pasted(EditLine *line, wchar_t character, wchar_t previous) {
  if (character == L'\n' && previous == L'\r') return;
  const wchar_t text[] = {character == L'\r' ? L'\n' : character, L'\0'};
  el_winsertstr(line, text);
}

// A terminal puts marks around a paste. What is between them is text, whatever keys it holds.
static unsigned char paste(EditLine *line, wint_t key) {
  static const wchar_t end_mark[] = L"\033[201~";
  (void)key;
  size_t matched = 0; // how much of the end mark has just been read
  wchar_t previous = 0;
  while (end_mark[matched]) {
    wchar_t character;
    if (el_wgetc(line, &character) <= 0) break;
    if (character == end_mark[matched]) {
      matched++;
    } else if (character == end_mark[0]) {
      matched = 1;
    } else {
      matched = 0;
      insert_pasted(line, character, previous);
    }
    previous = character;
  }
  return CC_REFRESH;
}

static void bind_keys(EditLine *line) {
  static const struct {
    const char *sequence, *action;
  } keys[] = {
      {"^I", "complete"},
      {"\\e[200~", "paste"},
      {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"},
      {"\\e[3~", "ed-delete-next-char"}, // Delete
      {"\\e[1~", "ed-move-to-beg"},      // Home
      {"\\e[4~", "ed-move-to-end"},      // End
      {"\\e[1;5C", "em-next-word"},      // Ctrl-Right
      {"\\e[1;5D", "ed-prev-word"},      // Ctrl-Left
  };
  el_wset(line, EL_ADDFN, L"complete", L"Complete a name", complete);
  el_wset(line, EL_ADDFN, L"paste", L"Insert pasted text", paste);
  for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
    el_set(line, EL_BIND, keys[k].sequence, keys[k].action, NULL);
}

// Source text is UTF-8, whatever the environment says. Only the class of characters changes.
static void use_utf8(void) {
  setlocale(LC_CTYPE, "");
  if (strcmp(nl_langinfo(CODESET), "UTF-8") == 0) return;
  if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "en_US.UTF-8");
}

static void start(lua_State *L) {
  use_utf8();
  editor.history = history_init();
  if (editor.history) editor.line = el_init("lutensor", stdin, stdout, stderr);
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
  // Before the prompt shows, or early keys would be echoed twice.
  el_set(editor.line, EL_PREP_TERM, 1);
  int count;
  const char *text = el_gets(editor.line, &count);
  if (!text) return 0;
  size_t length = strlen(text);
  if (length > 0 && text[length - 1] == '\n') length--;
  lua_pushlstring(L, text, length);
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

static bool is_folder(DIR *parent, const char *name) {
  struct stat status;
  return fstatat(dirfd(parent), name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

// Gives the names in a folder, with a slash after each that is a folder itself.
static int list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const int list = lt_push_list(L, 0);
  DIR *folder = opendir(path);
  if (!folder) return 1;
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
    lua_pushfstring(L, "%s%s", entry->d_name, is_folder(folder, entry->d_name) ? "/" : "");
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
