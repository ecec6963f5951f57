// How a reduction cuts up its elements, which it sees as {outer, length, inner}. Each of the
// outer * inner lines has `length` elements, and gives one result.
//
// Consecutive lines make a *band*, and a band is cut along its length into *tiles*.
#pragma once

#include "compute/chain/program.h"

typedef struct {
  int64_t outer, length, inner;
  enum {
    LT_TILE_SHORT,   // several outer positions, whose short lines are laid side by side
    LT_TILE_ROWS,    // several contiguous lines; or the few of one outer position, made contiguous
    LT_TILE_COLUMNS, // some of the many lines of one outer position, as they lie
  } form;
  int64_t outers;  // positions of `outer` in a band
  int64_t columns; // positions of `inner` in a band
  int64_t segment; // positions of `length` in a tile. It never depends on `outer`.
  int64_t strips;  // bands across `inner`
  int64_t bands;   // in all
  int64_t tiles;   // in each band
} lt_tiling;

// Gives the order of dims in which `layout` is {outer, length, inner}, and sets those three sizes.
// Unless `keeps_order`, the reduced dims go in the order of memory.
void lt_arrange_dims(lt_tiling *tiling, int *order, const lt_array *layout, lt_dim_set dims,
                     bool keeps_order);

// Sets the rest, given the three sizes. There is at least one line. With `finds_positions`, each
// tile is searched as well as folded.
void lt_choose_tiles(lt_tiling *tiling, lt_dtype dtype, bool finds_positions);

// Up to this length, a matrix of several columns is one tile, whose rows are folded in sequence.
int64_t lt_most_rows_in_sequence(int64_t inner, lt_dtype dtype);

// The most lines in a band, and the most elements in a tile.
static inline int64_t lt_band_lines(const lt_tiling *t) { return t->outers * t->columns; }
static inline int64_t lt_tile_elements(const lt_tiling *t) { return lt_band_lines(t) * t->segment; }

// The number, from 0, of a band's first line.
int64_t lt_first_line(const lt_tiling *tiling, int64_t band);

// Where the elements come from, and two buffers with room for a tile each.
typedef struct {
  const lt_program *program;
  int64_t origin;    // the place of the first element among the program's
  bool without_gaps; // a tile of columns must have no other elements between its rows
  bool takes_ids;    // the tiles are only added up, as floats
  void *read, *regrouped;
} lt_tile_source;

// If the program only fetches rows of a table, makes a tile of columns stand for those from the
// element `start` on, so that they need no copy. The tile has its pitch.
bool lt_point_into_table(lt_fold_tile *tile, const lt_tile_source *source, int64_t start);

// Positions in the tile count from 1.
lt_fold_tile lt_fetch_tile(const lt_tiling *tiling, const lt_tile_source *source, int64_t band,
                           int64_t tile);
