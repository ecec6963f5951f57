// What a file's first bytes show: that it is compressed, or that it is not the table of text that
// it was taken for.
#pragma once

#include <stddef.h>

typedef enum { LT_UNPACKED, LT_GZIP, LT_BZIP2, LT_XZ, LT_ZSTD, LT_ZIP } lt_packing;

enum { LT_PACKING_BYTES = 10 }; // of a file's start, which show its packing

lt_packing lt_packing_of(const char *bytes, size_t size);

// As libarchive spells it.
const char *lt_packing_name(lt_packing packing);

// The next two take this much of a file's start, or all of a shorter file.
enum { LT_SIGNATURE_BYTES = 4096 };

// For a binary format, what it is and what to do, to follow "it is"; or NULL.
const char *lt_binary_kind(const char *bytes, size_t size);

// For a format of text, which has been decoded, what it is; or NULL.
const char *lt_text_kind(const char *text, size_t size);

// As lt_binary_kind, for a ZIP archive that has a file of this name.
const char *lt_zip_kind(const char *name);

#define LT_PARQUET_KIND "a Parquet file; use T.read_parquet"
#define LT_JSON_KIND "JSON (use T.read_jsonl)"
#define LT_PACKED_TWICE "compressed twice; decompress it once first"
