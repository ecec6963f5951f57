-- What was typed, in a file with an entry on each line. Entries are appended, so prompts can share
-- it.
local private = require("lutensor.core").private

local history = {}

local KEPT = 10000

-- In the file, an entry's newlines and backslashes are escaped.
local ESCAPES = { ["\n"] = "\\n", ["\\"] = "\\\\" }
local UNESCAPES = { n = "\n", ["\\"] = "\\" }

---@return string?
local function state_folder()
  local state = os.getenv "XDG_STATE_HOME" or ""
  if state:find "^/" then return state end
  local home = os.getenv "HOME" or ""
  if home:find "^/" then return home .. "/.local/state" end
  return nil
end

---Makes the folders on the way to the file.
---@param editor table
---@return string? path Or nil, if there is no place for it.
local function locate(editor)
  local state = state_folder()
  if not state then return nil end
  local folder = state .. "/lutensor/"
  for slash in folder:gmatch ".()/" do
    if not editor.make_folder(folder:sub(1, tonumber(slash))) then return nil end
  end
  return folder .. "history"
end

---@param path string
---@return string[] lines The last ones; the file is cut to them once it has twice as many.
local function recent_lines(path)
  local ok, content = pcall(private.read_text, path)
  if not ok then return {} end
  local lines, recent = {}, {}
  for line in content:gmatch "[^\n]+" do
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
  local path = locate(editor)
  local last
  for _, line in ipairs(path and recent_lines(path) or {}) do
    last = line:gsub("\\(.)", UNESCAPES)
    editor.remember(last)
  end
  return function(entry)
    if entry == last or not entry:find "%S" then return end
    last = entry
    editor.remember(entry)
    local file = path and io.open(path, "a")
    if not file then return end
    file:write(entry:gsub("[\\\n]", ESCAPES) .. "\n")
    file:close()
  end
end

return history
