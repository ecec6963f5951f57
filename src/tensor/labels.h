// The names and dynamic flags of dims.
#pragma once

#include "tensor/tensor.h"

struct lt_names {
  const char *of[LT_MAX_DIMS]; // each dim's name, which points into `text`; or NULL
  char text[];                 // the names, one after another
};

static inline lt_label lt_label_of(const lt_tensor *t, int dim) {
  const char *name = t->names ? t->names->of[dim] : NULL;
  return (lt_label){.name = name, .dynamic = lt_has_dim(t->dynamic, dim)};
}

// The one setter. It takes a label for each dim, refuses a repeated name, and keeps name metadata
// only if some name is real. On failure the tensor is as it was.
lt_status lt_set_labels(lt_tensor *t, const lt_label *labels);

// For tensors of one rank. A write first sets its target's new names on another tensor, which may
// fail. It swaps them in at the end, which cannot.
static inline void lt_swap_names(lt_tensor *a, lt_tensor *b) {
  lt_names *names = a->names;
  a->names = b->names;
  b->names = names;
}

// Checks a user's text, and gives NULL for the wildcard "*".
lt_status lt_parse_name(const char **name, const char *text, size_t length);

// Merges the labels of two dims that are paired. Their names must be equal, or one a wildcard.
bool lt_unify(lt_label *label, lt_label other);

// Unifies the labels of every dim with those of a tensor of the same rank.
lt_status lt_unify_all(lt_label *labels, const lt_tensor *t);

// Whether every one of the first `ndim` dims has a real name.
bool lt_fully_named(const lt_tensor *t, int ndim);

// The dim that has this name, or -1.
int lt_dim_named(const lt_tensor *t, const char *name);

// Both give a dim from 0. A number counts from 1, or from the end, among `ndim` places.
lt_status lt_find_named_dim(int *dim, const lt_tensor *t, const char *name);
lt_status lt_find_numbered_dim(int *dim, const lt_tensor *t, int64_t number, int ndim);

// Such as "dim 2" or "dim 2 (col)".
lt_phrase lt_dim_text(const lt_tensor *t, int dim);
