-- How much memory elements take, and how much there is.
local core = require "lutensor.core"
local T, private = core.public, core.private

local memory = {}

---@param dtype string
---@return integer bytes
function memory.element_size(dtype)
  return #T.zeros({}, { dtype = dtype }):bytes()
end

---@return number bytes
local function available()
  local file = io.open "/proc/meminfo"
  if not file then return math.huge end
  local kilobytes = file:read("*a"):match "MemAvailable:%s*(%d+)"
  file:close()
  return (tonumber(kilobytes or "") or math.huge) * 1024 + T.memory().cached
end

---Linux lends more memory than it has, and kills the process that uses it.
---@param bytes number
---@return boolean
function memory.has_room(bytes)
  local _, quota = private.quota()
  if bytes > quota then return false end
  if bytes < 2 ^ 29 or bytes <= available() then return true end
  private.collect_garbage()
  return bytes <= available()
end

return memory
