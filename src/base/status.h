// How the core reports failure: a status to return, and a message kept for the calling thread.
#pragma once

typedef enum {
  LT_OK,
  LT_ERROR,
  // This call cannot take its batches whole. Nothing was written: run it on each example.
  LT_PER_EXAMPLE,
} lt_status;

#define LT_MUST_CHECK __attribute__((warn_unused_result))
#define LT_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

void lt_set_message(const char *format, ...) LT_PRINTF(1);
const char *lt_message(void);

// Each thread calls this when it starts. The C library allocates a thread's message on first use,
// and aborts if it cannot. So that first use must not be to report a lack of memory.
void lt_reserve_message(void);

// Every message about a lack of memory has these words, by which the dispatcher knows it.
#define LT_NO_MEMORY "not enough memory"

// A macro, so that the compiler sees that a failing path never gives LT_OK.
#define lt_fail(...) (lt_set_message(__VA_ARGS__), LT_ERROR)

#define LT_TRY(call)                                                                               \
  do {                                                                                             \
    lt_status tried = (call);                                                                      \
    if (tried != LT_OK) return tried;                                                              \
  } while (0)

// A phrase for a message. It is returned by value, so `describe(x).chars` can be an argument.
typedef struct {
  char chars[240];
} lt_phrase;

// Appends to the phrase, and drops what does not fit.
void lt_phrase_add(lt_phrase *phrase, const char *format, ...) LT_PRINTF(2);
