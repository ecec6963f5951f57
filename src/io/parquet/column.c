// None of the user's text reaches the SQL: columns go by their place.
#include "io/parquet/column.h"

#include <stdio.h>

// The numbers of duckdb_type that are not simply a dtype.
enum {
  DUCK_FLOAT = 10,
  DUCK_DOUBLE,
  DUCK_TIMESTAMP,
  DUCK_DATE,
  DUCK_VARCHAR = 17,
  DUCK_BLOB,
  DUCK_DECIMAL,
  DUCK_SECONDS,
  DUCK_MILLISECONDS,
  DUCK_NANOSECONDS,
  DUCK_LIST = 24,
  DUCK_STRUCT,
  DUCK_MAP,
  DUCK_UNION = 28,
  DUCK_ZONED = 31,
  DUCK_ARRAY = 33,
  DUCK_NULL = 36
};

enum {
  DIGITS_OF_A_DOUBLE = 15, // any integer of so many is exact in one
  DIGITS_OF_DUCKDB = 38,   // the most that its decimals have
};

// The schema is a tree, listed from its root down. These are the fields of each node. Only
// the root has the last two.
enum { CHILDREN, PRECISION, SCALE, STORED_BYTES, HAS_NANOSECONDS, ROWS, GROUPS, FIELD_COUNT };

static const char schema_query[] =
    "SELECT coalesce(num_children, 0)::BIGINT, coalesce(precision, 0)::BIGINT, "
    "coalesce(scale, 0)::BIGINT, coalesce(type_length::BIGINT, 0), "
    "coalesce(type = 'INT96' OR logical_type LIKE '%NanoSeconds%', false)::BIGINT, "
    "num_rows::BIGINT, num_row_groups::BIGINT "
    "FROM parquet_schema($1) POSITIONAL JOIN parquet_file_metadata($1)";

void lt_parquet_note_types(lt_duck_session *session, lt_parquet_column *columns, int64_t count) {
  for (int64_t k = 0; k < count; k++) {
    columns[k] = (lt_parquet_column){.type = lt_duckdb.column_type(&session->result, k)};
    if (columns[k].type != DUCK_LIST) continue;
    void *list = lt_duckdb.column_logical_type(&session->result, k);
    void *item = lt_duckdb.list_type_child_type(list);
    columns[k].item_type = lt_duckdb.get_type_id(item);
    lt_duckdb.destroy_logical_type(&item);
    lt_duckdb.destroy_logical_type(&list);
  }
}

lt_status lt_parquet_read_schema(lt_duck_session *session, lt_parquet_column *columns,
                                 int64_t count, lt_parquet_counts *counts) {
  int64_t node[FIELD_COUNT];
  LT_TRY(lt_duck_query(session, schema_query));
  LT_TRY(lt_duck_next_integers(session, node, FIELD_COUNT)); // the root
  *counts = (lt_parquet_counts){lt_max(node[ROWS], 0), lt_max(node[GROUPS], 1)};
  for (int64_t k = 0; k < count; k++) {
    LT_TRY(lt_duck_next_integers(session, node, FIELD_COUNT));
    columns[k].precision = node[PRECISION];
    columns[k].scale = node[SCALE];
    columns[k].stored_bytes = node[STORED_BYTES];
    columns[k].has_nanoseconds = node[HAS_NANOSECONDS];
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
  p->builder->marks_missing_times = p->column->use == LT_FOR_TIME || p->column->use == LT_FOR_TEXT;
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
  if (whole_digits > DIGITS_OF_A_DOUBLE && p->column->use == LT_FOR_ANY_USE)
    return plan_possible_ids(p, session);
  if (p->column->use == LT_FOR_TEXT)
    plan_text(p, "::VARCHAR");
  else if (p->column->precision > DIGITS_OF_A_DOUBLE)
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

// Or LT_NO_DTYPE.
static lt_dtype dtype_of(int type) {
  static const lt_dtype plain[] = {LT_NO_DTYPE, LT_BOOL,   LT_INT8,    LT_INT16,
                                   LT_INT32,    LT_INT64,  LT_UINT8,   LT_UINT16,
                                   LT_UINT32,   LT_UINT64, LT_FLOAT32, LT_FLOAT64};
  return type >= 0 && type <= DUCK_DOUBLE ? plain[type] : LT_NO_DTYPE;
}

static lt_status plan_lists(const plan *p) {
  const int type = p->column->item_type;
  if (dtype_of(type) != LT_NO_DTYPE)
    plan_numbers(p, dtype_of(type), "");
  else if (type == DUCK_VARCHAR || type == DUCK_BLOB)
    plan_text(p, "");
  else if (type == DUCK_NULL)
    plan_numbers(p, LT_FLOAT64, "::DOUBLE[]");
  else
    return lt_fail("is nested, with lists that are not of integers, floats, booleans or strings; "
                   "leave it out with the option select");
  return LT_OK;
}

static void plan_plain(const plan *p, int type) {
  const bool is_wanted_as_text = p->column->use == LT_FOR_TEXT && type < DUCK_FLOAT;
  if (dtype_of(type) == LT_NO_DTYPE || is_wanted_as_text)
    plan_text(p, "::VARCHAR");
  else
    plan_numbers(p, dtype_of(type), "");
}

lt_status lt_parquet_plan(lt_duck_session *session, lt_parquet_column *column, int64_t place,
                          lt_builder *builder) {
  const int type = column->type;
  const plan p = {column, builder, (int)place + 1};
  if (column->has_nanoseconds && type != DUCK_NANOSECONDS)
    builder->warning = "is stored in nanoseconds, and DuckDB drops any digits below a microsecond";
  if (type == DUCK_DOUBLE && column->precision > DIGITS_OF_DUCKDB) return plan_huge_decimal(&p);
  switch (type) {
  case DUCK_LIST: return plan_lists(&p);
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
  default: plan_plain(&p, type);
  }
  return LT_OK;
}
