-- Assertions and scratch files.
local T = require "lutensor"
local dialect = require "spec.support.dialect"

local expect = {}

local function plain(value)
  if type(value) ~= "userdata" then return value end
  return (T.is_tensor(value) or T.is_batch(value)) and value:totable() or value
end

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    if #parts == 40 then break end
    parts[#parts + 1] = (type(key) == "string" and key .. " = " or "") .. show(plain(item))
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

-- Debian's LuaJIT of 2022 can compile a loop over `pairs` or `next` into one that never ends. It
-- knows such a loop by those names.
local entry_after = next

local function alike(a, b, tolerance)
  a, b = plain(a), plain(b)
  if type(a) ~= type(b) then return false end
  if type(a) == "table" then
    for key, item in entry_after, a do
      if not alike(item, b[key], tolerance) then return false end
    end
    for key in entry_after, b do
      if a[key] == nil then return false end
    end
    return true
  end
  if a == b or (a ~= a and b ~= b) then return true end
  if type(a) ~= "number" or math.abs(b) == math.huge then return false end
  return math.abs(a - b) <= tolerance * math.max(1, math.abs(b))
end

-- Tensors and batches are compared as nested lists, and NaN equals NaN.
function expect.same(got, want, tolerance)
  if not alike(got, want, tolerance or 0) then
    error(("got %s, want %s"):format(show(plain(got)), show(plain(want))), 2)
  end
end

function expect.live_bytes()
  if rawget(_G, "jit") then jit.flush() end -- a trace keeps the closures that it ran
  collectgarbage()
  collectgarbage() -- what a finaliser lets go of takes another cycle
  return T.memory().live
end

-- The call must raise the library's own error with each of these texts in it, and leak nothing.
function expect.raises(fn, ...)
  local before = expect.live_bytes()
  local ok, message = pcall(fn)
  if ok then error("no error was raised", 2) end
  if message:find "attempt to" or message:find "lua/lutensor" then
    error("not a clear error: " .. message, 2)
  end
  for _, text in ipairs { ... } do
    if not message:find(text, 1, true) then error(("%q lacks %q"):format(message, text), 2) end
  end
  local may_have_leaked = T.memory().live > before -- which spares most calls two collections
  if may_have_leaked and expect.live_bytes() > before then error("leaked: " .. message, 2) end
end

-- Gives the warnings of a call, one a line, and then its result.
function expect.warnings(fn, ...)
  local messages = {}
  local before = T.on_warning(function(message)
    messages[#messages + 1] = message
  end)
  local ok, result = pcall(fn, ...)
  T.on_warning(before)
  if not ok then error(result, 0) end
  return table.concat(messages, "\n"), result
end

-- The call must give one warning, with each of these texts in it. Gives its result.
function expect.warns(fn, ...)
  local said, result = expect.warnings(fn)
  if said == "" or said:find "\n" then error(("not one warning, but %q"):format(said), 2) end
  for _, text in ipairs { ... } do
    if not said:find(text, 1, true) then error(("%q lacks %q"):format(said, text), 2) end
  end
  return result
end

-- Each row is some code, and the texts that its error must have. The code sees T and `values`.
function expect.refusals(values, rows)
  local env = setmetatable({ T = T }, { __index = setmetatable(values, { __index = _G }) })
  for _, row in ipairs(rows) do
    local chunk = dialect.compile("local _ = " .. row[1], "=code", env)
      or assert(dialect.compile(row[1], "=code", env))
    local ok, fault = pcall(expect.raises, chunk, "code:1: ", unpack(row, 2))
    if not ok then error(row[1] .. ": " .. fault, 2) end
  end
end

function expect.read(path)
  local file = assert(io.open(path, "rb"))
  local content = file:read "*a"
  file:close()
  return content
end

function expect.write(path, content)
  local file = assert(io.open(path, "wb"))
  assert(file:write(content))
  file:close()
end

local scratch = {}

function expect.file(extension, content)
  local stem = os.tmpname()
  table.insert(scratch, stem)
  table.insert(scratch, stem .. extension)
  if content then expect.write(stem .. extension, content) end
  return stem .. extension
end

function expect.remove_files()
  for _, path in ipairs(scratch) do
    os.remove(path)
  end
  scratch = {}
end

return expect
