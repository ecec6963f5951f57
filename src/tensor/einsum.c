// Gives every dim an index, and checks the sizes and names that each index stands for.
#include "tensor/einsum.h"

#include <string.h>

#include "tensor/labels.h"
#include "tensor/promote.h"

// In the order in which an implicit output lists them. The dims of "..." take the indices after.
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTERS = sizeof letters - 1 };
_Static_assert(LETTERS + LT_MAX_DIMS <= LT_INDEX_COUNT, "every dim can have an index");

static lt_phrase index_text(int index) {
  if (index >= LETTERS) return (lt_phrase){"a dim of \"...\""};
  return (lt_phrase){{'"', letters[index], '"'}};
}

static lt_status add_index(lt_indices *indices, int index) {
  LT_TRY(lt_check_rank(indices->count + 1));
  indices->of[indices->count++] = (int8_t)index;
  return LT_OK;
}

// The dims of "..." line up from the right, as in broadcasting.
static lt_status add_spare_dims(lt_indices *indices, int count) {
  for (int k = count; k > 0; k--) LT_TRY(add_index(indices, LETTERS + LT_MAX_DIMS - k));
  return LT_OK;
}

static int count_letters(const char *text, size_t length) {
  int count = 0;
  for (size_t i = 0; i < length; i++)
    if (strchr(letters, text[i])) count++;
  return count;
}

static bool ends_term(char c) { return c == '\0' || c == ',' || c == '-'; }

// Reads up to a comma, an arrow or the end. `spare` is how many dims "..." stands for here.
static lt_status parse_term(const char **at, lt_indices *indices, int spare) {
  bool had_dots = false;
  while (!ends_term(**at)) {
    const char *letter = strchr(letters, **at);
    if (letter) {
      LT_TRY(add_index(indices, (int)(letter - letters)));
      *at += 1;
    } else if (!had_dots && strncmp(*at, "...", 3) == 0) {
      LT_TRY(add_spare_dims(indices, spare));
      had_dots = true;
      *at += 3;
    } else if (**at == ' ') {
      *at += 1;
    } else {
      return lt_fail("the spec cannot be read from \"%.20s\" on; write it like \"ij,jk->ik\"", *at);
    }
  }
  return LT_OK;
}

static bool repeats_in(const lt_indices *indices, int dim) {
  for (int d = 0; d < indices->count; d++)
    if (d != dim && indices->of[d] == indices->of[dim]) return true;
  return false;
}

// An index that repeats in an operand takes a diagonal, so its dims must have one size.
static lt_status check_square(const lt_indices *indices, const lt_tensor *operand, int dim) {
  const int index = (int)indices->of[dim];
  const int64_t *shape = operand->array.shape;
  for (int other = 0; other < dim; other++)
    if (indices->of[other] == index && shape[other] != shape[dim])
      return lt_fail("%s is repeated in shape %s, which is not square there",
                     index_text(index).chars, lt_describe(operand).chars);
  return LT_OK;
}

// Counts one more use of an index, and broadcasts its size with that of the dim.
static lt_status bind_size(lt_expression *e, int index, const lt_tensor *operand, int dim) {
  const int64_t size = operand->array.shape[dim];
  const int64_t known = e->uses[index] > 0 ? e->sizes[index] : 1;
  if (size != known && size != 1 && known != 1)
    return lt_fail("%s has size %" PRId64 " in shape %s, but %" PRId64 " before it",
                   index_text(index).chars, size, lt_describe(operand).chars, known);
  e->sizes[index] = size == 1 ? known : size;
  e->uses[index]++;
  return LT_OK;
}

// Merges the size and label of each dim of the operand into those of its index.
static lt_status bind_operand(lt_expression *e, const lt_indices *indices,
                              const lt_tensor *operand) {
  for (int d = 0; d < indices->count; d++) {
    const int index = (int)indices->of[d];
    LT_TRY(check_square(indices, operand, d));
    LT_TRY(bind_size(e, index, operand, d));
    lt_label label = lt_label_of(operand, d);
    if (repeats_in(indices, d)) label.name = NULL; // a diagonal is a new dim, with no name
    if (!lt_unify(&e->labels[index], label))
      return lt_fail("%s pairs \"%s\" with \"%s\"; use rename", index_text(index).chars,
                     e->labels[index].name, label.name);
  }
  return LT_OK;
}

static lt_status parse_operand(lt_expression *e, const char **at, int k, const lt_tensor *operand) {
  const char *term = *at;
  int length = (int)strcspn(term, ",-");
  int spare = operand->array.ndim - count_letters(term, length);
  LT_TRY(parse_term(at, &e->operands[k], spare));
  if (e->operands[k].count != operand->array.ndim)
    return lt_fail("\"%.*s\" does not fit operand %d, of shape %s", length, term, k + 1,
                   lt_describe(operand).chars);
  e->spare_dims = (int)lt_max(e->spare_dims, spare);
  return bind_operand(e, &e->operands[k], operand);
}

// With no "->", the output has the dims of "...", and then the letters that are used only once.
static lt_status imply_output(lt_expression *e) {
  LT_TRY(add_spare_dims(&e->output, e->spare_dims));
  for (int index = 0; index < LETTERS; index++)
    if (e->uses[index] == 1) LT_TRY(add_index(&e->output, index));
  return LT_OK;
}

static lt_status parse_output(lt_expression *e, const char *at) {
  if (!*at) return imply_output(e);
  if (strncmp(at, "->", 2) != 0)
    return lt_fail("the spec has more terms than there are operands, or a broken arrow");
  if (e->spare_dims > 0 && !strstr(at, "...")) return lt_fail("the output needs \"...\" too");
  at += 2;
  LT_TRY(parse_term(&at, &e->output, e->spare_dims));
  if (*at) return lt_fail("the spec can have only one output");
  for (int d = 0; d < e->output.count; d++)
    if (!e->uses[e->output.of[d]] || repeats_in(&e->output, d))
      return lt_fail("%s is in the output twice, or in no operand",
                     index_text(e->output.of[d]).chars);
  return LT_OK;
}

static lt_status parse_spec(lt_expression *e, const char *spec, const lt_tensor *const *operands,
                            int count) {
  for (int k = 0; k < count; k++) {
    if (k > 0) {
      if (*spec != ',')
        return lt_fail("the spec has %d terms, but there are %d operands", k, count);
      spec++;
    }
    LT_TRY(parse_operand(e, &spec, k, operands[k]));
  }
  return parse_output(e, spec);
}

// Two dims of one name must have one size. Unless they are summed over, either may be 1 instead.
static lt_status check_shared_dim(const lt_tensor *a, int a_dim, const lt_tensor *b, int b_dim,
                                  bool is_summed) {
  const int64_t a_size = a->array.shape[a_dim];
  const int64_t b_size = b->array.shape[b_dim];
  if (a_size == b_size) return LT_OK;
  if (!is_summed && (a_size == 1 || b_size == 1)) return LT_OK;
  return lt_fail("\"%s\" has different sizes in shapes %s and %s", lt_label_of(b, b_dim).name,
                 lt_describe(a).chars, lt_describe(b).chars);
}

// Dim d of `a` has index d. A dim of `b` has the index of a's dim of that name, or else a new one.
static lt_status parse_names(lt_expression *e, const lt_tensor *a, const lt_tensor *b,
                             const char *name) {
  int summed_in_a, summed_in_b;
  LT_TRY(lt_find_named_dim(&summed_in_a, a, name));
  LT_TRY(lt_find_named_dim(&summed_in_b, b, name));
  for (int d = 0; d < a->array.ndim; d++) {
    LT_TRY(add_index(&e->operands[0], d));
    if (d != summed_in_a) LT_TRY(add_index(&e->output, d));
  }
  for (int d = 0; d < b->array.ndim; d++) {
    int shared = lt_dim_named(a, lt_label_of(b, d).name);
    if (shared >= 0) {
      LT_TRY(check_shared_dim(a, shared, b, d, d == summed_in_b));
      LT_TRY(add_index(&e->operands[1], shared));
    } else {
      const int new_index = LT_MAX_DIMS + d;
      LT_TRY(add_index(&e->operands[1], new_index));
      LT_TRY(add_index(&e->output, new_index));
    }
  }
  LT_TRY(bind_operand(e, &e->operands[0], a));
  return bind_operand(e, &e->operands[1], b);
}

lt_status lt_parse_contraction(lt_expression *e, const lt_contraction *contraction) {
  const lt_tensor *const *operands = contraction->operands;
  *e = (lt_expression){0};
  if (contraction->spec) return parse_spec(e, contraction->spec, operands, contraction->count);
  return parse_names(e, operands[0], operands[1], contraction->name);
}

lt_shape lt_shape_of_expression(const lt_expression *e) {
  lt_shape shape = {.ndim = e->output.count};
  for (int d = 0; d < shape.ndim; d++) {
    shape.sizes[d] = e->sizes[e->output.of[d]];
    shape.labels[d] = e->labels[e->output.of[d]];
  }
  return shape;
}

lt_status lt_contract(lt_tensor *result, const lt_contraction *contraction) {
  const int count = contraction->count;
  lt_expression e;
  LT_TRY(lt_parse_contraction(&e, contraction));
  const lt_shape shape = lt_shape_of_expression(&e);
  const lt_array *arrays[LT_MOST_TERMS];
  for (int k = 0; k < count; k++) arrays[k] = &contraction->operands[k]->array;
  LT_TRY(lt_tensor_new(result, lt_common_dtype(contraction->operands, count), &shape));
  return lt_sum_of_products(&result->array, &e.output, arrays, e.operands, count, e.sizes);
}
