// The product loop of one dtype, given its ID and its C type T. Included by product.c.

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));

// Computes a block of the result, `rows` high and `vectors` wide. Both are constants in each call,
// so that the block stays in registers.
ALWAYS_INLINE void TYPED(multiply_block)(const lt_product_job *job, int64_t row, int64_t column,
                                         int rows, int vectors) {
  const T *a = (const T *)job->a.data + row * job->a.pitch;
  const T *b = (const T *)job->b.data + column;
  TYPED(vector) sums[ROWS_AT_ONCE][VECTORS_AT_ONCE] = {0};
  TYPED(vector) terms[VECTORS_AT_ONCE];
  for (int64_t k = 0; k < job->depth; k++) {
    for (int v = 0; v < vectors; v++) memcpy(&terms[v], b + v * LANES, VECTOR_BYTES);
    for (int i = 0; i < rows; i++) {
      // Subtracting zeros copies the element to every lane. Adding them would turn -0 into 0.
      const TYPED(vector) factor = a[i * job->a.pitch] - (TYPED(vector)){0};
      for (int v = 0; v < vectors; v++) sums[i][v] = MULTIPLY_ADD(factor, terms[v], sums[i][v]);
    }
    a += job->a.step;
    b += job->b.pitch;
  }
  for (int i = 0; i < rows; i++) {
    T *out = (T *)job->out.data + (row + i) * job->out.pitch + column;
    for (int v = 0; v < vectors; v++) memcpy(out + v * LANES, &sums[i][v], VECTOR_BYTES);
  }
}

// The same for one column, of a result that is narrower than a vector.
ALWAYS_INLINE void TYPED(multiply_column)(const lt_product_job *job, int64_t row, int64_t column,
                                          int rows) {
  const T *a = job->a.data;
  const T *b = job->b.data;
  T *out = job->out.data;
  T sums[ROWS_AT_ONCE] = {0};
  for (int64_t k = 0; k < job->depth; k++)
    for (int i = 0; i < rows; i++)
      sums[i] += a[(row + i) * job->a.pitch + k * job->a.step] * b[k * job->b.pitch + column];
  for (int i = 0; i < rows; i++) out[(row + i) * job->out.pitch + column] = sums[i];
}

ALWAYS_INLINE void TYPED(multiply_rows)(const lt_product_job *job, int64_t row, int rows) {
  int64_t column = 0;
  for (; column + VECTORS_AT_ONCE * LANES <= job->width; column += VECTORS_AT_ONCE * LANES)
    TYPED(multiply_block)(job, row, column, rows, VECTORS_AT_ONCE);
  for (; column < job->width && job->width >= LANES; column += LANES) {
    // The last vector is moved back to fit, and computes some columns a second time.
    const int64_t start = column + LANES <= job->width ? column : job->width - LANES;
    TYPED(multiply_block)(job, row, start, rows, 1);
  }
  for (; column < job->width; column++) TYPED(multiply_column)(job, row, column, rows);
}

static void TYPED(product)(const lt_product_job *given) {
  const lt_product_job job = *given; // a copy, which the compiler knows that no store can change
  int64_t row = 0;
  for (; row + ROWS_AT_ONCE <= job.rows; row += ROWS_AT_ONCE)
    TYPED(multiply_rows)(&job, row, ROWS_AT_ONCE);
  for (; row < job.rows; row++) TYPED(multiply_rows)(&job, row, 1);
}

#undef ID
#undef T
