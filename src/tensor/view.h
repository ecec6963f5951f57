// The reshape family: views of a plain tensor. Dims count from 0, and have been checked; positions
// are as the user gave them.
#pragma once

#include "tensor/tensor.h"

// A view that is being put together, one dim at a time.
typedef struct {
  const lt_tensor *source;
  lt_array array; // the dims so far; it borrows the source's storage
  lt_label labels[LT_MAX_DIMS];
} lt_view;

void lt_view_start(lt_view *view, const lt_tensor *source);
void lt_view_add(lt_view *view, int64_t size, int64_t stride, lt_label label);
void lt_view_keep(lt_view *view, int from, int end); // these dims of the source
lt_status lt_view_finish(const lt_view *view, lt_tensor *result);

// These three copy if they must. One size may be -1.
lt_status lt_reshape(lt_tensor *result, const lt_tensor *x, lt_shape shape);
lt_status lt_flatten(lt_tensor *result, const lt_tensor *x, const int *dims, int count,
                     const char *name);
lt_status lt_unflatten(lt_tensor *result, const lt_tensor *x, int dim, lt_shape parts);

lt_status lt_squeeze(lt_tensor *result, const lt_tensor *x, lt_dim_set dims);
lt_status lt_unsqueeze(lt_tensor *result, const lt_tensor *x, int dim, const char *name);
lt_status lt_permute(lt_tensor *result, const lt_tensor *x, const int *order);
lt_status lt_transpose(lt_tensor *result, const lt_tensor *x, int a, int b);
lt_status lt_expand(lt_tensor *result, const lt_tensor *x, const lt_shape *shape);
lt_status lt_select(lt_tensor *result, const lt_tensor *x, int dim, int64_t position);
lt_status lt_narrow(lt_tensor *result, const lt_tensor *x, int dim, int64_t from, lt_extent length);
lt_status lt_flip(lt_tensor *result, const lt_tensor *x, lt_dim_set dims);
lt_status lt_diagonal_of(lt_tensor *result, const lt_tensor *x, int64_t above, bool varies);
lt_status lt_unfold(lt_tensor *result, const lt_tensor *x, int dim, lt_extent size, lt_extent step);
