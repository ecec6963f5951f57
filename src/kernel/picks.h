// The inner loops that pick elements by ids, by masks or by value. In loops/, pick.c, mask.c
// and rank.c fill this table.
#pragma once

#include "kernel/kernel.h"

// In place of a position or an offset, it stands for nothing. No real offset is this far away.
#define LT_NO_ID INT64_MIN

// How an id becomes an offset.
typedef struct {
  int64_t base, count; // the valid ids are base .. base + count - 1
  bool from_end;       // -1 .. -count are valid too
  int64_t stride;      // multiplies the position
} lt_id_scale;

// Runs of ids, each of which picks among rows of its own. An id counts from 1, or from the end.
typedef struct {
  const int64_t *ids;
  const int64_t *id_starts; // one more than there are runs
  const int64_t *origins;   // the offset of each run's first row
  const int64_t *sizes;     // how many rows each run has
  int64_t count;            // of runs
  int64_t stride;           // from one row to the next
} lt_id_runs;

// Slices of one shape, at any places in an array.
typedef struct {
  char *origin;
  const int64_t *offsets; // in elements, from the origin to each slice
  int64_t count;          // of slices
  int64_t width;          // elements in each
  int64_t step;           // elements from one of those to the next
} lt_slices;

// Packs slices into `out`, where LT_NO_ID gives zeros. With `stream`, it may write past the cache.
typedef void (*lt_take_loop)(void *out, const lt_slices *slices, bool stream);

// Writes or adds a row of `values` to each slice in turn: row `rows[i]` to slice i, or row i if
// `rows` is NULL.
typedef void (*lt_put_loop)(const lt_slices *slices, lt_grid values, const int64_t *rows);

// Single elements, at ids that are used as they come, and checked on the way. In elements from the
// origin, the ith is at (ids[i] - base) * stride + places[i].
typedef struct {
  char *origin;
  const int64_t *ids;
  const int64_t *places; // or NULL for zeros
  int64_t n;
  int64_t base, count; // the ids base .. base + count - 1 are usable
  int64_t stride;
} lt_elements;

// Moves each element in turn to or from `packed`, whose own are `packed_step` apart. It stops at
// the first id that is not usable, and gives how many it has moved.
typedef int64_t (*lt_element_loop)(const lt_elements *elements, void *packed, int64_t packed_step);

// A run of a mask, with a bit for each element. The first is the lowest bit of the first word.
typedef struct {
  const uint64_t *words;
  int64_t count; // of the bits that are set
} lt_bits;

// Both move an element for each bit that is set. Each array's elements are its own step apart.
typedef void (*lt_compress_loop)(void *out, const void *x, int64_t step, lt_bits bits);
typedef void (*lt_expand_loop)(void *x, int64_t step, const void *values, int64_t value_step,
                               lt_bits bits);

enum { LT_MOST_INTERLEAVED = 4 };

// The loops for the instruction set in use.
typedef struct {
  // Gives false, with the offsets undefined, unless every id is valid. `offsets` may be NULL.
  bool (*offsets_of_ids)(int64_t *offsets, const int64_t *ids, int64_t n, lt_id_scale scale);
  // The same, where `offsets` has a place for each of `ids`.
  bool (*offsets_in_runs)(int64_t *offsets, const lt_id_runs *runs);
  lt_take_loop take[LT_DTYPE_COUNT];
  lt_put_loop put[LT_DTYPE_COUNT];
  lt_put_loop add[LT_DTYPE_COUNT];
  lt_element_loop take_elements[LT_DTYPE_COUNT];
  lt_element_loop put_elements[LT_DTYPE_COUNT];
  lt_element_loop add_elements[LT_DTYPE_COUNT];

  // Copies rows of `size` bytes. The pitches are in bytes too.
  void (*copy_rows)(char *to, int64_t to_pitch, const char *from, int64_t from_pitch, int64_t rows,
                    int64_t size);
  // Makes `count` vectors, from 2 to LT_MOST_INTERLEAVED, the columns of a contiguous matrix.
  void (*interleave[LT_DTYPE_COUNT])(void *out, const void *const *columns, int count,
                                     int64_t rows);

  // Makes a bit of each flag, and clears the rest of the last word. Gives how many are set.
  int64_t (*pack_flags)(uint64_t *words, const uint8_t *flags, int64_t n);
  // Lists the bits that are set, where the lowest bit is at position `first`.
  void (*list_bits)(int64_t *positions, int64_t first, lt_bits bits);
  lt_compress_loop compress[LT_DTYPE_COUNT];
  lt_expand_loop expand[LT_DTYPE_COUNT];

  // Whether sorted bounds are so evenly spaced that `rank_evenly` can stand in for the rank loop,
  // with any tie but LT_TIE_MIDDLE. It finds a rank by arithmetic, with no search.
  bool (*is_even[LT_DTYPE_COUNT])(const void *bounds, int64_t count);
  lt_rank_loop rank_evenly[LT_DTYPE_COUNT];
  // Whether each value equals one of a few keys. It has the dtypes that the rank loop has.
  void (*is_among[LT_DTYPE_COUNT])(uint8_t *flags, const void *x, int64_t n, const void *keys,
                                   int64_t key_count);
} lt_pick_table;

extern lt_pick_table lt_picks;
