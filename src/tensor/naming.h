// Views that set names, or order dims by them.
#pragma once

#include "tensor/tensor.h"

// Names as a user listed them, where "..." may stand for some dims.
typedef struct {
  int count;                      // of names, without the "..."
  int ellipsis;                   // how many names come before it, or -1
  const char *names[LT_MAX_DIMS]; // NULL for a wildcard
} lt_name_list;

// These two take batches.
lt_status lt_relabel(lt_tensor *result, const lt_tensor *x, const lt_label *labels);
lt_status lt_refine_names(lt_tensor *result, const lt_tensor *x, const lt_name_list *list);

// A name that x lacks, or a wildcard, gives a new dim of size 1.
lt_status lt_align_to(lt_tensor *result, const lt_tensor *x, const lt_name_list *list);
