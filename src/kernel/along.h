// The inner loops of running totals, softmax and sorting.
#pragma once

#include "base/dtype.h"

// Lines that lie one after another. The output does not overlap the input.
typedef struct {
  const void *in;
  void *out;
  int64_t count;              // of lines
  int64_t length, out_length; // of each
  void *scratch;              // as much as the function asked for
  const int64_t *starts;      // for lines of different lengths: where each starts, and one more
} lt_lines;

// In elements from the first line. `line` may be one past the last.
static inline int64_t lt_line_start(const lt_lines *lines, int64_t line) {
  return lines->starts ? lines->starts[line] - lines->starts[0] : line * lines->length;
}

// Lines that lie side by side, as the columns of a matrix. A vector then holds one element of each
// of several lines. The results have the same bits as those of lt_lines.
typedef struct {
  const void *in;
  void *out;
  int64_t in_pitch, out_pitch; // elements from one row to the next
  int64_t length;              // of each line
  int64_t count;               // of lines, at most LT_MOST_COLUMNS
} lt_columns;

enum {
  LT_MOST_COLUMNS = 256, // so that a value for each fits on the stack
  LT_MOST_LANES = 16,    // in a vector of any instruction set
  LT_SOFTMAX_RUN = 512,  // terms that are added in their own precision, and then to a double
};

// Running sums or running products, of one dtype.
typedef struct {
  void (*lines)(const lt_lines *lines);
  void (*columns)(const lt_columns *columns);
  // One part of a line. `total` has 8 bytes, and is carried from each part to the next.
  void (*part)(void *out, const void *x, int64_t n, void *total, bool is_first);
} lt_running_loops;

// Softmax or its logarithm, of one dtype.
typedef struct {
  void (*lines)(const lt_lines *lines, bool logarithm);
  void (*columns)(const lt_columns *columns, bool logarithm); // at least LT_MOST_LANES of them

  // The three passes, each for one run of a line. `largest` and `sum` are those of the whole line.
  double (*largest)(const void *x, int64_t n);
  double (*exponentiate)(void *out, const void *x, int64_t n, double largest, bool logarithm);
  void (*normalise)(void *out, const void *x, int64_t n, double largest, double sum,
                    bool logarithm);
} lt_softmax_loops;

// Keys that have yet to be sorted. They move between two arrays as they are split, and end in the
// one that is their home.
typedef struct {
  void *keys, *spare;
  void *home; // one of those two
  int64_t n;
  int64_t first, end; // only the keys of these ranks need to reach their places
  int splits;         // how many have led to this part
} lt_unsorted;

// How a key and its position share a word: (key - lowest) >> dropped_bits, and then the position.
typedef struct {
  uint64_t lowest;
  int dropped_bits, position_bits;
} lt_packing;

// The ends of some keys. Both are among them.
typedef struct {
  uint64_t lowest, highest;
} lt_key_range;

// How keys go from each to the next. Keys that are all equal count as never falling.
typedef enum { LT_NEVER_FALLING, LT_NEVER_RISING, LT_MIXED } lt_trend;

enum {
  LT_FEW_KEYS = 32,           // in a line that `sort_lines` takes
  LT_COUNTED_RANGE = 1 << 11, // many keys within so small a range are sorted by counting them
};

// Keys are unsigned integers, which are ordered as their values are and have the same size. NaN has
// the highest key in either direction, and the two zeros have the same one.
typedef struct {
  // Gives whether there was a NaN or a -0, whose bits `decode` cannot give back.
  bool (*encode)(void *keys, const void *values, int64_t n, lt_kind kind, bool descending);
  void (*decode)(void *keys, int64_t n, lt_kind kind, bool descending);
  lt_key_range (*range)(const void *keys, int64_t n);
  lt_trend (*trend)(const void *keys, int64_t n);

  void (*sort_lines)(void *keys, int64_t count, int64_t length);
  void (*sort)(const lt_unsorted *part);

  // Does the first step of `sort`, and gives what is left to do as two parts. Either may be empty.
  void (*split)(const lt_unsorted *part, lt_unsorted halves[2]);

  // Whether many keys seem to be in no order, and to have many values, of which none is common.
  bool (*is_scattered)(const lt_unsorted *part);

  // Moves the `wanted` lowest keys to the front, in their order and with a few others. Writes where
  // each was, and gives their count. `positions` has room for n, and `wanted` is at most n / 8.
  int64_t (*shortlist)(void *keys, int64_t *positions, int64_t n, int64_t wanted);

  // Writes where the keys are, in their order and from 1. Their range is below LT_COUNTED_RANGE.
  void (*order_by_counting)(int64_t *positions, const void *keys, int64_t n, lt_key_range range);

  // Each line's positions start at `first`. The words have 4 or 8 bytes.
  void (*pack)(void *words, int64_t word_size, const void *keys, int64_t count, int64_t length,
               int64_t first, lt_packing packing);
  void (*unpack)(int64_t *positions, const void *words, int64_t n, int position_bits); // from 1
} lt_key_loops;

// The loops for the instruction set in use.
typedef struct {
  lt_running_loops sums[LT_DTYPE_COUNT], products[LT_DTYPE_COUNT];
  lt_softmax_loops softmax[LT_DTYPE_COUNT];
  lt_key_loops narrow_keys, wide_keys; // of 4 bytes and of 8
} lt_along_table;

extern lt_along_table lt_along_loops;

static inline const lt_key_loops *lt_key_loops_for(int64_t key_size) {
  return key_size == 4 ? &lt_along_loops.narrow_keys : &lt_along_loops.wide_keys;
}
