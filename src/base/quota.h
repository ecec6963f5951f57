// The limits that a container or `ulimit` puts on this process. INT64_MAX stands for none.
#pragma once

#include <stdint.h>

typedef struct {
  int64_t cores; // rounded up
  int64_t bytes;
} lt_quota;

// The tightest limits of the process's cgroups and of their ancestors, in cgroup v1 and v2. `root`
// is put before every path: it is "", except in the specs.
lt_quota lt_read_quota(const char *root);

// This process's own, read once.
lt_quota lt_own_quota(void);

// The bytes that `ulimit -v` and `ulimit -d` allow. Past this limit, an allocation fails.
int64_t lt_address_limit(void);

// The lower of that and the quota. Past a quota, the system kills the process.
int64_t lt_memory_limit(void);
