// Most strings are not wanted, and a sieve on their length and last bytes shows that at once.
#include "frame/text/membership.h"

#include "base/hash.h"
#include "base/pool.h"

enum { SIEVE_BITS = 13 };

typedef struct {
  bool *is_wanted;
  const lt_strings *strings;
  const lt_dictionary *wanted;
  bool may_be_wanted[1 << SIEVE_BITS];
} search;

// For a padded string. Ids and paths differ more at their ends than at their starts.
static inline uint64_t mesh_of(lt_string text) {
  uint64_t word;
  const size_t kept = text.length < sizeof word ? text.length : sizeof word;
  memcpy(&word, text.bytes + text.length - kept, sizeof word);
  word = kept == 0 ? 0 : word << 8 * (sizeof word - kept);
  return ((word + text.length) * LT_GOLDEN_RATIO) >> (64 - SIEVE_BITS);
}

static lt_status search_some(const void *argument, int64_t begin, int64_t end) {
  const search *job = argument;
  const lt_strings strings = *job->strings;
  bool *is_wanted = job->is_wanted;
  for (int64_t k = begin; k < end; k++) {
    const lt_string text = lt_strings_at(&strings, k);
    is_wanted[k] = job->may_be_wanted[mesh_of(text)] && lt_dictionary_find(job->wanted, text) != 0;
  }
  return LT_OK;
}

lt_status lt_find_wanted(bool *is_wanted, const lt_strings *strings, const lt_dictionary *wanted) {
  search job = {.is_wanted = is_wanted, .strings = strings, .wanted = wanted};
  for (int64_t k = 0; k < wanted->strings.count; k++)
    job.may_be_wanted[mesh_of(lt_strings_at(&wanted->strings, k))] = true;
  return lt_parallel_for(strings->count, lt_grain(4), search_some, &job);
}
