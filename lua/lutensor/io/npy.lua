-- NumPy's .npy files, which hold one tensor each.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local strings = require "lutensor.io.strings"
local T, private = core.public, core.private

local npy = { open_matrix = private.open_npy_matrix }

---@param path string
---@param mmap boolean?
---@param select string[]?
function npy.load(path, mmap, select)
  if select then check.fail("load", "a .npy file holds one tensor, so select has no use") end
  local tensor, is_text = check.as("load", private.load_npy, path, mmap)
  return is_text and check.as("load: " .. path, strings.unpad, tensor) or tensor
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
