-- What the fuzz targets share.
local expect = require "spec.support.expect"

local tools = { input = "" }

function tools.path(name)
  return os.getenv "FUZZ_FOLDER" .. "/" .. name
end

-- A new file each time, since an earlier one may still be mapped.
function tools.write(name, content)
  os.remove(tools.path(name))
  expect.write(tools.path(name), content)
  return tools.path(name)
end

-- The bytes that save(path, ...) writes.
function tools.saved(name, save, ...)
  save(tools.path(name), ...)
  return expect.read(tools.path(name))
end

local LUA_FAULTS = {
  "attempt to",
  "bad argument",
  "stack overflow",
  "no integer representation",
  "index is n",
  "invalid value",
  "'for' initial",
  "'for' limit",
  "'for' step",
  "lua/lutensor",
}

local function judge(ok, ...)
  if ok then return ... end
  for _, fault in ipairs(LUA_FAULTS) do
    -- A message may quote the input.
    if (...):find(fault, 1, true) and not tools.input:find(fault, 1, true) then error((...), 0) end
  end
  return nil
end

-- Gives the call's results, or nil if it refuses with a message of the library's own.
function tools.try(fn, ...)
  return judge(pcall(fn, ...))
end

local ODD_JSON = [=[
  null true false 0 1 -1 2 0.5 17 2147483647 4294967296 9007199254740993 9223372036854775807
  1e308 -1e308 1e-320 "" "*" "a" "1" "," "\u0000" "text" "bool" "float16" "int8" "slot" "zero"
  [] {} [null] [null,1] [[]] [0] [true] ["a","a"] {"infinity":1} {"infinity":-1} {"hex":"ff"}
]=]

local ODD_VALUES = {}
for value in ODD_JSON:gmatch "%S+" do
  ODD_VALUES[#ODD_VALUES + 1] = value
end

local function any_of(list)
  return list[math.random(#list)]
end

local function values_in(json)
  local values = {}
  for first in json:gmatch "[:,[]()" do
    for _, pattern in ipairs { "^%b{}", "^%b[]", '^%b""', "^[%w.+-]+" } do
      local text = json:match(pattern, first)
      if text and json:sub(first + #text, first + #text) ~= ":" then
        values[#values + 1] = { first = first, text = text }
      end
    end
  end
  return values
end

-- Replaces one value, or adds a member. Changes to bytes seldom leave JSON that parses.
function tools.mutate_json(json)
  local values, keys = values_in(json), { '"hex":', '"infinity":' }
  if #values == 0 then return json end
  for key in json:gmatch '"[%w_.]+":' do
    keys[#keys + 1] = key
  end
  local old = any_of(values)
  local new = math.random(3) == 1 and any_of(values).text or any_of(ODD_VALUES)
  if math.random(5) == 1 then
    new = old.text
      .. ","
      .. (json:sub(old.first - 1, old.first - 1) == ":" and any_of(keys) or "")
      .. new
  end
  return json:sub(1, old.first - 1) .. new .. json:sub(old.first + #old.text)
end

return tools
