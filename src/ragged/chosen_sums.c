// Each example is contiguous, and so is each of its rows.
#include "ragged/chosen_sums.h"

#include "kernel/kernel.h"
#include "tensor/batch.h"

lt_status lt_add_to_examples(const lt_tensor *totals, const int64_t *positions, int64_t count,
                             const lt_tensor *values, int64_t row) {
  const lt_dtype dtype = lt_dtype_of(totals);
  const lt_map_loop add = lt_kernels.map[LT_OP_add][dtype];
  LT_TRY(lt_check_counts(count, values->sizes->count));
  if (!add || lt_dtype_of(values) != dtype || lt_ndim(totals) != lt_ndim(values) + (row != 0))
    return lt_fail("the two batches do not fit");
  for (int64_t i = 0; i < count; i++) {
    const int64_t from = lt_example_start(values->sizes, i);
    const int64_t length = lt_example_start(values->sizes, i + 1) - from;
    const int64_t start = lt_example_start(totals->sizes, positions[i]);
    const int64_t room = lt_example_start(totals->sizes, positions[i] + 1) - start;
    const int64_t rows = row == 0 ? 1 : lt_example_rows(totals->sizes, positions[i]);
    if (rows * length != room || lt_abs(row) > rows)
      return lt_fail("example %" PRId64 " does not fit", i + 1);
    int64_t rows_before = 0;
    if (row > 0) rows_before = row - 1;
    if (row < 0) rows_before = rows + row;
    char *total = lt_element(&totals->array, start + rows_before * length);
    add(total, (const void *[]){total, lt_element(&values->array, from)}, length);
  }
  return LT_OK;
}
