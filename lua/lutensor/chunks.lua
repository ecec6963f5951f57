-- Compiles and runs users' code for the command, and reports its errors.
local chunks = {}

local unpack = rawget(_G, "unpack") or table.unpack

---@type fun(source: string, name: string): function?, string?
chunks.compile = rawget(_G, "loadstring") or load

---The traceback, down to where the command called the user's code.
---@param fault any
---@return string?
local function with_traceback(fault)
  if fault == nil then return nil end -- as in lua, error() fails without a word
  local trace = debug.traceback("", 2):gsub("\n%s*%[C%]: in function 'xpcall'.*", "")
  trace = trace:gsub("\n[^\n]*lutensor/[%w_/]+%.lua:[^\n]*", ""):gsub("\n%s*%[C%][^\n]*", "")
  local _, lines = trace:gsub("\n", "")
  return tostring(fault) .. (lines > 2 and trace or "") -- the message names one frame already
end

---@param ok boolean
---@return boolean ok, { n: integer }? results
local function report(ok, ...)
  if ok then return true, { n = select("#", ...), ... } end
  io.stdout:flush()
  if ... then io.stderr:write("lutensor: ", tostring((...)), "\n") end
  return false
end

---Takes what `compile` or `loadfile` gave. An error goes to standard error.
---@param chunk function?
---@param fault string? Why there is no chunk.
---@param arguments any[]?
---@return boolean ok, { n: integer }? results
function chunks.run(chunk, fault, arguments)
  if not chunk then return report(false, fault) end
  return report(xpcall(function()
    return chunk(unpack(arguments or {}))
  end, with_traceback))
end

return chunks
