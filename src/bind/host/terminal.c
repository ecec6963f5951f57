// The standard streams: whether one is a terminal, how large that is, and whether output failed.
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "io/stream/file.h"

static int is_terminal(lt_call *call) {
  lua_pushboolean(call->L, isatty((int)lt_arg_integer(call, 1)));
  return 1;
}

// Gives the columns and then the rows, or nothing if standard output is no terminal.
static int terminal_width(lt_call *call) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return 0;
  lua_pushinteger(call->L, size.ws_col);
  lua_pushinteger(call->L, size.ws_row);
  return 2;
}

// Lua's print ignores a failed write, but the C library remembers it.
static int flush_output(lt_call *call) {
  if (fflush(stdout) != 0) lt_leave(call, lt_fail_system("write to standard output"));
  if (ferror(stdout)) lt_refuse(call, "cannot write to standard output");
  return 0;
}

const lt_function lt_terminal_functions[] = {
    {"flush_output:output", "", NULL, flush_output, LT_PRIVATE, 0},
    {"is_terminal", "descriptor", NULL, is_terminal, LT_PRIVATE, 0},
    {"terminal_width", "", NULL, terminal_width, LT_PRIVATE, 0},
    {0},
};
