// Making keys from values and words from keys, and the way back. Included by sort_body.h.

ALWAYS_INLINE KEY TYPED(ones_if)(bool condition) { return -(KEY)condition; }

// Flipping its sign bit orders a signed integer as an unsigned one.
ALWAYS_INLINE KEY TYPED(bits_to_flip)(lt_kind kind, bool descending) {
  return TYPED(ones_if)(descending) ^ (kind == LT_KIND_SIGNED ? TOP_BIT : 0);
}

// A positive float has its sign bit flipped, and a negative one all its bits.
static bool TYPED(encode_floats)(KEY *keys, const REAL *values, int64_t n, KEY flip) {
  KEY lost = 0;
  for (int64_t i = 0; i < n; i++) {
    const REAL x = values[i];
    KEY bits;
    memcpy(&bits, &values[i], sizeof bits);
    const KEY is_negative_zero = TYPED(ones_if)(bits == TOP_BIT);
    const KEY is_nan = TYPED(ones_if)(x != x);
    bits &= ~is_negative_zero;
    const KEY ascending = bits ^ (TYPED(ones_if)((SIGNED_KEY)bits < 0) | TOP_BIT);
    keys[i] = (ascending ^ flip) | is_nan;
    lost |= is_negative_zero | is_nan;
  }
  return lost != 0;
}

static bool TYPED(encode)(void *keys, const void *values, int64_t n, lt_kind kind,
                          bool descending) {
  const KEY flip = TYPED(bits_to_flip)(kind, descending);
  if (kind == LT_KIND_FLOAT) return TYPED(encode_floats)(keys, values, n, flip);
  for (int64_t i = 0; i < n; i++) ((KEY *)keys)[i] = ((const KEY *)values)[i] ^ flip;
  return false;
}

// The highest key comes out as a NaN in either direction.
static void TYPED(decode)(void *encoded, int64_t n, lt_kind kind, bool descending) {
  KEY *keys = encoded;
  const KEY flip = TYPED(bits_to_flip)(kind, descending);
  const KEY if_float = TYPED(ones_if)(kind == LT_KIND_FLOAT);
  for (int64_t i = 0; i < n; i++) {
    const KEY ascending = keys[i] ^ flip;
    const KEY was_negative = TYPED(ones_if)((SIGNED_KEY)ascending >= 0);
    keys[i] = ascending ^ (if_float & (was_negative | TOP_BIT));
  }
}

static lt_key_range TYPED(range)(const void *given, int64_t n) {
  const KEY *keys = given;
  KEY lowest = HIGHEST_KEY;
  KEY highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = keys[i] < lowest ? keys[i] : lowest;
    highest = keys[i] > highest ? keys[i] : highest;
  }
  return (lt_key_range){.lowest = lowest, .highest = highest};
}

static void TYPED(pack)(void *words, int64_t word_size, const void *lines, int64_t count,
                        int64_t length, int64_t first, lt_packing packing) {
  const KEY *keys = lines;
  const KEY lowest = (KEY)packing.lowest;
  for (int64_t start = 0; start < count * length; start += length) {
    if (word_size == 4) {
      for (int64_t i = 0; i < length; i++) {
        const uint32_t key = (uint32_t)(keys[start + i] - lowest);
        ((uint32_t *)words)[start + i] = key << packing.position_bits | (uint32_t)(first + i);
      }
    } else {
      for (int64_t i = 0; i < length; i++) {
        const uint64_t key = (uint64_t)(keys[start + i] - lowest) >> packing.dropped_bits;
        ((uint64_t *)words)[start + i] = key << packing.position_bits | (uint64_t)(first + i);
      }
    }
  }
}

static void TYPED(unpack)(int64_t *positions, const void *words, int64_t n, int position_bits) {
  const KEY mask = ((KEY)1 << position_bits) - 1;
  for (int64_t i = 0; i < n; i++) positions[i] = (int64_t)(((const KEY *)words)[i] & mask) + 1;
}

static void TYPED(order_by_counting)(int64_t *positions, const void *line, int64_t n,
                                     lt_key_range range) {
  const KEY *keys = line;
  const KEY lowest = (KEY)range.lowest;
  const int64_t values = (int64_t)(range.highest - range.lowest) + 1;
  int64_t places[LT_COUNTED_RANGE]; // first the count of each key; then where the next one goes
  memset(places, 0, values * sizeof *places);
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) places[keys[i] - lowest]++;
  int64_t start = 0;
  for (int64_t value = 0; value < values; value++) {
    const int64_t count = places[value];
    places[value] = start;
    start += count;
  }
  LT_UNROLL
  for (int64_t i = 0; i < n; i++) positions[places[keys[i] - lowest]++] = i + 1;
}
