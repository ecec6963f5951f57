// A .safetensors file is a length, a JSON header of that length, and the tensors' bytes.
#include <stdlib.h>
#include <string.h>

#include "io/stream/json.h"
#include "io/stream/output.h"
#include "io/tensors/bundle.h"

enum {
  LENGTH_SIZE = sizeof(uint64_t), // of the length that starts the file
  WIDEST_ELEMENT = 8,
  LONGEST_HEADER = 100000000, // the format's own limit
};

static const char metadata_key[] = "__metadata__";
static const char *const dtype_names[LT_DTYPE_COUNT] = {
    [LT_BOOL] = "BOOL",   [LT_INT8] = "I8",     [LT_INT16] = "I16",     [LT_INT32] = "I32",
    [LT_INT64] = "I64",   [LT_UINT8] = "U8",    [LT_UINT16] = "U16",    [LT_UINT32] = "U32",
    [LT_UINT64] = "U64",  [LT_FLOAT16] = "F16", [LT_BFLOAT16] = "BF16", [LT_FLOAT32] = "F32",
    [LT_FLOAT64] = "F64",
};

static int64_t bytes_of(const lt_array *array) {
  return lt_numel(array) * lt_dtype_size(array->dtype);
}

// Adds the entry of a member whose bytes start at `offset` in the data.
static lt_status describe(json_t *header, const lt_member *member, json_int_t offset) {
  const lt_array *array = &member->array;
  json_t *shape = json_array();
  for (int d = 0; d < array->ndim; d++) json_array_append_new(shape, json_integer(array->shape[d]));
  json_t *entry = json_pack("{ss so s[II]}", "dtype", dtype_names[array->dtype], "shape", shape,
                            "data_offsets", offset, offset + bytes_of(array));
  const bool added = json_object_set_new(header, member->name, entry) == 0;
  if (added && strcmp(member->name, metadata_key) != 0) return LT_OK;
  return lt_fail("\"%.80s\" cannot be a key: it is reserved, or not UTF-8", member->name);
}

// Fills `size` bytes with the length, the JSON, and spaces after it.
static void lay_out_header(char *bytes, int64_t size, const json_t *header) {
  const int64_t length = size - LENGTH_SIZE;
  char *text = bytes + LENGTH_SIZE;
  memcpy(bytes, &length, LENGTH_SIZE);
  memset(text, ' ', length);
  json_dumpb(header, text, length, JSON_COMPACT);
}

// The header is padded so that the data starts aligned for any element.
static lt_status write_header(lt_output *output, const json_t *header) {
  const int64_t length = (int64_t)json_dumpb(header, NULL, 0, JSON_COMPACT);
  const int64_t padded_length = lt_ceil_div(length, WIDEST_ELEMENT) * WIDEST_ELEMENT;
  if (length == 0 || padded_length > LONGEST_HEADER) return lt_fail("its header would be too long");
  const int64_t size = LENGTH_SIZE + padded_length;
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

// The members with the widest elements come first in the data, so that every one is aligned.
static lt_status describe_members(json_t *header, const lt_bundle *bundle) {
  int64_t offset = 0;
  for (int64_t width = WIDEST_ELEMENT; width > 0; width /= 2) {
    for (int64_t k = 0; k < bundle->count; k++) {
      const lt_member *member = &bundle->members[k];
      if (lt_dtype_size(member->array.dtype) != width) continue;
      LT_TRY(describe(header, member, offset));
      offset += bytes_of(&member->array);
    }
  }
  return LT_OK;
}

// In the order of describe_members.
static lt_status write_members(lt_output *output, const lt_bundle *bundle) {
  for (int64_t width = WIDEST_ELEMENT; width > 0; width /= 2) {
    for (int64_t k = 0; k < bundle->count; k++) {
      const lt_array *array = &bundle->members[k].array;
      if (lt_dtype_size(array->dtype) == width) LT_TRY(lt_output_elements(output, array));
    }
  }
  return LT_OK;
}

static lt_status add_metadata(json_t *header, const char *metadata) {
  json_t *entry = json_pack("{ss}", "lutensor", metadata);
  if (json_object_set_new(header, metadata_key, entry) != 0) return lt_fail(LT_NO_MEMORY);
  return LT_OK;
}

lt_status lt_safetensors_save(const char *path, const lt_bundle *bundle) {
  LT_SCOPED_JSON json_t *header = json_object();
  LT_TRY(describe_members(header, bundle));
  if (bundle->metadata) LT_TRY(add_metadata(header, bundle->metadata));
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(write_header(&output, header));
  LT_TRY(write_members(&output, bundle));
  return lt_output_commit(&output);
}

// A file that is being loaded.
typedef struct {
  int file;
  int64_t data_start; // just past the header
  int64_t data_size;
  bool map; // rather than read the elements
} source;

static lt_status read_header(json_t **header, source *s, int64_t file_size) {
  uint64_t length;
  int64_t got;
  LT_TRY(lt_read_bytes(s->file, &length, sizeof length, &got));
  if (got < LENGTH_SIZE || length > (uint64_t)file_size - LENGTH_SIZE)
    return lt_fail("it is cut short, or not a .safetensors file");
  if (length > LONGEST_HEADER) return lt_fail("its header is longer than %d bytes", LONGEST_HEADER);
  LT_SCOPED char *text = NULL;
  LT_ALLOC(text, (int64_t)length);
  LT_TRY(lt_read_bytes(s->file, text, (int64_t)length, &got));
  json_error_t error;
  *header = json_loadb(text, got, JSON_REJECT_DUPLICATES, &error);
  if (!*header) return lt_fail("its header cannot be read: %s", lt_json_fault(&error));
  if (!json_is_object(*header)) return lt_fail("its header is damaged: it is no object");
  s->data_start = LENGTH_SIZE + got;
  s->data_size = file_size - s->data_start;
  return LT_OK;
}

static lt_dtype dtype_named(const char *name) {
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++)
    if (strcmp(name, dtype_names[dtype]) == 0) return dtype;
  return LT_NO_DTYPE;
}

// Sets the dtype and the shape of an array that has no elements yet.
static lt_status parse_form(lt_array *form, const char *dtype, const json_t *shape) {
  form->dtype = dtype_named(dtype);
  if (form->dtype == LT_NO_DTYPE) return lt_fail("the dtype %.20s has no equivalent here", dtype);
  if (!json_is_array(shape) || json_array_size(shape) > LT_MAX_DIMS)
    return lt_fail("its shape is not a list of at most %d sizes", LT_MAX_DIMS);
  form->ndim = (int)json_array_size(shape);
  for (int d = 0; d < form->ndim; d++) {
    const json_t *size = json_array_get(shape, d);
    form->shape[d] =
        json_is_integer(size) ? json_integer_value(size) : -1; // which is refused below
  }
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
  return p->end <= s->data_size ? LT_OK : lt_fail("the file is cut short");
}

// Puts the tensor's name before the message of a failure.
static lt_status blame(const place *p) {
  return lt_fail("tensor \"%.80s\": %s", p->member->name, lt_message());
}

static int compare_places(const void *a, const void *b) {
  const json_int_t first = ((const place *)a)->begin;
  const json_int_t second = ((const place *)b)->begin;
  if (first == second) return 0;
  return first < second ? -1 : 1;
}

// Refuses tensors that share bytes. It leaves the places sorted, in the order of the file.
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
  int64_t count = 0;
  for (lt_member *member = bundle->members; member < bundle->members + bundle->count; member++) {
    const char *name = json_object_iter_key(entry);
    LT_TRY(lt_copy_text(&member->name, name, (int64_t)strlen(name)));
    member->is_loaded = lt_bundle_wants(bundle, name);
    if (member->is_loaded) {
      place *p = &places[count++];
      p->member = member;
      if (parse_place(p, s, json_object_iter_value(entry)) != LT_OK) return blame(p);
    }
    entry = json_object_iter_next(header, entry);
  }
  LT_TRY(check_apart(places, count));
  for (const place *p = places; p < places + count; p++) {
    const lt_array form = p->member->array;
    if (lt_read_array(&p->member->array, &form, s->file, s->data_start + p->begin, s->map) != LT_OK)
      return blame(p);
  }
  return LT_OK;
}

lt_status lt_safetensors_load(lt_bundle *bundle, const char *path, bool map) {
  LT_SCOPED_FILE int file = -1;
  LT_SCOPED_JSON json_t *header = NULL;
  int64_t file_size;
  LT_TRY(lt_open_regular(&file, &file_size, path));
  source s = {.file = file, .map = map};
  LT_TRY(read_header(&header, &s, file_size));
  const json_t *all_metadata = json_object_get(header, metadata_key);
  const char *metadata = json_string_value(json_object_get(all_metadata, "lutensor"));
  if (metadata) LT_TRY(lt_copy_text(&bundle->metadata, metadata, (int64_t)strlen(metadata)));
  json_object_del(header, metadata_key); // so that every entry left is a tensor's
  return load_tensors(bundle, &s, header);
}
