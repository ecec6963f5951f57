// Plans searches, and labels counts. A dim whose size depends on values is dynamic.
#include "tensor/search.h"

#include "compute/count/bucket.h"
#include "compute/count/count.h"
#include "compute/map.h"
#include "compute/order/unique.h"
#include "compute/pick/lookup.h"
#include "tensor/plan.h"

// Gives a result for each element of x, from all of `table`. A Lua number is first rounded to a
// float table's dtype, so that 0.1 is found in a float32 table.
static lt_status search(lt_tensor *result, lt_run run, const void *args, lt_dtype dtype,
                        const lt_tensor *x, const lt_tensor *table) {
  LT_SCOPED_TENSOR lt_tensor rounded = {0};
  const lt_tensor *sought = x;
  if (x->weak && lt_is_float(lt_dtype_of(table))) {
    LT_TRY(lt_clone(&rounded, x, lt_dtype_of(table)));
    sought = &rounded;
  }
  lt_plan plan;
  lt_plan_start(&plan, run, args, dtype);
  plan.weak = x->weak;
  lt_plan_operand(&plan, sought, 0);
  lt_plan_operand(&plan, table, LT_WHOLE);
  LT_TRY(lt_plan_loop(&plan));
  return lt_plan_execute(&plan, result);
}

static lt_status run_searchsorted(const void *tie, const lt_array *out, const lt_array *operands) {
  return lt_search_sorted(out, &operands[0], &operands[1], *(const lt_tie *)tie);
}

lt_status lt_searchsorted(lt_tensor *result, const lt_tensor *sorted, const lt_tensor *x,
                          lt_tie tie) {
  LT_TRY(lt_check_vector(sorted, "sorted"));
  return search(result, run_searchsorted, &tie, LT_INT64, x, sorted);
}

static lt_status run_look_up(const void *must_find, const lt_array *out, const lt_array *operands) {
  return lt_look_up(out, &operands[0], &operands[1], *(const bool *)must_find);
}

lt_status lt_look_up_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *keys,
                            lt_dtype dtype, bool must_find) {
  return search(result, run_look_up, &must_find, dtype, x, keys);
}

// For a vector or a matrix.
static lt_status label_first_dim(lt_tensor *t, bool dynamic) {
  const lt_label labels[2] = {{.dynamic = dynamic}};
  return lt_set_labels(t, labels);
}

lt_status lt_unique_tensor(lt_tensor *values, lt_tensor *counts, const lt_tensor *x) {
  LT_TRY(lt_unique(&values->array, counts ? &counts->array : NULL, &x->array));
  LT_TRY(label_first_dim(values, true));
  return counts ? label_first_dim(counts, true) : LT_OK;
}

lt_status lt_nonzero_tensor(lt_tensor *result, const lt_tensor *x) {
  LT_TRY(lt_nonzero(&result->array, &x->array));
  return label_first_dim(result, true);
}

lt_status lt_bincount_tensor(lt_tensor *result, const lt_tensor *ids, lt_extent n, int64_t base) {
  LT_TRY(lt_bincount(&result->array, &ids->array, &(lt_id_rule){.base = base, .count = n.size}));
  return label_first_dim(result, n.varies);
}

lt_status lt_histogram_tensor(lt_tensor *counts, lt_tensor *edges, const lt_tensor *x,
                              const lt_tensor *given, lt_extent bins) {
  if (given) {
    LT_TRY(lt_check_vector(given, "bins, as edges,"));
    bins = (lt_extent){.size = given->array.shape[0] - 1, .varies = given->dynamic != 0};
  }
  if (bins.size < 1) return lt_fail("there must be at least one bin, between two edges");
  if (given) {
    LT_TRY(lt_array_clone(&edges->array, &given->array, lt_dtype_of(given)));
  } else {
    LT_TRY(
        lt_vector_new(&edges->array, lt_real_dtype(lt_dtype_of(x)), lt_capped_add(bins.size, 1)));
    LT_TRY(lt_fill_even_edges(&edges->array, &x->array));
  }
  LT_TRY(lt_vector_new(&counts->array, LT_INT64, bins.size));
  LT_TRY(lt_fill_histogram(&counts->array, &x->array, &edges->array));
  LT_TRY(label_first_dim(edges, bins.varies));
  return label_first_dim(counts, bins.varies);
}
