// The inner loops that rearrange short rows, several at a time, in registers.
#pragma once

#include "base/dtype.h"

enum {
  LT_ROWS_AT_ONCE = 64,    // that become columns together
  LT_SHORT_ROW = 16,       // elements that are read from each of those, however many it has
  LT_LONGEST_LISTED = 256, // bytes in a run
  LT_MOST_IN_ITEM = 16,    // elements
};

// Small parts of an array that all have one layout, such as its rows or its tiny matrices.
typedef struct {
  const void *first;
  int64_t count, pitch;             // of the items, and the elements from each to the next
  int64_t size;                     // of an element, in bytes
  int width;                        // elements in an item
  int64_t offsets[LT_MOST_IN_ITEM]; // of those, from its start
} lt_small_items;

typedef struct {
  const char *from;
  int64_t bytes;
} lt_listed_run;

// The loops for the instruction set in use.
typedef struct {
  // Makes LT_ROWS_AT_ONCE rows of x the columns of a matrix, as far as its row `length`. That has
  // room for LT_SHORT_ROW rows.
  void (*rows_to_columns[LT_DTYPE_COUNT])(void *matrix, const void *x, const int64_t *starts,
                                          int length);

  // Copies the first items to contiguous memory that has room for them all, and gives how many.
  // That is none if vectors do not suit them. It is NULL if the instruction set cannot shuffle.
  int64_t (*pack_items)(void *out, const lt_small_items *items);

  // Copies runs end to end, and gives where they end. It takes the same time for each, so it may
  // read and write LT_LONGEST_LISTED bytes from the start of any.
  char *(*pack_runs)(char *out, const lt_listed_run *runs, int64_t count, int64_t longest);

  // Gives each of `n` elements from `first` the value of its run. The first is in run 0, or that
  // run and some after it end there.
  void (*spread[LT_DTYPE_COUNT])(void *out, const void *values, const int64_t *starts,
                                 int64_t first, int64_t n);
} lt_shuffle_table;

extern lt_shuffle_table lt_shuffles;
