// The state of interrupts, and child processes that they can kill.
#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct lt_interrupts lt_interrupts;

// What the child shares with its parent.
typedef struct {
  lt_status status;
  char message[512];
  _Alignas(64) char result[];
} outcome;

static _Noreturn void work_as_child(const lt_killable *task, outcome *shared) {
  signal(SIGINT, SIG_DFL);
  lt_status status = task->work(task->job, shared->result);
  snprintf(shared->message, sizeof shared->message, "%s", lt_message());
  shared->status = status;
  _exit(0);
}

static lt_status await_child(const lt_killable *task, pid_t child, outcome *shared) {
  do {
    if (lt_check_interrupt() != LT_OK) kill(child, SIGKILL);
  } while (waitpid(child, NULL, 0) < 0 && errno == EINTR);
  LT_TRY(lt_check_interrupt());
  if (shared->status != LT_OK) return lt_fail("%s", shared->message);
  return task->deliver(task->job, shared->result);
}

lt_status lt_run_killable(const lt_killable *task, bool *ran) {
  *ran = false;
  if (!lt_interrupts.armed || lt_interrupts.holds > 0) return LT_OK;
  const size_t size = sizeof(outcome) + task->size;
  outcome *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return LT_OK;
  // This stands unless the child lives to replace it.
  *shared =
      (outcome){.status = LT_ERROR, .message = "the process that was computing it was killed"};
  const pid_t child = fork();
  if (child == 0) work_as_child(task, shared);
  *ran = child > 0;
  const lt_status status = *ran ? await_child(task, child, shared) : LT_OK;
  munmap(shared, size);
  return status;
}
