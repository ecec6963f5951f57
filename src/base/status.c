// The calling thread's error message.
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[1024];

void lt_reserve_message(void) { message[0] = '\0'; }

void lt_set_message(const char *format, ...) {
  char text[sizeof message]; // an argument may be the previous message
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
}

const char *lt_message(void) { return message; }

void lt_phrase_add(lt_phrase *phrase, const char *format, ...) {
  size_t used = strlen(phrase->chars);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(phrase->chars + used, sizeof phrase->chars - used, format, arguments);
  va_end(arguments);
}
