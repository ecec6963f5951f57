// New pages from the system, as huge pages where it has them. Only base/pages uses this, under its
// lock.
#pragma once

#include <stdint.h>

int64_t lt_page_size(void);

// One page for a header, and then `capacity` bytes, which is whole pages; or NULL. They hold zeros,
// and go back by munmap.
void *lt_map_pages(int64_t capacity);

// Gives back what has been mapped ahead of need.
void lt_unmap_spare_pages(void);
