-- NumPy's .npz archives.
local load_bundle = require "lutensor.io.bundle.load"
local save_bundle = require "lutensor.io.bundle.save"
local private = require("lutensor.core").private

local npz = { open_matrix = private.open_npz_matrix }

---@param path string
---@param mmap boolean?
---@param select string[]?
function npz.load(path, mmap, select)
  return load_bundle(private.load_npz, path, mmap, select)
end

---@param path string
---@param value any
function npz.save(path, value)
  save_bundle(private.save_npz, true, path, value)
end

---Saves some open .npy files as members, beside those of a table.
---@param path string
---@param files any[] A key and then a file, for each.
---@param value table
function npz.save_with_files(path, files, value)
  local function write(_, keys, tensors, are_text, metadata)
    private.save_npz(path, keys, tensors, are_text, metadata, files)
  end
  save_bundle(write, true, path, value)
end

return npz
