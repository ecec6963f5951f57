// Writes a matrix that is nearly all one value, a few rows at a time: they are cleared and marked
// in the first-level cache, so each byte goes to memory once.
#pragma once

#include <string.h>

#include "array/array.h"

typedef struct {
  char *data;
  int64_t first_row, rows, width;
  int64_t element_size;
  lt_cell on;
} lt_canvas;

enum { LT_CANVAS_ROWS = 512 }; // a canvas has at most this many

typedef void (*lt_painter)(const void *job, lt_canvas canvas);

typedef struct {
  lt_cell on, off; // in the output's dtype
} lt_ink;

// Ones on zeros.
lt_ink lt_plain_ink(lt_dtype dtype);

// `out` is contiguous, and its last dim is the width.
void lt_paint(const lt_array *out, lt_ink ink, lt_painter painter, const void *job);

// Rows count from the canvas's first.
static inline void lt_mark(lt_canvas canvas, int64_t row, int64_t column) {
  int64_t at = row * canvas.width + column;
  if (canvas.element_size == 4)
    memcpy(canvas.data + 4 * at, &canvas.on, 4);
  else if (canvas.element_size == 8)
    memcpy(canvas.data + 8 * at, &canvas.on, 8);
  else if (canvas.element_size == 2)
    memcpy(canvas.data + 2 * at, &canvas.on, 2);
  else
    memcpy(canvas.data + at, &canvas.on, 1);
}
