// The shortest text that reads back as a float, from C++'s std::to_chars. It is a library of its
// own, digits.so, so that only a program that needs it loads the C++ runtime.
#pragma once

#include <stdbool.h>

enum { LT_LONGEST_FLOAT_TEXT = 32 };

// Writes as printf's %g would, with a dot in any locale, and gives the end. Safe on any thread.
typedef char *lt_float_writer(char *out, double x, bool is_float32);
