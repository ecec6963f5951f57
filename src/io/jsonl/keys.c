// A nested key is named by its path, as a.b.
#include "io/jsonl/keys.h"

const lt_field_column *lt_model_for_key(const lt_json_keys *keys, lt_string name) {
  const int32_t code = lt_dictionary_find(&keys->named, name);
  return code > 0 ? &keys->for_named[code - 1] : &keys->for_others;
}

lt_status lt_add_key(lt_json_keys *keys, lt_splitter *splitter, lt_string name) {
  const int64_t count = splitter->column_count;
  if (count == LT_MOST_COLUMNS) return lt_fail("it has more than %d keys", LT_MOST_COLUMNS);
  if (count == keys->room) {
    LT_TRY(lt_resize(&splitter->columns, count, 2 * count + 16, sizeof *splitter->columns));
    keys->room = 2 * count + 16;
  }
  lt_field_column column = *lt_model_for_key(keys, name);
  LT_TRY(lt_copy_text(&column.name, name.bytes, (int64_t)name.length));
  if (lt_dictionary_add(&keys->seen, name) == 0) {
    lt_release((void *)column.name);
    return LT_ERROR;
  }
  splitter->columns[splitter->column_count++] = column;
  return LT_OK;
}

void lt_skip_null_objects(const lt_json_keys *keys, lt_splitter *splitter) {
  if (keys->for_others.kind == LT_COLUMN_SKIPPED) return; // every column was asked for by name
  for (int64_t k = 0; k < splitter->column_count; k++) {
    const lt_string name = lt_strings_at(&keys->seen.strings, k);
    for (size_t length = 0; length < name.length; length++) {
      if (name.bytes[length] != '.') continue;
      const int32_t outer = lt_dictionary_find(&keys->seen, (lt_string){name.bytes, length});
      if (outer == 0) continue;
      lt_field_column *column = &splitter->columns[outer - 1];
      if (column->kind == LT_COLUMN_EMPTY) lt_field_column_reset(column, LT_COLUMN_SKIPPED);
    }
  }
}

void lt_json_keys_release(lt_json_keys *keys, lt_splitter *splitter) {
  for (int64_t k = 0; k < splitter->column_count; k++)
    lt_release((void *)splitter->columns[k].name);
  lt_dictionary_release(&keys->named);
  lt_dictionary_release(&keys->seen);
  lt_release(keys->for_named);
}
