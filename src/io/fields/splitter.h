// What a format of text gives the reader: the rows of one window after another, split into fields.
#pragma once

#include "io/fields/column.h"
#include "io/stream/text_window.h"

enum { LT_BLOCKS = 16, LT_BLOCK_BYTES = LT_WINDOW_BYTES / LT_BLOCKS, LT_MOST_COLUMNS = 1 << 20 };

// The rows that one thread has split.
typedef struct {
  const char *bytes;
  lt_split_field *fields; // column by column, `stride` apart
  const lt_split_field *items;
  int64_t stride, rows;
} lt_block;

typedef struct lt_splitter lt_splitter;

typedef struct {
  // Splits and passes the next rows, which last until the next call. There are none only at the
  // end.
  lt_status (*split)(lt_splitter *splitter);

  // Goes back to the first row.
  lt_status (*restart)(lt_splitter *splitter);

  // The line in the file of a row in one of the blocks.
  int64_t (*line_of)(const lt_splitter *splitter, int block, int64_t row);

  // Looks at the columns once their values have shown their kinds, and may reset some to be read
  // again.
  void (*review)(lt_splitter *splitter);

  void (*close)(lt_splitter *splitter);
} lt_format;

// It is the first member of a format's own struct.
struct lt_splitter {
  const lt_format *format;
  lt_text_window window;
  lt_split_rules rules;
  lt_field_column *columns; // a format may add more as it splits
  int64_t column_count;
  bool is_settled; // a scan has fixed the columns and their types

  // From the last split.
  lt_block blocks[LT_BLOCKS];
  int block_count;
  int64_t rows;
  int64_t used;        // of those, by the reader
  int64_t rows_passed; // before those
};

// Rows that leave most columns out could ask for any amount of memory. `rows` are those being
// split.
lt_status lt_check_density(const lt_splitter *splitter, int64_t rows, int64_t columns);

// The line in the file of one of the rows from the last split.
int64_t lt_line_of_row(const lt_splitter *splitter, int64_t row);

lt_status lt_split_next(lt_splitter *splitter);
lt_status lt_split_from_start(lt_splitter *splitter);

// Closes all but the format's own part.
void lt_splitter_close(lt_splitter *splitter);
