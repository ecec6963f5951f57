// A matrix that is saved some rows at a time, as .npy, or as "x" in a .npz or .safetensors file.
#pragma once

#include "io/stream/output.h"
#include "io/tensors/bundle.h"

typedef enum { LT_MATRIX_NPY, LT_MATRIX_NPZ, LT_MATRIX_SAFETENSORS } lt_matrix_format;

// Initialise with LT_NO_OUTPUT, and close even after a failure.
typedef struct {
  lt_output output;
  lt_matrix_format format;
  lt_array form; // the dtype, and the shape so far
} lt_matrix_file;

enum { LT_NO_WIDTH = -1 }; // for a vector

lt_status lt_matrix_file_open(lt_matrix_file *file, const char *path, lt_matrix_format format,
                              lt_dtype dtype, int64_t width);
lt_status lt_matrix_file_add(lt_matrix_file *file, const lt_array *rows);
lt_status lt_matrix_file_commit(lt_matrix_file *file);

// In place of committing a .npy file: readies it for lt_npz_wrap, and sets the member's `file`.
lt_status lt_matrix_file_as_member(lt_matrix_file *file, lt_npy_member *member);

void lt_matrix_file_close(lt_matrix_file *file);
