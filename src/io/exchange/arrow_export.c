// Everything that is exported lives in one counted block. A consumer may keep any one part, and
// release it later from any thread, so each part holds a reference of its own.
#include <errno.h>
#include <math.h>
#include <string.h>

#include "compute/map.h"
#include "frame/time/calendar.h"
#include "frame/utf8.h"
#include "io/exchange/arrow.h"

// One of the arrays that a column consists of. A list has its values as a child, and text is an
// index for each row, with a dictionary of levels.
typedef struct {
  const char *format;
  int64_t length, nulls;
  int buffer_count;
  const void *buffers[3];
  enum { IS_LAST, HAS_CHILD, HAS_DICTIONARY } next; // what the next part is to this one
} part;

enum { MOST_PARTS = 3 };

// A column in Arrow's form.
typedef struct {
  int part_count;
  part parts[MOST_PARTS];

  // These own what the parts point to.
  const char *name;
  const char *time_format;
  lt_array values; // for bool, the bits; for text, indices from 0
  uint8_t *validity;
  int64_t *list_offsets;
  lt_strings levels;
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
    lt_release((void *)c->time_format);
    lt_release(c->validity);
    lt_release(c->list_offsets);
    lt_strings_release(&c->levels);
  }
}

// Sets a bit for each flag that is true, and gives the count of the others.
static int64_t pack_bits(uint8_t *bits, const bool *flags, int64_t count) {
  const uint64_t gather = 0x0102040810204080U; // takes the low bit of each byte to the top byte
  int64_t set = 0;
  for (int64_t at = 0; at < count; at += 8) {
    uint64_t eight = 0;
    if (count - at >= 8)
      memcpy(&eight, flags + at, 8);
    else
      memcpy(&eight, flags + at, count - at);
    bits[at / 8] = (eight * gather) >> 56;
    set += (int64_t)((eight * 0x0101010101010101U) >> 56);
  }
  return count - set;
}

// For staged values that are places, instants or floats.
static lt_status find_nulls(column *c, int64_t *nulls) {
  const void *data = c->values.data;
  const int64_t count = c->values.shape[0];
  LT_SCOPED bool *is_present = NULL;
  LT_ALLOC(is_present, count);
  LT_ALLOC(c->validity, lt_ceil_div(count, 8));
  if (c->values.dtype == LT_INT32)
    for (int64_t i = 0; i < count; i++) is_present[i] = ((const int32_t *)data)[i] != 0;
  else if (c->values.dtype == LT_INT64)
    for (int64_t i = 0; i < count; i++) is_present[i] = ((const int64_t *)data)[i] != LT_NO_TIME;
  else if (c->values.dtype == LT_FLOAT32)
    for (int64_t i = 0; i < count; i++) is_present[i] = !isnan(((const float *)data)[i]);
  else
    for (int64_t i = 0; i < count; i++) is_present[i] = !isnan(((const double *)data)[i]);
  *nulls = pack_bits(c->validity, is_present, count);
  return LT_OK;
}

static void add_part(column *c, part added) { c->parts[c->part_count++] = added; }

// The part with the values, which have been staged.
static part part_of_values(const column *c, const char *format, int64_t length, int64_t nulls) {
  return (part){format, length, nulls, .buffer_count = 2, .buffers = {c->validity, c->values.data}};
}

static lt_status stage_text(column *c, const lt_column *source) {
  const int64_t rows = source->values.shape[0];
  int64_t nulls;
  LT_TRY(lt_array_clone(&c->values, &source->values, LT_INT32));
  LT_TRY(find_nulls(c, &nulls));
  int32_t *indices = c->values.storage;
  for (int64_t i = 0; i < rows; i++)
    if (indices[i] > 0) indices[i]--;
  part of_indices = part_of_values(c, lt_arrow_formats[LT_INT32], rows, nulls);
  of_indices.next = HAS_DICTIONARY;
  add_part(c, of_indices);
  const lt_strings *levels = &source->pool.strings;
  if (levels->count > 0)
    c->levels = lt_strings_share(levels);
  else // Arrow wants the buffers even so
    LT_TRY(lt_strings_reserve(&c->levels, 0, 0));
  // Consumers trust that strings are valid, so others go as bytes.
  add_part(c, (part){.format = lt_strings_are_utf8(levels) ? "U" : "Z",
                     .length = levels->count,
                     .buffer_count = 3,
                     .buffers = {NULL, c->levels.offsets, c->levels.bytes}});
  return LT_OK;
}

static lt_status stage_time(column *c, const lt_column *source) {
  const int64_t rows = source->values.shape[0];
  lt_phrase format = {""};
  lt_phrase_add(&format, "tsu:%s", source->zone);
  LT_TRY(lt_copy_text(&c->time_format, format.chars, (int64_t)strlen(format.chars)));
  LT_TRY(lt_array_packed(&c->values, &source->values, LT_INT64));
  int64_t nulls;
  LT_TRY(find_nulls(c, &nulls));
  add_part(c, part_of_values(c, c->time_format, rows, nulls));
  return LT_OK;
}

static lt_status stage_booleans(column *c, const lt_array *source) {
  const int64_t count = source->shape[0];
  LT_SCOPED_ARRAY lt_array flags = {0};
  LT_TRY(lt_array_packed(&flags, source, LT_BOOL));
  LT_TRY(lt_vector_new(&c->values, LT_UINT8, lt_ceil_div(count, 8)));
  pack_bits(c->values.storage, (const bool *)flags.data, count);
  add_part(c, part_of_values(c, lt_arrow_formats[LT_BOOL], count, 0));
  return LT_OK;
}

static lt_status stage_numbers(column *c, const lt_array *source, lt_export_purpose purpose) {
  if (source->dtype == LT_BOOL) return stage_booleans(c, source);
  const bool is_to_store = purpose == LT_TO_STORE;
  const bool is_widened =
      source->dtype == LT_BFLOAT16 || (source->dtype == LT_FLOAT16 && is_to_store);
  const lt_dtype dtype = is_widened ? LT_FLOAT32 : source->dtype;
  int64_t nulls = 0;
  LT_TRY(lt_array_packed(&c->values, source, dtype));
  if (is_to_store && lt_is_float(dtype)) LT_TRY(find_nulls(c, &nulls));
  add_part(c, part_of_values(c, lt_arrow_formats[dtype], source->shape[0], nulls));
  return LT_OK;
}

static lt_status stage_lists(column *c, const lt_runs *lists) {
  LT_ALLOC(c->list_offsets, lists->count + 1);
  for (int64_t i = 0; i <= lists->count; i++) c->list_offsets[i] = lt_run_start(lists, i);
  add_part(c, (part){.format = "+L",
                     .length = lists->count,
                     .buffer_count = 2,
                     .buffers = {NULL, c->list_offsets},
                     .next = HAS_CHILD});
  return LT_OK;
}

static lt_status stage(column *c, lt_string name, const lt_column *source,
                       lt_export_purpose purpose) {
  if (!lt_is_utf8(name.bytes, name.length) || memchr(name.bytes, '\0', name.length))
    return lt_fail("the name %s is not UTF-8, or has a zero byte, so Arrow cannot take it",
                   lt_quoted(name).chars);
  LT_TRY(lt_copy_text(&c->name, name.bytes, (int64_t)name.length));
  if (source->lists) LT_TRY(stage_lists(c, source->lists));
  if (source->is_text) return stage_text(c, source);
  return source->zone ? stage_time(c, source) : stage_numbers(c, &source->values, purpose);
}

// The structs that one call hands out, which are all schemas or all arrays. They follow this header
// in its block: first a pointer to each column's first part, then one to each column's second, and
// then the parts of each column together.
typedef struct {
  exported *source;
  void *children[];
} family;

static void close_family(void *block) {
  const family *f = block;
  lt_release(f->source);
}

static family *new_family(exported *e, int64_t part_size) {
  const int64_t size_per_column = 2 * (int64_t)sizeof(void *) + MOST_PARTS * part_size;
  family *f = lt_alloc((int64_t)sizeof(family) + e->count * size_per_column, 1);
  if (!f) return NULL;
  f->source = lt_retain(e);
  char *parts = (char *)(f->children + 2 * e->count);
  for (int64_t k = 0; k < e->count; k++) {
    f->children[k] = parts + MOST_PARTS * k * part_size;
    f->children[e->count + k] = parts + (MOST_PARTS * k + 1) * part_size;
  }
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

static void describe_column(family *f, int64_t k) {
  const column *c = &f->source->columns[k];
  lt_arrow_schema *schema = f->children[k];
  for (int p = 0; p < c->part_count; p++, schema++) {
    *schema = new_schema(f, c->parts[p].format, p == 0 ? c->name : "item");
    if (c->parts[p].next == HAS_DICTIONARY) schema->dictionary = schema + 1;
    if (c->parts[p].next != HAS_CHILD) continue;
    schema->n_children = 1;
    schema->children = (lt_arrow_schema **)&f->children[f->source->count + k];
  }
}

static int get_schema(lt_arrow_stream *stream, lt_arrow_schema *out) {
  exported *e = stream->private_data;
  LT_SCOPED family *f = new_family(e, sizeof *out);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) describe_column(f, k);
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

static void send_column(family *f, int64_t k) {
  column *c = &f->source->columns[k];
  lt_arrow_array *array = f->children[k];
  for (part *p = c->parts; p < c->parts + c->part_count; p++, array++) {
    *array = new_array(f, p->length, p->buffers, p->buffer_count);
    array->null_count = p->nulls;
    if (p->next == HAS_DICTIONARY) array->dictionary = array + 1;
    if (p->next != HAS_CHILD) continue;
    array->n_children = 1;
    array->children = (lt_arrow_array **)&f->children[f->source->count + k];
  }
}

static int get_next(lt_arrow_stream *stream, lt_arrow_array *out) {
  exported *e = stream->private_data;
  *out = (lt_arrow_array){0};
  if (e->is_sent) return 0;
  LT_SCOPED family *f = new_family(e, sizeof *out);
  if (!f) return ENOMEM;
  for (int64_t k = 0; k < e->count; k++) send_column(f, k);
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

lt_status lt_arrow_export(lt_arrow_stream *stream, const lt_table *table,
                          lt_export_purpose purpose) {
  const int64_t size = (int64_t)(sizeof(exported) + table->count * sizeof(column));
  LT_SCOPED exported *e = lt_alloc(size, 1);
  if (!e) return LT_ERROR;
  memset(e, 0, size);
  e->count = table->count;
  e->rows = table->rows;
  lt_on_release(e, close_exported);
  for (int64_t k = 0; k < table->count; k++)
    LT_TRY(stage(&e->columns[k], table->names[k], &table->columns[k], purpose));
  *stream = (lt_arrow_stream){get_schema, get_next, get_last_error, release_stream, lt_retain(e)};
  return LT_OK;
}
