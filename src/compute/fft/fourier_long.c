// The signal is read as a matrix. Its columns are transformed, each number is turned by an angle,
// and then the rows are transformed, into the columns of the result. A real signal goes as a
// complex one of half the length, whose spectrum mixes those of its even and its odd numbers.
#include "compute/fft/fourier_long.h"

#include <inttypes.h>
#include <math.h>

#include "base/integer.h"
#include "base/memory.h"
#include "base/pool.h"

enum {
  SHORTEST = 1 << 14, // complex numbers
  LINES = 16,         // of the matrix, that go to the library at once
  FINE_TURNS = 1024,
};

typedef struct {
  double re, im;
} complex_number;

// The powers of e ^ (-2 pi i / n), each as the product of a coarse and a fine one.
typedef struct {
  const complex_number *coarse, *fine;
} turns;

typedef struct {
  lt_fft_transform transform;
  lt_fft_rows signal; // a complex one
  int64_t height, width;
  turns turns; // for twice its length
} folded_job;

static inline complex_number times(complex_number a, complex_number b) {
  return (complex_number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline complex_number turn_by(turns t, uint64_t power) {
  return times(t.coarse[power / FINE_TURNS], t.fine[power % FINE_TURNS]);
}

static void fill_turns(complex_number *table, int64_t count, double angle) {
  for (int64_t k = 0; k < count; k++)
    table[k] = (complex_number){cos(angle * (double)k), sin(angle * (double)k)};
}

static inline complex_number load(const void *numbers, int64_t k, bool is_double) {
  if (is_double) return ((const complex_number *)numbers)[k];
  const float *pair = (const float *)numbers + 2 * k;
  return (complex_number){pair[0], pair[1]};
}

static inline void store(void *numbers, int64_t k, complex_number z, bool is_double) {
  if (is_double) {
    ((complex_number *)numbers)[k] = z;
  } else {
    ((float *)numbers)[2 * k] = (float)z.re;
    ((float *)numbers)[2 * k + 1] = (float)z.im;
  }
}

lt_status lt_run_transform(lt_fft_transform transform, const lt_fft_rows *rows) {
  if (transform(rows)) return LT_OK;
  return lt_fail(LT_NO_MEMORY " for a transform of %" PRId64, rows->n);
}

static bool is_real(lt_fft_kind kind) { return kind == LT_FFT_OF_REALS || kind == LT_FFT_TO_REALS; }

// The largest factor that is at most the square root.
static int64_t height_for(int64_t n) {
  int64_t height = (int64_t)sqrt((double)n);
  while (n % height != 0) height--;
  return height;
}

bool lt_can_fold(lt_fft_kind kind, int64_t n) {
  if (is_real(kind) && n % 2 != 0) return false;
  if (is_real(kind)) n /= 2;
  return n >= SHORTEST && height_for(n) >= LINES;
}

// In place.
static lt_status transform_columns(const void *argument, int64_t begin, int64_t end) {
  const folded_job *job = argument;
  const int64_t size = job->signal.in_step;
  lt_fft_rows columns = job->signal;
  columns.rows = end - begin;
  columns.n = job->height;
  columns.in = columns.out = (char *)job->signal.in + begin * size;
  columns.in_pitch = columns.out_pitch = size;
  columns.in_step = columns.out_step = job->width * size;
  return lt_run_transform(job->transform, &columns);
}

// Turns number k of the row by k * row steps. A run shares the turn to its start.
static void turn_row(const folded_job *job, int64_t row) {
  enum { RUN = 32 };
  const bool is_double = job->signal.is_double;
  const double direction = job->signal.kind == LT_FFT_FORWARD ? 1 : -1;
  char *numbers = (char *)job->signal.in + row * job->width * job->signal.in_step;
  complex_number within[RUN];
  for (int64_t k = 0; k < RUN; k++) within[k] = turn_by(job->turns, 2 * k * row);
  for (int64_t first = 0; first < job->width; first += RUN) {
    const complex_number start = turn_by(job->turns, 2 * first * row);
    for (int64_t k = 0; k < lt_min(RUN, job->width - first); k++) {
      complex_number turn = times(start, within[k]);
      turn.im *= direction;
      store(numbers, first + k, times(load(numbers, first + k, is_double), turn), is_double);
    }
  }
}

static lt_status transform_rows(const void *argument, int64_t begin, int64_t end) {
  const folded_job *job = argument;
  const int64_t size = job->signal.in_step;
  for (int64_t row = begin; row < end; row++) turn_row(job, row);
  lt_fft_rows rows = job->signal;
  rows.rows = end - begin;
  rows.n = job->width;
  rows.in = (const char *)job->signal.in + begin * job->width * size;
  rows.in_pitch = job->width * size;
  rows.out = (char *)job->signal.out + begin * size;
  rows.out_pitch = size;
  rows.out_step = job->height * size;
  return lt_run_transform(job->transform, &rows);
}

// Goes in place between the spectrum of the pairs and that of the reals, in either direction.
// Bins k and n - k depend only on each other.
static lt_status unmix_bins(const void *argument, int64_t begin, int64_t end) {
  const folded_job *job = argument;
  const bool is_double = job->signal.is_double, is_forward = job->signal.kind == LT_FFT_FORWARD;
  void *bins = is_forward ? job->signal.out : (void *)job->signal.in;
  const int64_t n = job->signal.n;
  for (int64_t k = begin; k < end; k++) {
    complex_number a = load(bins, k, is_double);
    complex_number b = k == 0 && is_forward ? a : load(bins, n - k, is_double);
    if (k == 0 && !is_forward) a.im = b.im = 0; // as they are in any real signal
    const complex_number turn = turn_by(job->turns, k);
    const complex_number even = {(a.re + b.re) / 2, (a.im - b.im) / 2};
    const complex_number odd = times((complex_number){(a.re - b.re) / 2, (a.im + b.im) / 2},
                                     (complex_number){turn.im, is_forward ? -turn.re : turn.re});
    store(bins, n - k, (complex_number){even.re - odd.re, odd.im - even.im}, is_double);
    store(bins, k, (complex_number){even.re + odd.re, even.im + odd.im}, is_double);
  }
  return LT_OK;
}

lt_status lt_transform_folded(lt_fft_transform transform, const lt_fft_rows *row) {
  enum { BINS_AT_ONCE = 1 << 13 };
  const bool is_forward = row->kind == LT_FFT_FORWARD || row->kind == LT_FFT_OF_REALS;
  const int64_t n = is_real(row->kind) ? row->n / 2 : row->n;
  const int64_t coarse_count = 2 * n / FINE_TURNS + 1;
  LT_SCOPED complex_number *tables = NULL;
  LT_ALLOC(tables, FINE_TURNS + coarse_count);
  fill_turns(tables, FINE_TURNS, -M_PI / (double)n);
  fill_turns(tables + FINE_TURNS, coarse_count, -M_PI / (double)n * FINE_TURNS);

  folded_job job = {.transform = transform, .signal = *row, .height = height_for(n)};
  job.width = n / job.height;
  job.turns = (turns){.coarse = tables + FINE_TURNS, .fine = tables};
  job.signal.kind = is_forward ? LT_FFT_FORWARD : LT_FFT_INVERSE;
  job.signal.n = n;
  job.signal.in_step = job.signal.out_step = lt_max(row->in_step, row->out_step);
  if (row->kind == LT_FFT_TO_REALS)
    LT_TRY(lt_parallel_for(n / 2 + 1, BINS_AT_ONCE, unmix_bins, &job));
  LT_TRY(lt_parallel_for(job.width, LINES, transform_columns, &job));
  LT_TRY(lt_parallel_for(job.height, LINES, transform_rows, &job));
  if (row->kind != LT_FFT_OF_REALS) return LT_OK;
  return lt_parallel_for(n / 2 + 1, BINS_AT_ONCE, unmix_bins, &job);
}
