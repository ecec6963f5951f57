// The rows go in rounds. While the pages of one round are spelt, those of the last are written.
#include "io/fields/writer.h"

#include "base/pool.h"
#include "io/stream/text_output.h"

enum { PAGES = 16, PAGE_BYTES = 1 << 17 };

typedef struct {
  lt_page pages[PAGES];
  int64_t count; // that are filled
} page_set;

static void release_pages(page_set *set) {
  for (int k = 0; k < PAGES; k++) lt_page_release(&set->pages[k]);
}

typedef struct {
  const lt_text_writer *writer;
  lt_text_output *output;
  page_set *to_write, *to_spell;
  int64_t first_row, page_rows;
} writing_round;

static lt_status write_pages(lt_text_output *output, const page_set *set) {
  for (int64_t k = 0; k < set->count; k++)
    LT_TRY(lt_text_output_write(output, set->pages[k].bytes, set->pages[k].size));
  return LT_OK;
}

static lt_status spell_page(const writing_round *round, int64_t k) {
  const lt_text_writer *writer = round->writer;
  const int64_t begin = round->first_row + k * round->page_rows;
  const int64_t end = lt_min(begin + round->page_rows, writer->table->rows);
  lt_page page = round->to_spell->pages[k]; // neighbours would fight over its cache line
  page.size = 0;
  const lt_status status = writer->spell_rows(writer->style, &page, begin, end);
  round->to_spell->pages[k] = page;
  return status;
}

// The first task writes, and each of the others spells a page.
static lt_status run_tasks(const void *job, int64_t begin, int64_t end) {
  const writing_round *round = job;
  for (int64_t task = begin; task < end; task++) {
    if (task == 0)
      LT_TRY(write_pages(round->output, round->to_write));
    else
      LT_TRY(spell_page(round, task - 1));
  }
  return LT_OK;
}

static int64_t expected_row_bytes(const lt_table *table) {
  enum { USUAL_NUMBER = 12 };
  int64_t bytes = 1;
  for (const lt_column *column = table->columns; column < table->columns + table->count; column++) {
    const lt_strings *strings = &column->pool.strings;
    const int64_t each =
        column->is_text ? 1 + strings->size / lt_max(strings->count, 1) : USUAL_NUMBER;
    bytes += each * lt_ceil_div(lt_numel(&column->values), lt_max(table->rows, 1));
  }
  return bytes;
}

lt_status lt_write_rows(const char *path, const lt_text_writer *writer) {
  LT_SCOPED_TEXT_OUTPUT lt_text_output output = LT_NO_TEXT_OUTPUT;
  __attribute__((cleanup(release_pages))) page_set one = {0}, other = {0};
  LT_TRY(lt_text_output_open(&output, path, writer->compression));
  LT_TRY(lt_text_output_write(&output, writer->start.bytes, writer->start.size));
  const int64_t rows = writer->table->rows;
  const int64_t page_rows = lt_ceil_div(PAGE_BYTES, expected_row_bytes(writer->table));
  writing_round round = {writer, &output, &one, &other, .page_rows = page_rows};
  for (; round.first_row < rows; round.first_row += PAGES * page_rows) {
    page_set *spelt = round.to_spell;
    spelt->count = lt_min(PAGES, lt_ceil_div(rows - round.first_row, page_rows));
    // A pipe is written by the caller's thread, where a closed one raises its signal.
    if (output.file.is_stream) {
      LT_TRY(write_pages(&output, round.to_write));
      round.to_write->count = 0;
    }
    LT_TRY(lt_parallel_for(1 + spelt->count, spelt->count == 1 ? 2 : 1, run_tasks, &round));
    round.to_spell = round.to_write;
    round.to_write = spelt;
  }
  LT_TRY(write_pages(&output, round.to_write));
  return lt_text_output_commit(&output);
}
