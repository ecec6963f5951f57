// The transform of one long signal, which is folded into a matrix so that it can use the lanes of
// vectors, and threads.
#pragma once

#include "base/status.h"
#include "compute/fft/transforms.h"

lt_status lt_run_transform(lt_fft_transform transform, const lt_fft_rows *rows);

// Whether the length is long enough, and has two factors that are.
bool lt_can_fold(lt_fft_kind kind, int64_t n);

// `row` has just one, whose numbers are contiguous. Its input is overwritten.
lt_status lt_transform_folded(lt_fft_transform transform, const lt_fft_rows *row);
