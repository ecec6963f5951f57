// A .npy file is a magic string, a version, a Python dict that describes the array, and its bytes.
#include "io/tensors/npy.h"

#include <stdio.h>
#include <string.h>

#include "frame/string.h"
#include "io/stream/output.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are written as memory holds them");

static const char magic[] = "\x93NUMPY";
static const char kind_letters[] = {
    [LT_KIND_BOOL] = 'b', [LT_KIND_UNSIGNED] = 'u', [LT_KIND_SIGNED] = 'i', [LT_KIND_FLOAT] = 'f'};

enum {
  MAGIC_SIZE = sizeof magic - 1,
  VERSION_SIZE = 2, // a major and a minor number
  ALIGNMENT = 64,   // of the elements in the file
  LONGEST_HEADER = 1 << 16,
};

// Such as <f8, or <U12 for strings.
static lt_phrase code_of(const lt_array *array, bool is_text) {
  const int64_t element_size = lt_dtype_size(array->dtype);
  lt_phrase code = {{element_size == 1 ? '|' : '<'}};
  if (is_text)
    lt_phrase_add(&code, "%c%" PRId64, element_size == 1 ? 'S' : 'U',
                  array->shape[array->ndim - 1]);
  else
    lt_phrase_add(&code, "%c%" PRId64, kind_letters[lt_dtype_kind(array->dtype)], element_size);
  return code;
}

// Such as {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }. Gives its length.
static int write_dict(char *text, const lt_array *array, bool is_text) {
  const int ndim = array->ndim - is_text;
  int used = sprintf(text, "{'descr': '%.24s', 'fortran_order': False, 'shape': (",
                     code_of(array, is_text).chars);
  for (int d = 0; d < ndim; d++)
    used += sprintf(text + used, "%s%" PRId64, d > 0 ? ", " : "", array->shape[d]);
  if (ndim == 1) text[used++] = ','; // Python writes a tuple of one as (3,)
  return used + sprintf(text + used, "), }");
}

// Gives the size of a version 1 header, which any array of ours fits in.
static int write_header(char *header, const lt_array *array, bool is_text) {
  const uint8_t version[VERSION_SIZE] = {1, 0};
  uint16_t text_length; // of the dict, its padding and a newline
  const int text_start = MAGIC_SIZE + VERSION_SIZE + sizeof text_length;
  int used = text_start + write_dict(header + text_start, array, is_text);
  while ((used + 1) % ALIGNMENT != 0) header[used++] = ' ';
  header[used++] = '\n';
  text_length = (uint16_t)(used - text_start);
  memcpy(header, magic, MAGIC_SIZE);
  memcpy(header + MAGIC_SIZE, version, VERSION_SIZE);
  memcpy(header + MAGIC_SIZE + VERSION_SIZE, &text_length, sizeof text_length);
  return used;
}

lt_status lt_npy_header(char *header, int *size, const lt_array *array, bool is_text) {
  if (array->dtype == LT_BFLOAT16)
    return lt_fail("NumPy has no bfloat16; convert it with to(\"float32\"), or use .safetensors");
  *size = write_header(header, array, is_text);
  return LT_OK;
}

lt_status lt_npy_save(const char *path, const lt_array *array) {
  char header[LT_NPY_HEADER_ROOM];
  int size;
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_npy_header(header, &size, array, false));
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(lt_output_write(&output, header, size));
  LT_TRY(lt_output_elements(&output, array));
  return lt_output_commit(&output);
}

// What a header says.
typedef struct {
  lt_dtype dtype;
  bool is_text;
  int64_t width; // of each string, which becomes the last dim
  bool big_endian;
  bool fortran_order; // the first dim varies fastest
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
  const char quote = (*at)[-1];
  const char *end = strchr(*at, quote);
  if (!end) return false;
  *text = (lt_phrase){""};
  lt_phrase_add(text, "%.*s", (int)(end - *at), *at);
  *at = end + 1;
  return true;
}

static lt_status damaged(void) { return lt_fail("its header is damaged"); }

static bool take_size(const char **at, int64_t *size) {
  if (!lt_is_digit(**at)) return false;
  *size = 0;
  while (lt_is_digit(**at)) {
    *size = lt_capped_add(lt_capped_mul(*size, 10), **at - '0');
    *at += 1;
  }
  take(at, "L"); // Python 2's long integers
  return true;
}

// A code is a kind and a size in bytes, such as "f8".
static bool is_code_of(const char *code, lt_dtype dtype) {
  if (dtype == LT_BFLOAT16) return false; // "f2" is float16
  return code[0] == kind_letters[lt_dtype_kind(dtype)] && code[1] == '0' + lt_dtype_size(dtype) &&
         code[2] == '\0';
}

static lt_status parse_dtype(const char **at, description *header) {
  lt_phrase text;
  if (take(at, "[")) return lt_fail("it holds a structured array, which has no dtype here");
  if (!take_string(at, &text)) return damaged();
  const char *code = text.chars;
  header->big_endian = code[0] == '>';
  if (code[0] != '\0' && strchr("<>|=", code[0])) code++; // past the byte order
  if (code[0] == 'O') return lt_fail("it holds pickled Python objects, and a load never runs code");
  header->is_text = code[0] == 'U' || code[0] == 'S';
  if (header->is_text) {
    const char *width = code + 1;
    header->dtype = code[0] == 'U' ? LT_UINT32 : LT_UINT8;
    return take_size(&width, &header->width) && !*width ? LT_OK : damaged();
  }
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    if (is_code_of(code, dtype)) {
      header->dtype = dtype;
      return LT_OK;
    }
  }
  return lt_fail("NumPy's dtype '%.20s' has no equivalent here", text.chars);
}

static lt_status parse_shape(const char **at, description *header) {
  if (!take(at, "(")) return damaged();
  header->ndim = 0;
  while (!take(at, ")")) {
    if (header->ndim == LT_MAX_DIMS) return lt_fail("it has more than %d dims", LT_MAX_DIMS);
    if (!take_size(at, &header->shape[header->ndim])) return damaged();
    header->ndim++;
    if (!take(at, ",") && **at != ')') return damaged();
  }
  return lt_check_shape(header->ndim, header->shape);
}

static lt_status parse_order(const char **at, description *header) {
  if (take(at, "True"))
    header->fortran_order = true;
  else if (take(at, "False"))
    header->fortran_order = false;
  else
    return damaged();
  return LT_OK;
}

// The dict has these three keys, in any order, and no others.
static lt_status parse_dict(const char *at, description *header) {
  bool has_dtype = false;
  bool has_shape = false;
  bool has_order = false;
  if (!take(&at, "{")) return damaged();
  while (!take(&at, "}")) {
    lt_phrase key;
    if (!take_string(&at, &key) || !take(&at, ":")) return damaged();
    if (strcmp(key.chars, "descr") == 0) {
      LT_TRY(parse_dtype(&at, header));
      has_dtype = true;
    } else if (strcmp(key.chars, "shape") == 0) {
      LT_TRY(parse_shape(&at, header));
      has_shape = true;
    } else if (strcmp(key.chars, "fortran_order") == 0) {
      LT_TRY(parse_order(&at, header));
      has_order = true;
    } else {
      return damaged();
    }
    take(&at, ",");
  }
  return has_dtype && has_shape && has_order ? LT_OK : damaged();
}

static lt_status read_exactly(lt_npy_source *source, void *buffer, int64_t size) {
  int64_t got;
  LT_TRY(source->read(source->file, buffer, size, &got));
  source->left -= got;
  return got == size ? LT_OK : lt_fail("it is cut short");
}

// Reads the magic string, the version, and the length of the text that follows them.
static lt_status read_text_length(lt_npy_source *source, uint32_t *length) {
  uint8_t start[MAGIC_SIZE + VERSION_SIZE];
  if (source->left < (int64_t)sizeof start) return lt_fail("it is too short to be a .npy file");
  LT_TRY(read_exactly(source, start, sizeof start));
  if (memcmp(start, magic, MAGIC_SIZE) != 0) return lt_fail("it is not a .npy file");
  int version = start[MAGIC_SIZE];
  if (version < 1 || version > 3)
    return lt_fail(".npy version %d is not known; 1 to 3 are", version);
  *length = 0; // version 1 has only the low two bytes
  return read_exactly(source, length, version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
}

static lt_status add_dim_for_width(description *header) {
  if (header->ndim == LT_MAX_DIMS)
    return lt_fail("its strings have more than %d dims", LT_MAX_DIMS - 1);
  header->shape[header->ndim++] = header->width;
  return lt_check_shape(header->ndim, header->shape);
}

// Also checks that the source is long enough to hold the elements.
static lt_status read_header(lt_npy_source *source, description *header) {
  uint32_t length;
  LT_TRY(read_text_length(source, &length));
  if (length > LONGEST_HEADER) return lt_fail("its header is longer than %d bytes", LONGEST_HEADER);
  LT_SCOPED char *text = NULL;
  LT_ALLOC(text, length + 1);
  LT_TRY(read_exactly(source, text, length));
  text[length] = '\0';
  LT_TRY(parse_dict(text, header));
  if (header->is_text) LT_TRY(add_dim_for_width(header));
  int64_t size = lt_product(header->ndim, header->shape) * lt_dtype_size(header->dtype);
  if (size <= source->left) return LT_OK;
  return lt_fail("it is cut short: %s of shape %s needs %" PRId64 " bytes, and it has %" PRId64,
                 lt_dtype_name(header->dtype), lt_sizes_text(header->ndim, header->shape).chars,
                 size, source->left);
}

static void swap_bytes(char *data, int64_t count, int64_t size) {
  for (char *element = data; element < data + count * size; element += size) {
    for (int64_t low = 0; low < size / 2; low++) {
      const int64_t high = size - 1 - low;
      char byte = element[low];
      element[low] = element[high];
      element[high] = byte;
    }
  }
}

// A string's characters stay together.
static void use_fortran_strides(lt_array *array, const description *header) {
  int64_t stride = header->is_text ? lt_max(header->width, 1) : 1;
  for (int d = 0; d < array->ndim - header->is_text; d++) {
    array->strides[d] = stride;
    stride *= lt_max(array->shape[d], 1);
  }
}

// The elements were read as if they were little-endian and in row-major order.
static void apply_file_order(lt_array *array, const description *header) {
  if (header->big_endian) swap_bytes(array->data, lt_numel(array), lt_dtype_size(header->dtype));
  if (header->fortran_order) use_fortran_strides(array, header);
}

lt_status lt_npy_read(lt_array *array, bool *is_text, lt_npy_source *source) {
  description header = {0};
  LT_TRY(read_header(source, &header));
  LT_TRY(lt_array_new(array, header.dtype, header.ndim, header.shape));
  LT_TRY(read_exactly(source, array->data, lt_numel(array) * lt_dtype_size(header.dtype)));
  lt_normalise_bools(array);
  apply_file_order(array, &header);
  *is_text = header.is_text;
  return LT_OK;
}

static lt_status read_descriptor(void *file, void *buffer, int64_t size, int64_t *got) {
  return lt_read_bytes(*(int *)file, buffer, size, got);
}

lt_status lt_npy_load(lt_array *array, bool *is_text, const char *path, bool map) {
  LT_SCOPED_FILE int file = -1;
  int64_t file_size;
  LT_TRY(lt_open_regular(&file, &file_size, path));
  lt_npy_source source = {.read = read_descriptor, .file = &file, .left = file_size};
  description header = {0};
  LT_TRY(read_header(&source, &header));
  const int64_t header_size = file_size - source.left;
  lt_array form = lt_array_over(NULL, header.dtype, header.ndim, header.shape);
  LT_TRY(lt_read_array(array, &form, file, header_size, map && !header.big_endian));
  apply_file_order(array, &header);
  *is_text = header.is_text;
  return LT_OK;
}
