-- What the functions that are written in Lua rely on: handles, and errors under a new name.
local check = require "lutensor.base.check"
local core = require "lutensor.core"
local T, private = require "lutensor", core.private

-- Without the place, which must be in this file and must come only once.
local function message_of(fn, ...)
  local ok, fault = pcall(fn, ...)
  assert.is_false(ok)
  return fault:match "^[^:]*calls_spec%.lua:%d+: (.*)"
end

describe("a handle", function()
  local path

  before_each(function()
    local reserved = os.tmpname()
    os.remove(reserved)
    path = reserved .. ".npy"
    collectgarbage()
  end)

  after_each(function()
    os.remove(path)
  end)

  it("is released by free, after which it cannot be used", function()
    local live = T.memory().live
    local handle = private.open_npy_matrix(path, "float64", 2)
    assert.is_false(T.is_tensor(handle))
    assert.is_true(T.memory().live > live)
    handle:free()
    handle:free()
    assert.equal(live, T.memory().live)
    local message = message_of(private.write_matrix, path, handle)
    assert.equal("write_matrix: this handle was released by free()", message)
  end)

  it("is released by the collector", function()
    local live = T.memory().live
    private.open_npy_matrix(path, "float64", 2)
    collectgarbage()
    assert.equal(live, T.memory().live)
  end)

  it("is released at once if the call that made it fails", function()
    local live = T.memory().live
    assert.is_false((pcall(private.open_npy_matrix, path .. "/missing/x.npy", "float64", 2)))
    assert.equal(live, T.memory().live)
  end)

  it("is not mistaken for a tensor, nor a tensor for it", function()
    local handle = private.open_npy_matrix(path, "float64", 2)
    assert.matches("not a handle$", message_of(T.sum, handle))
    assert.matches("a handle of the right kind", message_of(private.write_matrix, path, T.range(2)))
    handle:free()
  end)
end)

describe("check.as", function()
  it("replaces the operation of one of the library's errors, and keeps its subject", function()
    local expected = message_of(T.zeros, { -1 }):gsub("^zeros", "outer")
    assert.equal(expected, message_of(check.as, "outer", T.zeros, { -1 }))
    assert.equal(
      "outer: a.npy: bad",
      message_of(check.as, "outer", check.fail, "load: a.npy", "bad")
    )
  end)

  it("keeps the whole text of any other error", function()
    assert.equal("outer: hint: bad", message_of(check.as, "outer", error, "hint: bad", 0))
    local function users()
      error "mine: bad"
    end
    assert.equal("outer: mine: bad", message_of(check.as, "outer", users))
  end)

  it("passes on an error that is not a string", function()
    local fault = {}
    assert.equal(fault, (select(2, pcall(check.as, "outer", error, fault))))
  end)
end)
