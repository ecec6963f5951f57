// A .npy file is a magic string, a version, a Python dict that describes the array, and its bytes.
#include "io/tensors/npy.h"

#include <stdio.h>
#include <string.h>

#include "io/stream/output.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory holds them");

static const char magic[] = "\x93NUMPY";
static const char kind_letters[] = {
    [LT_KIND_BOOL] = 'b', [LT_KIND_UNSIGNED] = 'u', [LT_KIND_SIGNED] = 'i', [LT_KIND_FLOAT] = 'f'};

enum { MAGIC_SIZE = sizeof magic - 1, ALIGNMENT = 64, LONGEST_HEADER = 1 << 16 };

// Gives the size of a version 1 header, which any array of ours fits in.
static int write_header(char *header, const lt_array *array) {
  int size = (int)lt_dtype_size(array->dtype), used = MAGIC_SIZE + 4;
  used += sprintf(header + used, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                  size == 1 ? '|' : '<', kind_letters[lt_dtype_kind(array->dtype)], size);
  for (int d = 0; d < array->ndim; d++)
    used += sprintf(header + used, "%s%" PRId64, d ? ", " : "", array->shape[d]);
  used += sprintf(header + used, "%s), }", array->ndim == 1 ? "," : "");
  while ((used + 1) % ALIGNMENT != 0) header[used++] = ' ';
  header[used++] = '\n';
  int length = used - MAGIC_SIZE - 4;
  memcpy(header, magic, MAGIC_SIZE);
  memcpy(header + MAGIC_SIZE, (uint8_t[]){1, 0, length & 0xff, length >> 8}, 4);
  return used;
}

lt_status lt_npy_header(char *header, int *size, const lt_array *array) {
  if (array->dtype == LT_BFLOAT16)
    return lt_fail("NumPy has no bfloat16; convert it with to(\"float32\"), or use .safetensors");
  *size = write_header(header, array);
  return LT_OK;
}

lt_status lt_npy_save(const char *path, const lt_array *array) {
  char header[LT_NPY_HEADER_ROOM];
  int size;
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_npy_header(header, &size, array));
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(lt_output_write(&output, header, size));
  LT_TRY(lt_output_elements(&output, array));
  return lt_output_commit(&output);
}

typedef struct {
  lt_dtype dtype;
  bool swapped, fortran_order;
  int ndim;
  int64_t shape[LT_MAX_DIMS];
} description;

// Skips spaces, and then this text if it is next.
static bool take(const char **at, const char *text) {
  *at += strspn(*at, " \t\r\n");
  if (strncmp(*at, text, strlen(text)) != 0) return false;
  *at += strlen(text);
  return true;
}

static bool take_string(const char **at, lt_phrase *text) {
  if (!take(at, "'") && !take(at, "\"")) return false;
  const char *end = strchr(*at, (*at)[-1]);
  if (!end) return false;
  *text = (lt_phrase){""};
  lt_phrase_add(text, "%.*s", (int)(end - *at), *at);
  *at = end + 1;
  return true;
}

static lt_status damaged(void) { return lt_fail("its header is damaged"); }

static lt_status parse_dtype(const char **at, description *d) {
  lt_phrase text;
  if (take(at, "[")) return lt_fail("it holds a structured array, which has no dtype here");
  if (!take_string(at, &text)) return damaged();
  const char *code = text.chars + (text.chars[0] && strchr("<>|=", text.chars[0]));
  if (code[0] == 'O') return lt_fail("it holds pickled Python objects, and a load never runs code");
  d->swapped = text.chars[0] == '>';
  for (d->dtype = 0; d->dtype < LT_DTYPE_COUNT; d->dtype++) // float16 comes before bfloat16
    if (code[0] == kind_letters[lt_dtype_kind(d->dtype)] &&
        code[1] == '0' + lt_dtype_size(d->dtype) && !code[2])
      return LT_OK;
  return lt_fail("NumPy's dtype '%.20s' has no equivalent here", text.chars);
}

static lt_status parse_shape(const char **at, description *d) {
  if (!take(at, "(")) return damaged();
  for (d->ndim = 0; !take(at, ")"); d->ndim++) {
    if (d->ndim == LT_MAX_DIMS) return lt_fail("it has more than %d dims", LT_MAX_DIMS);
    if (**at < '0' || **at > '9') return damaged();
    int64_t size = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
      size = lt_capped_add(lt_capped_mul(size, 10), **at - '0');
    d->shape[d->ndim] = size;
    take(at, "L"); // Python 2's long integers
    if (!take(at, ",") && **at != ')') return damaged();
  }
  return lt_check_shape(d->ndim, d->shape);
}

static lt_status parse_order(const char **at, description *d) {
  d->fortran_order = take(at, "True");
  return d->fortran_order || take(at, "False") ? LT_OK : damaged();
}

static lt_status parse_header(const char *at, description *d) {
  static const struct {
    const char *key;
    lt_status (*parse)(const char **at, description *d);
  } fields[] = {{"descr", parse_dtype}, {"shape", parse_shape}, {"fortran_order", parse_order}};
  unsigned seen = 0;
  if (!take(&at, "{")) return damaged();
  for (lt_phrase key; !take(&at, "}"); take(&at, ",")) {
    if (!take_string(&at, &key) || !take(&at, ":")) return damaged();
    int k = 0;
    while (k < LT_COUNT_OF(fields) && strcmp(key.chars, fields[k].key) != 0) k++;
    if (k == LT_COUNT_OF(fields)) return damaged();
    LT_TRY(fields[k].parse(&at, d));
    seen |= 1U << k;
  }
  return seen == (1U << LT_COUNT_OF(fields)) - 1 ? LT_OK : damaged();
}

static lt_status read_exactly(lt_npy_source *source, void *buffer, int64_t size) {
  int64_t got;
  LT_TRY(source->read(source->file, buffer, size, &got));
  source->left -= got;
  return got == size ? LT_OK : lt_fail("it is cut short");
}

static lt_status read_header(lt_npy_source *source, description *d) {
  uint8_t start[MAGIC_SIZE + 2];
  if (source->left < (int64_t)sizeof start) return lt_fail("it is too short to be a .npy file");
  LT_TRY(read_exactly(source, start, sizeof start));
  if (memcmp(start, magic, MAGIC_SIZE) != 0) return lt_fail("it is not a .npy file");
  int version = start[MAGIC_SIZE];
  if (version < 1 || version > 3)
    return lt_fail(".npy version %d is not known; 1 to 3 are", version);
  uint32_t length = 0;
  LT_TRY(read_exactly(source, &length, version == 1 ? 2 : 4));
  if (length > LONGEST_HEADER) return lt_fail("its header is longer than %d bytes", LONGEST_HEADER);
  LT_SCOPED char *text = NULL;
  LT_ALLOC(text, length + 1);
  LT_TRY(read_exactly(source, text, length));
  text[length] = '\0';
  LT_TRY(parse_header(text, d));
  int64_t size = lt_product(d->ndim, d->shape) * lt_dtype_size(d->dtype);
  if (size <= source->left) return LT_OK;
  return lt_fail("it is cut short: %s of shape %s needs %" PRId64 " bytes, and it has %" PRId64,
                 lt_dtype_name(d->dtype), lt_sizes_text(d->ndim, d->shape).chars, size,
                 source->left);
}

static void swap_bytes(char *data, int64_t count, int64_t size) {
  for (char *element = data; element < data + count * size; element += size) {
    for (int64_t low = 0, high = size - 1; low < high; low++, high--) {
      char byte = element[low];
      element[low] = element[high];
      element[high] = byte;
    }
  }
}

static void settle_elements(lt_array *array, const description *d) {
  if (d->swapped) swap_bytes(array->data, lt_numel(array), lt_dtype_size(d->dtype));
  for (int64_t dim = 0, stride = 1; d->fortran_order && dim < d->ndim; dim++) {
    array->strides[dim] = stride;
    stride *= lt_max(d->shape[dim], 1);
  }
}

lt_status lt_npy_read(lt_array *array, lt_npy_source *source) {
  description d = {0};
  LT_TRY(read_header(source, &d));
  LT_TRY(lt_array_new(array, d.dtype, d.ndim, d.shape));
  LT_TRY(read_exactly(source, array->data, lt_numel(array) * lt_dtype_size(d.dtype)));
  lt_normalise_bools(array);
  settle_elements(array, &d);
  return LT_OK;
}

static lt_status read_descriptor(void *file, void *buffer, int64_t size, int64_t *got) {
  return lt_read_bytes(*(int *)file, buffer, size, got);
}

lt_status lt_npy_load(lt_array *array, const char *path, bool map) {
  LT_SCOPED_FILE int file = -1;
  int64_t size;
  description d = {0};
  LT_TRY(lt_open_regular(&file, &size, path));
  lt_npy_source source = {read_descriptor, &file, size};
  LT_TRY(read_header(&source, &d));
  lt_array form = lt_array_over(NULL, d.dtype, d.ndim, d.shape);
  LT_TRY(lt_read_array(array, &form, file, size - source.left, map && !d.swapped));
  settle_elements(array, &d);
  return LT_OK;
}
