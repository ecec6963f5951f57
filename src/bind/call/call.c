// Leaving a binding, and calling Lua from one.
#include "bind/call/call.h"

#include <stdarg.h>
#include <stdio.h>

#include "bind/call/errors.h"

void lt_leave(lt_call *call, lt_status status) { siglongjmp(call->exit, (int)status); }

void lt_check_file(lt_call *call, lt_status status) {
  if (status != LT_OK) lt_refuse(call, "%.400s: %s", lua_tostring(call->L, 1), lt_message());
}

void lt_pass_error_on(lt_call *call) { siglongjmp(call->exit, LT_PASS_ERROR_ON); }

void lt_call_back(lt_call *call, int arguments, int results) {
  if (lua_pcall(call->L, arguments, results, 0) != 0) lt_pass_error_on(call);
}

void lt_call_user(lt_call *call, int arguments, int results) {
  call->context->effects++;
  lt_call_back(call, arguments, results);
}

void lt_warn(lt_call *call, const char *format, ...) {
  lua_State *L = call->L;
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);

  // A warning starts as an error does, and the user's handler may raise it as one.
  lua_pushfstring(L, "%s: ", call->entry->name);
  lt_record_heading(L, call->context);

  lt_push_stored(L, call->context, LT_HOOK_WARN);
  lua_pushstring(L, call->entry->name);
  lua_pushstring(L, text);
  lt_call_back(call, 2, 0);
}
