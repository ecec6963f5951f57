-- How much memory elements take, and how much there is.
local T = require("lutensor.core").public

local memory = {}

---@param dtype string
---@return integer bytes
function memory.element_size(dtype)
  return #T.zeros({}, { dtype = dtype }):bytes()
end

---@param path string
---@param pattern string
---@return number
local function number_in(path, pattern)
  local file = io.open(path)
  local content = file and file:read "*a"
  if file then file:close() end
  return tonumber((content or ""):match(pattern) or "") or math.huge
end

---Linux lends more memory than it has, and kills the process that uses it.
---@param bytes number
---@return boolean
function memory.has_room(bytes)
  if bytes < 2 ^ 29 then return true end
  local use = T.memory()
  local free = number_in("/proc/meminfo", "MemAvailable:%s*(%d+)") * 1024 + use.cached
  return bytes <= math.min(free, number_in("/sys/fs/cgroup/memory.max", "^%d+"))
end

return memory
