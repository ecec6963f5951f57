// A numeric column that arrives whole and with no nulls is shared. All others are copied.
#include <string.h>

#include "array/foreign.h"
#include "io/arrow.h"

static bool is_text(const char *format) {
  return (format[0] && !format[1] && strchr("uUzZ", format[0])) || !strcmp(format, "vu") ||
         !strcmp(format, "vz");
}

static lt_dtype plain_dtype(const char *format) {
  lt_dtype dtype = 0;
  while (dtype < LT_DTYPE_COUNT && (!*format || strcmp(format, lt_arrow_formats[dtype]) != 0))
    dtype++;
  return dtype;
}

// Microseconds in a unit of a timestamp or a date, or units in a microsecond if negative; or 0.
static int64_t time_scale(const char *format) {
  static const struct {
    const char *prefix;
    int64_t scale;
  } units[] = {{"tss", 1000000}, {"tsm", 1000},        {"tsu", 1},
               {"tsn", -1000},   {"tdD", 86400000000}, {"tdm", 1000}};
  for (int k = 0; k < LT_COUNT_OF(units); k++)
    if (strncmp(format, units[k].prefix, 3) == 0) return units[k].scale;
  return 0;
}

static lt_status choose_type(lt_builder *column, const lt_arrow_schema *field) {
  const char *format = field->dictionary ? field->dictionary->format : field->format;
  *column = (lt_builder){time_scale(format)     ? LT_INT64
                         : !strcmp(format, "n") ? LT_FLOAT64
                                                : plain_dtype(format),
                         .is_text = is_text(format)};
  if (column->is_text || (column->dtype != LT_NO_DTYPE && !field->dictionary)) return LT_OK;
  return lt_fail(
      "column \"%.80s\" has the Arrow type \"%.20s\"; leave it out, or cast it to numbers or text",
      field->name, format);
}

static const void *validity_of(const lt_arrow_array *array) {
  return array->null_count ? array->buffers[0] : NULL;
}

static lt_string text_at(const char *format, const lt_arrow_array *array, int64_t i) {
  i += array->offset;
  if (!lt_is_valid(validity_of(array), i)) return (lt_string){"", 0};
  if (format[0] ==
      'v') { // a length, and then up to 12 bytes, or else a prefix, a buffer and an offset
    const int32_t *view = (const int32_t *)array->buffers[1] + 4 * i;
    return (lt_string){view[0] <= 12 ? (const char *)(view + 1)
                                     : (const char *)array->buffers[2 + view[2]] + view[3],
                       view[0]};
  }
  const int64_t *wide = array->buffers[1];
  const int32_t *narrow = array->buffers[1];
  bool is_wide = format[0] == 'U' || format[0] == 'Z';
  int64_t start = is_wide ? wide[i] : narrow[i], end = is_wide ? wide[i + 1] : narrow[i + 1];
  return (lt_string){(const char *)array->buffers[2] + start, end - start};
}

static lt_scalar value_at(const lt_arrow_array *array, lt_dtype dtype, int64_t i) {
  return lt_scalar_load(dtype, (const char *)array->buffers[1] +
                                   (array->offset + i) * lt_dtype_size(dtype));
}

static lt_status add_text(lt_builder *column, const lt_arrow_schema *field,
                          const lt_arrow_array *array, int64_t i) {
  if (!field->dictionary) return lt_builder_add_text(column, text_at(field->format, array, i));
  if (!lt_is_valid(validity_of(array), array->offset + i))
    return lt_builder_add_text(column, (lt_string){"", 0});
  int64_t level = value_at(array, plain_dtype(field->format), i).as.i;
  if (level < 0 || level >= array->dictionary->length)
    return lt_fail("a dictionary index is out of range");
  return lt_builder_add_text(column, text_at(field->dictionary->format, array->dictionary, level));
}

// For the types whose values are not stored as ours are.
static lt_status add_converted(lt_builder *column, const char *format, const lt_arrow_array *array,
                               int64_t i) {
  const uint8_t present = *format != 'n' && lt_is_valid(validity_of(array), array->offset + i);
  const int64_t scale = time_scale(format);
  lt_cell value = {.u = 0};
  if (present && *format == 'b') value.flag = lt_is_valid(array->buffers[1], array->offset + i);
  if (present && scale) {
    int64_t units = value_at(array, strcmp(format, "tdD") ? LT_INT64 : LT_INT32, i).as.i;
    value.i = scale > 0 ? lt_capped_mul(units, scale) : units / -scale;
  }
  return lt_builder_add(column, &value, &present, 0, 1);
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
  LT_TRY(lt_array_adopt(&column->values, &view, (lt_foreign){LT_IMPORTED, moved, release_moved}));
  moved = NULL;
  array->release = NULL;
  return LT_OK;
}

static lt_status add_column(lt_builder *column, const lt_arrow_schema *field,
                            const lt_arrow_array *batch, lt_arrow_array *array, bool is_all) {
  const int64_t first = batch->offset, rows = batch->length;
  if (!column->is_text && column->dtype != LT_BOOL && plain_dtype(field->format) != LT_NO_DTYPE) {
    bool aligned = (uintptr_t)array->buffers[1] % lt_dtype_size(column->dtype) == 0;
    if (is_all && aligned && !validity_of(array)) return share(column, array, first, rows);
    return lt_builder_add(column, array->buffers[1], validity_of(array), array->offset + first,
                          rows);
  }
  for (int64_t i = first; i < first + rows; i++)
    LT_TRY(column->is_text ? add_text(column, field, array, i)
                           : add_converted(column, field->format, array, i));
  return LT_OK;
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
  for (; batch.release; batch = next, next.release = NULL) {
    LT_TRY(check_stream(stream, stream->get_next(stream, &next)));
    if (batch.n_children != import->count)
      return lt_fail("a batch does not fit the stream's schema");
    for (int64_t k = 0; k < import->count; k++)
      LT_TRY(add_column(&import->columns[k], import->schema.children[k], &batch, batch.children[k],
                        import->rows == 0 && !next.release));
    import->rows += batch.length;
    batch.release(&batch);
  }
  return LT_OK;
}

static lt_status read_stream(lt_arrow_import *import, lt_arrow_stream *stream) {
  LT_TRY(check_stream(stream, stream->get_schema(stream, &import->schema)));
  if (strcmp(import->schema.format, "+s") != 0)
    return lt_fail("the stream must be of record batches");
  LT_ALLOC(import->columns, import->schema.n_children);
  for (; import->count < import->schema.n_children; import->count++)
    LT_TRY(choose_type(&import->columns[import->count], import->schema.children[import->count]));
  return read_batches(import, stream);
}

lt_status lt_arrow_read(lt_arrow_import *import, lt_arrow_stream *stream) {
  if (!stream->release) return lt_fail("the stream has been released, or was never filled");
  lt_status status = read_stream(import, stream);
  stream->release(stream);
  return status;
}

void lt_arrow_close(lt_arrow_import *import) {
  for (int64_t k = 0; k < import->count; k++) lt_builder_reset(&import->columns[k]);
  lt_release(import->columns);
  if (import->schema.release) import->schema.release(&import->schema);
}
