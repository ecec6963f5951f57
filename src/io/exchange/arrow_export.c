// Everything that is exported lives in one counted block. A consumer may keep any one part, and
// release it later from any thread, so each part holds a reference of its own.
#include <errno.h>
#include <string.h>

#include "compute/map.h"
#include "frame/utf8.h"
#include "io/exchange/arrow.h"

// A column in Arrow's form. Text is an index for each row, and a dictionary of levels.
typedef struct {
  const char *name;
  const char *format;
  lt_array values; // for bool, the bits; for text, indices from 0
  uint8_t *validity;
  int64_t nulls;
  const void *buffers[2];

  const char *level_format; // or NULL, if it is not text
  lt_strings levels;
  const void *level_buffers[3];
} column;

// The whole frame, which goes as one batch.
typedef struct {
  int64_t count, rows;
  bool is_sent;
  const void *no_buffer[1];
  column columns[];
} exported;

static void close_exported(void *block) {
  exported *e = block;
  for (int64_t k = 0; k < e->count; k++) {
    column *c = &e->columns[k];
    lt_array_release(&c->values);
    lt_release((void *)c->name);
    lt_release(c->validity);
    lt_strings_release(&c->levels);
  }
}

// Sets a bit for each value that is not zero, and gives the count of the others.
static int64_t pack_bits(uint8_t *bits, const lt_array *values) {
  int64_t zeros = 0;
  memset(bits, 0, lt_ceil_div(values->shape[0], 8));
  for (int64_t i = 0; i < values->shape[0]; i++) {
    bool set = lt_scalar_double(lt_value_at(values, i)) != 0;
    bits[i / 8] |= set << i % 8;
    zeros += !set;
  }
  return zeros;
}

static lt_status stage_text(column *c, const lt_column *source) {
  const int64_t rows = source->values.shape[0];
  LT_ALLOC(c->validity, lt_ceil_div(rows, 8));
  c->nulls = pack_bits(c->validity, &source->values);
  LT_TRY(lt_array_clone(&c->values, &source->values, LT_INT32));
  int32_t *indices = c->values.storage;
  for (int64_t i = 0; i < rows; i++)
    if (indices[i] > 0) indices[i]--;
  const lt_strings *levels = &source->pool.strings;
  if (levels->count > 0)
    c->levels = lt_strings_share(levels);
  else // Arrow wants the buffers even so
    LT_TRY(lt_strings_reserve(&c->levels, 0, 0));
  // Consumers trust that strings are valid, so others go as bytes.
  c->level_format = lt_strings_are_utf8(levels) ? "U" : "Z";
  c->level_buffers[1] = c->levels.offsets;
  c->level_buffers[2] = c->levels.bytes;
  return LT_OK;
}

static lt_status stage(column *c, lt_string name, const lt_column *source) {
  const lt_dtype dtype = source->values.dtype == LT_BFLOAT16 ? LT_FLOAT32 : source->values.dtype;
  if (!lt_is_utf8(name.bytes, name.length) || memchr(name.bytes, '\0', name.length))
    return lt_fail("the name %s is not UTF-8, or has a zero byte, so Arrow cannot take it",
                   lt_quoted(name).chars);
  LT_TRY(lt_copy_text(&c->name, name.bytes, (int64_t)name.length));
  c->format = lt_arrow_formats[dtype];
  if (source->is_text) {
    LT_TRY(stage_text(c, source));
  } else if (dtype == LT_BOOL) {
    LT_TRY(lt_vector_new(&c->values, LT_UINT8, lt_ceil_div(source->values.shape[0], 8)));
    pack_bits(c->values.storage, &source->values);
  } else {
    LT_TRY(lt_array_packed(&c->values, &source->values, dtype));
  }
  c->buffers[0] = c->validity;
  c->buffers[1] = c->values.data;
  return LT_OK;
}

// The structs that one call hands out, which are all schemas or all arrays. They follow this header
// in its block: first the pointers to the children, and then each child beside its dictionary.
typedef struct {
  exported *source;
  void *children[];
} family;

static void close_family(void *block) {
  const family *f = block;
  lt_release(f->source);
}

static family *new_family(exported *e, int64_t part_size) {
  const int64_t size_per_column = (int64_t)sizeof(void *) + 2 * part_size;
  family *f = lt_alloc((int64_t)sizeof(family) + e->count * size_per_column, 1);
  if (!f) return NULL;
  f->source = lt_retain(e);
  char *parts = (char *)(f->children + e->count);
  for (int64_t k = 0; k < e->count; k++) f->children[k] = parts + 2 * k * part_size;
  lt_on_release(f, close_family);
  return f;
}

// A part that the consumer has moved out has no `release` here.
static void release_schema(lt_arrow_schema *schema) {
  for (int64_t k = 0; k < schema->n_children; k++) {
    lt_arrow_schema *child = schema->children[k];
    if (child->release) child->release(child);
  }
  lt_arrow_schema *levels = schema->dictionary;
  if (levels && levels->release) levels->release(levels);
  schema->release = NULL;
  lt_release(schema->private_data);
}

static void release_array(lt_arrow_array *array) {
  for (int64_t k = 0; k < array->n_children; k++) {
    lt_arrow_array *child = array->children[k];
    if (child->release) child->release(child);
  }
  lt_arrow_array *levels = array->dictionary;
  if (levels && levels->release) levels->release(levels);
  array->release = NULL;
  lt_release(array->private_data);
}

static lt_arrow_schema new_schema(family *f, const char *format, const char *name) {
  enum { NULLABLE = 2 };
  return (lt_arrow_schema){.format = format,
                           .name = name,
                           .flags = NULLABLE,
                           .release = release_schema,
                           .private_data = lt_retain(f)};
}

static int get_schema(lt_arrow_stream *stream, lt_arrow_schema *out) {
  exported *e = stream->private_data;
  LT_SCOPED family *f = new_family(e, sizeof *out);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) {
    const column *c = &e->columns[k];
    lt_arrow_schema *child = f->children[k];
    *child = new_schema(f, c->format, c->name);
    if (!c->level_format) continue;
    child->dictionary = child + 1;
    *child->dictionary = new_schema(f, c->level_format, "");
  }
  *out = new_schema(f, "+s", "");
  out->flags = 0;
  out->n_children = e->count;
  out->children = (lt_arrow_schema **)f->children;
  return 0;
}

static lt_arrow_array new_array(family *f, int64_t length, const void **buffers, int buffer_count) {
  return (lt_arrow_array){.length = length,
                          .n_buffers = buffer_count,
                          .buffers = buffers,
                          .release = release_array,
                          .private_data = lt_retain(f)};
}

static int get_next(lt_arrow_stream *stream, lt_arrow_array *out) {
  exported *e = stream->private_data;
  *out = (lt_arrow_array){0};
  if (e->is_sent) return 0;
  LT_SCOPED family *f = new_family(e, sizeof *out);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) {
    column *c = &e->columns[k];
    lt_arrow_array *child = f->children[k];
    *child = new_array(f, e->rows, c->buffers, LT_COUNT_OF(c->buffers));
    child->null_count = c->nulls;
    if (!c->level_format) continue;
    child->dictionary = child + 1;
    *child->dictionary =
        new_array(f, c->levels.count, c->level_buffers, LT_COUNT_OF(c->level_buffers));
  }
  *out = new_array(f, e->rows, e->no_buffer, LT_COUNT_OF(e->no_buffer));
  out->n_children = e->count;
  out->children = (lt_arrow_array **)f->children;
  e->is_sent = true;
  return 0;
}

static const char *get_last_error(lt_arrow_stream *stream) {
  (void)stream;
  return LT_NO_MEMORY;
}

static void release_stream(lt_arrow_stream *stream) {
  lt_release(stream->private_data);
  stream->release = NULL;
}

lt_status lt_arrow_export(lt_arrow_stream *stream, const lt_table *table) {
  const int64_t size = (int64_t)(sizeof(exported) + table->count * sizeof(column));
  LT_SCOPED exported *e = lt_alloc(size, 1);
  if (!e) return LT_ERROR;
  memset(e, 0, size);
  e->count = table->count;
  e->rows = table->rows;
  lt_on_release(e, close_exported);
  for (int64_t k = 0; k < table->count; k++)
    LT_TRY(stage(&e->columns[k], table->names[k], &table->columns[k]));
  *stream = (lt_arrow_stream){get_schema, get_next, get_last_error, release_stream, lt_retain(e)};
  return LT_OK;
}
