// Arrays by name, with a text of our own beside them: what .npz and .safetensors files hold.
#pragma once

#include "array/array.h"
#include "frame/dictionary.h"

typedef struct {
  const char *name;
  lt_array array;
  bool is_text;   // as in padded_text.h; only a .npz file can say so
  bool is_loaded; // it was wanted
} lt_member;

// To save, it borrows everything. A load starts from {0}, and the bundle then owns what it holds.
typedef struct {
  lt_member *members;
  int64_t count;
  const char *metadata; // JSON, or NULL
  const lt_dictionary
      *wanted; // the names of the members to load, which it borrows; or NULL for all
} lt_bundle;

lt_status lt_npz_save(const char *path, const lt_bundle *bundle);
lt_status lt_npz_load(lt_bundle *bundle, const char *path);

// A member whose bytes are those of an open .npy file.
typedef struct {
  const char *key;
  int file;
} lt_npy_member;

// Saves an archive of `count` of those, and then of the members of a bundle.
lt_status lt_npz_wrap(const char *path, const lt_npy_member *files, int count,
                      const lt_bundle *others);

// What comes before the elements in a file of one member, padded to `size` bytes.
lt_status lt_safetensors_header(char *header, int64_t size, const lt_member *member);

lt_status lt_safetensors_save(const char *path, const lt_bundle *bundle);
lt_status lt_safetensors_load(lt_bundle *bundle, const char *path, bool map);

// For the loaders: gives an empty bundle `count` members, with no names or arrays yet.
lt_status lt_bundle_reserve(lt_bundle *bundle, int64_t count);

// For the loaders: whether to load the member of this name.
bool lt_bundle_wants(const lt_bundle *bundle, const char *name);

// For a bundle that was loaded, or that failed to load.
void lt_bundle_release(lt_bundle *bundle);
