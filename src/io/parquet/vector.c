// Numbers are copied as they are. Strings are looked up in the column's pool.
#include "io/parquet/vector.h"

#include "frame/number.h"

// A short string is all in its 16 bytes, padded with zeros, so those make a key by themselves.
typedef struct {
  uint64_t words[2];
  int32_t place; // or 0 for none
} remembered;

enum { REMEMBERED_BITS = 8 };

static lt_status add_short_text(lt_pool_builder *pool, remembered *recent,
                                const lt_duck_string *text, int32_t *place) {
  uint64_t words[2];
  memcpy(words, text, sizeof words);
  remembered *slot =
      &recent[((words[0] ^ words[1] << 7) * 0x9e3779b97f4a7c15U) >> (64 - REMEMBERED_BITS)];
  if (slot->place == 0 || slot->words[0] != words[0] || slot->words[1] != words[1]) {
    char padded[sizeof words + LT_TEXT_SLACK] = {0};
    memcpy(padded, words, sizeof words);
    const int32_t added =
        lt_pool_add_padded(pool, (lt_string){padded + sizeof text->length, text->length});
    *slot = (remembered){{words[0], words[1]}, added};
  }
  *place = slot->place;
  return *place == 0 ? LT_ERROR : LT_OK;
}

static lt_status add_texts(lt_builder *builder, const lt_duck_string *texts, const void *validity,
                           int64_t first, int64_t count) {
  remembered recent[1 << REMEMBERED_BITS] = {0};
  LT_TRY(lt_builder_reserve(builder, count));
  if (builder->rows > 0)
    LT_TRY(lt_pool_expect(&builder->strings, (double)builder->capacity / (double)builder->rows));
  int32_t *places = (int32_t *)builder->data + builder->rows;
  for (int64_t i = 0; i < count; i++) {
    const lt_duck_string *text = &texts[first + i];
    places[i] = 0;
    if (!lt_is_valid(validity, first + i) || text->length == 0) continue;
    if (text->length <= LT_DUCK_LONGEST_INLINE) {
      LT_TRY(add_short_text(&builder->strings, recent, text, &places[i]));
    } else {
      places[i] = lt_pool_add(&builder->strings, (lt_string){text->pointer, text->length});
      if (places[i] == 0) return LT_ERROR;
    }
  }
  builder->rows += count;
  return LT_OK;
}

// For the forms that are converted one value at a time.
static lt_status add_value(lt_parquet_target target, const void *data, int64_t i) {
  if (target.plan->form == LT_PARQUET_NANOSECONDS)
    return lt_builder_add_time(target.values, ((const int64_t *)data)[i], LT_NANOSECONDS);
  const lt_duck_hugeint *digits = (const lt_duck_hugeint *)data + i;
  const __int128_t integer = (__int128_t)((__uint128_t)digits->upper << 64 | digits->lower);
  const double number = lt_scaled_integer(integer, -(int)target.plan->scale);
  return lt_builder_add(target.values, &number, NULL, 0, 1);
}

static lt_status add_values(lt_parquet_target target, void *vector, int64_t first, int64_t count) {
  const void *data = lt_duckdb.vector_get_data(vector);
  const void *validity = lt_duckdb.vector_get_validity(vector);
  if (target.plan->form == LT_PARQUET_AS_IS)
    return lt_builder_add(target.values, data, validity, first, count);
  if (target.plan->form == LT_PARQUET_TEXT)
    return add_texts(target.values, data, validity, first, count);
  for (int64_t i = first; i < first + count; i++) {
    if (lt_is_valid(validity, i))
      LT_TRY(add_value(target, data, i));
    else
      LT_TRY(lt_builder_add_gap(target.values));
  }
  return LT_OK;
}

// A list that is null is an empty one. The items of lists that lie end to end are added together.
static lt_status add_lists(lt_parquet_target target, void *vector, int64_t first, int64_t count) {
  const lt_duck_list *lists = lt_duckdb.vector_get_data(vector);
  const void *validity = lt_duckdb.vector_get_validity(vector);
  void *items = lt_duckdb.list_vector_get_child(vector);
  int64_t start = 0, end = 0; // of the items that wait
  for (int64_t i = first; i < first + count; i++) {
    const int64_t length = lt_is_valid(validity, i) ? (int64_t)lists[i].length : 0;
    LT_TRY(lt_builder_add(target.lengths, &length, NULL, 0, 1));
    if (length > 0 && (int64_t)lists[i].offset != end) {
      LT_TRY(add_values(target, items, start, end - start));
      start = (int64_t)lists[i].offset;
      end = start;
    }
    end += length;
  }
  return add_values(target, items, start, end - start);
}

lt_status lt_parquet_add(lt_parquet_target target, void *vector, int64_t first, int64_t count) {
  if (target.plan->item_type) return add_lists(target, vector, first, count);
  return add_values(target, vector, first, count);
}
