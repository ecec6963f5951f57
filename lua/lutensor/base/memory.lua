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

---@param path string
---@param label string What comes before the number.
---@return number?
local function figure_in(path, label)
  local file = io.open(path)
  if not file then return nil end
  local digits = file:read("*a"):match(label .. "%s*(%d+)")
  file:close()
  return digits and tonumber(digits)
end

---What the system has left, and `ulimit -v` allows.
---@return number bytes
local function available()
  local in_system = (figure_in("/proc/meminfo", "MemAvailable:") or math.huge) * 1024
  local allowed = figure_in("/proc/self/limits", "Max address space") or math.huge
  local taken = (figure_in("/proc/self/status", "VmSize:") or 0) * 1024
  return math.min(in_system, allowed - taken) + T.memory().cached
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
