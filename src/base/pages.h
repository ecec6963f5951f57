// Runs of pages from the system, and a cache of freed ones. Only the allocator uses this.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// At least `size` bytes, or NULL. The caller may also use the 64 bytes before them.
void *lt_pages_take(int64_t size, bool *zeroed);
void lt_pages_give_back(void *data);
int64_t lt_pages_cached(void);
void lt_pages_drop_cache(void);

// As lt_has_room.
bool lt_pages_have_room(int64_t size);
