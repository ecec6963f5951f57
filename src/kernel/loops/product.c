// Products of matrices so small that a call to BLAS would cost more than they do.
#include <string.h>

#include "kernel/loops/isa.h"

enum { ROWS_AT_ONCE = 4 };

#ifdef FMA_FLOAT32
#define MULTIPLY_ADD(id, a, b, c) FMA_##id(a, b, c)
#else
#define MULTIPLY_ADD(id, a, b, c) ((a) * (b) + (c))
#endif

// A block of the result stays in registers while the terms go by. It is inlined for each size.
#define DEFINE_PRODUCT(id, T)                                                                      \
  typedef T vector_##id __attribute__((vector_size(VECTOR_BYTES)));                                \
  static inline __attribute__((always_inline)) void block_##id(                                    \
      const lt_product_job *p, int64_t row, int64_t column, int rows, int vectors) {               \
    const T *a = (const T *)p->a.data + row * p->a.pitch, *b = (const T *)p->b.data + column;      \
    vector_##id sums[ROWS_AT_ONCE][2] = {0}, terms[2];                                             \
    for (int64_t k = 0; k < p->depth; k++, a += p->a.step, b += p->b.pitch) {                      \
      for (int v = 0; v < vectors; v++)                                                            \
        memcpy(&terms[v], (const char *)b + v * VECTOR_BYTES, VECTOR_BYTES);                       \
      for (int i = 0; i < rows; i++)                                                               \
        for (int v = 0; v < vectors; v++)                                                          \
          sums[i][v] =                                                                             \
              MULTIPLY_ADD(id, a[i * p->a.pitch] - (vector_##id){0}, terms[v], sums[i][v]);        \
    }                                                                                              \
    for (int i = 0; i < rows; i++)                                                                 \
      for (int v = 0; v < vectors; v++)                                                            \
        memcpy((char *)((T *)p->out.data + (row + i) * p->out.pitch + column) + v * VECTOR_BYTES,  \
               &sums[i][v], VECTOR_BYTES);                                                         \
  }                                                                                                \
  static inline __attribute__((always_inline)) void rows_##id(const lt_product_job *p,             \
                                                              int64_t row, int rows) {             \
    const int64_t lanes = VECTOR_BYTES / sizeof(T);                                                \
    int64_t column = 0;                                                                            \
    for (; column + 2 * lanes <= p->width; column += 2 * lanes)                                    \
      block_##id(p, row, column, rows, 2);                                                         \
    for (; column < p->width && p->width >= lanes; column += lanes) /* the last may overlap */     \
      block_##id(p, row, column + lanes <= p->width ? column : p->width - lanes, rows, 1);         \
    for (; column < p->width; column++) {                                                          \
      T sums[ROWS_AT_ONCE] = {0};                                                                  \
      for (int64_t k = 0; k < p->depth; k++)                                                       \
        for (int i = 0; i < rows; i++)                                                             \
          sums[i] += ((const T *)p->a.data)[(row + i) * p->a.pitch + k * p->a.step] *              \
                     ((const T *)p->b.data)[k * p->b.pitch + column];                              \
      for (int i = 0; i < rows; i++)                                                               \
        ((T *)p->out.data)[(row + i) * p->out.pitch + column] = sums[i];                           \
    }                                                                                              \
  }                                                                                                \
  static void product_##id(const lt_product_job *job) {                                            \
    const lt_product_job p = *job; /* which the stores cannot change */                            \
    int64_t row = 0;                                                                               \
    for (; row + ROWS_AT_ONCE <= p.rows; row += ROWS_AT_ONCE) rows_##id(&p, row, ROWS_AT_ONCE);    \
    for (; row < p.rows; row++) rows_##id(&p, row, 1);                                             \
  }

DEFINE_PRODUCT(FLOAT32, float)
DEFINE_PRODUCT(FLOAT64, double)

INSTALLER(product) {
  table->product[LT_FLOAT32] = product_FLOAT32;
  table->product[LT_FLOAT64] = product_FLOAT64;
}
