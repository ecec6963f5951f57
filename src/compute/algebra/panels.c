// Each product is cut into panels, along the longer side of its result. Large panels of floats go
// to OpenBLAS, and the others to our own loops.
#include "compute/algebra/panels.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/algebra/blas.h"
#include "kernel/algebra.h"
#include "kernel/kernel.h"

enum {
  WORK_PER_PRODUCT = 16,                // in that measure, beyond multiplying and reading
  LEAST_PANEL_WORK = LT_CHUNK_WORK / 4, // that is worth another thread
  SYMMETRIC_PANEL = 48,                 // the fewest rows in a panel of a symmetric result
  SYMMETRIC_PANELS = 8,                 // enough to skip most of what is below the diagonal
  COLUMN_UNIT = 32, // a panel is a multiple of this many columns, or of a tile's rows
};

// The largest products for which our loops beat BLAS, with each instruction set.
enum {
  BASELINE_LONGEST_SIDE = 32, // of any of the three matrices
  AVX2_SHORTER_SIDE = 160,    // of the result
  AVX512_SHORTER_SIDE = 600,
};

static lt_matrices matrices_of(const lt_array *x) {
  return (lt_matrices){.data = x->data,
                       .row_stride = x->strides[x->ndim - 2],
                       .column_stride = x->strides[x->ndim - 1],
                       .stack_stride = x->ndim > 2 ? x->strides[x->ndim - 3] : 0};
}

// As BLAS needs: each row is contiguous, and rows neither overlap nor lie too far apart.
static bool is_row_major(lt_matrices x, int64_t rows, int64_t columns) {
  if (x.column_stride != 1 && columns != 1) return false;
  return rows == 1 || (x.row_stride >= columns && x.row_stride <= LT_BLAS_MAX);
}

bool lt_has_plain_matrices(const lt_array *x) {
  const int64_t rows = x->shape[x->ndim - 2];
  const int64_t columns = x->shape[x->ndim - 1];
  const lt_matrices matrices = matrices_of(x);
  const lt_matrices flipped = {.row_stride = matrices.column_stride,
                               .column_stride = matrices.row_stride};
  return is_row_major(matrices, rows, columns) || is_row_major(flipped, columns, rows);
}

// How BLAS is told where the elements of a matrix are.
typedef struct {
  enum CBLAS_TRANSPOSE transpose;
  int leading; // BLAS's "leading dimension": the stride that is not 1
} blas_layout;

static blas_layout layout_of(lt_matrices x, int64_t rows, int64_t columns) {
  if (is_row_major(x, rows, columns))
    return (blas_layout){.transpose = CblasNoTrans,
                         .leading = (int)(rows == 1 ? columns : x.row_stride)};
  return (blas_layout){.transpose = CblasTrans,
                       .leading = (int)(columns == 1 ? rows : x.column_stride)};
}

// A single product.
static void multiply_in_blas(const lt_products *p, lt_dtype dtype) {
  const blas_layout a = layout_of(p->a, p->m, p->k);
  const blas_layout b = layout_of(p->b, p->k, p->n);
  const int m = (int)p->m;
  const int n = (int)p->n;
  const int k = (int)p->k;
  const int c_stride = (int)p->c.row_stride;
  lt_blas_visit visit = {.threads = 1};
  lt_blas_enter(&visit);
  if (dtype == LT_FLOAT32)
    lt_openblas.cblas_sgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1,
                            (const float *)p->a.data, a.leading, (const float *)p->b.data,
                            b.leading, 0, (float *)p->c.data, c_stride);
  else
    lt_openblas.cblas_dgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1,
                            (const double *)p->a.data, a.leading, (const double *)p->b.data,
                            b.leading, 0, (double *)p->c.data, c_stride);
  lt_blas_leave(&visit);
}

// BLAS gains back the copies that it makes only if it uses each element often. It gains sooner
// where our loops have fewer registers, or no fused multiply-add.
static bool suits_blas(const lt_products *p, lt_dtype dtype) {
  const int64_t shorter_side = lt_min(p->m, p->n);
  if (!lt_is_float(dtype) || shorter_side == 1) return false;
  switch (lt_kernels.isa) {
  case LT_ISA_BASELINE: return lt_max(lt_max(p->m, p->n), p->k) > BASELINE_LONGEST_SIDE;
  case LT_ISA_AVX2: return shorter_side > AVX2_SHORTER_SIDE;
  default: return shorter_side > AVX512_SHORTER_SIDE;
  }
}

// One item of work is one panel.
typedef struct {
  lt_dtype dtype;
  lt_products first;         // of the stack
  lt_array a_stack, b_stack; // the leading dims
  int64_t panel;             // rows or columns in each
  int64_t panels;            // in each product
  bool is_symmetric;         // so a panel starts at the diagonal, and is then mirrored
  bool uses_blas;
  lt_products_loop loop; // ours, for when BLAS is not used
} panel_job;

// The product that gives one panel.
static lt_products panel_at(const panel_job *job, int64_t item) {
  const int64_t size = lt_dtype_size(job->dtype);
  const int64_t index = item / job->panels;
  const int64_t from = item % job->panels * job->panel;
  lt_products p = job->first;
  p.a.data += lt_offset_of(&job->a_stack, index) * size;
  p.b.data += lt_offset_of(&job->b_stack, index) * size;
  p.c.data += index * p.c.stack_stride * size;
  if (p.m >= p.n) {
    p.a.data += from * p.a.row_stride * size;
    p.c.data += from * p.n * size;
    p.m = lt_min(job->panel, p.m - from);
  } else {
    p.b.data += from * p.b.column_stride * size;
    p.c.data += from * size;
    p.n = lt_min(job->panel, p.n - from);
  }
  if (job->is_symmetric) {
    p.b.data += from * p.b.column_stride * size;
    p.c.data += from * size;
    p.n -= from;
  }
  return p;
}

// Copies what lies to the right of a panel's square on the diagonal to below that.
static void mirror(const lt_products *p, lt_dtype dtype) {
  const int64_t size = lt_dtype_size(dtype);
  const int64_t pitch = p->c.row_stride;
  if (p->n == p->m) return;
  const lt_grid right = {.data = p->c.data + p->m * size, .pitch = 1, .step = pitch};
  const lt_grid below = {.data = p->c.data + p->m * pitch * size, .pitch = pitch, .step = 1};
  lt_kernels.move[dtype](below, right, p->n - p->m, p->m);
}

// Whole products go to our loops together, as far as the last leading dim runs.
static lt_status multiply_panels(const void *argument, int64_t begin, int64_t end) {
  enum { MOST_AT_ONCE = 64 }; // so that tiny ones stay in the first-level cache
  const panel_job *job = argument;
  const lt_array *stack = &job->a_stack;
  const bool joins = job->panels == 1 && stack->ndim > 0 && !job->uses_blas;
  const int64_t run = joins ? stack->shape[stack->ndim - 1] : 1;
  int64_t item = begin;
  while (item < end) {
    lt_products p = panel_at(job, item);
    const int64_t left_in_run = run - item % run;
    p.count = lt_min(MOST_AT_ONCE, lt_min(end - item, left_in_run));
    if (job->uses_blas)
      multiply_in_blas(&p, job->dtype);
    else
      job->loop(&p);
    if (job->is_symmetric) mirror(&p, job->dtype);
    item += p.count;
  }
  return LT_OK;
}

// Short enough that an interrupt is seen soon, but not so short that it mostly copies operands.
static int64_t longest_panel(const panel_job *job) {
  const int64_t most_float_multiplies = (int64_t)1 << 33;
  const int64_t most_integer_multiplies = (int64_t)1 << 28;
  const int64_t shortest_of_floats = 512;
  const int64_t per_row = lt_min(job->first.m, job->first.n) * job->first.k;
  if (lt_is_float(job->dtype)) return lt_max(shortest_of_floats, most_float_multiplies / per_row);
  return lt_max(1, most_integer_multiplies / per_row);
}

// Whether it is a large matrix times its own transpose.
static bool is_symmetric(const lt_products *p) {
  return p->m == p->n && p->m >= 2 * SYMMETRIC_PANEL && p->a.data == p->b.data &&
         p->a.row_stride == p->b.column_stride && p->a.column_stride == p->b.row_stride;
}

// Makes enough panels to keep the threads busy, if the `work` of each product is worth that. Then
// multiplies their count until none is too long.
static void cut_into_panels(panel_job *job, int64_t work) {
  const int64_t side = lt_max(job->first.m, job->first.n);
  const int64_t threads_for_each = lt_ceil_div(lt_threads(), lt_numel(&job->a_stack));
  int64_t wanted = lt_max(1, lt_min(threads_for_each, work / LEAST_PANEL_WORK));
  if (job->is_symmetric) wanted = lt_max(wanted, lt_min(side / SYMMETRIC_PANEL, SYMMETRIC_PANELS));
  wanted *= lt_ceil_div(side, lt_capped_mul(wanted, longest_panel(job)));
  const bool has_tile_rows = job->first.m >= job->first.n && !job->uses_blas;
  const int64_t unit = has_tile_rows ? LT_TILE_ROWS : COLUMN_UNIT;
  const int64_t even_share = lt_ceil_div(side, wanted);
  job->panel = lt_ceil_div(even_share, unit) * unit;
  job->panels = lt_ceil_div(side, job->panel);
}

lt_status lt_multiply_in_panels(const lt_array *out, const lt_array *a, const lt_array *b) {
  const int leading = a->ndim - 2;
  const int64_t m = a->shape[leading];
  const int64_t k = a->shape[leading + 1];
  const int64_t n = b->shape[leading + 1];
  panel_job job = {
      .dtype = out->dtype,
      .first =
          {.a = matrices_of(a),
           .b = matrices_of(b),
           .c = {.data = out->data, .row_stride = n, .column_stride = 1, .stack_stride = m * n},
           .m = m,
           .n = n,
           .k = k},
      .a_stack = lt_only_dims(a, lt_all_dims(leading)),
      .b_stack = lt_only_dims(b, lt_all_dims(leading)),
  };
  job.is_symmetric = leading == 0 && is_symmetric(&job.first);
  job.loop = lt_algebra_loops.choose[job.dtype](&job.first);
  if (suits_blas(&job.first, job.dtype)) {
    LT_TRY(lt_blas_prepare());
    job.uses_blas = !lt_blas_is_outdated();
  }
  const int64_t moving = m * k / 2 + k * n / 2 + m * n / 2; // half an operation for each element
  const int64_t multiplying = lt_capped_mul(m * n, k) / LT_MULTIPLIES_PER_OPERATION;
  const int64_t work = lt_capped_add(multiplying, moving);
  cut_into_panels(&job, work);
  const int64_t grain = job.panels > 1 ? 1 : lt_grain(work + WORK_PER_PRODUCT);
  return lt_parallel_for(lt_numel(&job.a_stack) * job.panels, grain, multiply_panels, &job);
}
