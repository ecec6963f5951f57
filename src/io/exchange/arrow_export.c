// Everything that is exported lives in one counted block. A consumer may keep any one part, and
// release it later from any thread, so each part holds a reference of its own.
#include <errno.h>
#include <string.h>

#include "compute/map.h"
#include "frame/utf8.h"
#include "io/exchange/arrow.h"

typedef struct {
  const char *name;
  lt_array values; // for bool, the bits; for text, indices from 0
  const char *format, *level_format;
  uint8_t *validity;
  int64_t nulls, level_count, *offsets;
  char *text;
  const void *buffers[2], *level_buffers[3];
} column;

typedef struct {
  int64_t count, rows;
  bool is_sent;
  const void *no_buffer[1];
  column columns[];
} exported;

static void close_exported(void *block) {
  exported *e = block;
  for (column *c = e->columns; c < e->columns + e->count; c++) {
    lt_array_release(&c->values);
    lt_release((void *)c->name);
    lt_release(c->validity);
    lt_release(c->offsets);
    lt_release(c->text);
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
  for (int32_t *code = c->values.storage, *end = code + rows; code < end; code++)
    *code -= *code > 0;
  c->level_count = source->level_count;
  LT_ALLOC(c->offsets, c->level_count + 1);
  c->offsets[0] = 0;
  for (int64_t k = 0; k < c->level_count; k++)
    c->offsets[k + 1] = c->offsets[k] + (int64_t)source->levels[k].length;
  LT_ALLOC(c->text, c->offsets[c->level_count]);
  for (int64_t k = 0; k < c->level_count; k++)
    memcpy(c->text + c->offsets[k], source->levels[k].bytes, source->levels[k].length);
  c->level_format =
      lt_levels_are_utf8(source) ? "U" : "Z"; // consumers trust that strings are valid
  c->level_buffers[1] = c->offsets;
  c->level_buffers[2] = c->text;
  return LT_OK;
}

static lt_status stage(column *c, const lt_column *source) {
  const lt_dtype dtype = source->values.dtype == LT_BFLOAT16 ? LT_FLOAT32 : source->values.dtype;
  if (!lt_is_utf8(source->name.bytes, source->name.length) ||
      memchr(source->name.bytes, '\0', source->name.length))
    return lt_fail("the name %s is not UTF-8, or has a zero byte, so Arrow cannot take it",
                   lt_quoted(source->name).chars);
  LT_TRY(lt_copy_text(&c->name, source->name.bytes, (int64_t)source->name.length));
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

// The structs that one call hands out. For each column: a pointer, a child and its dictionary.
#define DEFINE_FAMILY(Part, family, release_part, new_family)                                      \
  typedef struct {                                                                                 \
    exported *source;                                                                              \
    Part **children, parts[];                                                                      \
  } family;                                                                                        \
  static void release_part(Part *part) {                                                           \
    for (int64_t k = 0; k < part->n_children; k++)                                                 \
      if (part->children[k]->release) part->children[k]->release(part->children[k]);               \
    if (part->dictionary && part->dictionary->release)                                             \
      part->dictionary->release(part->dictionary);                                                 \
    part->release = NULL;                                                                          \
    lt_release(part->private_data);                                                                \
  }                                                                                                \
  static void close_##family(void *block) { lt_release(((family *)block)->source); }               \
  static family *new_family(exported *e) {                                                         \
    family *f = lt_alloc(sizeof(family) + e->count * (2 * sizeof(Part) + sizeof(void *)), 1);      \
    if (!f) return NULL;                                                                           \
    *f = (family){lt_retain(e), (Part **)(f->parts + 2 * e->count)};                               \
    for (int64_t k = 0; k < e->count; k++) f->children[k] = &f->parts[2 * k];                      \
    lt_on_release(f, close_##family);                                                              \
    return f;                                                                                      \
  }

DEFINE_FAMILY(lt_arrow_schema, schemas, release_schema, new_schemas)
DEFINE_FAMILY(lt_arrow_array, arrays, release_array, new_arrays)

static int get_schema(lt_arrow_stream *stream, lt_arrow_schema *out) {
  enum { NULLABLE = 2 };
  exported *e = stream->private_data;
  schemas *f = new_schemas(e);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) {
    const column *c = &e->columns[k];
    lt_arrow_schema *child = f->children[k], *levels = c->offsets ? child + 1 : NULL;
    *child = (lt_arrow_schema){c->format, c->name, NULL,           NULLABLE,    0,
                               NULL,      levels,  release_schema, lt_retain(f)};
    if (levels)
      *levels = (lt_arrow_schema){c->level_format, "",          NULL, NULLABLE, 0, NULL, NULL,
                                  release_schema,  lt_retain(f)};
  }
  *out = (lt_arrow_schema){"+s", "", NULL, 0, e->count, f->children, NULL, release_schema, f};
  return 0;
}

static int get_next(lt_arrow_stream *stream, lt_arrow_array *out) {
  exported *e = stream->private_data;
  *out = (lt_arrow_array){0};
  if (e->is_sent) return 0;
  arrays *f = new_arrays(e);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) {
    column *c = &e->columns[k];
    lt_arrow_array *child = f->children[k], *levels = c->offsets ? child + 1 : NULL;
    *child = (lt_arrow_array){e->rows, c->nulls,      0,           2, 0, c->buffers, NULL,
                              levels,  release_array, lt_retain(f)};
    if (levels)
      *levels = (lt_arrow_array){c->level_count, 0,           0, 3, 0, c->level_buffers, NULL, NULL,
                                 release_array,  lt_retain(f)};
  }
  *out = (lt_arrow_array){e->rows,       0, 0, 1, e->count, e->no_buffer, f->children, NULL,
                          release_array, f};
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
  for (int64_t k = 0; k < table->count; k++) LT_TRY(stage(&e->columns[k], &table->columns[k]));
  *stream = (lt_arrow_stream){get_schema, get_next, get_last_error, release_stream, lt_retain(e)};
  return LT_OK;
}
