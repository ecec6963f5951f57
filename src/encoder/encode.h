// The outputs of an encoder. Each row is written once.
#pragma once

#include "encoder/encoding.h"

// `out` is contiguous, and its last dim is the encoder's width.
lt_status lt_encode_dense(const lt_encoding *encoding, const lt_array *out);

// One row, from a field for each feature, by the same steps. On failure nothing has been written.
lt_status lt_encode_record(const lt_encoder *encoder, const lt_field *fields, const lt_array *out);

// Compressed sparse rows, counted from 0, with sorted indices and no zeros.
typedef struct {
  lt_array *starts;  // where each row's entries begin, and then where the last row's end
  lt_array *indices; // the column of each entry
  lt_array *values;
} lt_sparse_rows;

// Allocates the three, which the caller releases.
lt_status lt_encode_sparse(const lt_encoding *encoding, lt_sparse_rows out);
