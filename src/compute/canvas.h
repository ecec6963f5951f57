// Writes a matrix that is nearly all one value, a few rows at a time: they are cleared and marked
// in the first-level cache, so each byte goes to memory once.
#pragma once

#include "array/array.h"

typedef struct {
  lt_cell on, off; // in the output's dtype
} lt_ink;

// Ones on zeros.
lt_ink lt_plain_ink(lt_dtype dtype);

// A contiguous output, whose last dim is the width.
typedef struct {
  const lt_array *out;
  lt_ink ink;
  int64_t rows, width;
  int64_t grain; // rows for one thread to take at a time
} lt_canvas;

lt_canvas lt_canvas_over(const lt_array *out, lt_ink ink);

// Some cleared rows.
typedef struct {
  const lt_canvas *canvas;
  char *data;        // in the output, or in a buffer that is copied there afterwards
  int64_t first_row; // of the canvas
  int64_t rows;
} lt_tile;

typedef void (*lt_marker)(const void *job, const lt_tile *tile);

// Clears the rows from `begin` up to `end`, a tile at a time, and has `marker` mark each tile. The
// bytes may be streamed, so a task that paints must end with the stream fence.
void lt_paint(const lt_canvas *canvas, int64_t begin, int64_t end, lt_marker marker,
              const void *job);

// In each row of the tile, sets the element at `column + places[row]`. A negative place sets
// nothing.
void lt_mark_rows(const lt_tile *tile, int64_t column, const int64_t *places);

// In one row of the tile, sets the elements at `count` places. A negative place sets nothing.
void lt_mark_row(const lt_tile *tile, int64_t row, const int64_t *places, int64_t count);

// As lt_mark_rows, but adds one to what is there.
void lt_count_rows(const lt_tile *tile, int64_t column, const int64_t *places);

// Sets one column, from a value of the output's dtype for each row.
void lt_set_rows(const lt_tile *tile, int64_t column, const void *values);
