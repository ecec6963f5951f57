-- Compiles and runs users' code for the command, and reports its errors.
local cells = require "lutensor.base.cells"
local check = require "lutensor.base.check"
local private = require("lutensor.core").private
local compat = require "lutensor.base.compat"
local terminal = require "lutensor.base.terminal"
local pack, unpack = compat.pack, compat.unpack

local chunks = {}

-- What the source of each of the library's own files starts with.
local LIBRARY = debug.getinfo(1, "S").source:match "^(.*[/\\])cli[/\\]chunks%.lua$"
local MOST_FRAMES, DEEPEST_SEARCH = 12, 200

---@type fun(source: string, name: string): function?, string?
chunks.compile = rawget(_G, "loadstring") or load

---The user's own functions that are running, innermost first, down to where `run` called them.
---@return string[]
local function user_frames()
  local frames = {}
  for level = 3, DEEPEST_SEARCH do -- past this function and the error handler
    local frame = debug.getinfo(level, "Slnf")
    if not frame or frame.func == chunks.run then break end
    if frame.currentline > 0 and frame.source:sub(1, #LIBRARY) ~= LIBRARY then
      if #frames == MOST_FRAMES then
        frames[#frames + 1] = "  ..."
        break
      end
      local place = "  " .. frame.short_src .. ":" .. frame.currentline
      frames[#frames + 1] = frame.name and place .. " in " .. frame.name or place
    end
  end
  return frames
end

---What to add to Lua's message about a name that is nil; or "".
---@param message string
---@return string
local function suggestion_for(message)
  local kind, name = message:match "attempt to %a+ .-(%a+) '([%w_]+)'"
  if not (name and message:find "a nil value") then return "" end
  if kind == "global" then return check.suggestion(name, _G) end
  local T = package.loaded.lutensor
  local is_member = T and (kind == "field" or kind == "method")
  if not is_member or T[name] then return "" end
  local hint = check.alias_hint("T", name) -- Lua does not say which table lacked the name
  if hint then return "; if that is lutensor's" .. hint:gsub("^;", ",") end
  return check.suggestion(name, T, T.features, T.plot or {})
end

---The error handler: adds a suggestion, and the user's frames unless the message has them already.
---@param fault any
---@return string?
local function described(fault)
  if fault == nil then return nil end -- as in lua, error() fails without a word
  local message = tostring(fault)
  local frames = user_frames()
  local says_where = #frames == 1 and message:find(frames[1]:match "^  (.-:%d+)", 1, true)
  message = message .. suggestion_for(message)
  if says_where or #frames == 0 then return message end
  return message .. "\n" .. table.concat(frames, "\n")
end

---@param ok boolean
---@return boolean ok, { n: integer }? results
local function report(ok, ...)
  if ok then return true, pack(...) end
  io.stdout:flush()
  if not ... then return false end
  local message = tostring((...)):gsub("[^\n\t]+", cells.escape)
  local label = terminal.has_colour(2) and terminal.paint("1;31", "lutensor:") or "lutensor:"
  -- A terminal echoes Ctrl-C as ^C, so that line has to be ended first.
  if message:find "^[^\n]*: interrupted" and private.is_terminal(2) then io.stderr:write "\n" end
  io.stderr:write(label, " ", message, "\n")
  return false
end

---Takes what `compile` or `loadfile` gave. An error goes to standard error.
---@param chunk function?
---@param fault string? Why there is no chunk.
---@param arguments any[]?
---@return boolean ok, { n: integer }? results
function chunks.run(chunk, fault, arguments)
  if not chunk then return report(false, fault) end
  -- This is no tail call, since `user_frames` looks for this function on the stack.
  local ok, results = report(xpcall(function()
    return chunk(unpack(arguments or {}))
  end, described))
  return ok, results
end

return chunks
