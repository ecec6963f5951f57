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
#define COMPRESSED(name) "compressed with " name "; decompress it first, since only gzip is read"

// The length of a literal counts its zero bytes too.
#define BYTES(literal) literal, sizeof(literal) - 1

typedef struct {
  size_t offset;
  const char *bytes;
  size_t length;
  const char *mention; // text that must also be somewhere in the start, or NULL
  const char *kind;
} signature;

static const signature signatures[] = {
    {0, BYTES("PK\3\4"), "[Content_Types].xml", SPREADSHEET},
    {0, BYTES("PK\3\4"), "xl/", SPREADSHEET},
    {0, BYTES("PK\3\4"), "opendocument.spreadsheet", SPREADSHEET},
    {0, BYTES("PK\3\4"), ".npy", "a .npz file; use T.load"},
    {0, BYTES("PK\3\4"), NULL,
     "a ZIP archive, or a spreadsheet such as .xlsx; unpack it, or save the sheet as CSV"},
    {0, BYTES("PK\5\6"), NULL, "an empty ZIP archive"},
    {0, BYTES("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), NULL, SPREADSHEET},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), NULL, ARCHIVE("7z")},
    {0, BYTES("Rar!\x1a\x07"), NULL, ARCHIVE("RAR")},
    {257, BYTES("ustar\0"), NULL, ARCHIVE("tar")},
    {257, BYTES("ustar  \0"), NULL, ARCHIVE("tar")},
    {0, BYTES("BZh"), "1AY&SY", COMPRESSED("bzip2")},
    {0, BYTES("\3757zXZ\0"), NULL, COMPRESSED("xz")},
    {0, BYTES("\x28\xb5\x2f\xfd"), NULL, COMPRESSED("zstd")},
    {0, BYTES("\x04\x22\x4d\x18"), NULL, COMPRESSED("lz4")},
    {0, BYTES("PAR1\x15"), NULL, "a Parquet file; use T.read_parquet"},
    {0, BYTES("\x93NUMPY"), NULL, "a .npy file; use T.load"},
    {4, BYTES("\0\0\0\0{\""), NULL, "a .safetensors file; use T.load"},
    {0, BYTES("\3\0\0\0\1\0\0\0"), NULL, TORCH7},
    {0, BYTES("\4\0\0\0\1\0\0\0"), NULL, TORCH7},
    {0, BYTES("\x80\4\x95"), NULL, PICKLE},
    {0, BYTES("\x80\5\x95"), NULL, PICKLE},
    {0, BYTES("\x1f\x8b\x08"), NULL, "compressed with gzip twice; decompress it once first"},
    {0, BYTES("ARROW1\0\0"), NULL, "an Arrow or Feather file; save it as Parquet or CSV first"},
    {0, BYTES("SQLite format 3\0"), NULL, "an SQLite database; export a table as CSV first"},
    {0, BYTES("\x89HDF\r\n"), NULL, "an HDF5 file; save its data as CSV or .npy first"},
    {0, BYTES("%PDF-1."), NULL, "a PDF document, not a table"},
};

static bool matches(const signature *s, const char *bytes, size_t size) {
  if (size < s->offset + s->length || memcmp(bytes + s->offset, s->bytes, s->length) != 0)
    return false;
  return !s->mention || memmem(bytes, size, s->mention, strlen(s->mention));
}

const char *lt_binary_kind(const char *bytes, size_t size) {
  for (int k = 0; k < LT_COUNT_OF(signatures); k++)
    if (matches(&signatures[k], bytes, size)) return signatures[k].kind;
  return NULL;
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
  if (size > 0 && (*text == '{' || *text == '[') && is_json(text, size, is_all)) return "JSON";
  if (starts_with(text, size, "<!doctype html") || starts_with(text, size, "<html"))
    return "a web page";
  if (starts_with(text, size, "<?xml ")) return "XML";
  return NULL;
}
