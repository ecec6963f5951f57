// Text goes in a chain of blocks, so that what is already there never moves.
#include "encoder/recipe/workspace.h"

enum { BYTES_FOR_A_ROW = 256 }; // in a block, unless a text needs more

lt_status lt_workspace_start(lt_workspace *work, const lt_derivation *recipe, int64_t rows) {
  work->recipe = recipe;
  work->rows = rows;
  LT_ALLOC(work->values, recipe->count * rows);
  int64_t patterns = 0;
  for (int64_t k = 0; k < recipe->count; k++)
    patterns += recipe->instructions[k].operation->has_pattern;
  if (patterns == 0) return LT_OK;
  LT_ALLOC(work->matchers, patterns);
  for (int64_t k = 0; k < recipe->count; k++) {
    if (!recipe->instructions[k].operation->has_pattern) continue;
    lt_matcher *matcher = &work->matchers[work->matcher_count++];
    *matcher = (lt_matcher){0};
    LT_TRY(lt_matcher_start(matcher, &recipe->instructions[k].pattern));
  }
  return LT_OK;
}

static void release_chain(char *block) {
  while (block) {
    char *earlier = *(char **)block;
    lt_release(block);
    block = earlier;
  }
}

void lt_workspace_clear(lt_workspace *work) {
  if (!work->block) return;
  release_chain(*(char **)work->block);
  *(char **)work->block = NULL;
  work->used = sizeof(char *);
}

void lt_workspace_release(lt_workspace *work) {
  if (!work->recipe) return;
  for (int64_t k = 0; k < work->matcher_count; k++) lt_matcher_release(&work->matchers[k]);
  lt_release(work->matchers);
  lt_release(work->values);
  release_chain(work->block);
}

lt_status lt_room_for_text(lt_instruction_call *call, size_t length, char **room) {
  lt_workspace *work = call->work;
  if (length > LT_LONGEST_DERIVED_TEXT)
    return lt_fail("it needs a text of over %d MB", LT_LONGEST_DERIVED_TEXT >> 20);
  if (!work->block || work->used + (int64_t)length > work->room) {
    const int64_t size = (int64_t)(sizeof(char *) + length) + BYTES_FOR_A_ROW * work->rows;
    char *block;
    LT_ALLOC(block, size);
    *(char **)block = work->block;
    work->block = block;
    work->used = sizeof(char *);
    work->room = size;
  }
  *room = work->block + work->used;
  work->used += (int64_t)length;
  return LT_OK;
}

lt_status lt_give_text(lt_instruction_call *call, lt_string text) {
  char *copy;
  LT_TRY(lt_room_for_text(call, text.length, &copy));
  memcpy(copy, text.bytes, text.length);
  ((lt_string *)call->out)[call->row] = (lt_string){copy, text.length};
  return LT_OK;
}
