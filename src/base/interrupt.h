// Ctrl-C, for the prompt. Long work looks for a request between its steps, and then fails.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"

extern struct lt_interrupts {
  atomic_bool armed;     // something may make requests
  atomic_bool requested; // by a signal handler; it stays set until the prompt clears it
  atomic_int holds;      // work is under way that must not be left half done
} lt_interrupts;

static inline lt_status lt_check_interrupt(void) {
  if (lt_interrupts.requested && lt_interrupts.holds == 0) return lt_fail("interrupted");
  return LT_OK;
}

// Gives whether it took a hold, which is what to pass to lt_end_hold.
static inline bool lt_hold_interrupts(void) {
  if (!lt_interrupts.armed) return false;
  lt_interrupts.holds++;
  return true;
}

static inline void lt_end_hold(const bool *held) {
  if (*held) lt_interrupts.holds--;
}

// Holds interrupts until the end of the scope.
#define LT_UNINTERRUPTED                                                                           \
  __attribute__((cleanup(lt_end_hold), unused)) const bool held = lt_hold_interrupts()

typedef struct {
  lt_status (*work)(const void *job, void *result);    // in the child: writes only to `result`
  lt_status (*deliver)(const void *job, void *result); // in the parent: uses what was written
  const void *job;
  size_t size; // of `result`, in bytes
} lt_killable;

// For work in another library, which looks for no requests: it runs in a child process, which a
// request kills. Sets `*ran` to false if nothing could interrupt it, or there can be no child.
lt_status lt_run_killable(const lt_killable *task, bool *ran);
