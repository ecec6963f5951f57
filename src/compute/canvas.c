// Clears, marks and writes out one tile of rows after another.
#include "compute/canvas.h"

#include <string.h>

#include "compute/map.h"

enum {
  TILE_BYTES = 12 * 1024,   // fits the first-level cache, beside the input
  GRAIN_BYTES = 256 * 1024, // that one thread takes at a time
  ROW_GROUP = 16,           // rows that make whole vectors and whole cache lines
};

lt_ink lt_plain_ink(lt_dtype dtype) {
  lt_ink ink = {.on = {.u = 0}, .off = {.u = 0}};
  lt_kernels.cast[LT_BOOL][dtype](&ink.on, &(uint8_t){1}, 1);
  return ink;
}

// How many rows fit in so many bytes: at least one, and if possible a multiple of ROW_GROUP.
static int64_t rows_in(int64_t bytes, int64_t row_bytes) {
  int64_t rows = lt_max(1, bytes / lt_max(1, row_bytes));
  return rows > ROW_GROUP ? rows / ROW_GROUP * ROW_GROUP : rows;
}

lt_canvas lt_canvas_over(const lt_array *out, lt_ink ink) {
  int64_t width = out->shape[out->ndim - 1];
  int64_t grain = rows_in(GRAIN_BYTES, width * lt_dtype_size(out->dtype));
  return (lt_canvas){.out = out,
                     .ink = ink,
                     .rows = width > 0 ? lt_numel(out) / width : 0,
                     .width = width,
                     .grain = grain};
}

// Inlined for each element size. `pitch` is in bytes, from one place's origin to the next's.
static inline void mark_sized(char *origin, int64_t pitch, const int64_t *places, int64_t count,
                              lt_cell on, int64_t size) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++) {
    if (places[i] >= 0) memcpy(origin + places[i] * size, &on, size);
    origin += pitch;
  }
}

static inline void mark(const lt_tile *tile, int64_t first, int64_t pitch, const int64_t *places,
                        int64_t count) {
  const lt_cell on = tile->canvas->ink.on;
  switch (lt_dtype_size(tile->canvas->out->dtype)) {
  case 1: mark_sized(tile->data + first, pitch, places, count, on, 1); break;
  case 2: mark_sized(tile->data + 2 * first, 2 * pitch, places, count, on, 2); break;
  case 4: mark_sized(tile->data + 4 * first, 4 * pitch, places, count, on, 4); break;
  default: mark_sized(tile->data + 8 * first, 8 * pitch, places, count, on, 8);
  }
}

void lt_mark_rows(const lt_tile *tile, int64_t column, const int64_t *places) {
  mark(tile, column, tile->canvas->width, places, tile->rows);
}

void lt_mark_row(const lt_tile *tile, int64_t row, const int64_t *places, int64_t count) {
  mark(tile, row * tile->canvas->width, 0, places, count);
}

void lt_count_rows(const lt_tile *tile, int64_t column, const int64_t *places) {
  const lt_canvas *canvas = tile->canvas;
  const lt_dtype dtype = canvas->out->dtype;
  for (int64_t row = 0; row < tile->rows; row++) {
    if (places[row] < 0) continue;
    char *element =
        tile->data + (row * canvas->width + column + places[row]) * lt_dtype_size(dtype);
    double count;
    lt_kernels.cast[dtype][LT_FLOAT64](&count, element, 1);
    count += 1;
    lt_kernels.cast[LT_FLOAT64][dtype](element, &count, 1);
  }
}

void lt_set_rows(const lt_tile *tile, int64_t column, const void *values) {
  const lt_dtype dtype = tile->canvas->out->dtype;
  const lt_grid to = {.data = tile->data + column * lt_dtype_size(dtype),
                      .step = tile->canvas->width};
  const lt_grid from = {.data = (void *)values, .step = 1};
  lt_kernels.move[dtype](to, from, 1, tile->rows);
}

void lt_paint(const lt_canvas *canvas, int64_t begin, int64_t end, lt_marker marker,
              const void *job) {
  _Alignas(64) char buffer[TILE_BYTES];
  const int64_t row_bytes = canvas->width * lt_dtype_size(canvas->out->dtype);
  const int64_t at_once = rows_in(TILE_BYTES, row_bytes);
  const bool stream = canvas->rows * row_bytes >= LT_STREAM_FROM && row_bytes <= TILE_BYTES;
  for (int64_t row = begin; row < end; row += at_once) {
    char *target = lt_element(canvas->out, row * canvas->width);
    lt_tile tile = {.canvas = canvas,
                    .data = stream ? buffer : target,
                    .first_row = row,
                    .rows = lt_min(at_once, end - row)};
    lt_fill_run(tile.data, canvas->out->dtype, canvas->ink.off, tile.rows * canvas->width);
    marker(job, &tile);
    if (stream) lt_kernels.stream(target, buffer, tile.rows * row_bytes);
  }
}
