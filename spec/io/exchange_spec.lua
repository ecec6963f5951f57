-- These check lifetimes within lutensor.
-- spec/system/interop/ checks the layouts against other libraries.
local T = require "lutensor"
local expect = require "spec.support.expect"
local ffi = require("spec.support.dialect").ffi
local same = expect.same

local collect = expect.live_bytes

describe("pointers #ffi", function()
  it("share memory both ways", function()
    local x = T.tensor({ 1, 2, 3 }, { dtype = "int16" })
    x[{ { 2, 3 } }]:pointer()[1] = 9
    T.from_pointer({ 1 }, x:pointer(), { dtype = "int16", owner = x }):fill_(7)
    same(x, { 7, 2, 9 })
    same(T.from_pointer({ 2 }, ffi.new("const float[2]", 1, 2)), { 1, 2 })
    same(T.from_pointer({ 1 }, x:to("uint64"):pointer()).dtype, "uint64")
  end)

  it("take their dtype from a struct's arrays, however those are declared", function()
    local holder = ffi.new(
      "struct { float v[2]; const int16_t m[1][2]; volatile uint32_t u[2]; }",
      { { 1, 2 }, { { 3, 4 } }, { 5, 6 } }
    )
    same(T.from_pointer({ 2 }, holder.v, { owner = holder }), { 1, 2 })
    same(T.from_pointer({ 2 }, holder.m, { owner = holder }), { 3, 4 })
    same(T.from_pointer({ 2 }, holder.u, { owner = holder }), { 5, 6 })
  end)

  it("warn of a type that is no dtype, and refuse an array that is too short", function()
    local points = ffi.new "struct { float x, y; }[2]"
    assert.matches("pass dtype", (expect.warnings(T.from_pointer, { 2 }, points)))
    same(expect.warnings(T.from_pointer, { 2, 2 }, points, { dtype = "float32" }), "")
    expect.refusals({ ffi = ffi }, { { "T.from_pointer({3}, ffi.new 'float[2]')", "only 8" } })
  end)

  it("keep their owner for just as long as some view lives", function()
    local alive = setmetatable({ ffi.new("double[2]", 5, 6), {} }, { __mode = "v" })
    local views = { T.from_pointer({ 2 }, alive[1], { owner = { alive[1], alive[2] } }):flip(1) }
    collect()
    same({ views[1], alive[2] }, { { 6, 5 }, {} })
    views[1] = nil
    collect()
    same(alive[2], nil)
  end)
end)

it("DLPack shares a view, which outlives its source and is then released", function()
  local before, x = collect(), T.range(6):reshape { 2, 3 }
  local y = T.from_dlpack(x:transpose():to_dlpack())
  x[{ 1, 2 }] = 0
  x:free()
  collect()
  same(y, { { 1, 4 }, { 0, 5 }, { 3, 6 } })
  y:free()
  same(collect(), before)
end)

it("Arrow carries a frame, shares its numbers, and releases them #ffi", function()
  local function round_trip()
    local stream = ffi.new "void *[5]"
    local f = T.frame { n = { 1, 2 }, flag = { false, true }, word = { "", "é" } }
    f:to_arrow(stream)
    local g = T.from_arrow(stream)
    f.n[1] = 5
    same(
      { g.n, g.flag, g.word:totable { missing = "?" } },
      { { 5, 2 }, { false, true }, { "?", "é" } }
    )
  end
  local before = collect()
  round_trip()
  same(collect(), before)
end)

it("Arrow carries lists and tokens, and time as microseconds #ffi", function()
  local stream = ffi.new "void *[5]"
  local tokens = T.text({ "é b", "", "b" }):tokens()
  T.frame({ l = T.batch { { 1, 2 }, {}, { 3 } }, w = tokens, t = T.time { 1, 0 / 0, 2 } })
    :to_arrow(stream)
  local f = T.from_arrow(stream)
  same({ f.l, f.w:totable() }, { { { 1, 2 }, {}, { 3 } }, { { "é", "b" }, {}, { "b" } } })
  same(f.t, { 1e6, 0 / 0, 2e6 })
end)

it("what is no pointer, or cannot be shared, is refused", function()
  expect.refusals({}, {
    { "T.from_pointer({1}, 5)", "pointer" },
    { "T.range(2):flip(1):to_dlpack()", "reversed" },
  })
end)

it("a typed pointer is refused without the FFI #no_ffi", function()
  expect.refusals({}, { { "T.range(2):pointer()", "LuaJIT's FFI" } })
end)

it("a pointer to nothing usable is refused #ffi", function()
  expect.refusals({ ffi = ffi, bytes = ffi.new "char[16]" }, {
    { "T.from_pointer({1}, ffi.cast('void *', 0))", "NULL" },
    { "T.from_pointer({1}, bytes + 1, {dtype = 'int32'})", "aligned" },
    { "T.from_arrow(ffi.new 'void *[5]')", "released" },
  })
end)

-- The structs as their specifications declare them.
local DECLARATIONS = [[
  struct spec_dl_versioned {
    uint32_t major, minor; void *manager; void (*deleter)(void *); uint64_t flags;
    void *data; int32_t device[2], ndim; uint8_t code, bits; uint16_t lanes;
    int64_t *shape, *strides; uint64_t byte_offset;
  };
  struct spec_schema {
    const char *format, *name, *metadata; int64_t flags, n_children;
    struct spec_schema **children, *dictionary; void (*release)(struct spec_schema *); void *data;
  };
  struct spec_array {
    int64_t length, null_count, offset, n_buffers, n_children; const void **buffers;
    struct spec_array **children, *dictionary; void (*release)(struct spec_array *); void *data;
  };
  struct spec_stream {
    int (*get_schema)(struct spec_stream *, struct spec_schema *);
    int (*get_next)(struct spec_stream *, struct spec_array *);
    void *get_last_error; void (*release)(struct spec_stream *); void *data;
  };
  void *mmap(void *, size_t, int, int, int, long);
  int open(const char *, int), close(int);
]]
if ffi then ffi.cdef(DECLARATIONS) end

-- Two doubles that the system will not let anyone write to.
local function read_only_memory()
  local PROT_READ, MAP_PRIVATE = 1, 2
  local file = ffi.C.open(expect.file("", T.range(2):bytes()), 0)
  local memory = ffi.C.mmap(nil, 16, PROT_READ, MAP_PRIVATE, file, 0)
  ffi.C.close(file)
  return memory
end

local function check_read_only(x)
  expect.refusals({ x = x }, {
    { "x[1] = 5", "read-only", "clone" },
    { "x[{{1, 2}}] = 5", "read-only" },
    { "x:flip(1):add_(1)", "read-only" },
    { "T.neg({1, 2}, {out = x})", "read-only" },
    { "x:scatter_(1, {1}, 5)", "read-only" },
  })
  same({ x, x:clone():add_(1), x:pointer()[1] }, { { 1, 2 }, { 2, 3 }, 2 })
end

local function export_versioned(x)
  return ffi.cast("struct spec_dl_versioned *", x:to_dlpack { versioned = true })
end

-- Reads a frame back through Arrow, with its one batch changed on the way.
local function through_arrow(f, change)
  local stream = ffi.new "struct spec_stream"
  f:to_arrow(stream)
  local get_next = stream.get_next
  local hook = ffi.cast("int (*)(struct spec_stream *, struct spec_array *)", function(self, batch)
    local code = get_next(self, batch)
    if batch.release ~= nil then change(batch) end
    return code
  end)
  stream.get_next = hook
  local result = T.from_arrow(stream)
  hook:free()
  return result
end

describe("another library's memory #ffi", function()
  teardown(expect.remove_files)

  it("passes through versioned DLPack, with its read-only flag", function()
    local x = T.range(2)
    local p = export_versioned(x)
    same(
      { p.major, tonumber(p.flags), p.ndim, p.bits, p.data == x:pointer() },
      { 1, 0, 1, 64, true }
    )
    T.from_dlpack(p)[1] = 1
    p = export_versioned(x)
    p.flags = 1
    local marked = T.from_dlpack(p)
    check_read_only(marked)
    check_read_only(T.from_dlpack(export_versioned(marked)))
    p = export_versioned(x)
    p.major = 2
    expect.refusals({ marked = marked, p = p }, {
      { "marked:to_dlpack()", "read-only", "versioned" },
      { "T.from_dlpack(p)", "version 2.0" },
    })
    p.deleter(p)
  end)

  it("is not written to if the system forbids it, however it came", function()
    local x = T.from_pointer({ 2 }, read_only_memory())
    check_read_only(x)
    check_read_only(T.from_dlpack(x:to_dlpack()))
    check_read_only(T.from_dlpack(export_versioned(x)))
    check_read_only(through_arrow(T.frame { n = x }, tostring).n)
  end)

  it("has gaps wherever an Arrow batch's own row is null", function()
    local f = T.frame { n = { 1, 2, 3 }, flag = { true, true, false }, word = { "a", "b", "c" } }
    local validity = ffi.new("uint8_t[1]", 5)
    local g = through_arrow(f, function(batch)
      batch.null_count, batch.buffers[0] = 1, validity
      batch.offset, batch.length = 1, 2
    end)
    same(
      { g.n, g.flag, g.word:totable { missing = "?" } },
      { { 0 / 0, 3 }, { 0 / 0, 0 }, { "?", "c" } }
    )
  end)

  it("is told that text is binary, unless it is UTF-8", function()
    local stream, schema = ffi.new "struct spec_stream", ffi.new "struct spec_schema"
    T.frame({ a = { "é" }, b = { "\255" } }):to_arrow(stream)
    stream:get_schema(schema)
    for k, format in pairs { [0] = "U", "Z" } do
      same(ffi.string(schema.children[k].dictionary.format), format)
    end
    schema:release()
    same(T.from_arrow(stream).b[1], "\255")
    local named = T.frame { ["\255"] = { 1 } }
    expect.refusals({ f = named, stream = stream }, { { "f:to_arrow(stream)", "not UTF-8" } })
  end)
end)
