// A numeric column that arrives whole and with no nulls is shared. All others are copied.
#include <stdlib.h>
#include <string.h>

#include "array/foreign.h"
#include "io/exchange/arrow.h"

static bool is_text(const char *format) {
  static const char *const formats[] = {"u", "U", "vu", "z", "Z", "vz"};
  for (int k = 0; k < LT_COUNT_OF(formats); k++)
    if (strcmp(format, formats[k]) == 0) return true;
  return false;
}

// LT_NO_DTYPE, unless the format is simply that of a dtype.
static lt_dtype plain_dtype(const char *format) {
  if (!*format) return LT_NO_DTYPE;
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++)
    if (strcmp(format, lt_arrow_formats[dtype]) == 0) return dtype;
  return LT_NO_DTYPE;
}

// Gives false unless the format is a timestamp's or a date's.
static bool find_time_unit(lt_time_unit *unit, const char *format) {
  static const struct {
    const char *prefix;
    lt_time_unit unit;
  } units[] = {{"tss", LT_SECONDS},     {"tsm", LT_MILLISECONDS}, {"tsu", LT_MICROSECONDS},
               {"tsn", LT_NANOSECONDS}, {"tdD", LT_DAYS},         {"tdm", LT_MILLISECONDS}};
  for (int k = 0; k < LT_COUNT_OF(units); k++) {
    *unit = units[k].unit;
    if (strncmp(format, units[k].prefix, 3) == 0) return true;
  }
  return false;
}

static bool is_list(const lt_arrow_schema *field) {
  const char *format = field->format;
  const bool has_offsets = strcmp(format, "+l") == 0 || strcmp(format, "+L") == 0;
  return (has_offsets || strncmp(format, "+w:", 3) == 0) && field->n_children == 1;
}

static lt_status choose_type(lt_builder *column, const lt_arrow_schema *whole) {
  const lt_arrow_schema *field = is_list(whole) ? whole->children[0] : whole;
  const char *format = field->dictionary ? field->dictionary->format : field->format;
  lt_time_unit unit;
  *column = (lt_builder){.dtype = plain_dtype(format),
                         .is_text = is_text(format),
                         .is_time = find_time_unit(&unit, format)};
  if (column->is_time) column->dtype = LT_INT64;
  if (strcmp(format, "n") == 0) column->dtype = LT_FLOAT64;
  if (column->is_text || (column->dtype != LT_NO_DTYPE && !field->dictionary)) return LT_OK;
  return lt_fail("column \"%.80s\" has %sthe Arrow type \"%.20s\"; leave it out, or cast it to "
                 "numbers or text",
                 whole->name, is_list(whole) ? "lists of " : "", format);
}

static const void *validity_of(const lt_arrow_array *array) {
  return array->null_count ? array->buffers[0] : NULL;
}

// An entry of an array of string views. A short string is in the place of all but its length.
typedef struct {
  int32_t length;
  char prefix[4];
  int32_t buffer;
  int32_t offset;
} string_view;

static lt_string viewed_text(const lt_arrow_array *array, int64_t i) {
  enum { LONGEST_INLINE = 12, FIRST_DATA_BUFFER = 2 };
  const string_view *view = (const string_view *)array->buffers[1] + i;
  if (view->length <= LONGEST_INLINE)
    return (lt_string){(const char *)view + sizeof view->length, view->length};
  const char *data = array->buffers[FIRST_DATA_BUFFER + view->buffer];
  return (lt_string){data + view->offset, view->length};
}

static lt_string text_at(const char *format, const lt_arrow_array *array, int64_t i) {
  i += array->offset;
  if (!lt_is_valid(validity_of(array), i)) return (lt_string){"", 0};
  if (format[0] == 'v') return viewed_text(array, i);
  const char *data = array->buffers[2];
  if (format[0] == 'U' || format[0] == 'Z') {
    const int64_t *offsets = array->buffers[1];
    return (lt_string){data + offsets[i], offsets[i + 1] - offsets[i]};
  }
  const int32_t *offsets = array->buffers[1];
  return (lt_string){data + offsets[i], offsets[i + 1] - offsets[i]};
}

static lt_scalar value_at(const lt_arrow_array *array, lt_dtype dtype, int64_t i) {
  return lt_scalar_load(dtype, (const char *)array->buffers[1] +
                                   (array->offset + i) * lt_dtype_size(dtype));
}

static lt_status add_text(lt_builder *column, const lt_arrow_schema *field,
                          const lt_arrow_array *array, int64_t i) {
  if (!field->dictionary) return lt_builder_add_text(column, text_at(field->format, array, i));
  int64_t level = value_at(array, plain_dtype(field->format), i).as.i;
  if (level < 0 || level >= array->dictionary->length)
    return lt_fail("a dictionary index is out of range");
  return lt_builder_add_text(column, text_at(field->dictionary->format, array->dictionary, level));
}

static bool is_present(const lt_arrow_array *array, int64_t i) {
  return lt_is_valid(validity_of(array), array->offset + i);
}

// Adds element i of the array, which is not null.
static lt_status add_value(lt_builder *column, const lt_arrow_schema *field,
                           const lt_arrow_array *array, int64_t i) {
  if (column->is_text) return add_text(column, field, array, i);
  lt_time_unit unit;
  if (column->is_time && find_time_unit(&unit, field->format)) {
    const lt_scalar count = value_at(array, unit == LT_DAYS ? LT_INT32 : LT_INT64, i);
    return lt_builder_add_time(column, count.as.i, unit);
  }
  if (column->dtype != LT_BOOL)
    return lt_builder_add(column, array->buffers[1], NULL, array->offset + i, 1);
  const bool flag = lt_is_valid(array->buffers[1], array->offset + i); // they are bits too
  return lt_builder_add(column, &flag, NULL, 0, 1);
}

static void release_moved(void *moved) {
  lt_arrow_array *array = moved;
  array->release(array);
  lt_release(moved);
}

// Moves the array out of its batch, as the interface allows.
static lt_status share(lt_builder *column, lt_arrow_array *array, int64_t first, int64_t rows) {
  const char *data =
      (const char *)array->buffers[1] + (array->offset + first) * lt_dtype_size(column->dtype);
  lt_array view = lt_array_over(data, column->dtype, 1, &rows);
  LT_SCOPED lt_arrow_array *moved = NULL;
  LT_ALLOC(moved, 1);
  *moved = *array;
  LT_TRY(lt_array_adopt(&column->finished.values, &view,
                        (lt_foreign){LT_IMPORTED, moved, release_moved}));
  moved = NULL;
  array->release = NULL;
  return LT_OK;
}

static lt_status add_value_or_gap(lt_builder *column, const lt_arrow_schema *field,
                                  const lt_arrow_array *array, int64_t i) {
  const bool is_all_null = strcmp(field->format, "n") == 0; // and has no buffers
  if (is_all_null || !is_present(array, i)) return lt_builder_add_gap(column);
  return add_value(column, field, array, i);
}

// A row that is null in the batch itself is a gap in every column, whatever that holds there.
static lt_status add_row_by_row(lt_builder *column, const lt_arrow_schema *field,
                                const lt_arrow_array *batch, const lt_arrow_array *array) {
  for (int64_t row = 0; row < batch->length; row++) {
    if (is_present(batch, row))
      LT_TRY(add_value_or_gap(column, field, array, batch->offset + row));
    else
      LT_TRY(lt_builder_add_gap(column));
  }
  return LT_OK;
}

static bool is_stored_as_ours(const lt_builder *column, const lt_arrow_schema *field) {
  return !column->is_text && column->dtype != LT_BOOL && plain_dtype(field->format) != LT_NO_DTYPE;
}

// Where list i starts among the values. It may be one past the last.
static int64_t start_of_list(const lt_arrow_schema *field, const lt_arrow_array *array, int64_t i) {
  if (field->format[1] == 'w') return (array->offset + i) * strtoll(field->format + 3, NULL, 10);
  return value_at(array, field->format[1] == 'l' ? LT_INT32 : LT_INT64, i).as.i;
}

static lt_status add_items(lt_builder *column, const lt_arrow_schema *field,
                           const lt_arrow_array *items, int64_t first, int64_t count) {
  if (first < 0 || count < 0 || count > items->length - first)
    return lt_fail("a list lies outside its values");
  if (is_stored_as_ours(column, field))
    return lt_builder_add(column, items->buffers[1], validity_of(items), items->offset + first,
                          count);
  for (int64_t i = first; i < first + count; i++) LT_TRY(add_value_or_gap(column, field, items, i));
  return LT_OK;
}

// A list that is null is an empty one.
static lt_status add_lists(lt_builder *column, lt_builder *lengths, const lt_arrow_schema *field,
                           const lt_arrow_array *batch, const lt_arrow_array *array) {
  if (array->n_children != 1) return lt_fail("it does not fit the stream's schema");
  for (int64_t row = 0; row < batch->length; row++) {
    const int64_t i = batch->offset + row;
    int64_t length = 0;
    if (is_present(batch, row) && is_present(array, i)) {
      const int64_t first = start_of_list(field, array, i);
      length = start_of_list(field, array, i + 1) - first;
      LT_TRY(add_items(column, field->children[0], array->children[0], first, length));
    }
    LT_TRY(lt_builder_add(lengths, &length, NULL, 0, 1));
  }
  return LT_OK;
}

static lt_status add_column(const lt_arrow_import *import, int64_t k, const lt_arrow_array *batch,
                            bool is_all) {
  lt_builder *column = &import->columns[k];
  const lt_arrow_schema *field = import->schema.children[k];
  lt_arrow_array *array = batch->children[k];
  const int64_t first = batch->offset, rows = batch->length;
  if (array->length < first + rows) return lt_fail("it is shorter than its batch");
  if (is_list(field)) return add_lists(column, &import->lengths[k], field, batch, array);
  if (!is_stored_as_ours(column, field) || validity_of(batch))
    return add_row_by_row(column, field, batch, array);
  const bool aligned = (uintptr_t)array->buffers[1] % lt_dtype_size(column->dtype) == 0;
  if (is_all && aligned && !validity_of(array)) return share(column, array, first, rows);
  return lt_builder_add(column, array->buffers[1], validity_of(array), array->offset + first, rows);
}

static lt_status check_stream(lt_arrow_stream *stream, int code) {
  if (code == 0) return LT_OK;
  const char *error = stream->get_last_error(stream);
  return lt_fail("the stream failed: %.300s", error ? error : strerror(code));
}

static void release_batch(lt_arrow_array *batch) {
  if (batch->release) batch->release(batch);
}

static lt_status read_batches(lt_arrow_import *import, lt_arrow_stream *stream) {
  __attribute__((cleanup(release_batch))) lt_arrow_array batch = {0}, next = {0};
  LT_TRY(check_stream(stream, stream->get_next(stream, &batch)));
  while (batch.release) {
    // Looking ahead shows whether this is the only batch, which can then be shared.
    LT_TRY(check_stream(stream, stream->get_next(stream, &next)));
    if (batch.n_children != import->count)
      return lt_fail("a batch does not fit the stream's schema");
    const bool is_all = import->rows == 0 && !next.release;
    for (int64_t k = 0; k < import->count; k++) {
      const lt_arrow_schema *field = import->schema.children[k];
      if (add_column(import, k, &batch, is_all) != LT_OK)
        return lt_fail("column \"%.80s\": %s", field->name ? field->name : "", lt_message());
    }
    import->rows += batch.length;
    batch.release(&batch);
    batch = next;
    next.release = NULL;
  }
  return LT_OK;
}

static lt_status read_stream(lt_arrow_import *import, lt_arrow_stream *stream) {
  LT_TRY(check_stream(stream, stream->get_schema(stream, &import->schema)));
  if (strcmp(import->schema.format, "+s") != 0)
    return lt_fail("the stream must be of record batches");
  LT_ALLOC(import->columns, import->schema.n_children);
  LT_ALLOC(import->lengths, import->schema.n_children);
  for (int64_t k = 0; k < import->schema.n_children; k++) {
    const lt_arrow_schema *field = import->schema.children[k];
    LT_TRY(choose_type(&import->columns[k], field));
    import->lengths[k] = (lt_builder){.dtype = is_list(field) ? LT_INT64 : LT_NO_DTYPE};
    import->count++;
  }
  return read_batches(import, stream);
}

lt_status lt_arrow_read(lt_arrow_import *import, lt_arrow_stream *stream) {
  if (!stream->release) return lt_fail("the stream has been released, or was never filled");
  lt_status status = read_stream(import, stream);
  stream->release(stream);
  return status;
}

void lt_arrow_close(lt_arrow_import *import) {
  for (int64_t k = 0; k < import->count; k++) {
    lt_builder_reset(&import->columns[k]);
    lt_builder_reset(&import->lengths[k]);
  }
  lt_release(import->columns);
  lt_release(import->lengths);
  if (import->schema.release) import->schema.release(&import->schema);
}
