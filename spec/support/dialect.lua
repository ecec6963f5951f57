-- Lets one spec run on LuaJIT, Lua 5.1 and Lua 5.4.
local dialect = {}

local tointeger, setfenv = rawget(math, "tointeger"), rawget(_G, "setfenv")

dialect.ffi = rawget(_G, "jit") and require "ffi"

-- Makes a 64-bit integer from a whole number. Lua 5.1 has none.
dialect.int64 = dialect.ffi and dialect.ffi.typeof "int64_t" or tointeger

-- A spec that has one of these tags in its name runs only where the tag holds.
local HOLDS = {
  ffi = dialect.ffi ~= nil,
  no_ffi = dialect.ffi == nil,
  int64 = dialect.int64 ~= nil,
  no_int64 = dialect.int64 == nil,
  lua53 = tointeger ~= nil,
  lua54 = _VERSION >= "Lua 5.4",
  capped = not os.getenv "ASAN_OPTIONS", -- ASan reserves more address space than any cap allows
  once = not os.getenv "LUTENSOR_SPEC_AGAIN", -- for slow specs that no kernel or Lua bears on
  not_puc51 = dialect.int64 ~= nil,
}

function dialect.excluded_tags()
  local tags = {}
  for tag, holds in pairs(HOLDS) do
    if not holds then tags[#tags + 1] = tag end
  end
  return tags
end

-- Compiles code that has `env` for its globals.
function dialect.compile(code, name, env)
  if not setfenv then return load(code, name, "t", env) end
  local chunk, fault = loadstring(code, name)
  return chunk and setfenv(chunk, env), fault
end

return dialect
