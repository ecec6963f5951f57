-- T.save and T.load. The extension chooses the format.
local check = require "lutensor.base.check"
local formats = require "lutensor.io.formats"

local files = {}

---@param path string
---@param value any
function files.save(path, value, ...)
  check.no_more("save", ...)
  local save = formats.for_tensors("save", path, "save")
  save(path, value)
end

---@param path string
---@param options { mmap: boolean?, select: string|string[]|nil }?
---@return any
function files.load(path, options, ...)
  options = check.options("load", options, "mmap select", ...)
  local mmap = check.flag("load", options, "mmap")
  local select = options.select ~= nil and check.strings("load", "select", options.select) or nil
  local load = formats.for_tensors("load", path, "load")
  return load(path, mmap, select)
end

return files
