-- How much memory elements take, and how much there is.
local core = require "lutensor.core"
local T, private = core.public, core.private

local memory = {}

-- Up to this many bytes, it is not worth asking the system.
local ALWAYS_AVAILABLE = 2 ^ 29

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
  if not kilobytes then return math.huge end
  return tonumber(kilobytes) * 1024 + T.memory().cached
end

---Ask this before making a large result. An allocation that succeeds proves nothing: Linux promises
---more memory than it has, and kills the process that then uses it.
---@param bytes number
---@return boolean
function memory.has_room(bytes)
  local _, quota = private.quota()
  if bytes > quota then return false end
  if bytes < ALWAYS_AVAILABLE or bytes <= available() then return true end
  private.collect_garbage()
  return bytes <= available()
end

return memory
