-- NumPy's .npy files, which hold one tensor each.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local T, private = core.public, core.private

local npy = { open_matrix = private.open_npy_matrix }

---@param path string
---@param mmap boolean?
function npy.load(path, mmap)
  return check.as("load", private.load_npy, path, mmap)
end

---@param path string
---@param value any
function npy.save(path, value)
  local is_by_name = type(value) == "table" and type(next(value)) == "string"
  if is_by_name or T.is_batch(value) then
    local remedy = "for a batch or several, save a table as .npz"
    check.fail("save", "a .npy file holds one tensor; %s", remedy)
  end
  check.as("save", private.save_npy, path, value)
end

return npy
