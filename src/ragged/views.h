// The views of a batch's examples, copied into a batch. See ragged/outline.h.
#pragma once

#include "defer/defer.h"
#include "tensor/groups.h"

// `views` has a view of the first example of each group. It shows where the view lies in the
// others. With just one group, `groups->of` may be NULL. The batch and the views may be deferred.
lt_status lt_batch_of_views(lt_tensor *result, const lt_tensor *batch, const lt_groups *groups,
                            const lt_tensor *const *views, lt_timing timing);
