// The one-hot operations. Each output is contiguous, and is not touched unless the input is valid.
#pragma once

#include "compute/canvas.h"
#include "compute/pick/ids.h"

// A row for each id.
lt_status lt_one_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule, lt_ink ink);

// A row for each run of ids: along their last dim, or of the lengths in `lens`.
lt_status lt_multi_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule);
lt_status lt_segment_one_hot(const lt_array *out, const lt_array *lens, const lt_array *ids,
                             const lt_id_rule *rule);

// The first `leading` dims of x are rows. The rest are columns, one for each of `lens`.
lt_status lt_batch_one_hot(const lt_array *out, const lt_array *x, int leading,
                           const lt_array *lens, const lt_array *values);
lt_status lt_batch_bucket_one_hot(const lt_array *out, const lt_array *x, int leading,
                                  const lt_array *lens, const lt_array *bounds, bool skip_nan);
