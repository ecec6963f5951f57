// The collector's budget, and collections for want of room.
#include "bind/call/collector.h"

#include "base/quota.h"
#include "bind/call/cycles.h"

// A collection takes time in proportion to the Lua heap. So a small heap is collected often, which
// lets blocks be reused while they are still in the cache, and a large one seldom. Under a limit on
// memory, garbage may take only a small part of it. Inside T.grad, the tape keeps most things
// alive.
static int64_t budget_for(lua_State *L, const lt_context *context) {
  enum {
    LEAST = 10 << 20,
    PER_HEAP_BYTE = 12,
    MOST_EXTRA = 280 << 20,
    PARTS_OF_LIMIT = 8,
    TAPED_PER_HEAP_BYTE = 64
  };
  const int64_t heap = (int64_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
  const int64_t per_byte = context->gradients_under_way > 0 ? TAPED_PER_HEAP_BYTE : PER_HEAP_BYTE;
  const int64_t budget = heap + lt_min(per_byte * heap, MOST_EXTRA);
  if (budget <= LEAST) return LEAST;
  const int64_t most = lt_memory_limit() / PARTS_OF_LIMIT;
  return lt_max(LEAST, lt_min(budget, most));
}

static bool is_stopped(lua_State *L) { return lua_gc(L, LT_GC_IS_RUNNING, 0) == 0; }

static void collect(lua_State *L, lt_context *context) {
  lt_watch_cycles(L, context); // in case the last sweep had no memory to ask for another
  lua_gc(L, LUA_GCCOLLECT, 0);
  lt_review_backlog(&context->backlog);
  context->held_after_collection = lt_held_bytes();
  context->collection_budget = budget_for(L, context);
}

// In bytes, since the last collection.
static int64_t growth_of(lt_context *context) {
  const int64_t held = lt_held_bytes();
  // It counts from the lowest point.
  context->held_after_collection = lt_min(context->held_after_collection, held);
  const int64_t in_boxes = context->ledger.young.count * (int64_t)sizeof(lt_box);
  return held - context->held_after_collection + in_boxes;
}

void lt_pace_collector(lua_State *L, lt_context *context) {
  const int64_t growth = growth_of(context);
  if (growth < context->collection_budget) return;
  context->collection_budget = budget_for(L, context); // the heap may have grown meanwhile
  if (growth >= context->collection_budget && !is_stopped(L)) collect(L, context);
}

bool lt_collect_garbage(lua_State *L, lt_context *context) {
  if (is_stopped(L)) return false;
  const int64_t held = lt_held_bytes();
  const int heap = lua_gc(L, LUA_GCCOUNT, 0);
  collect(L, context);
  collect(L, context); // for what the first one's finalisers let go of
  return lt_held_bytes() < held || lua_gc(L, LUA_GCCOUNT, 0) < heap;
}

void lt_collect_unless_room(lua_State *L, lt_context *context, int64_t size) {
  enum { WORTH_A_CHECK = 1 << 20 };
  if (size < WORTH_A_CHECK || lt_address_limit() == INT64_MAX || lt_has_room(size)) return;
  lt_collect_garbage(L, context);
  lt_has_room(size); // which gives the freed blocks back to the system
}
