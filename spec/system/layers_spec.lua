-- A folder uses only those before it, and no files need each other in a circle.
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local C_LAYERS = [[
  base kernel array compute defer tensor ragged layers frame encoder io/stream io/fields io/csv
  io/jsonl io/tensors io/exchange io/parquet bind/call bind/args bind/ops bind/data bind/encoder
  bind/host bind
]]

-- `init` is lutensor/init.lua. It loads help and cli only on first use, so those may use it.
local LUA_LAYERS = [[
  base ffi control fuse operations grad frame io features display eval init help cli
]]

local function paths_of(command)
  local paths = {}
  for path in shell.start_line(command)():gmatch "%S+" do
    paths[#paths + 1] = path
  end
  assert(#paths > 0)
  return paths
end

-- The place of the first layer that holds the file.
local function rank_of(layers, unit)
  local rank = 0
  for layer in layers:gmatch "%S+" do
    rank = rank + 1
    if unit == layer or unit:sub(1, #layer + 1) == layer .. "/" then return rank end
  end
  error(unit .. " is in no layer")
end

local function check_layers(layers, uses)
  for unit, used in pairs(uses) do
    for other in pairs(used) do
      assert(rank_of(layers, other) <= rank_of(layers, unit), unit .. " uses " .. other)
    end
  end
end

local function check_no_circle(uses)
  local finished, trail = {}, {}
  local function visit(unit)
    if finished[unit] then return end
    for k, earlier in ipairs(trail) do
      assert(earlier ~= unit, "a circle: " .. table.concat(trail, ", ", k))
    end
    table.insert(trail, unit)
    for other in pairs(uses[unit] or {}) do
      if other ~= unit then visit(other) end
    end
    table.remove(trail)
    finished[unit] = true
  end
  for unit in pairs(uses) do
    visit(unit)
  end
end

-- For each .c file, the .c files whose functions it calls. A header may declare those of several.
local function c_calls()
  local sources, homes, calls = {}, {}, {}
  for _, path in ipairs(paths_of "find src -name '*.c'") do
    local unit = path:match "^src/(.*)%.c$"
    sources[unit] = expect.read(path):gsub("//[^\n]*", "")
    for start, name in sources[unit]:gmatch "\n([%a_][%w_ *]-)(lt_[%w_]+)%b() {" do
      if not start:find "static" then homes[name] = unit end
    end
  end
  for unit, source in pairs(sources) do
    calls[unit] = {}
    for name in source:gmatch "%f[%w_]lt_[%w_]+" do
      calls[unit][homes[name] or unit] = true
    end
  end
  return calls
end

local function c_includes()
  local includes = {}
  for _, path in ipairs(paths_of "find src -name '*.[ch]'") do
    local file = path:match "^src/(.*)"
    includes[file] = {}
    for other in expect.read(path):gmatch '#include "([^"]+)"' do
      includes[file][other] = true
    end
  end
  return includes
end

local function lua_requires()
  local paths, unit_of, requires = paths_of "find lua -name '*.lua'", {}, {}
  for _, path in ipairs(paths) do
    local module = path:match("^lua/(.*)%.lua$"):gsub("/init$", ""):gsub("/", ".")
    unit_of[module] = path:match "^lua/lutensor/(.*)%.lua$"
  end
  for _, path in ipairs(paths) do
    local unit = path:match "^lua/lutensor/(.*)%.lua$"
    requires[unit] = {}
    for module in expect.read(path):gmatch 'require[ (]"(lutensor[%w_.]*)"' do
      requires[unit][unit_of[module] or unit] = true -- the C modules are below them all
    end
  end
  return requires
end

describe("the C code #once", function()
  it("keeps to its layers", function()
    check_layers(C_LAYERS, c_includes())
    check_layers(C_LAYERS, c_calls())
  end)

  it("has no circles", function()
    check_no_circle(c_includes())
    check_no_circle(c_calls())
  end)

  it("sees Lua only in bind", function()
    for _, path in ipairs(paths_of "grep -rl '#include <l[au][au]' src") do
      assert(path:find "^src/bind/", path .. " includes Lua")
    end
  end)
end)

describe("the Lua code #once", function()
  it("keeps to its layers", function()
    check_layers(LUA_LAYERS, lua_requires())
  end)

  it("has no circles", function()
    check_no_circle(lua_requires())
  end)
end)

it("the checks of layers can fail", function()
  assert.has_error(function()
    check_layers("low high", { ["low/a"] = { ["high/b"] = true } })
  end)
  assert.has_error(function()
    check_no_circle { a = { b = true }, b = { c = true }, c = { a = true } }
  end)
end)
