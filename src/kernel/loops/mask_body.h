// The mask loops for elements of ID bits, given the unsigned type BITS of that width. Included by
// mask.c.

typedef BITS __attribute__((may_alias)) TYPED(element);
#define T TYPED(element)

static void TYPED(compress)(void *packed, const void *x, int64_t step, lt_bits bits) {
  T *out = packed;
  const T *end = out + bits.count;
  for (int64_t w = 0; out < end; w++) {
    uint64_t word = bits.words[w];
    const T *part = (const T *)x + w * WORD_BITS * step;
    if (step == 1 && goes_by_bytes(word, end - out)) {
      squeeze_word((char *)out, (const char *)part, word, sizeof(T));
      out += count_bits(word);
    } else {
      for (; word != 0; word &= word - 1) *out++ = part[__builtin_ctzll(word) * step];
    }
  }
}

// Sets those of 64 contiguous elements whose bits are set. A lane picks its bit out of a byte, so
// there are at most 8 lanes.
static inline void TYPED(fill_word)(T *x, T value, uint64_t word) {
  enum { AT_ONCE = LANES < 8 ? LANES : 8 };
  typedef BITS lanes __attribute__((vector_size(AT_ONCE * sizeof(T))));
  static const BITS powers[] = {1, 2, 4, 8, 16, 32, 64, 128};
  lanes own_bit;
  memcpy(&own_bit, powers, sizeof own_bit);
  for (int at = 0; at < WORD_BITS; at += AT_ONCE) {
    const lanes is_set = (lanes)((own_bit & (BITS)(word >> at)) == own_bit);
    lanes part;
    memcpy(&part, x + at, sizeof part);
    part = (is_set & value) | (~is_set & part);
    memcpy(x + at, &part, sizeof part);
  }
}

static void TYPED(expand)(void *x, int64_t step, const void *values, int64_t value_step,
                          lt_bits bits) {
  const T *value = values;
  int64_t left = bits.count;
  for (int64_t w = 0; left > 0; w++) {
    const uint64_t word = bits.words[w];
    T *part = (T *)x + w * WORD_BITS * step;
    if (step == 1 && value_step == 0 && goes_by_bytes(word, left)) {
      TYPED(fill_word)(part, *value, word);
    } else {
      for (uint64_t rest = word; rest != 0; rest &= rest - 1) {
        part[__builtin_ctzll(rest) * step] = *value;
        value += value_step;
      }
    }
    left -= count_bits(word);
  }
}

#undef ID
#undef BITS
#undef T
