// Sorting networks, for a few keys. Included by sort_body.h.

// Processors compare signed integers, so a vector holds keys with their top bits flipped.
typedef SIGNED_KEY VECTOR __attribute__((vector_size(VECTOR_BYTES)));

ALWAYS_INLINE VECTOR TYPED(spread)(KEY key) { return (VECTOR){0} + (SIGNED_KEY)(key ^ TOP_BIT); }

ALWAYS_INLINE VECTOR TYPED(load)(const KEY *keys) {
  VECTOR v;
  memcpy(&v, keys, sizeof v);
  return v ^ (SIGNED_KEY)TOP_BIT;
}

// How many bytes of `n` keys fall in a row of a network.
ALWAYS_INLINE int64_t TYPED(bytes_in_row)(int64_t n, int row) {
  return lt_max(0, lt_min(KEY_LANES, n - row * KEY_LANES)) * (int64_t)sizeof(KEY);
}

// Leaves the lower of each pair of lanes in `low`, and the higher in `high`.
ALWAYS_INLINE void TYPED(order)(VECTOR *low, VECTOR *high) {
  const VECTOR a = *low;
  const VECTOR b = *high;
#if VECTOR_BYTES == 64
  // Intel's processors have one unit for a minimum or a maximum, and two for logic.
  enum { XOR_OF_THREE = 0x96 };
  *low = (VECTOR)FOR_KEYS(min_epi)((__m512i)a, (__m512i)b);
  *high = (VECTOR)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)*low, XOR_OF_THREE);
#elif VECTOR_BYTES == 32 && KEY_BITS == 32
  *low = (VECTOR)_mm256_min_epi32((__m256i)a, (__m256i)b);
  *high = (VECTOR)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
  const VECTOR change = (a ^ b) & (a > b);
  *low = a ^ change;
  *high = b ^ change;
#endif
}

// Orders each key with the one whose place differs in the bits of `partner`. Places run down the
// rows first, so that most steps need no shuffle: a key's place is lane * rows + row.
ALWAYS_INLINE void TYPED(network_step)(VECTOR *v, int rows, int partner) {
  const int row_bits = partner % rows;
  const int lane_bits = partner / rows;
  const VECTOR lanes = LANE_NUMBERS(VECTOR);
  const VECTOR across = lanes ^ lane_bits;
  // Of each pair of lanes, this picks the earlier from one vector and the later from another.
  const VECTOR later_from_second = lanes + ((lanes > across) & KEY_LANES);
  LT_UNROLL_FULLY
  for (int row = 0; row < rows; row++) {
    const int other = row ^ row_bits;
    if (other < row) continue;
    VECTOR low = v[row];
    VECTOR high = SHUFFLE(v[other], v[other], across);
    TYPED(order)(&low, &high);
    const VECTOR for_other = SHUFFLE(high, low, later_from_second);
    v[other] = SHUFFLE(for_other, for_other, across);
    v[row] = SHUFFLE(low, high, later_from_second);
  }
}

// Puts the keys at even positions first, and those at odd ones after them.
ALWAYS_INLINE void TYPED(unzip)(VECTOR *v, int rows) {
  const VECTOR even = LANE_NUMBERS(VECTOR) * 2;
  const VECTOR odd = even + 1;
  VECTOR unzipped[NETWORK_ROWS];
  LT_UNROLL_FULLY
  for (int k = 0; k < rows / 2; k++) {
    unzipped[k] = SHUFFLE(v[2 * k], v[2 * k + 1], even);
    unzipped[rows / 2 + k] = SHUFFLE(v[2 * k], v[2 * k + 1], odd);
  }
  LT_UNROLL_FULLY
  for (int row = 0; row < rows; row++) v[row] = unzipped[row];
}

// Batcher's bitonic sort, of at most `rows` vectors of keys. `rows` is a constant power of 2.
ALWAYS_INLINE void TYPED(network)(KEY *to, const KEY *from, int64_t n, int rows) {
  const words highest_keys = ~(words){0};
  VECTOR v[NETWORK_ROWS];
  LT_UNROLL_FULLY
  for (int row = 0; row < rows; row++) {
    const words keys =
        load_first(from + row * KEY_LANES, TYPED(bytes_in_row)(n, row), highest_keys);
    v[row] = (VECTOR)keys ^ (SIGNED_KEY)TOP_BIT;
  }

  const int merges = __builtin_ctz(rows * KEY_LANES);
  LT_UNROLL_FULLY
  for (int merge = 0; merge < merges; merge++) {
    TYPED(network_step)(v, rows, (2 << merge) - 1);
    // clang unrolls this loop before the outer one, so its bounds must not depend on `merge`.
    LT_UNROLL_FULLY
    for (int bit = merges - 1; bit >= 0; bit--)
      if (bit < merge) TYPED(network_step)(v, rows, 1 << bit);
  }

  // Together these transpose the keys, from the order of their places to that of memory.
  const int unzips = __builtin_ctz(KEY_LANES);
  LT_UNROLL_FULLY
  for (int k = 0; k < unzips; k++) TYPED(unzip)(v, rows);
  LT_UNROLL_FULLY
  for (int row = 0; row < rows; row++) {
    const VECTOR keys = v[row] ^ (SIGNED_KEY)TOP_BIT;
    store_first(to + row * KEY_LANES, TYPED(bytes_in_row)(n, row), (words)keys);
  }
}

// `to` may be `from`.
static void TYPED(sort_few)(KEY *to, const KEY *from, int64_t n) {
  if (n <= 2 * KEY_LANES)
    TYPED(network)(to, from, n, 2);
  else if (n <= 4 * KEY_LANES)
    TYPED(network)(to, from, n, 4);
  else if (n <= NETWORK_KEYS / 2)
    TYPED(network)(to, from, n, NETWORK_ROWS / 2);
  else
    TYPED(network)(to, from, n, NETWORK_ROWS);
}

// One key from each of several lines. It fills two cache lines.
typedef struct {
  VECTOR vectors[2 * LT_CACHE_LINE / VECTOR_BYTES];
} TYPED(row);

// Orders rows i and i + distance, for each i in alternate runs of `run` rows from `first`.
ALWAYS_INLINE void TYPED(order_rows)(TYPED(row) * rows, int n, int first, int run, int distance) {
  for (int i = first; i + distance < n; i++) {
    if ((i & run) != first) continue;
    for (int k = 0; k < LT_COUNT_OF(rows->vectors); k++)
      TYPED(order)(&rows[i].vectors[k], &rows[i + distance].vectors[k]);
  }
}

// Batcher's merge exchange, which takes any count of rows.
static void TYPED(sort_columns)(TYPED(row) * rows, int n) {
  const int longest_run = 1 << (31 - __builtin_clz(n - 1)); // the highest power of 2 below n
  for (int run = longest_run; run > 0; run /= 2) {
    TYPED(order_rows)(rows, n, 0, run, run);
    for (int reach = longest_run; reach > run; reach /= 2)
      TYPED(order_rows)(rows, n, run, run, reach - run);
  }
}

static inline void TYPED(flip_top_bits)(TYPED(row) * rows, int64_t n) {
  for (int64_t i = 0; i < n; i++)
    for (int k = 0; k < LT_COUNT_OF(rows->vectors); k++) rows[i].vectors[k] ^= (SIGNED_KEY)TOP_BIT;
}

// Short lines are put side by side, so that each has a lane to itself.
static void TYPED(sort_lines)(void *lines, int64_t count, int64_t length) {
  enum { WIDTH = sizeof(TYPED(row)) / sizeof(KEY) };
  if (length < 2) return;
  union {
    TYPED(row) rows[LT_FEW_KEYS];
    KEY keys[LT_FEW_KEYS][WIDTH];
  } tile;
  memset(&tile, 0, length * sizeof *tile.rows);
  const lt_move_loop move = lt_kernels.move[sizeof(KEY) == 4 ? LT_UINT32 : LT_UINT64];
  const lt_grid columns = {.data = tile.keys, .pitch = 1, .step = WIDTH};
  for (int64_t first = 0; first < count; first += WIDTH) {
    const lt_grid rows = {.data = (KEY *)lines + first * length, .pitch = length, .step = 1};
    const int64_t width = lt_min(WIDTH, count - first);
    move(columns, rows, width, length);
    TYPED(flip_top_bits)(tile.rows, length);
    TYPED(sort_columns)(tile.rows, (int)length);
    TYPED(flip_top_bits)(tile.rows, length);
    move(rows, columns, width, length);
  }
}
