// Convolutions in which each output channel reads just one input channel.
#pragma once

#include "layers/windows.h"

// Whether lt_filter_channels takes it. `weights` has the shape {outputs, channels / groups, ...}.
bool lt_can_filter(const lt_window *window, const lt_array *weights, const lt_array *x);

// The arrays are contiguous, and have one float dtype. `biases` may be NULL.
lt_status lt_filter_channels(const lt_array *out, const lt_array *x, const lt_array *weights,
                             const double *biases, const lt_window *window);
