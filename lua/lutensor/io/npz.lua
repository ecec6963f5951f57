-- NumPy's .npz archives.
local bundle = require "lutensor.io.bundle"
local private = require("lutensor.core").private

local npz = { open_matrix = private.open_npz_matrix }

---@param path string
---@param mmap boolean?
function npz.load(path, mmap)
  return bundle.load(private.load_npz, path, mmap)
end

---@param path string
---@param value any
function npz.save(path, value)
  bundle.save(private.save_npz, path, value)
end

return npz
