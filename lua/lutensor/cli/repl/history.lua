-- What was typed, in a file with an entry on each line. Entries are appended, so prompts can share
-- it.
local private = require("lutensor.core").private

local history = {}

local KEPT = 10000

---@param editor table
---@return string? path Or nil, if there is no place for it.
local function locate(editor)
  local state, home = os.getenv "XDG_STATE_HOME" or "", os.getenv "HOME" or ""
  if not state:find "^/" then state = home:find "^/" and home .. "/.local/state" or "" end
  local folder = state .. "/lutensor/"
  for slash in folder:gmatch ".()/" do
    if state == "" or not editor.make_folder(folder:sub(1, tonumber(slash))) then return nil end
  end
  return folder .. "history"
end

---@param path string
---@return string[] lines The last ones; the file is cut to them once it has twice as many.
local function recent_lines(path)
  local ok, content = pcall(private.read_text, path)
  local lines, recent = {}, {}
  for line in (ok and content or ""):gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  for i = math.max(1, #lines - KEPT + 1), #lines do
    recent[#recent + 1] = lines[i]
  end
  if #lines > 2 * KEPT then pcall(private.write_text, path, table.concat(recent, "\n") .. "\n") end
  return recent
end

---Gives the editor the earlier entries.
---@param editor table
---@return fun(entry: string) remember
function history.open(editor)
  local path, last = locate(editor), nil
  for _, line in ipairs(path and recent_lines(path) or {}) do
    last = line:gsub("\\(.)", { n = "\n", ["\\"] = "\\" })
    editor.remember(last)
  end
  return function(entry)
    if entry == last or not entry:find "%S" then return end
    last = entry
    editor.remember(entry)
    local file = path and io.open(path, "a")
    if not file then return end
    file:write((entry:gsub("[\\\n]", { ["\n"] = "\\n", ["\\"] = "\\\\" })) .. "\n")
    file:close()
  end
end

return history
