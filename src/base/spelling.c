// Edit distance, where swapping two neighbours counts as one slip.
#include "base/spelling.h"

#include <string.h>

#include "base/integer.h"

enum { LONGEST = 64 }; // letters of a word that are compared

// table[i][j] is the distance between the first i letters of `a` and the first j of `b`.
static int64_t distance(const char *a, int a_length, const char *b, int b_length) {
  int64_t table[LONGEST + 1][LONGEST + 1];
  for (int i = 0; i <= a_length; i++) table[i][0] = i;
  for (int j = 0; j <= b_length; j++) table[0][j] = j;
  for (int i = 1; i <= a_length; i++) {
    for (int j = 1; j <= b_length; j++) {
      const int64_t by_insertion = lt_min(table[i - 1][j], table[i][j - 1]) + 1;
      const int64_t by_replacement = table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      const bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      int64_t best = lt_min(by_insertion, by_replacement);
      if (is_swap) best = lt_min(best, table[i - 2][j - 2] + 1);
      table[i][j] = best;
    }
  }
  return table[a_length][b_length];
}

static const char *next_word(const char *words) {
  words += strcspn(words, " ");
  return words + strspn(words, " ");
}

lt_phrase lt_nearest_word(const char *word, const char *words) {
  int length = (int)strnlen(word, LONGEST);
  int64_t best = 2 + length / 3; // a word is near only with fewer slips than this
  lt_phrase nearest = {""};
  for (; *words; words = next_word(words)) {
    int size = (int)lt_min((int64_t)strcspn(words, " "), LONGEST);
    int64_t slips = distance(word, length, words, size);
    // On a tie the alphabet decides, since the words may come in a table's order.
    const bool is_nearer =
        slips < best || (slips == best && strncmp(words, nearest.chars, size) < 0);
    if (!is_nearer || slips >= lt_max(length, size)) continue; // some letter must be right
    best = slips;
    nearest.chars[0] = '\0';
    lt_phrase_add(&nearest, "%.*s", size, words);
  }
  return nearest;
}

static bool is_among(const char *key, const char *words) {
  const size_t length = strlen(key);
  for (const char *word = words; *word; word = next_word(word))
    if (strcspn(word, " ") == length && memcmp(word, key, length) == 0) return true;
  return false;
}

// NumPy, PyTorch and pandas have other names for some of our options.
static const char *our_option(const char *key, const char *known) {
  static const struct {
    const char *theirs, *ours;
  } names[] = {
      {"keepdims", "keepdim"},        {"ddof", "correction"},        {"unbiased", "correction"},
      {"skipna", "skipnan"},          {"ascending", "descending"},   {"return_counts", "counts"},
      {"delimiter", "sep"},           {"separator", "sep"},          {"na_values", "missing"},
      {"null_values", "missing"},     {"usecols", "select"},         {"columns", "select"},
      {"skiprows", "skip"},           {"skip_rows", "skip"},         {"names", "column_names"},
      {"has_header", "header"},       {"quotechar", "quote"},        {"dtype", "types"},
      {"chunksize", "rows"},          {"mmap_mode", "mmap"},         {"handle_unknown", "unknown"},
      {"min_frequency", "min_count"}, {"max_categories", "max_size"}};
  for (int k = 0; k < LT_COUNT_OF(names); k++)
    if (strcmp(key, names[k].theirs) == 0 && is_among(names[k].ours, known)) return names[k].ours;
  return NULL;
}

lt_status lt_check_option(const char *key, const char *known) {
  if (is_among(key, known)) return LT_OK;
  if (strcmp(key, "axis") == 0 || strcmp(key, "dim") == 0)
    return lt_fail("unknown option \"%s\"; a dim is an argument, counted from 1, as in x:sum(2)",
                   key);
  const char *ours = our_option(key, known);
  if (ours) return lt_fail("unknown option \"%s\"; did you mean \"%s\"?", key, ours);
  lt_phrase nearest = lt_nearest_word(key, known);
  if (nearest.chars[0])
    return lt_fail("unknown option \"%.80s\"; did you mean \"%s\"?", key, nearest.chars);
  if (!*known) return lt_fail("unknown option \"%.80s\"; there are none", key);
  return lt_fail("unknown option \"%.80s\"; the options are: %s", key, known);
}
