// A .safetensors file is a length, a JSON header of that length, and the tensors' bytes.
#include <stdlib.h>
#include <string.h>

#include "io/stream/json.h"
#include "io/stream/output.h"
#include "io/tensors/bundle.h"

enum { LONGEST_HEADER = 100000000 }; // the format's own limit

static const char metadata_key[] = "__metadata__";
static const char *const dtype_names[LT_DTYPE_COUNT] = {
    "BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "BF16", "F32", "F64"};

static int64_t bytes_of(const lt_array *array) {
  return lt_numel(array) * lt_dtype_size(array->dtype);
}

static lt_status describe(json_t *header, const lt_member *member, json_int_t offset) {
  const lt_array *array = &member->array;
  json_t *shape = json_array();
  for (int d = 0; d < array->ndim; d++) json_array_append_new(shape, json_integer(array->shape[d]));
  json_t *entry = json_pack("{ss so s[II]}", "dtype", dtype_names[array->dtype], "shape", shape,
                            "data_offsets", offset, offset + bytes_of(array));
  if (json_object_set_new(header, member->name, entry) == 0 &&
      strcmp(member->name, metadata_key) != 0)
    return LT_OK;
  return lt_fail("\"%.80s\" cannot be a key: it is reserved, or not UTF-8", member->name);
}

static void lay_out_header(char *bytes, int64_t size, const json_t *header) {
  const int64_t length = size - (int64_t)sizeof length;
  memcpy(bytes, &length, sizeof length);
  json_dumpb(header, memset(bytes + sizeof length, ' ', length), length, JSON_COMPACT);
}

// Padded, and followed by the widest elements first, so that every tensor is aligned.
static lt_status write_header(lt_output *output, const json_t *header) {
  const int64_t length = (int64_t)json_dumpb(header, NULL, 0, JSON_COMPACT);
  const int64_t size = 8 + lt_ceil_div(length, 8) * 8;
  if (length == 0 || size - 8 > LONGEST_HEADER) return lt_fail("its header would be too long");
  LT_SCOPED char *bytes = NULL;
  LT_ALLOC(bytes, size);
  lay_out_header(bytes, size, header);
  return lt_output_write(output, bytes, size);
}

lt_status lt_safetensors_header(char *header, int64_t size, const lt_member *member) {
  LT_SCOPED_JSON json_t *object = json_object();
  LT_TRY(describe(object, member, 0));
  lay_out_header(header, size, object);
  return LT_OK;
}

lt_status lt_safetensors_save(const char *path, const lt_bundle *bundle) {
  LT_SCOPED_JSON json_t *header = json_object();
  const lt_member *end = bundle->members + bundle->count;
  for (int64_t size = 8, offset = 0; size > 0; size /= 2) {
    for (const lt_member *member = bundle->members; member < end; member++) {
      if (lt_dtype_size(member->array.dtype) != size) continue;
      LT_TRY(describe(header, member, offset));
      offset += bytes_of(&member->array);
    }
  }
  if (bundle->metadata && json_object_set_new(header, metadata_key,
                                              json_pack("{ss}", "lutensor", bundle->metadata)) != 0)
    return lt_fail(LT_NO_MEMORY);
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(write_header(&output, header));
  for (int64_t size = 8; size > 0; size /= 2)
    for (const lt_member *member = bundle->members; member < end; member++)
      if (lt_dtype_size(member->array.dtype) == size)
        LT_TRY(lt_output_elements(&output, &member->array));
  return lt_output_commit(&output);
}

typedef struct {
  int file;
  int64_t start, size; // of the data
  bool map;
} source;

static lt_status read_header(json_t **header, source *s, int64_t file_size) {
  uint64_t length;
  int64_t got;
  LT_TRY(lt_read_bytes(s->file, &length, sizeof length, &got));
  if (got < 8 || length > (uint64_t)file_size - 8)
    return lt_fail("it is cut short, or not a .safetensors file");
  if (length > LONGEST_HEADER) return lt_fail("its header is longer than %d bytes", LONGEST_HEADER);
  LT_SCOPED char *text = NULL;
  LT_ALLOC(text, (int64_t)length);
  LT_TRY(lt_read_bytes(s->file, text, (int64_t)length, &got));
  json_error_t error;
  *header = json_loadb(text, got, JSON_REJECT_DUPLICATES, &error);
  if (!*header) return lt_fail("its header cannot be read: %s", lt_json_fault(&error));
  if (!json_is_object(*header)) return lt_fail("its header is damaged: it is no object");
  s->start = 8 + got;
  s->size = file_size - s->start;
  return LT_OK;
}

static lt_status parse_form(lt_array *form, const char *dtype, const json_t *shape) {
  while (form->dtype < LT_DTYPE_COUNT && strcmp(dtype, dtype_names[form->dtype]) != 0)
    form->dtype++;
  if (form->dtype == LT_DTYPE_COUNT)
    return lt_fail("the dtype %.20s has no equivalent here", dtype);
  if (!json_is_array(shape) || json_array_size(shape) > LT_MAX_DIMS)
    return lt_fail("its shape is not a list of at most %d sizes", LT_MAX_DIMS);
  form->ndim = (int)json_array_size(shape);
  for (int d = 0; d < form->ndim; d++)
    form->shape[d] = json_is_integer(json_array_get(shape, d))
                         ? json_integer_value(json_array_get(shape, d))
                         : -1;
  return lt_check_shape(form->ndim, form->shape);
}

// Where the header says that a tensor is, in the data.
typedef struct {
  lt_member *member; // whose array has a dtype and a shape, but no elements yet
  json_int_t begin, end;
} place;

static lt_status parse_place(place *p, const source *s, json_t *entry) {
  const char *dtype;
  json_t *shape;
  lt_array *form = &p->member->array;
  if (json_unpack(entry, "{ss so s[II!]}", "dtype", &dtype, "shape", &shape, "data_offsets",
                  &p->begin, &p->end) != 0)
    return lt_fail("its entry in the header is damaged");
  LT_TRY(parse_form(form, dtype, shape));
  if (p->begin < 0 || p->end < p->begin || p->end - p->begin != bytes_of(form))
    return lt_fail("its offsets do not fit its shape");
  return p->end <= s->size ? LT_OK : lt_fail("the file is cut short");
}

static lt_status blame(const place *p) {
  return lt_fail("tensor \"%.80s\": %s", p->member->name, lt_message());
}

static int compare_places(const void *a, const void *b) {
  const json_int_t first = ((const place *)a)->begin, second = ((const place *)b)->begin;
  return (first > second) - (first < second);
}

// Sorts the places, too.
static lt_status check_apart(place *places, int64_t count) {
  qsort(places, count, sizeof *places, compare_places);
  const place *previous = NULL;
  for (const place *p = places; p < places + count; p++) {
    if (p->begin == p->end) continue;
    if (previous && p->begin < previous->end)
      return lt_fail("it is damaged: the tensors \"%.80s\" and \"%.80s\" overlap",
                     previous->member->name, p->member->name);
    previous = p;
  }
  return LT_OK;
}

static lt_status load_tensors(lt_bundle *bundle, const source *s, json_t *header) {
  LT_SCOPED place *places = NULL;
  LT_TRY(lt_bundle_reserve(bundle, (int64_t)json_object_size(header)));
  LT_ALLOC(places, bundle->count);
  void *entry = json_object_iter(header);
  for (int64_t k = 0; k < bundle->count; k++) {
    const char *name = json_object_iter_key(entry);
    places[k].member = &bundle->members[k];
    LT_TRY(lt_copy_text(&bundle->members[k].name, name, (int64_t)strlen(name)));
    if (parse_place(&places[k], s, json_object_iter_value(entry)) != LT_OK)
      return blame(&places[k]);
    entry = json_object_iter_next(header, entry);
  }
  LT_TRY(check_apart(places, bundle->count));
  for (const place *p = places; p < places + bundle->count; p++) {
    const lt_array form = p->member->array;
    if (lt_read_array(&p->member->array, &form, s->file, s->start + p->begin, s->map) != LT_OK)
      return blame(p);
  }
  return LT_OK;
}

lt_status lt_safetensors_load(lt_bundle *bundle, const char *path, bool map) {
  LT_SCOPED_FILE int file = -1;
  LT_SCOPED_JSON json_t *header = NULL;
  int64_t file_size;
  LT_TRY(lt_open_regular(&file, &file_size, path));
  source s = {file, .map = map};
  LT_TRY(read_header(&header, &s, file_size));
  const char *metadata =
      json_string_value(json_object_get(json_object_get(header, metadata_key), "lutensor"));
  if (metadata) LT_TRY(lt_copy_text(&bundle->metadata, metadata, (int64_t)strlen(metadata)));
  json_object_del(header, metadata_key);
  return load_tensors(bundle, &s, header);
}
