// Tiles are shaped so that the fold loops always have enough lines, or long enough ones, for
// vectors.
#include "compute/reduce/tiling.h"

#include "array/view.h"
#include "kernel/picks.h"

enum {
  FEW_LINES = 16,         // too few, side by side, to fill the vectors
  FEW_ROWS = 64,          // in a matrix whose lines are better laid beside those of others
  SMALL_MATRIX = 1024,    // elements at one outer position that are too few for a tile of their own
  SHORT_BYTES = 16 << 10, // in a tile that is regrouped, so that it stays in the first-level cache
  LEAST_ROWS = 32,        // in a tile of columns, to pay for merging its summary
  MOST_ROWS = 256,        // that are added in sequence, which limits the rounding error
};

// The last kept dims, as far back as they step through memory as finely as any reduced dim.
static lt_dim_set inner_dims(const lt_array *x, lt_dim_set dims) {
  int64_t finest = INT64_MAX;
  for (int d = 0; d < x->ndim; d++)
    if (lt_has_dim(dims, d) && x->shape[d] > 1) finest = lt_min(finest, lt_abs(x->strides[d]));
  lt_dim_set inner = 0;
  for (int d = 0; d < x->ndim; d++) {
    if (lt_has_dim(dims, d)) continue;
    if (x->shape[d] > 1 && lt_abs(x->strides[d]) > finest)
      inner = 0;
    else
      inner |= lt_dim_bit(d);
  }
  return inner;
}

// Appends those of the candidates that are in `dims`, and gives the product of their sizes.
static int64_t append_dims(int **order, const lt_array *x, const int *candidates, lt_dim_set dims) {
  int64_t size = 1;
  for (int k = 0; k < x->ndim; k++) {
    if (!lt_has_dim(dims, candidates[k])) continue;
    *(*order)++ = candidates[k];
    size *= x->shape[candidates[k]];
  }
  return size;
}

void lt_arrange_dims(lt_tiling *tiling, int *order, const lt_array *layout, lt_dim_set dims,
                     bool keeps_order) {
  int as_given[LT_MAX_DIMS], by_memory[LT_MAX_DIMS];
  for (int d = 0; d < layout->ndim; d++) as_given[d] = d;
  lt_memory_order(layout, by_memory);
  const lt_dim_set inner = inner_dims(layout, dims);
  tiling->outer = append_dims(&order, layout, as_given, ~dims & ~inner);
  tiling->length = append_dims(&order, layout, keeps_order ? as_given : by_memory, dims);
  tiling->inner = append_dims(&order, layout, as_given, inner);
}

static void choose_short_tiles(lt_tiling *t, int64_t size) {
  const int64_t lines = lt_min(LT_MOST_LINES, SHORT_BYTES / (lt_max(t->length, 1) * size));
  t->form = LT_TILE_SHORT;
  t->outers = lt_max(1, lines / t->inner);
  t->columns = t->inner;
  t->segment = FEW_ROWS;
}

static void choose_row_tiles(lt_tiling *t, int64_t size) {
  t->form = LT_TILE_ROWS;
  t->columns = t->inner;
  t->segment = LT_LINE_BYTES / (t->inner * size);
  t->outers = t->inner == 1 ? lt_max(1, t->segment / t->length) : 1;
}

static void choose_column_tiles(lt_tiling *t, int64_t size) {
  t->form = LT_TILE_COLUMNS;
  t->outers = 1;
  t->columns = lt_min(t->inner, LT_MOST_LINES);
  t->segment = lt_min(MOST_ROWS, lt_max(LEAST_ROWS, LT_LINE_BYTES / (t->columns * size)));
}

void lt_choose_tiles(lt_tiling *t, lt_dtype dtype, bool finds_positions) {
  const int64_t size = lt_dtype_size(dtype);
  const bool is_small = lt_max(t->length, 1) * t->inner <= SMALL_MATRIX;
  // Narrow elements are quick to regroup, and a search of a short row is slow.
  const bool suits_rows = t->inner == 1 && size >= 4 && !finds_positions;
  const bool has_strips = lt_is_float(dtype) && !finds_positions; // which keep totals in registers
  const bool is_short = t->length < (suits_rows ? LT_SHORT_LINE : FEW_ROWS);
  if (is_short && is_small)
    choose_short_tiles(t, size);
  else if (t->inner < (has_strips ? LT_NARROW_STRIP : FEW_LINES))
    choose_row_tiles(t, size);
  else
    choose_column_tiles(t, size);
  t->outers = lt_min(t->outers, t->outer);
  t->segment = lt_max(1, lt_min(t->segment, t->length));
  t->strips = lt_ceil_div(t->inner, t->columns);
  t->bands = lt_ceil_div(t->outer, t->outers) * t->strips;
  t->tiles = lt_max(1, lt_ceil_div(t->length, t->segment));
}

int64_t lt_most_rows_in_sequence(int64_t inner, lt_dtype dtype) {
  if (inner > LT_MOST_LINES) return 0;
  const int64_t short_rows = lt_min(FEW_ROWS - 1, SMALL_MATRIX / inner);
  if (inner < FEW_LINES) return short_rows;
  lt_tiling t = {.inner = inner};
  choose_column_tiles(&t, lt_dtype_size(dtype));
  return lt_max(short_rows, t.segment);
}

int64_t lt_first_line(const lt_tiling *t, int64_t band) {
  return band / t->strips * t->outers * t->inner + band % t->strips * t->columns;
}

static lt_dtype dtype_of(const lt_tile_source *source) {
  return lt_chain_dtype(source->program->chain);
}

// Turns {outers, length, inner} into {length, outers, inner}.
static void regroup_as_columns(lt_fold_tile *tile, const lt_tile_source *source, int64_t inner) {
  const lt_dtype dtype = dtype_of(source);
  const int64_t size = lt_dtype_size(dtype);
  const int64_t outers = tile->lines / inner;
  if (inner == 1) {
    const lt_grid rows = {.data = (void *)tile->x, .pitch = tile->length, .step = 1};
    const lt_grid columns = {.data = source->regrouped, .pitch = 1, .step = tile->lines};
    lt_kernels.move[dtype](columns, rows, outers, tile->length);
  } else {
    for (int64_t k = 0; k < tile->length; k++) {
      const lt_grid from = {(char *)tile->x + k * inner * size, tile->length * inner, .step = 1};
      const lt_grid to = {(char *)source->regrouped + k * tile->lines * size, inner, .step = 1};
      lt_kernels.move[dtype](to, from, outers, inner);
    }
  }
  tile->x = source->regrouped;
}

// Turns {length, lines} into {lines, length}.
static void regroup_as_rows(lt_fold_tile *tile, const lt_tile_source *source) {
  const lt_grid from = {.data = (void *)tile->x, .pitch = tile->lines, .step = 1};
  const lt_grid to = {.data = source->regrouped, .pitch = 1, .step = tile->length};
  lt_kernels.move[dtype_of(source)](to, from, tile->length, tile->lines);
  tile->x = source->regrouped;
}

// For a tile that has only some of the columns.
static void fetch_strip(lt_fold_tile *tile, const lt_tile_source *source, int64_t start,
                        int64_t inner) {
  const int64_t extent = (tile->length - 1) * inner + tile->lines;
  tile->x = source->without_gaps ? NULL : lt_program_span(source->program, start, extent);
  if (tile->x) {
    tile->pitch = inner;
    return;
  }
  const int64_t row_bytes = tile->lines * lt_dtype_size(dtype_of(source));
  for (int64_t row = 0; row < tile->length; row++)
    lt_program_write(source->program, start + row * inner, tile->lines,
                     (char *)source->read + row * row_bytes);
  tile->x = source->read;
}

bool lt_point_into_table(lt_fold_tile *tile, const lt_tile_source *source, int64_t start) {
  const lt_program *program = source->program;
  if (!source->takes_ids || program->chain->count != 1 || program->chain->input_count != 1)
    return false;
  const lt_array *all = &program->walks[0].merged;
  const lt_indirect *rows = program->walks[0].indirect;
  if (!rows || !rows->ids || rows->padding != LT_NO_ID || rows->dtype != dtype_of(source))
    return false;
  const int64_t size = lt_dtype_size(rows->dtype);
  const int64_t first = (all->data - rows->origin) / size + start;
  if (rows->width != tile->pitch || rows->width < LT_NARROW_STRIP || first % rows->width != 0)
    return false;
  tile->x = rows->table - rows->base * rows->width * size;
  tile->ids = rows->ids + first / rows->width;
  tile->id_count = (lt_numel(all) - start) / rows->width;
  return true;
}

lt_fold_tile lt_fetch_tile(const lt_tiling *t, const lt_tile_source *source, int64_t band,
                           int64_t number) {
  const int64_t outer = band / t->strips * t->outers;
  const int64_t column = band % t->strips * t->columns;
  const int64_t row = number * t->segment;
  const int64_t start = source->origin + (outer * t->length + row) * t->inner + column;
  const int64_t outers = lt_min(t->outers, t->outer - outer);
  lt_fold_tile tile = {.x = source->read,
                       .lines = outers * lt_min(t->columns, t->inner - column),
                       .length = lt_min(t->segment, t->length - row),
                       .first = row + 1};
  tile.pitch = tile.lines;
  tile.is_by_columns = t->form != LT_TILE_ROWS && tile.lines > 1;
  if (tile.length == 0) return tile;
  if (t->strips > 1) {
    fetch_strip(&tile, source, start, t->inner);
    tile.is_by_columns = true;
    return tile;
  }
  if (t->form == LT_TILE_COLUMNS && lt_point_into_table(&tile, source, start)) return tile;
  tile.x = lt_program_read(source->program, start, tile.lines * tile.length, source->read);
  if (t->form == LT_TILE_SHORT && outers > 1) regroup_as_columns(&tile, source, t->inner);
  if (t->form == LT_TILE_ROWS && t->inner > 1) regroup_as_rows(&tile, source);
  return tile;
}
