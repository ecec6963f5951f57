// None of the user's text reaches the SQL: columns go by their place.
#include "io/exchange/parquet_column.h"

#include <stdio.h>

#include "frame/number.h"

// The numbers of duckdb_type that are not simply a dtype.
enum {
  DUCK_DOUBLE = 11,
  DUCK_TIMESTAMP,
  DUCK_DATE,
  DUCK_BLOB = 18,
  DUCK_DECIMAL,
  DUCK_SECONDS,
  DUCK_MILLISECONDS,
  DUCK_NANOSECONDS,
  DUCK_LIST = 24,
  DUCK_STRUCT,
  DUCK_MAP,
  DUCK_UNION = 28,
  DUCK_ZONED = 31,
  DUCK_ARRAY = 33
};

enum {
  DIGITS_OF_A_DOUBLE = 15, // any integer of so many is exact in one
  DIGITS_OF_DUCKDB = 38,   // the most that its decimals have
};

// The schema is a tree, listed from its root down. These are the fields of each node.
enum { CHILDREN, PRECISION, SCALE, STORED_BYTES, HAS_NANOSECONDS, FIELD_COUNT };

static const char schema_query[] =
    "SELECT coalesce(num_children, 0)::BIGINT, coalesce(precision, 0)::BIGINT, "
    "coalesce(scale, 0)::BIGINT, coalesce(type_length::BIGINT, 0), "
    "coalesce(type = 'INT96' OR logical_type LIKE '%NanoSeconds%', false)::BIGINT "
    "FROM parquet_schema($1)";

lt_status lt_parquet_read_schema(lt_duck_session *session, lt_parquet_column *columns,
                                 int64_t count) {
  int64_t node[FIELD_COUNT];
  LT_TRY(lt_duck_query(session, schema_query));
  LT_TRY(lt_duck_next_integers(session, node, FIELD_COUNT)); // the root
  for (int64_t k = 0; k < count; k++) {
    LT_TRY(lt_duck_next_integers(session, node, FIELD_COUNT));
    columns[k] = (lt_parquet_column){.precision = node[PRECISION],
                                     .scale = node[SCALE],
                                     .stored_bytes = node[STORED_BYTES],
                                     .has_nanoseconds = node[HAS_NANOSECONDS]};
    int64_t descendants = node[CHILDREN];
    while (descendants > 0) {
      LT_TRY(lt_duck_next_integers(session, node, FIELD_COUNT));
      descendants += node[CHILDREN] - 1;
    }
  }
  return LT_OK;
}

// The column being planned, and where the plan goes.
typedef struct {
  lt_parquet_column *column;
  lt_builder *builder;
  int number; // from 1, as SQL counts
} plan;

static void select_as(const plan *p, const char *before, const char *after) {
  snprintf(p->column->expression, sizeof p->column->expression, "%s#%d%s", before, p->number,
           after);
}

static void plan_numbers(const plan *p, lt_dtype dtype, const char *cast) {
  p->builder->dtype = dtype;
  select_as(p, "", cast);
}

static void plan_text(const plan *p, const char *cast) {
  p->builder->is_text = true;
  p->column->form = LT_PARQUET_TEXT;
  select_as(p, "", cast);
}

static void plan_time(const plan *p, int type) {
  plan_numbers(p, LT_INT64, "");
  p->builder->is_time = true;
  if (type == DUCK_NANOSECONDS)
    p->column->form = LT_PARQUET_NANOSECONDS;
  else
    select_as(p, "epoch_us(", ")");
}

// DuckDB's own conversion of these to doubles rounds more than once.
static void plan_wide_decimal(const plan *p) {
  char cast[32];
  snprintf(cast, sizeof cast, "::DECIMAL(%d, %d)", DIGITS_OF_DUCKDB, (int)p->column->scale);
  plan_numbers(p, LT_FLOAT64, cast);
  p->column->form = LT_PARQUET_WIDE_DECIMAL;
}

// Whole numbers with many digits are likely ids. They are float64 like any decimal, unless that
// would alter one. Then they are int64 if they can be, and otherwise text, as in a CSV file.
static lt_status plan_possible_ids(const plan *p, lt_duck_session *session) {
  enum { FRACTIONAL, ROUNDED, UNFIT, COUNTS };
  char sql[400];
  snprintf(sql, sizeof sql,
           "SELECT count(*) FILTER (fraction <> 0), "
           "count(*) FILTER (TRY_CAST(id::DOUBLE AS HUGEINT) IS DISTINCT FROM id), "
           "count(*) FILTER (TRY_CAST(id AS BIGINT) IS NULL) "
           "FROM (SELECT #%d - floor(#%d) AS fraction, #%d::HUGEINT AS id FROM read_parquet($1))",
           p->number, p->number, p->number);
  int64_t counts[COUNTS];
  LT_TRY(lt_duck_query(session, sql));
  LT_TRY(lt_duck_next_integers(session, counts, COUNTS));
  if (counts[FRACTIONAL] > 0 || counts[ROUNDED] == 0)
    plan_wide_decimal(p);
  else if (counts[UNFIT] == 0)
    plan_numbers(p, LT_INT64, "::BIGINT");
  else
    plan_text(p, "::HUGEINT::VARCHAR");
  return LT_OK;
}

static lt_status plan_decimal(const plan *p, lt_duck_session *session) {
  const int64_t whole_digits = p->column->precision - p->column->scale;
  if (whole_digits > DIGITS_OF_A_DOUBLE && !p->column->is_quantity)
    return plan_possible_ids(p, session);
  if (p->column->precision > DIGITS_OF_A_DOUBLE)
    plan_wide_decimal(p);
  else
    plan_numbers(p, LT_FLOAT64, "::DOUBLE");
  return LT_OK;
}

// DuckDB gives these only as doubles, which it sums from words of eight bytes. Where the bytes are
// not whole words, it is wrong by orders of magnitude.
static lt_status plan_huge_decimal(const plan *p) {
  const int64_t bytes = p->column->stored_bytes;
  if (bytes == 0 || bytes % 8 != 0)
    return lt_fail("is a decimal of %d digits, which DuckDB misreads; save it with at most %d, or "
                   "leave it out with the option select",
                   (int)p->column->precision, DIGITS_OF_DUCKDB);
  plan_numbers(p, LT_FLOAT64, "");
  p->builder->warning = "is a decimal of over 38 digits, so only its first 15 are sure";
  return LT_OK;
}

lt_status lt_parquet_plan(lt_duck_session *session, lt_parquet_column *column, int64_t place,
                          int type, lt_builder *builder) {
  static const lt_dtype plain[] = {LT_NO_DTYPE, LT_BOOL,   LT_INT8,    LT_INT16,
                                   LT_INT32,    LT_INT64,  LT_UINT8,   LT_UINT16,
                                   LT_UINT32,   LT_UINT64, LT_FLOAT32, LT_FLOAT64};
  const plan p = {column, builder, (int)place + 1};
  if (column->has_nanoseconds && type != DUCK_NANOSECONDS)
    builder->warning = "is stored in nanoseconds, and DuckDB drops any digits below a microsecond";
  if (type == DUCK_DOUBLE && column->precision > DIGITS_OF_DUCKDB) return plan_huge_decimal(&p);
  switch (type) {
  case DUCK_LIST:
  case DUCK_STRUCT:
  case DUCK_MAP:
  case DUCK_UNION:
  case DUCK_ARRAY: return lt_fail("is nested; leave it out with the option select");
  case DUCK_DECIMAL: return plan_decimal(&p, session);
  case DUCK_TIMESTAMP:
  case DUCK_DATE:
  case DUCK_SECONDS:
  case DUCK_MILLISECONDS:
  case DUCK_NANOSECONDS:
  case DUCK_ZONED: plan_time(&p, type); break;
  case DUCK_BLOB: plan_text(&p, ""); break;
  default:
    if (type >= 1 && type <= DUCK_DOUBLE)
      plan_numbers(&p, plain[type], "");
    else
      plan_text(&p, "::VARCHAR");
  }
  return LT_OK;
}

static lt_string text_of(const lt_duck_string *text) {
  const char *inside = (const char *)text + sizeof text->length;
  return (lt_string){text->length <= LT_DUCK_LONGEST_INLINE ? inside : text->pointer, text->length};
}

// For the forms that are converted one value at a time.
static lt_status add_value(lt_builder *builder, const lt_parquet_column *column, const void *data,
                           int64_t i, int64_t *bytes) {
  if (column->form == LT_PARQUET_NANOSECONDS)
    return lt_builder_add_time(builder, ((const int64_t *)data)[i], LT_NANOSECONDS);
  if (column->form == LT_PARQUET_TEXT) {
    const lt_string text = text_of((const lt_duck_string *)data + i);
    *bytes += (int64_t)text.length;
    return lt_builder_add_text(builder, text);
  }
  const lt_duck_hugeint *digits = (const lt_duck_hugeint *)data + i;
  const __int128_t integer = (__int128_t)((__uint128_t)digits->upper << 64 | digits->lower);
  const double number = lt_scaled_integer(integer, -(int)column->scale);
  return lt_builder_add(builder, &number, NULL, 0, 1);
}

lt_status lt_parquet_add(lt_builder *builder, const lt_parquet_column *column, void *vector,
                         int64_t first, int64_t count, int64_t *bytes) {
  const void *data = lt_duckdb.vector_get_data(vector);
  const void *validity = lt_duckdb.vector_get_validity(vector);
  if (column->form == LT_PARQUET_AS_IS) {
    *bytes += count * lt_dtype_size(builder->dtype);
    return lt_builder_add(builder, data, validity, first, count);
  }
  *bytes += count * (int64_t)sizeof(lt_duck_string);
  for (int64_t i = first; i < first + count; i++) {
    if (lt_is_valid(validity, i))
      LT_TRY(add_value(builder, column, data, i, bytes));
    else
      LT_TRY(lt_builder_add_gap(builder));
  }
  return LT_OK;
}
