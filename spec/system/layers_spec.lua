local expect = require "spec.support.expect"
local shell = require "spec.support.shell"

local LAYERS = {
  base = 1,
  kernel = 2,
  array = 3,
  compute = 4,
  tensor = 5,
  frame = 6,
  encoder = 7,
  io = 8,
  bind = 9,
}

it("each folder of src includes only those before it, and only bind sees Lua", function()
  local files = 0
  for path, folder in shell.start_line "find src -name '*.[ch]'"():gmatch "(src/(%a+)/%S+)" do
    local source = expect.read(path)
    files = files + 1
    for used in source:gmatch '#include "(%a+)/' do
      assert(LAYERS[used] <= LAYERS[folder], path .. " includes " .. used)
    end
    assert(folder == "bind" or not source:find "#include <l[au][au]", path .. " includes Lua")
  end
  assert.is_true(files > 0)
end)
