// The outputs of an encoder. Each row is written once.
#pragma once

#include "compute/algebra/sparse.h"
#include "encoder/encoding.h"

// `out` is contiguous, and its last dim is the encoder's width.
lt_status lt_encode_dense(const lt_encoding *encoding, const lt_array *out);

// One row, by the same steps. There is a field for each feature, and then for each input of any
// recipe. Those of derived columns are overwritten. On failure nothing has been written to `out`.
lt_status lt_encode_record(const lt_encoder *encoder, lt_field *fields, const lt_array *out);

// Allocates the three, which the caller releases. The indices are sorted, and there are no zeros.
lt_status lt_encode_sparse(const lt_encoding *encoding, lt_sparse_rows out);
