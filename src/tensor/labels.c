// The rules of names, and how messages show them.
#include "tensor/labels.h"

#include <string.h>

static bool same_name(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

static lt_status check_names_differ(const lt_label *labels, int ndim) {
  for (int d = 0; d < ndim; d++) {
    if (!labels[d].name) continue;
    for (int other = 0; other < d; other++)
      if (same_name(labels[other].name, labels[d].name))
        return lt_fail("dims %d and %d would both be named \"%s\"; rename one", other + 1, d + 1,
                       labels[d].name);
  }
  return LT_OK;
}

static lt_status copy_names(lt_names **names, const lt_label *labels, int ndim) {
  int64_t text_size = 0;
  for (int d = 0; d < ndim; d++)
    if (labels[d].name) text_size += (int64_t)strlen(labels[d].name) + 1;
  LT_TRY(check_names_differ(labels, ndim));
  *names = lt_alloc((int64_t)sizeof(lt_names) + text_size, 1);
  if (!*names) return LT_ERROR;
  char *text = (*names)->text;
  for (int d = 0; d < ndim; d++) {
    if (labels[d].name) {
      (*names)->of[d] = text;
      text = stpcpy(text, labels[d].name) + 1;
    } else {
      (*names)->of[d] = NULL;
    }
  }
  return LT_OK;
}

lt_status lt_set_labels(lt_tensor *t, const lt_label *labels) {
  const int ndim = lt_ndim(t);
  lt_dim_set dynamic = t->sizes ? t->sizes->uneven : 0;
  bool has_names = false;
  for (int d = 0; d < ndim; d++) {
    if (labels[d].dynamic) dynamic |= lt_dim_bit(d);
    if (labels[d].name) has_names = true;
  }
  lt_names *names = NULL;
  if (has_names) LT_TRY(copy_names(&names, labels, ndim));
  if (t->names) lt_release(t->names); // last, because the labels may borrow from it
  t->names = names;
  t->dynamic = dynamic;
  return LT_OK;
}

static bool is_identifier(const char *text, size_t length) {
  static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (length == 0 || strspn(text, allowed) != length) return false;
  bool starts_with_digit = text[0] >= '0' && text[0] <= '9';
  return !starts_with_digit;
}

lt_status lt_parse_name(const char **name, const char *text, size_t length) {
  bool is_wildcard = length == 1 && text[0] == '*';
  *name = is_wildcard ? NULL : text;
  if (is_wildcard || is_identifier(text, length)) return LT_OK;
  return lt_fail("\"%.80s\" is not a valid name: use letters, digits and _, and do not start with "
                 "a digit; \"*\" leaves a dim unnamed",
                 text);
}

bool lt_unify(lt_label *label, lt_label other) {
  if (label->name && other.name && !same_name(label->name, other.name)) return false;
  if (other.name) label->name = other.name;
  label->dynamic |= other.dynamic;
  return true;
}

lt_status lt_unify_all(lt_label *labels, const lt_tensor *t) {
  for (int d = 0; d < lt_ndim(t); d++)
    if (!lt_unify(&labels[d], lt_label_of(t, d)))
      return lt_fail("dim %d is named both \"%s\" and \"%s\"; use rename or align_to", d + 1,
                     labels[d].name, lt_label_of(t, d).name);
  return LT_OK;
}

bool lt_fully_named(const lt_tensor *t, int ndim) {
  for (int d = 0; d < ndim; d++)
    if (!lt_label_of(t, d).name) return false;
  return true;
}

int lt_dim_named(const lt_tensor *t, const char *name) {
  for (int d = 0; d < lt_ndim(t); d++)
    if (same_name(lt_label_of(t, d).name, name)) return d;
  return -1;
}

lt_status lt_find_named_dim(int *dim, const lt_tensor *t, const char *name) {
  *dim = lt_dim_named(t, name);
  if (*dim >= 0) return LT_OK;
  return lt_fail("no dim is named \"%.80s\" in shape %s", name, lt_describe(t).chars);
}

lt_status lt_find_numbered_dim(int *dim, const lt_tensor *t, int64_t number, int ndim) {
  if (number == 0) return lt_fail("dim 0 does not exist; dims count from 1");
  if (number > ndim || number < -ndim)
    return lt_fail("dim %" PRId64 " does not exist in shape %s", number, lt_describe(t).chars);
  *dim = (int)(number > 0 ? number - 1 : ndim + number);
  return LT_OK;
}

lt_phrase lt_dim_text(const lt_tensor *t, int dim) {
  const char *name = lt_label_of(t, dim).name;
  lt_phrase text = {""};
  lt_phrase_add(&text, "dim %d", dim + 1);
  if (name) lt_phrase_add(&text, " (%s)", name);
  return text;
}

lt_phrase lt_describe_as(const lt_tensor *t, const int64_t *sizes) {
  lt_phrase text = {"{"};
  for (int d = 0; d < lt_ndim(t); d++) {
    const char *name = lt_label_of(t, d).name;
    if (d > 0) lt_phrase_add(&text, ", ");
    if (name) lt_phrase_add(&text, "%s = ", name);
    lt_phrase_add(&text, "%" PRId64, sizes[d]);
  }
  lt_phrase_add(&text, "}");
  return text;
}

lt_phrase lt_describe(const lt_tensor *t) { return lt_describe_as(t, lt_sizes_of(t)); }
