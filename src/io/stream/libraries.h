// The libraries of io that are loaded on first use, and that need a C++ runtime.
#pragma once

// Gives dlopen's handle for DuckDB's C library; or NULL, and dlerror says why.
void *lt_open_duckdb(void);

// Gives what `symbol` names in one of our sibling libraries; or NULL, and dlerror says why.
const void *lt_find_in_sibling(const char *name, const char *symbol);
