-- Fails the first allocation of some code, then the second, and so on until it needs no more.
local T = require "lutensor"
local binary = require "spec.support.binary"
local catalog = require "lutensor.help.catalog"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local fail_allocation = require("lutensor.core").private.fail_allocation

local PARQUET = "spec/fixtures/pyarrow_types.parquet"

-- Beside the help's examples: every reader and writer, and sizes that use threads and scratch.
local SAMPLES = {
  "T.save('a.npz', { x = T.range(3), b = T.batch { { 1 }, { 2, 3 } } }) T.load 'a.npz'",
  "T.save('a.safetensors', { b = T.batch { { 1 }, { 2, 3 } } }) T.load 'a.safetensors'",
  "T.save('a.npy', T.eye(3)) T.load 'a.npy' T.load('a.npy', { mmap = true })",
  "T.load 'numpy_deflated.npz' T.load 'numpy_v2_fortran.npy' T.load 'numpy_v3_big_endian.npy'",
  "T.load 'a.t7'",
  "T.write_csv('a.csv.gz', T.frame { a = { 1, 2 }, b = { 'x', 'y' } }) T.read_csv 'a.csv.gz'",
  "T.read_csv 'late_text.csv'",
  "T.read_csv { 'python.csv.xz', 'python_one.zip' }",
  "T.write_jsonl('a.zst', T.frame { w = T.text { 'a b' }:tokens() }) T.read_jsonl 'a.zst'",
  "T.load 'metadata_v2.npz' T.save('a.npz', T.load('numpy_strings.npz', { select = 'words' }))",
  "for _ in T.scan_csv('late_text.csv', { rows = 5e4, types = 'text' }) do end",
  "F.load 'encoder_v1.json' F.load 'vocab_v1.json'",
  "x = T.rand { 300, 400 } x:sort() x:flatten():argsort() "
    .. "x:median(1) x:transpose():softmax() x:std(1)",
  "x = T.rand { 300, 400 } x:matmul(x:transpose()):inv() "
    .. "x:flatten():unique() x:cumsum(1) x:topk(3)",
  "T.fuse(function(x) return (x * 2 + 1):sqrt() - x:mean(1) end)(T.range(1e5))",
  "b = T.batch { T.rand { 900, 40 }, T.rand { 3, 40 } } b:mean(1) b:sort() b:matmul(T.eye(40))",
  "f = T.frame { k = T.range(4e4) / 3 } f:join(f:head(2) .. f:head(2), 'k', { how = 'full' })",
}

-- What could not be taken over is still its owner's, so these hand it over again.
local HAND_OVERS = {
  DLPack = [[
    local p = T.range(2):to_dlpack()
    local ok, fault = pcall(T.from_dlpack, p)
    if not ok then T.from_dlpack(p) error(fault, 0) end
  ]],
  Arrow = [[
    local stream, RELEASE = require("ffi").new "void *[5]", 3
    local f = T.frame { n = { 1, 2 }, flag = { true, false }, word = { "a", "" } }
    f:with { l = T.batch { { 1 }, {} }, w = f.word:tokens(), t = T.time(f.n) }:to_arrow(stream)
    local ok, fault = pcall(T.from_arrow, stream)
    if stream[RELEASE] ~= nil then T.from_arrow(stream) end
    if not ok then error(fault, 0) end
  ]],
}

-- A Torch7 file of one tensor with two elements.
local function t7_file()
  local storage = binary.t7_object(2, "torch.DoubleStorage", binary.long(2) .. binary.double(1, 2))
  return binary.t7_object(1, "torch.DoubleTensor", binary.int(1) .. binary.long(2, 1, 1) .. storage)
end

local function write_inputs(folder)
  os.execute(("cp spec/fixtures/* '%s'"):format(folder))
  for name, content in pairs {
    ["example.parquet"] = expect.read(PARQUET),
    ["a.t7"] = t7_file(),
    ["late_text.csv"] = "a,b\n" .. ("1,word\n"):rep(120000) .. "01,\n",
  } do
    expect.write(folder .. "/" .. name, content)
  end
end

-- Gives how many allocations it failed.
local function fail_each(code, folder)
  examples.run(code, folder) -- so that its modules are loaded
  local before = expect.live_bytes()
  for nth = 1, math.huge do
    collectgarbage "stop" -- or else the call would collect, and succeed on its second try
    fail_allocation(nth)
    local ok, fault = pcall(examples.run, code, folder)
    local was_reached = fail_allocation(0) == 0
    collectgarbage "restart"
    assert(ok or (was_reached and fault:find "^[^\n]*memory"), fault)
    if not was_reached then
      assert(expect.live_bytes() <= before, "leaked")
      return nth - 1
    end
  end
end

-- The examples of DLPack and Arrow would leak what was not taken over; HAND_OVERS covers those.
local function can_fail(code)
  local lacks_duckdb = code:find "parquet" and not pcall(T.read_parquet, PARQUET)
  return not (lacks_duckdb or code:find "dlpack" or code:find "to_arrow")
end

describe("running out of memory is a clean error", function()
  local folder
  setup(function()
    folder = examples.new_folder()
    write_inputs(folder)
  end)

  teardown(function()
    examples.remove_folder(folder)
  end)

  for _, family in ipairs(catalog.families) do
    local tag = family.name == "sharing" and " #ffi" or ""
    it("in the examples of " .. family.name .. tag, function()
      local failures = 0
      for _, entry in ipairs(family.entries) do
        local code = table.concat(entry.example, "\n")
        if can_fail(code) then failures = failures + fail_each(code, folder) end
      end
      assert(failures > 0)
    end)
  end

  for _, code in ipairs(SAMPLES) do
    it("in " .. code, function()
      assert(fail_each(code, folder) > 0)
    end)
  end

  for name, code in pairs(HAND_OVERS) do
    it("in a hand-over through " .. name .. " #ffi", function()
      assert(fail_each(code, folder) > 0)
    end)
  end
end)
