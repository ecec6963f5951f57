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

return npz
