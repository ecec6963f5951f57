// Files that are replaced whole or not at all, and streams that are simply written to.
#pragma once

#include "io/stream/destination.h"
#include "io/stream/file.h"

// For a file, a temporary one beside its destination. Unless it is committed, closing removes it.
// Where the system allows, it has no name until then, so that not even a kill can leave it behind.
typedef struct {
  int descriptor;
  bool is_stream;                // standard output, a pipe or a device
  int64_t unsynced;              // bytes written since the disk was last set to work
  char temporary[PATH_MAX + 32]; // empty while it has no name
  lt_destination destination;
} lt_output;

#define LT_SCOPED_OUTPUT __attribute__((cleanup(lt_output_close)))
#define LT_NO_OUTPUT                                                                               \
  { .descriptor = -1 }

lt_status lt_output_open(lt_output *output, const char *path);

// The same for a format that goes back to finish its start, which a stream does not allow.
lt_status lt_output_open_file(lt_output *output, const char *path);

lt_status lt_output_write(lt_output *output, const void *bytes, int64_t size);

// Writes only the visible elements, in row-major order.
lt_status lt_output_elements(lt_output *output, const lt_array *array);

// Syncs a file, and renames it over the destination.
lt_status lt_output_commit(lt_output *output);
void lt_output_close(lt_output *output);

// All of the above, for some bytes.
lt_status lt_write_file(const char *path, const void *bytes, int64_t size);
