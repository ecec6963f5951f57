// Threads parse pieces of the window while their keys are known. A piece with a new key is parsed
// again afterwards, by one thread and in order, so columns come in order of first appearance.
#include "io/jsonl/splitter.h"

#include <dlfcn.h>

#include "base/pool.h"
#include "io/stream/libraries.h"

static void cut_into_pieces(lt_jsonl_splitter *jsonl) {
  const lt_json_record *next = jsonl->found.records;
  const lt_json_record *end = next + jsonl->found.count;
  while (next < end) {
    lt_json_piece *piece = &jsonl->pieces[jsonl->base.block_count++];
    const bool is_last = jsonl->base.block_count == LT_BLOCKS;
    const int64_t limit = (int64_t)next->start + LT_BLOCK_BYTES;
    piece->records = next;
    while (next < end && (is_last || next->start < limit)) next++;
    piece->count = next - piece->records;
  }
}

typedef struct {
  lt_jsonl_splitter *jsonl;
  int64_t first; // piece
} parse_job;

static lt_status parse(lt_jsonl_splitter *jsonl, int64_t k, bool may_add_keys) {
  const lt_json_file file = {jsonl->library, &jsonl->base, &jsonl->keys, may_add_keys};
  return lt_parse_piece(&jsonl->pieces[k], &jsonl->base.blocks[k], &file);
}

static lt_status parse_known_keys(const void *argument, int64_t begin, int64_t end) {
  const parse_job *job = argument;
  for (int64_t k = begin; k < end; k++) LT_TRY(parse(job->jsonl, job->first + k, false));
  return LT_OK;
}

static lt_status split(lt_splitter *base) {
  lt_jsonl_splitter *jsonl = (lt_jsonl_splitter *)base;
  LT_TRY(lt_find_records(&jsonl->found, &base->window));
  base->rows = jsonl->found.count;
  if (base->rows == 0) return LT_OK;
  LT_TRY(lt_check_density(base, base->rows, base->column_count));
  cut_into_pieces(jsonl);
  int64_t widths[LT_BLOCKS] = {0}; // the columns that each block has
  // With no keys yet, the first piece goes alone, so that the others know its keys.
  const bool has_no_keys = base->column_count == 0;
  const parse_job job = {jsonl, has_no_keys ? 1 : 0};
  if (has_no_keys) LT_TRY(parse(jsonl, 0, true));
  LT_TRY(lt_parallel_for(base->block_count - job.first, 1, parse_known_keys, &job));
  const int64_t known = base->column_count;
  for (int k = 0; k < base->block_count; k++) {
    widths[k] = known;
    if (!jsonl->pieces[k].met_new_key) continue;
    LT_TRY(parse(jsonl, k, true));
    widths[k] = base->column_count;
  }
  for (int k = 0; k < base->block_count; k++)
    LT_TRY(lt_widen_piece(&jsonl->pieces[k], &base->blocks[k], widths[k], base->column_count));
  return LT_OK;
}

static lt_status restart(lt_splitter *base) {
  ((lt_jsonl_splitter *)base)->found.layout = LT_JSON_UNSEEN;
  return lt_window_rewind(&base->window);
}

static int64_t line_of(const lt_splitter *base, int block, int64_t row) {
  const lt_json_piece *piece = &((const lt_jsonl_splitter *)base)->pieces[block];
  return lt_window_line_at(&base->window, piece->records[row].start);
}

static void review(lt_splitter *base) {
  lt_skip_null_objects(&((lt_jsonl_splitter *)base)->keys, base);
}

lt_status lt_jsonl_open(lt_jsonl_splitter *jsonl, const char *path, const char *encoding) {
  LT_TRY(lt_text_open(&jsonl->base.window.input, path, encoding));
  jsonl->library = lt_find_in_sibling("json.so", "lt_json_functions");
  if (!jsonl->library) return lt_fail("cannot load simdjson: %s", dlerror());
  return lt_window_rewind(&jsonl->base.window);
}

lt_status lt_jsonl_expect_typed_keys(lt_jsonl_splitter *jsonl) {
  lt_json_keys *keys = &jsonl->keys;
  for (int64_t k = 0; k < keys->named.strings.count; k++) {
    const lt_string name = lt_strings_at(&keys->named.strings, k);
    const bool has_type =
        keys->for_named[k].kind == LT_COLUMN_FIXED || keys->for_named[k].kind == LT_COLUMN_TEXT;
    if (has_type && lt_dictionary_find(&keys->seen, name) == 0)
      LT_TRY(lt_add_key(keys, &jsonl->base, name));
  }
  return LT_OK;
}

static void close_splitter(lt_splitter *base) {
  lt_jsonl_splitter *jsonl = (lt_jsonl_splitter *)base;
  for (int k = 0; k < LT_BLOCKS; k++) lt_json_piece_release(&jsonl->pieces[k], jsonl->library);
  lt_json_keys_release(&jsonl->keys, &jsonl->base);
  lt_release(jsonl->found.records);
  lt_splitter_close(base);
}

const lt_format lt_jsonl_format = {split, restart, line_of, review, close_splitter};
