// The libraries of our own that are installed beside the core, and loaded only when they are
// needed.
#pragma once

// Notes where the core is, before the host can change its working directory.
void lt_locate_siblings(void);

// Gives dlopen's handle for a file such as "openblas.so"; or NULL, and dlerror says why.
void *lt_open_sibling(const char *name);
