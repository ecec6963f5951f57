// Checks users' ids and positions, in any numeric dtype, and turns them into offsets from 0.
#pragma once

#include "array/walk.h"
#include "kernel/picks.h"

// Which ids are allowed, and what each one means.
typedef struct {
  int64_t base, count;    // the valid ids are base .. base + count - 1
  bool are_positions;     // negative ones count from the end
  bool skip_unknown;      // an id out of range gives LT_NO_ID, unless it is negative
  const int64_t *padding; // an id that gives LT_NO_ID, or NULL
} lt_id_rule;

static inline lt_id_rule lt_positions_in(int64_t size) {
  return (lt_id_rule){.base = 1, .count = size, .are_positions = true};
}

// Reads ids block by block, so that their offsets need never leave the cache.
typedef struct {
  const lt_array *ids; // borrowed; it gives the positions in messages
  lt_id_rule rule;
  lt_walk walk;
} lt_id_reader;

lt_status lt_id_reader_start(lt_id_reader *reader, const lt_array *ids, const lt_id_rule *rule);

// For up to LT_BLOCK ids, from `at` in row-major order: each one's position from 0, times `stride`.
// With NULL for `offsets`, it only checks them.
lt_status lt_read_id_block(const lt_id_reader *reader, int64_t at, int64_t n, int64_t stride,
                           int64_t *offsets);

// Allocates `*offsets`, with an entry for each id in row-major order. The caller releases it, even
// after a failure.
lt_status lt_read_ids(int64_t **offsets, const lt_array *ids, const lt_id_rule *rule);

// One position, counted from 1 or from the end, in a dim of this size.
lt_status lt_read_position(int64_t *offset, int64_t position, int64_t size);

// Reads run lengths, which must add up to `total`, as the `lengths + 1` places where runs start
// and end. `what` names the things that they count.
lt_status lt_read_runs(int64_t **starts, const lt_array *lens, int64_t total, const char *what);
