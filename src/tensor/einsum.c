// Gives every dim an index, and checks the sizes and names that each index stands for.
#include "tensor/einsum.h"

#include <string.h>

#include "tensor/labels.h"
#include "tensor/promote.h"

// In the order in which an implicit output lists them. The dims of "..." take the indices after.
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTERS = sizeof letters - 1 };
_Static_assert(LETTERS + LT_MAX_DIMS <= LT_INDEX_COUNT, "every dim can have an index");

typedef struct {
  lt_indices operands[LT_MOST_TERMS], output;
  int64_t sizes[LT_INDEX_COUNT];
  lt_label labels[LT_INDEX_COUNT];
  int uses[LT_INDEX_COUNT];
  int spare_dims; // the most that any "..." stands for
} expression;

static lt_phrase index_text(int index) {
  lt_phrase text = {"a dim of \"...\""};
  if (index < LETTERS) text = (lt_phrase){{'"', letters[index], '"'}};
  return text;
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
  for (size_t i = 0; i < length; i++) count += strchr(letters, text[i]) != NULL;
  return count;
}

// Reads up to a comma, an arrow or the end. `spare` is how many dims "..." stands for here.
static lt_status parse_term(const char **at, lt_indices *indices, int spare) {
  for (bool had_dots = false; **at && **at != ',' && **at != '-'; ++*at) {
    if (strchr(letters, **at)) {
      LT_TRY(add_index(indices, (int)(strchr(letters, **at) - letters)));
    } else if (!had_dots && strncmp(*at, "...", 3) == 0) {
      LT_TRY(add_spare_dims(indices, spare));
      had_dots = true;
      *at += 2;
    } else if (**at != ' ') {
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

// A diagonal is a new dim, so the names of the dims that make it have no say.
static lt_status bind_operand(expression *e, const lt_indices *indices, const lt_tensor *operand) {
  for (int d = 0; d < indices->count; d++) {
    int index = (int)indices->of[d];
    int64_t size = operand->array.shape[d], known = e->uses[index]++ ? e->sizes[index] : 1;
    bool diagonal = repeats_in(indices, d);
    for (int other = 0; other < d; other++)
      if (indices->of[other] == index && operand->array.shape[other] != size)
        return lt_fail("%s is repeated in shape %s, which is not square there",
                       index_text(index).chars, lt_describe(operand).chars);
    if (size != known && size != 1 && known != 1)
      return lt_fail("%s has size %" PRId64 " in shape %s, but %" PRId64 " before it",
                     index_text(index).chars, size, lt_describe(operand).chars, known);
    e->sizes[index] = size == 1 ? known : size;
    lt_label label = {diagonal ? NULL : lt_label_of(operand, d).name,
                      lt_label_of(operand, d).dynamic};
    if (!lt_unify(&e->labels[index], label))
      return lt_fail("%s pairs \"%s\" with \"%s\"; use rename", index_text(index).chars,
                     e->labels[index].name, label.name);
  }
  return LT_OK;
}

static lt_status parse_operand(expression *e, const char **at, int k, const lt_tensor *operand) {
  const char *term = *at;
  int length = (int)strcspn(term, ",-"), spare = operand->array.ndim - count_letters(term, length);
  LT_TRY(parse_term(at, &e->operands[k], spare));
  if (e->operands[k].count != operand->array.ndim)
    return lt_fail("\"%.*s\" does not fit operand %d, of shape %s", length, term, k + 1,
                   lt_describe(operand).chars);
  e->spare_dims = (int)lt_max(e->spare_dims, spare);
  return bind_operand(e, &e->operands[k], operand);
}

static lt_status imply_output(expression *e) {
  LT_TRY(add_spare_dims(&e->output, e->spare_dims));
  for (int index = 0; index < LETTERS; index++)
    if (e->uses[index] == 1) LT_TRY(add_index(&e->output, index));
  return LT_OK;
}

static lt_status parse_output(expression *e, const char *at) {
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

static lt_status evaluate(lt_tensor *result, const expression *e, const lt_tensor *const *operands,
                          int count) {
  lt_shape shape = {.ndim = e->output.count};
  for (int d = 0; d < shape.ndim; d++) {
    shape.sizes[d] = e->sizes[e->output.of[d]];
    shape.labels[d] = e->labels[e->output.of[d]];
  }
  const lt_array *arrays[LT_MOST_TERMS];
  for (int k = 0; k < count; k++) arrays[k] = &operands[k]->array;
  LT_TRY(lt_tensor_new(result, lt_common_dtype(operands, count), &shape));
  return lt_sum_of_products(&result->array, &e->output, arrays, e->operands, count, e->sizes);
}

lt_status lt_einsum(lt_tensor *result, const char *spec, const lt_tensor *const *operands,
                    int count) {
  expression e = {0};
  for (int k = 0; k < count; k++) {
    if (k > 0 && *spec++ != ',')
      return lt_fail("the spec has %d terms, but there are %d operands", k, count);
    LT_TRY(parse_operand(&e, &spec, k, operands[k]));
  }
  LT_TRY(parse_output(&e, spec));
  return evaluate(result, &e, operands, count);
}

lt_status lt_contract(lt_tensor *result, const lt_tensor *a, const lt_tensor *b, const char *name) {
  int in_a, in_b;
  LT_TRY(lt_find_named_dim(&in_a, a, name));
  LT_TRY(lt_find_named_dim(&in_b, b, name));
  expression e = {0};
  for (int d = 0; d < a->array.ndim; d++) {
    LT_TRY(add_index(&e.operands[0], d));
    if (d != in_a) LT_TRY(add_index(&e.output, d));
  }
  for (int d = 0; d < b->array.ndim; d++) {
    int shared = lt_dim_named(a, lt_label_of(b, d).name);
    int64_t size = b->array.shape[d], other = shared < 0 ? size : a->array.shape[shared];
    if (size != other && (d == in_b || (size != 1 && other != 1)))
      return lt_fail("\"%s\" has different sizes in shapes %s and %s", lt_label_of(b, d).name,
                     lt_describe(a).chars, lt_describe(b).chars);
    LT_TRY(add_index(&e.operands[1], shared >= 0 ? shared : LT_MAX_DIMS + d));
    if (shared < 0) LT_TRY(add_index(&e.output, LT_MAX_DIMS + d));
  }
  LT_TRY(bind_operand(&e, &e.operands[0], a));
  LT_TRY(bind_operand(&e, &e.operands[1], b));
  return evaluate(result, &e, (const lt_tensor *[]){a, b}, 2);
}
