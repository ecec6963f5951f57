// Every byte of every file of text is checked here. So loops that can be vectorised pass the usual
// runs, and utf8proc is shown only the rest.
#include "frame/utf8.h"

#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

#include "base/integer.h"
#include "base/pool.h"

enum { RUN = 256, FIRST_BEYOND_ASCII = 0x80 };

// The loop has no early exit, so that it can be vectorised.
static bool is_ascii(const uint8_t *bytes, size_t count) {
  uint8_t bits = 0;
  for (size_t k = 0; k < count; k++) bits |= bytes[k];
  return bits < FIRST_BEYOND_ASCII;
}

// Whether a run that starts between characters is valid, up to any last one that it cuts, and has
// none of four bytes. The two bytes before it must be readable.
static bool has_only_short_characters(const uint8_t *bytes) {
  uint8_t faults = 0;
  for (int k = 0; k < RUN; k++) {
    const uint8_t byte = bytes[k];
    const uint8_t before = bytes[k - 1];
    const uint8_t must_continue = (before >= 0xc0) | (bytes[k - 2] >= 0xe0);
    const uint8_t continues = (byte & 0xc0) == 0x80;
    const uint8_t is_too_long = ((byte & 0xfe) == 0xc0) | ((before == 0xe0) & (byte < 0xa0));
    const uint8_t is_surrogate = (before == 0xed) & (byte >= 0xa0);
    faults |= (must_continue ^ continues) | is_too_long | is_surrogate | (byte >= 0xf0);
  }
  return !faults;
}

// The place of the next byte that is not ASCII, or `end`.
static size_t skip_ascii(const uint8_t *bytes, size_t at, size_t end) {
  uint64_t word;
  while (at + sizeof word <= end) {
    memcpy(&word, bytes + at, sizeof word);
    const uint64_t high_bits = word & 0x8080808080808080U;
    if (high_bits) return at + __builtin_ctzll(high_bits) / 8;
    at += sizeof word;
  }
  while (at < end && bytes[at] < FIRST_BEYOND_ASCII) at++;
  return at;
}

size_t lt_utf8_prefix(const char *text, size_t length, bool *beyond_ascii) {
  const uint8_t *bytes = (const uint8_t *)text;
  size_t at = 0;
  while (at < length) {
    const size_t run_end = length - at > RUN ? at + RUN : length;
    if (is_ascii(bytes + at, run_end - at)) {
      at = run_end;
    } else if (at >= 2 && run_end - at == RUN && has_only_short_characters(bytes + at)) {
      const size_t start = at;
      at = run_end - 1; // and back to the start of the last character, which is checked below
      while (lt_continues_character(text[at])) at--;
      if (!is_ascii(bytes + start, at - start)) *beyond_ascii = true;
    }
    while (at < run_end) { // the last character may end beyond the run
      at = skip_ascii(bytes, at, run_end);
      if (at == run_end) break;
      utf8proc_int32_t code;
      const utf8proc_ssize_t size =
          utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(length - at), &code);
      if (size <= 0) return at;
      *beyond_ascii = true;
      at += size;
    }
  }
  return length;
}

enum { PIECES = 16 };

// A part of a long text, which a thread checks.
typedef struct {
  const char *text;
  size_t length;
  size_t valid;
  bool beyond_ascii;
} piece;

static lt_status check_pieces(const void *job, int64_t begin, int64_t end) {
  piece *pieces = *(piece *const *)job;
  for (int64_t k = begin; k < end; k++) {
    bool beyond_ascii = false; // neighbours would fight over the piece's own
    pieces[k].valid = lt_utf8_prefix(pieces[k].text, pieces[k].length, &beyond_ascii);
    pieces[k].beyond_ascii = beyond_ascii;
  }
  return LT_OK;
}

// Moves a place on to the start of a character, if the text is valid there.
static size_t next_start(const char *text, size_t at, size_t length) {
  const size_t last = (size_t)lt_min((int64_t)at + LT_LONGEST_CHARACTER - 1, (int64_t)length);
  while (at < last && lt_continues_character(text[at])) at++;
  return at;
}

size_t lt_utf8_prefix_on_threads(const char *text, size_t length, bool *beyond_ascii) {
  if (length < LT_CHUNK_WORK) return lt_utf8_prefix(text, length, beyond_ascii);
  piece pieces[PIECES];
  size_t start = 0;
  for (int k = 0; k < PIECES; k++) {
    const size_t end = next_start(text, length * (k + 1) / PIECES, length);
    pieces[k] = (piece){.text = text + start, .length = end - start};
    start = end;
  }
  piece *job = pieces;
  lt_parallel_run(PIECES, 1, check_pieces, &job);
  size_t valid = 0;
  for (int k = 0; k < PIECES; k++) {
    valid += pieces[k].valid;
    if (pieces[k].beyond_ascii) *beyond_ascii = true;
    if (pieces[k].valid < pieces[k].length) break;
  }
  return valid;
}
