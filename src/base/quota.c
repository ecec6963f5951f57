// /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says
// where that hierarchy's folders are.
#include "base/quota.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/integer.h"

static FILE *open_in(const char *folder, const char *name) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return NULL;
  return fopen(path, "re");
}

// The first two numbers in a file. Each is 0 if it is absent, or is a word such as "max".
typedef struct {
  int64_t first, second;
} numbers;

static numbers read_numbers(const char *folder, const char *name) {
  numbers found = {0, 0};
  FILE *file = open_in(folder, name);
  if (!file) return found;
  char line[64];
  if (fgets(line, sizeof line, file)) {
    char *rest;
    found.first = strtoll(line, &rest, 10);
    found.second = strtoll(rest, NULL, 10);
  }
  fclose(file);
  return found;
}

static void limit_cores(lt_quota *quota, int64_t time, int64_t period) {
  if (time > 0 && period > 0) quota->cores = lt_min(quota->cores, lt_ceil_div(time, period));
}

static void limit_bytes(lt_quota *quota, int64_t bytes) {
  const int64_t v1_unlimited = (int64_t)1 << 62; // it writes "none" as nearly INT64_MAX
  if (bytes > 0 && bytes < v1_unlimited) quota->bytes = lt_min(quota->bytes, bytes);
}

static void read_v2(lt_quota *quota, const char *folder) {
  const numbers cpu = read_numbers(folder, "cpu.max");
  limit_cores(quota, cpu.first, cpu.second);
  limit_bytes(quota, read_numbers(folder, "memory.max").first);
}

static void read_v1_cpu(lt_quota *quota, const char *folder) {
  limit_cores(quota, read_numbers(folder, "cpu.cfs_quota_us").first,
              read_numbers(folder, "cpu.cfs_period_us").first);
}

static void read_v1_memory(lt_quota *quota, const char *folder) {
  limit_bytes(quota, read_numbers(folder, "memory.limit_in_bytes").first);
}

typedef struct {
  const char *file_system;
  const char *controller; // "" in v2, where one hierarchy has them all
  void (*read)(lt_quota *quota, const char *folder);
} hierarchy;

static const hierarchy hierarchies[] = {
    {.file_system = "cgroup2", .controller = "", .read = read_v2},
    {.file_system = "cgroup", .controller = "cpu", .read = read_v1_cpu},
    {.file_system = "cgroup", .controller = "memory", .read = read_v1_memory},
};

// Whether a list such as "cpu,cpuacct" has this entry.
static bool lists(const char *list, const char *entry) {
  for (;;) {
    const size_t length = strcspn(list, ",");
    if (length == strlen(entry) && strncmp(list, entry, length) == 0) return true;
    if (!list[length]) return false;
    list += length + 1;
  }
}

// Each line is "id:controllers:group". `group` has room for PATH_MAX bytes.
static bool find_group(char *group, const char *root, const hierarchy *h) {
  FILE *file = open_in(root, "proc/self/cgroup");
  if (!file) return false;
  char line[PATH_MAX];
  bool found = false;
  while (!found && fgets(line, sizeof line, file)) {
    char *rest = line;
    strsep(&rest, ":");
    const char *controllers = strsep(&rest, ":");
    found = rest && lists(controllers, h->controller);
    if (found) snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
  }
  fclose(file);
  return found;
}

typedef struct {
  char top[1024];   // the group that the mount shows; a container may see only its own
  char point[1024]; // where it is mounted
} mount;

// Gives false unless the line mounts this hierarchy. A line of mountinfo has the form
// "id parent device top point ... - file_system source options".
static bool parse_mount(mount *m, const char *line, const hierarchy *h) {
  char file_system[32], options[256];
  const char *second_half = strstr(line, " - ");
  if (!second_half || sscanf(second_half, " - %31s %*s %255s", file_system, options) != 2)
    return false;
  if (strcmp(file_system, h->file_system) != 0) return false;
  if (*h->controller && !lists(options, h->controller)) return false;
  return sscanf(line, "%*s %*s %*s %1023s %1023s", m->top, m->point) == 2;
}

// A group's limit binds all the groups below it, so this reads every folder up to the mount's.
static void read_ancestors(lt_quota *quota, const char *root, const hierarchy *h, const mount *m,
                           const char *group) {
  // The folders above the mount's top group are not there, so that much of the name is left out.
  const size_t hidden = strcmp(m->top, "/") == 0 ? 0 : strlen(m->top);
  if (strncmp(group, m->top, hidden) != 0) return;
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s%s%s", root, m->point, group + hidden) >= PATH_MAX) return;
  char *below_mount = folder + strlen(root) + strlen(m->point);
  for (;;) {
    h->read(quota, folder);
    char *slash = strrchr(below_mount, '/');
    if (!slash) return;
    *slash = '\0';
  }
}

static void read_hierarchy(lt_quota *quota, const char *root, const hierarchy *h) {
  char group[PATH_MAX];
  if (!find_group(group, root, h)) return;
  FILE *mounts = open_in(root, "proc/self/mountinfo");
  if (!mounts) return;
  char line[PATH_MAX];
  mount m;
  while (fgets(line, sizeof line, mounts))
    if (parse_mount(&m, line, h)) read_ancestors(quota, root, h, &m, group);
  fclose(mounts);
}

lt_quota lt_read_quota(const char *root) {
  lt_quota quota = {.cores = INT64_MAX, .bytes = INT64_MAX};
  for (int k = 0; k < LT_COUNT_OF(hierarchies); k++) read_hierarchy(&quota, root, &hierarchies[k]);
  return quota;
}

static lt_quota own_quota;

static void read_own_quota(void) { own_quota = lt_read_quota(""); }

lt_quota lt_own_quota(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_own_quota);
  return own_quota;
}

static int64_t resource_limit(int resource) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= INT64_MAX) return INT64_MAX;
  return (int64_t)limit.rlim_cur;
}

int64_t lt_address_limit(void) {
  return lt_min(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA));
}

int64_t lt_memory_limit(void) { return lt_min(lt_address_limit(), lt_own_quota().bytes); }
