// Real numbers from text. fast_float reads them, which is C++, but needs no runtime.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Gives false unless all of the text is a finite number, with no plus sign or thousands marks.
bool lt_read_double(double *value, const char *text, size_t length, char decimal);

// The same, but rounded to a float.
bool lt_read_float(double *value, const char *text, size_t length, char decimal);

// The double nearest to digits * 10^exponent; or NaN, if it takes the text to decide.
double lt_nearest_double(uint64_t digits, int exponent);
