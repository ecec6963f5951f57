// Turns Ctrl-C into an error in the user's code. The prompt asks for this; a host never gets it.
//
// A hook stops the interpreter, but compiled code calls no hooks. It does leave its trace when
// LuaJIT's profiler takes a sample, at the cost of one test for each line. So the prompt starts
// the profiler with an interval of days, and Ctrl-C shortens that until the prompt is back.
#include "base/interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "bind/call/binding.h"
#include "bind/call/errors.h"

// Where the prompt runs, for the signal handler.
static struct {
  lua_State *L;
  const lt_context *context;
  pthread_t thread;
} prompt;

static bool is_profiling(void) {
  struct sigaction current;
  sigaction(SIGPROF, NULL, &current);
  return current.sa_handler != SIG_DFL && current.sa_handler != SIG_IGN;
}

// An interval of 0 stops the samples.
static void sample_every(suseconds_t microseconds) {
  const struct timeval interval = {.tv_usec = microseconds};
  const struct itimerval timer = {.it_interval = interval, .it_value = interval};
  setitimer(ITIMER_PROF, &timer, NULL);
}

// The library's own Lua runs on, so that it can tidy up. The hook stays, so no pcall can ignore it.
static void stop_user_code(lua_State *L, lua_Debug *frame) {
  if (!lua_getinfo(L, "Sl", frame)) return;
  if (lt_is_library_source(L, prompt.context, frame->source)) return;
  lua_pushfstring(L, "%s:%d: interrupted", frame->short_src, frame->currentline);
  lua_error(L);
}

// The handler of SIGINT. The signal may reach any thread, but only the prompt's may set a hook.
static void request(int number) {
  enum { MILLISECOND = 1000 };
  if (!pthread_equal(pthread_self(), prompt.thread)) {
    pthread_kill(prompt.thread, number);
    return;
  }
  lt_interrupts.requested = true;
  lua_sethook(prompt.L, stop_user_code, LUA_MASKCOUNT, 1);
  if (is_profiling()) sample_every(MILLISECOND);
}

// Gives whether the profiler is running. System calls are not restarted, so that Ctrl-C also ends a
// read that is waiting.
static int arm(lt_call *call) {
  prompt.L = call->L;
  prompt.context = call->context;
  prompt.thread = pthread_self();
  lt_interrupts.armed = true;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = request}, NULL);
  lua_pushboolean(call->L, is_profiling());
  return 1;
}

// Gives whether there was a request.
static int clear(lt_call *call) {
  const bool was_requested = lt_interrupts.requested;
  if (was_requested) {
    sample_every(0);
    lua_sethook(prompt.L, NULL, 0, 0);
    lt_interrupts.requested = false;
    lt_interrupts.holds = 0; // in case Lua ran out of memory during a hold
  }
  lua_pushboolean(call->L, was_requested);
  return 1;
}

static int disarm(lt_call *call) {
  signal(SIGINT, SIG_DFL);
  lt_interrupts.armed = false;
  return clear(call);
}

const lt_function lt_interrupt_functions[] = {
    {"arm_interrupts", "", NULL, arm, LT_PRIVATE, 0},
    {"clear_interrupt", "", NULL, clear, LT_PRIVATE, 0},
    {"disarm_interrupts", "", NULL, disarm, LT_PRIVATE, 0},
    {0},
};
