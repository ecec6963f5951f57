// Most files have their keys in the same order in every object, so the next column is tried first.
#include "io/jsonl/piece.h"

#include <string.h>

enum { LONGEST_KEY = 4096 }; // bytes, with those of the keys around it

// The walk through a piece's objects.
typedef struct {
  lt_json_piece *piece;
  lt_block *block;
  const lt_json_file *file;
  lt_status status; // of the event that stopped it
  int64_t row;
  int64_t next_column;                   // the likely one
  size_t path_ends[LT_DEEPEST_JSON + 1]; // for each depth, the length of the path through its key
  lt_string path;
  int64_t size; // of the bytes
  int64_t item_count;
  int64_t list_start; // among the items, or -1 outside an array
} walk;

// Makes room for `count`, and keeps what the block has.
static lt_status reserve(void *block, int64_t *room, int64_t count, int64_t item_size) {
  if (count <= *room) return LT_OK;
  LT_TRY(lt_resize(block, *room, 2 * count, item_size));
  *room = 2 * count;
  return LT_OK;
}

lt_status lt_widen_piece(lt_json_piece *piece, lt_block *block, int64_t had, int64_t count) {
  LT_TRY(reserve(&piece->fields, &piece->fields_room, count * block->stride + 1,
                 sizeof(lt_split_field)));
  memset(piece->fields + had * block->stride, 0,
         (count - had) * block->stride * sizeof(lt_split_field));
  block->fields = piece->fields;
  return LT_OK;
}

static int64_t line_of(const walk *w) {
  return lt_window_line_at(&w->file->splitter->window, w->piece->records[w->row].start);
}

static lt_status add_column(walk *w) {
  lt_splitter *splitter = w->file->splitter;
  if (splitter->is_settled)
    return lt_fail("line %" PRId64 " has the key %s, which the first rows lack; give its type in "
                   "the option types, or leave it out with select",
                   line_of(w), lt_quoted(w->path).chars);
  const int64_t had = splitter->column_count;
  LT_TRY(lt_check_density(splitter, splitter->rows, had + 1));
  LT_TRY(lt_add_key(w->file->keys, splitter, w->path));
  return lt_widen_piece(w->piece, w->block, had, had + 1);
}

static bool is_key_of(const walk *w, int64_t column) {
  const lt_strings *names = &w->file->keys->seen.strings;
  if (column >= names->count) return false;
  const lt_string name = lt_strings_at(names, column);
  return name.length == w->path.length && memcmp(name.bytes, w->path.bytes, name.length) == 0;
}

// Sets `*column` to that of the latest key, or to -1 if its values are not wanted.
static lt_status find_column(walk *w, int64_t *column) {
  const lt_json_keys *keys = w->file->keys;
  *column = w->next_column;
  if (!is_key_of(w, *column)) *column = lt_dictionary_find(&keys->seen, w->path) - 1;
  if (*column < 0) {
    if (lt_model_for_key(keys, w->path)->kind == LT_COLUMN_SKIPPED) return LT_OK;
    w->piece->met_new_key = !w->file->may_add_keys;
    if (w->piece->met_new_key) return LT_ERROR;
    *column = w->file->splitter->column_count;
    LT_TRY(add_column(w));
  }
  w->next_column = *column + 1;
  return LT_OK;
}

static lt_status set_field(walk *w, lt_split_field field) {
  int64_t column;
  LT_TRY(find_column(w, &column));
  if (column < 0) return LT_OK;
  const bool is_gap = field.length == 0 && !field.is_list;
  if (is_gap) return LT_OK;
  lt_split_field *place = &w->block->fields[column * w->block->stride + w->row];
  if (place->length > 0 || place->is_list)
    return lt_fail("line %" PRId64 " has the key %s twice", line_of(w), lt_quoted(w->path).chars);
  const lt_splitter *splitter = w->file->splitter;
  if (splitter->is_settled && splitter->columns[column].kind == LT_COLUMN_SKIPPED)
    return lt_fail("line %" PRId64 " has a value for %s, where the first rows have an object; name "
                   "the columns to keep in the option select",
                   line_of(w), lt_quoted(w->path).chars);
  *place = field;
  return LT_OK;
}

// There is room, since no byte of an object is copied more than twice.
static lt_split_field copy_value(walk *w, const char *text, size_t length, bool is_quoted) {
  const lt_split_field field = {.start = w->size, .length = length, .quoted = is_quoted};
  memcpy(w->piece->bytes + w->size, text, length);
  w->size += (int64_t)length;
  return field;
}

static lt_status add_item(walk *w, lt_split_field item) {
  lt_json_piece *piece = w->piece;
  LT_TRY(reserve(&piece->items, &piece->items_room, w->item_count + 1, sizeof item));
  piece->items[w->item_count++] = item;
  return LT_OK;
}

static bool goes_on(walk *w, lt_status status) {
  w->status = status;
  return status == LT_OK;
}

static bool on_key(void *sink, int depth, const char *name, size_t length) {
  walk *w = sink;
  lt_json_piece *piece = w->piece;
  const size_t start = depth == 0 ? 0 : w->path_ends[depth - 1] + 1;
  if (!goes_on(w, reserve(&piece->path, &piece->path_room, (int64_t)(start + length) + 1, 1)))
    return false;
  if (depth > 0) piece->path[start - 1] = '.';
  memcpy(piece->path + start, name, length);
  w->path_ends[depth] = start + length;
  w->path = (lt_string){piece->path, start + length};
  if (w->path.length <= LONGEST_KEY) return true;
  return goes_on(w,
                 lt_fail("line %" PRId64 " has a key of over %d bytes", line_of(w), LONGEST_KEY));
}

static bool on_scalar(void *sink, lt_json_scalar kind, const char *text, size_t length) {
  walk *w = sink;
  lt_split_field field = {0};
  if (kind != LT_JSON_NULL) field = copy_value(w, text, length, kind == LT_JSON_STRING);
  return goes_on(w, w->list_start < 0 ? set_field(w, field) : add_item(w, field));
}

static bool on_array_start(void *sink) {
  walk *w = sink;
  w->list_start = w->item_count;
  return goes_on(w, add_item(w, (lt_split_field){0})); // for the text of the whole array
}

// An array that holds arrays or objects is kept as its text.
static bool on_array_end(void *sink, bool is_flat, const char *text, size_t length) {
  walk *w = sink;
  const int64_t start = w->list_start;
  w->list_start = -1;
  lt_split_field field = copy_value(w, text, length, false);
  if (is_flat) {
    w->piece->items[start] = field;
    field = (lt_split_field){.start = start, .length = w->item_count - start - 1, .is_list = true};
  }
  return goes_on(w, set_field(w, field));
}

static lt_status walk_records(walk *w) {
  static const lt_json_events events = {on_key, on_scalar, on_array_start, on_array_end};
  const lt_json_piece *piece = w->piece;
  const char *text = w->file->splitter->window.bytes;
  for (w->row = 0; w->row < piece->count; w->row++) {
    const lt_json_record record = piece->records[w->row];
    w->next_column = 0;
    const char *fault = w->file->library->walk(piece->parser, text + record.start,
                                               record.end - record.start, &events, w);
    if (!fault) continue;
    if (*fault) return lt_fail("line %" PRId64 " is not valid JSON: %s", line_of(w), fault);
    return piece->met_new_key ? LT_OK : w->status;
  }
  return LT_OK;
}

lt_status lt_parse_piece(lt_json_piece *piece, lt_block *block, const lt_json_file *file) {
  const int64_t text_size = piece->records[piece->count - 1].end - piece->records[0].start;
  if (!piece->parser) piece->parser = file->library->create();
  if (!piece->parser) return lt_fail(LT_NO_MEMORY);
  if (piece->bytes_room < 2 * text_size + LT_WINDOW_SLACK) {
    const int64_t room = 2 * lt_max(text_size, 2 * LT_BLOCK_BYTES) + LT_WINDOW_SLACK;
    LT_TRY(lt_resize(&piece->bytes, 0, room, 1));
    piece->bytes_room = room;
  }
  *block = (lt_block){piece->bytes, .stride = piece->count | 1, .rows = piece->count};
  LT_TRY(lt_widen_piece(piece, block, 0, file->splitter->column_count));
  piece->met_new_key = false;
  walk w = {piece, block, file, .list_start = -1};
  LT_TRY(walk_records(&w));
  memset(piece->bytes + w.size, 0, LT_WINDOW_SLACK);
  block->items = piece->items;
  return LT_OK;
}

void lt_json_piece_release(lt_json_piece *piece, const lt_json_library *library) {
  if (piece->parser) library->destroy(piece->parser);
  lt_release(piece->bytes);
  lt_release(piece->fields);
  lt_release(piece->items);
  lt_release(piece->path);
}
