// The part of libarchive that we use. It takes some milliseconds to load, so it is loaded on first
// use, with archive.so.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "base/status.h"

// clang-format off
#define LT_LIBARCHIVE_FUNCTIONS(X) \
  X(error_string) X(filter_count) X(free) \
  X(entry_new) X(entry_free) X(entry_filetype) X(entry_set_filetype) X(entry_pathname) \
  X(read_new) X(read_open) X(read_set_seek_callback) X(read_next_header) X(read_data) \
  X(read_support_filter_bzip2) X(read_support_filter_xz) X(read_support_filter_zstd) \
  X(read_support_format_empty) X(read_support_format_raw) X(read_support_format_zip) \
  X(write_new) X(write_open) X(write_header) X(write_data) X(write_close) \
  X(write_add_filter_by_name) X(write_set_filter_option) X(write_set_format_raw) \
  X(write_set_bytes_in_last_block)
// clang-format on

#define LT_LIBARCHIVE_FIELD(name) __typeof__(archive_##name) *name;
typedef struct {
  LT_LIBARCHIVE_FUNCTIONS(LT_LIBARCHIVE_FIELD)
} lt_libarchive;

lt_status lt_load_libarchive(const lt_libarchive **library);
