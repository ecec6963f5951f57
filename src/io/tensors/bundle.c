// What a loaded bundle owns.
#include "io/tensors/bundle.h"

#include <string.h>

lt_status lt_bundle_reserve(lt_bundle *bundle, int64_t count) {
  LT_ALLOC(bundle->members, count);
  memset(bundle->members, 0, count * sizeof *bundle->members);
  bundle->count = count;
  return LT_OK;
}

bool lt_bundle_wants(const lt_bundle *bundle, const char *name) {
  return !bundle->wanted ||
         lt_dictionary_find(bundle->wanted, (lt_string){name, strlen(name)}) != 0;
}

void lt_bundle_release(lt_bundle *bundle) {
  for (int64_t k = 0; k < bundle->count; k++) {
    lt_release((void *)bundle->members[k].name);
    lt_array_release(&bundle->members[k].array);
  }
  lt_release(bundle->members);
  lt_release((void *)bundle->metadata);
  *bundle = (lt_bundle){0};
}
