// How a window slides over an image, for convolutions and pools.
#pragma once

#include "kernel/layers.h"
#include "layers/layers.h"

// Side 0 goes down the rows of x, and side 1 across its columns. Where the window does not fit, it
// takes no positions.
lt_slide lt_slide_over(const lt_window *window, const lt_array *x, int side);

// Gives the shape of x with the positions of the window in place of its last dims.
lt_status lt_measure_positions(lt_shape *shape, const lt_window *window, const lt_tensor *x);
