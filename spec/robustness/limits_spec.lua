-- The rows of docs/limits.md. Each runs in a process that has little memory and little time.
local T = require "lutensor"
local binary = require "spec.support.binary"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local int, same = binary.int, expect.same

teardown(expect.remove_files)

local MB = 2 ^ 20

-- A file of zeros between two texts, which takes no room on the disk.
local function sparse_file(extension, head, zeros, tail)
  local path = expect.file(extension)
  local file = assert(io.open(path, "wb"))
  file:write(head)
  file:seek("cur", zeros)
  file:write(tail)
  file:close()
  return path
end

local function npy(shape, length)
  local header = "{'descr': '|u1', 'fortran_order': False, 'shape': (" .. shape .. ")}"
  header = header .. (" "):rep((length or 0) - #header)
  return expect.file(".npy", "\147NUMPY\2\0" .. int(#header) .. header .. "\7")
end

local function safetensors(header)
  return expect.file(".safetensors", binary.long(#header) .. header .. "\7")
end

local function safetensors_of_rank(rank)
  local shape = ("1,"):rep(rank - 1) .. "1"
  return safetensors('{"x":{"dtype":"U8","data_offsets":[0,1],"shape":[' .. shape .. "]}}")
end

local function t7_of_depth(depth)
  local tables = {}
  for k = 1, depth do
    tables[k] = int(3) .. int(k) .. int(1) .. int(2) .. int(1) .. "k"
  end
  return expect.file(".t7", table.concat(tables) .. int(5) .. int(1))
end

local function vocabulary_of_depth(depth)
  local start = '{"lutensor":"vocab","format_version":1,"tokens":["<unk>"],"spare":'
  return expect.file(".json", start .. ("["):rep(depth - 1) .. ("]"):rep(depth - 1) .. "}")
end

local PRELUDE = [[
local unpack = table.unpack or unpack
local function copies(n, x) local t = {} for i = 1, n do t[i] = x end return t end
local function nest(n) local t = 1 for _ = 1, n do t = { t } end return t end
]]

local function capped(code, megabytes)
  return shell.lutensor({ "-e", PRELUDE .. code }, {
    prefix = ("ulimit -v %d; ulimit -t 20;"):format((megabytes or 400) * 1024),
    env = { LUTENSOR_THREADS = 1 },
  })
end

local function accepts(expression, printed)
  same({ capped(("io.write(tostring(%s))"):format(expression)) }, { printed, 0 })
end

local function refuses(code, text, megabytes)
  local output, status = capped(code, megabytes)
  assert(status == 1 and output:find(text, 1, true), output)
end

local function call(name, path)
  return ("T.%s(%q)"):format(name, path)
end

describe("the limit #capped", function()
  it("on dims holds in memory", function()
    accepts("T.zeros(copies(16, 1)).ndim + T.batch{nest(15)}.ndim", "31")
    refuses("T.zeros(copies(17, 1))", "16")
    refuses("T.batch{nest(16)}", "the limit is 15")
  end)

  it("on dims holds in files", function()
    accepts(call("load", npy(("1,"):rep(16))) .. ".ndim", "16")
    refuses(call("load", npy(("1,"):rep(17))), "more than 16 dims")
    accepts(call("load", safetensors_of_rank(16)) .. ".x.ndim", "16")
    refuses(call("load", safetensors_of_rank(17)), "at most 16 sizes")
    local tensor = int(4) .. int(1) .. int(16) .. "torch.ByteTensor" .. int(2 ^ 31 - 1)
    refuses(call("load", expect.file(".t7", tensor)), "the limit is 16")
  end)

  it("on the depth of lists holds", function()
    accepts("T.tensor(nest(16)).ndim", "16")
    refuses("T.tensor(nest(17))", "more than 16 deep")
    refuses("local t = {} t[1] = t T.tensor(t)", "more than 16 deep")
  end)

  it("on the depth of what T.grad differentiates holds", function()
    accepts("type((T.grad(function() return 1 end)(nest(100))))", "table")
    refuses("T.grad(function() return 1 end)(nest(101))", "too deep")
  end)

  it("on elements holds, even if there are none", function()
    accepts("T.zeros{0, 2^28, 2^28}.ndim", "3")
    refuses("T.zeros{0, 2^28, 2^28 + 1}", "too many elements")
    refuses(call("load", npy "4294967296, 4294967296"), "too many elements")
  end)

  it("on the operands of einsum holds", function()
    accepts("T.einsum((','):rep(31), unpack(copies(32, 2))):item() == 2^32", "true")
    refuses("T.einsum((','):rep(32), unpack(copies(33, 2)))", "the limit is 32")
  end)

  it("on the outputs of scan holds", function()
    accepts("select('#', T.scan(T.add, 0, { 1 }, { outputs = 1000 }))", "1001")
    refuses("T.scan(T.add, 0, { 1 }, { outputs = 1001 })", "outputs", "1000")
  end)

  it("on CSV columns holds", function()
    local wide = expect.file(".csv", ("a,"):rep(19999) .. "a\n" .. ("1,"):rep(19999) .. "1\n")
    accepts("#" .. call("read_csv", wide) .. ":columns()", "20000")
    local too_wide = expect.file(".csv", ("a,"):rep(2 ^ 20) .. "a\n")
    refuses(call("read_csv", too_wide), "more than 1048576 columns")
  end)

  it("on a CSV row holds", function()
    local long = sparse_file(".csv", 'a,b\n1,"', 8 * MB - 1, 'x"\n')
    accepts("#" .. call("read_csv", long) .. ".b[1]", "8388608")
    local too_long = sparse_file(".csv", 'a,b\n1,"', 258 * MB, '"\n2,3\n')
    refuses(call("read_csv", too_long), "line 2 starts a row of over 256 MB", 900)
  end)

  it("on a JSON object holds", function()
    local long = expect.file(".jsonl", '{"a":"' .. ("x"):rep(8 * MB) .. '"}')
    accepts("#" .. call("read_jsonl", long) .. ".a[1]", "8388608")
    local too_long = sparse_file(".jsonl", '{}\n{"a":"', 258 * MB, '"}\n')
    refuses(call("read_jsonl", too_long), "line 2 starts a row of over 256 MB", 900)
  end)

  it("on the depth and the keys of JSON lines holds", function()
    local function nested(depth)
      return call(
        "read_jsonl",
        expect.file(".jsonl", ('{"a":'):rep(depth) .. 1 .. ("}"):rep(depth))
      )
    end
    local function with_key(length)
      return call("read_jsonl", expect.file(".jsonl", '{"' .. ("k"):rep(length) .. '":1}'))
    end
    accepts(("#%s + #%s"):format(nested(64), with_key(4096)), "2")
    refuses(nested(65), "over 64 deep")
    refuses(nested(1e6), "over 64 deep")
    refuses(with_key(4097), "over 4096 bytes")
  end)

  it("on gaps holds", function()
    local objects = {}
    for k = 1, 1e5 do
      objects[k] = ('{"key%d":1}\n'):format(k)
    end
    refuses(
      call("read_jsonl", expect.file(".jsonl", table.concat(objects))),
      "64 gaps for each byte"
    )
    local short = expect.file(".csv", ("a,"):rep(9999) .. "a\n" .. ("1\n"):rep(1e5))
    refuses(call("read_csv", short), "64 gaps for each byte")
  end)

  it("on memory stops a file that unpacks to too much", function()
    local path = expect.file ".csv.zst"
    T.write_csv(path, T.frame { a = T.zeros({ 1 }, { dtype = "int8" }):expand { 5e7 } })
    refuses(call("read_csv", path), "not enough memory")
  end)

  it("on missing tokens holds", function()
    local read = ("T.read_csv(%q, {missing = copies(%%d, '-')})"):format(
      expect.file(".csv", "a\n1")
    )
    accepts("#" .. read:format(1024), "1")
    refuses(read:format(1025), "1024")
  end)

  it("on headers holds", function()
    accepts(call("load", npy("1,", 65536)) .. "[1]", "7")
    refuses(call("load", npy("1,", 65537)), "longer than 65536 bytes")
    local long = sparse_file(".safetensors", binary.long(1e8 + 1), 1e8, "}")
    refuses(call("load", long), "longer than 100000000 bytes")
  end)

  it("on memory is reported by the JSON parser", function()
    local dense = safetensors("[" .. ("{},"):rep(3e6) .. "{}]")
    refuses(call("load", dense), "not enough memory")
  end)

  it("on memory is reported even if the very last of it has gone", function()
    local wide = expect.file(".csv", (("x,"):rep(2 ^ 18) .. "x\n"):rep(2))
    refuses(call("read_csv", wide), "not enough memory")
  end)

  it("on a .npz file's names holds", function()
    local path = expect.file ".npz"
    T.save(path, { x = T.zeros({ 1 }, { names = { ("n"):rep(65000) } }) })
    same(#T.load(path).x.names[1], 65000)
    refuses(
      ("T.save(%q, {x = T.zeros({1}, {names = {('n'):rep(65536)}})})"):format(path),
      "too many names"
    )
  end)

  it("on the depth of .t7 tables holds", function()
    accepts(("type(%s)"):format(call("load", t7_of_depth(200))), "table")
    refuses(call("load", t7_of_depth(201)), "more than 200 deep")
  end)

  it("on the depth of JSON holds", function()
    accepts("#" .. call("features.load", vocabulary_of_depth(16)), "1")
    refuses(call("features.load", vocabulary_of_depth(17)), "more than 16 deep")
    refuses(call("features.load", vocabulary_of_depth(1e6)), "depth")
    refuses(call("load", safetensors(("["):rep(1e6))), "depth")
  end)

  it("on the rows of keys holds", function()
    refuses("T.frame{k = T.zeros{1}:expand{2^30 + 1}}:distinct()", "at most 1073741824 rows")
  end)

  it("on years and formats of time holds", function()
    accepts("(T.time{'9999-12-31 23:59:58'} + 1):year()[1] == 9999", "true")
    refuses("t = T.time{'9999-12-31 23:59:59'} + 1", "9999")
    accepts("#T.time{0}:format(('%Y'):rep(100))[1]", "400")
    refuses("T.time{0}:format(('x'):rep(201))", "at most 200 bytes")
  end)

  it("on patterns holds", function()
    refuses("T.text{('a'):rep(60) .. '!'}:contains '^(a+)+$'", "limit of backtracking")
    refuses("T.text{('a'):rep(3e5)}:contains '(a|b)+[0-9]'", "limit of backtracking")
    refuses("T.text{('a'):rep(2e7)}:contains '^(a|b)+[0-9]'", "limit of backtracking")
  end)

  it("on memory stops a join before it starts", function()
    local frame = "T.frame{k = T.zeros{1e4}}"
    refuses(("%s:join(%s, 'k')"):format(frame, frame), "would have 100000000 rows")
  end)

  it("on buckets and hashed slots holds", function()
    accepts("T.features.buckets('a', {uniform = 2^20}) ~= nil", "true")
    refuses("T.features.buckets('a', {uniform = 2^20 + 1})", "to 1048576")
    accepts("T.features.hashed('a', {size = 2^31 - 1}) ~= nil", "true")
    refuses("T.features.hashed('a', {size = 2^31})", "to 2147483647")
  end)
end)
