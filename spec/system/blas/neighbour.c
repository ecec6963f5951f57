// Stands for a host that multiplies matrices with OpenBLAS on a thread of its own.
#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { N = 300 };

static pthread_t thread;
static atomic_bool must_stop;
static long rounds, wrong;
static double ones[N * N], product[N * N];

static void *multiply(void *unused) {
  for (int i = 0; i < N * N; i++) ones[i] = 1;
  do {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, ones, N, ones, N, 0, product,
                N);
    for (int i = 0; i < N * N; i++) wrong += product[i] != N;
    rounds++;
  } while (!must_stop);
  return unused;
}

int neighbour_start(void) { return pthread_create(&thread, NULL, multiply, NULL); }

// Gives the count of its products, or -1 if any was wrong.
int neighbour_stop(void) {
  must_stop = true;
  pthread_join(thread, NULL);
  return wrong ? -1 : (int)rounds;
}
