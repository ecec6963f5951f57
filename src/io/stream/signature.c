// A signature counts only where no CSV file could start with it.
#include "io/stream/signature.h"

#include <string.h>

#include "base/integer.h"
#include "frame/number.h"
#include "io/stream/json.h"

#define SPREADSHEET "a spreadsheet; save the sheet as CSV first"
#define TORCH7 "a .t7 file; use T.load"
#define PICKLE "a Python pickle; save its data as CSV, Parquet or .npy first"
#define ARCHIVE(name) "a " name " archive; unpack it first"

// The length of a literal counts its zero bytes too.
#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct {
  size_t offset;
  const char *bytes;
  size_t length;
  const char *kind;
  lt_packing packing;
} signature;

static const signature packings[] = {
    {0, BYTES("\x1f\x8b"), .packing = LT_GZIP},
    {4, BYTES("1AY&SY"), .packing = LT_BZIP2},       // the first block, after "BZh" and a digit
    {4, BYTES("\x17rE8P\x90"), .packing = LT_BZIP2}, // or the end, if it is empty
    {0, BYTES("\3757zXZ\0"), .packing = LT_XZ},
    {0, BYTES("\x28\xb5\x2f\xfd"), .packing = LT_ZSTD},
    {0, BYTES("P*M\x18"), .packing = LT_ZSTD}, // a frame to skip, with which pzstd starts
    {0, BYTES("PK\3\4"), .packing = LT_ZIP},
};

static const signature signatures[] = {
    {0, BYTES("PK\5\6"), .kind = "an empty ZIP archive"},
    {0, BYTES("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), .kind = SPREADSHEET},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), .kind = ARCHIVE("7z")},
    {0, BYTES("Rar!\x1a\x07"), .kind = ARCHIVE("RAR")},
    {257, BYTES("ustar\0"), .kind = ARCHIVE("tar")},
    {257, BYTES("ustar  \0"), .kind = ARCHIVE("tar")},
    {0, BYTES("\x04\x22\x4d\x18"), .kind = "compressed with lz4; decompress it first"},
    {0, BYTES("PAR1\x15"), .kind = LT_PARQUET_KIND},
    {0, BYTES("\x93NUMPY"), .kind = "a .npy file; use T.load"},
    {4, BYTES("\0\0\0\0{\""), .kind = "a .safetensors file; use T.load"},
    {0, BYTES("\3\0\0\0\1\0\0\0"), .kind = TORCH7},
    {0, BYTES("\4\0\0\0\1\0\0\0"), .kind = TORCH7},
    {0, BYTES("\x80\4\x95"), .kind = PICKLE},
    {0, BYTES("\x80\5\x95"), .kind = PICKLE},
    {0, BYTES("ARROW1\0\0"), .kind = "an Arrow or Feather file; save it as Parquet or CSV first"},
    {0, BYTES("SQLite format 3\0"), .kind = "an SQLite database; export a table as CSV first"},
    {0, BYTES("\x89HDF\r\n"), .kind = "an HDF5 file; save its data as CSV or .npy first"},
    {0, BYTES("version https://git-lfs."),
     .kind = "a Git LFS pointer, not the data; run git lfs pull"},
    {0, BYTES("%PDF-1."), .kind = "a PDF document, not a table"},
};

static bool matches(const signature *s, const char *bytes, size_t size) {
  return size >= s->offset + s->length && memcmp(bytes + s->offset, s->bytes, s->length) == 0;
}

lt_packing lt_packing_of(const char *bytes, size_t size) {
  for (int k = 0; k < LT_COUNT_OF(packings); k++)
    if (matches(&packings[k], bytes, size)) return packings[k].packing;
  return LT_UNPACKED;
}

const char *lt_packing_name(lt_packing packing) {
  static const char *const names[] = {"none", "gzip", "bzip2", "xz", "zstd", "ZIP"};
  return names[packing];
}

const char *lt_binary_kind(const char *bytes, size_t size) {
  if (lt_packing_of(bytes, size) != LT_UNPACKED) return LT_PACKED_TWICE;
  for (int k = 0; k < LT_COUNT_OF(signatures); k++)
    if (matches(&signatures[k], bytes, size)) return signatures[k].kind;
  return NULL;
}

const char *lt_zip_kind(const char *name) {
  if (strcmp(name, "[Content_Types].xml") == 0 || strcmp(name, "mimetype") == 0) return SPREADSHEET;
  const char *extension = strrchr(name, '.');
  return extension && strcmp(extension, ".npy") == 0 ? "a .npz file; use T.load" : NULL;
}

// A header such as [id],[name] is no JSON, and nor is a row that only starts with some.
static bool is_json(const char *text, size_t size, bool is_all) {
  enum { LONGEST_CUT_TOKEN = 16 }; // a number or a word that the end of the sample may have cut
  json_error_t error;
  const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
  LT_SCOPED_JSON json_t *value = json_loadb(text, size, flags, &error);
  const size_t end = (size_t)error.position;
  if (!value) return !is_all && end + LONGEST_CUT_TOKEN >= size;
  return end == size || text[end] == '\n' || text[end] == '\r';
}

static bool starts_with(const char *text, size_t size, const char *word) {
  return size >= strlen(word) && lt_is_word(text, strlen(word), word);
}

const char *lt_text_kind(const char *text, size_t size) {
  const bool is_all = size < LT_SIGNATURE_BYTES;
  while (size > 0 && (*text == ' ' || *text == '\n' || *text == '\r')) {
    text++;
    size--;
  }
  if (size > 0 && (*text == '{' || *text == '[') && is_json(text, size, is_all))
    return LT_JSON_KIND;
  if (starts_with(text, size, "<!doctype html") || starts_with(text, size, "<html"))
    return "a web page";
  if (starts_with(text, size, "<?xml ")) return "XML";
  return NULL;
}
