// Readers for the bindings that take batches; see lt_batch_function. Each leaves the call to be run
// on each example if it meets a batch with no examples, or with another number than the earlier
// ones.
#pragma once

#include "bind/args/arguments.h"
#include "ragged/outline.h"

// Notes the number of examples of a tensor that was read in some other way, and gives it back.
const lt_tensor *lt_note_examples(lt_call *call, const lt_tensor *t);

// That number. Some argument that has been read must be a batch.
int64_t lt_example_count(lt_call *call);

// As lt_arg_tensor_or_batch.
const lt_tensor *lt_arg_ragged(lt_call *call, int index);
const lt_tensor *const *lt_arg_ragged_list(lt_call *call, int index, int64_t *count);

// A batch of scalars, or what lt_arg_scalar takes, as a tensor of rank 0.
const lt_tensor *lt_arg_each_scalar(lt_call *call, int index);

// A whole number, or a batch of them. A size is not negative.
lt_each lt_arg_each(lt_call *call, int index);
lt_each lt_arg_each_size(lt_call *call, int index);

// A list of such sizes. One that came from a batch has a dynamic label.
lt_outline lt_arg_outline(lt_call *call, int index);
