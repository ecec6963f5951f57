local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

local function bytes(list)
  return T.tensor(list, { dtype = "uint8" })
end

describe("T.on_warning", function()
  after_each(function()
    T.on_warning(nil)
  end)

  it("returns the handler that it replaces, and restores the default for nil", function()
    local default = T.on_warning(print)
    assert.equal(print, T.on_warning(nil))
    assert.equal(default, T.on_warning(nil))
    expect.refusals({}, { { "T.on_warning 'quiet'", "a function or nil" } })
  end)

  it("by default writes to standard error, and only once in a loop", function()
    local code = "for _ = 1, 9 do local _ = T.zeros({ 1 }, { dtype = 'uint8' }) - 1 end"
    assert.matches("^%(command line%):1: sub: warning: [^\n]*\n$", (shell.lutensor { "-e", code }))
  end)

  it("gets the warnings of the readers and of encoders", function()
    local path = expect.file(".csv", "1,x\n2,y\n")
    expect.warns(function()
      T.read_csv(path)
    end, "warning_spec.lua:", "read_csv: warning: " .. path, "header = false")
    expect.warns(function()
      T.features.encoder({ T.features.numeric "1" }):fit(path)
    end, "fit: warning: ")
  end)

  it("with error raises at the caller's line, writes nothing and leaks nothing", function()
    local values = {
      x = bytes { 1, 2 },
      header = expect.file(".csv", "1,x\n2,y\n"),
      marks = expect.file(".csv", 'a;b\n"1,234";x\n'),
    }
    T.on_warning(error)
    expect.refusals(values, {
      { "x:sub_(2)", "sub_: warning: " },
      { "T.read_csv(header)", "header" },
      { "T.scan_csv(header, {rows = 1})()", "header" },
      { "T.scan_csv(marks)", "thousands" },
    })
    same(values.x, { 1, 2 })
  end)
end)

describe("an unsigned difference with a Lua number", function()
  local x, large = bytes { 1, 2, 3 }, T.range(5000, { dtype = "uint32" })

  it("warns if it wraps, and still wraps", function()
    local function wraps(fn, want)
      same(expect.warns(fn, "uint8", 'x:to "float64"'), want)
    end
    wraps(function()
      return x - x:mean()
    end, { 255, 0, 1 })
    wraps(function()
      return 2 - x
    end, { 1, 0, 255 })
    wraps(function()
      return x:clone():sub_(2)
    end, { 255, 0, 1 })
    wraps(function()
      local b = T.batch { x, bytes { 4, 6 } }
      return b - b:mean()
    end, { { 255, 0, 1 }, { 255, 1 } })
  end)

  it("warns inside a fused function, each time", function()
    local fused = T.fuse(function(y)
      return y * 2 - 3
    end)
    for _ = 1, 2 do
      local result = expect.warns(function()
        return fused(large)
      end, "uint32")
      same(result[1], 2 ^ 32 - 1)
    end
  end)

  it("does not warn otherwise", function()
    local safe = { { x, 1 }, { x, 2.5 }, { 3, x }, { x, bytes(2) }, { x:to "int8", 2 } }
    for _, operands in ipairs(safe) do
      same(expect.warnings(T.sub, operands[1], operands[2]), "")
    end
  end)
end)
