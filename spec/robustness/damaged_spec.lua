-- The smallest input for each kind of fault that `make fuzz`, or reading the parsers, has found.
local T = require "lutensor"
local binary = require "spec.support.binary"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local int, same = binary.int, expect.same

teardown(expect.remove_files)

describe("a CSV file whose last line has no LF", function()
  it("does not have its header scanned as a row", function()
    assert.is_nil(T.scan_csv(expect.file(".csv", "a"))())
    assert.is_nil(T.scan_csv(expect.file(".csv", "a\r"))())
  end)

  it("does not have a line that was skipped read as its header", function()
    same(T.read_csv(expect.file(".csv", "sep=;")):columns(), {})
    same(T.read_csv(expect.file(".csv", "a"), { skip = 1 }):columns(), {})
  end)
end)

describe("a saved encoder", function()
  local function refuses(json, text)
    expect.raises(function()
      T.features.load(expect.file(".json", json))
    end, text)
  end

  it("is not taken for an infinity because it has that key", function()
    refuses('{"format_version":1,"lutensor":"vocab","infinity":1}', "damaged, at tokens")
  end)

  it("has only numbers as the categories of a column of numbers", function()
    local path = expect.file ".json"
    T.features.encoder({ T.features.one_hot "n" }):fit(T.frame { n = { 7 } }):save(path)
    for _, part in ipairs { "fitted", "state" } do
      local json = expect.read(path):gsub('("' .. part .. '":{"categories":%[)"7"', '%1"c"')
      refuses(json, "damaged, at categories")
    end
  end)

  it("has no count that merging could overflow", function()
    local whole = expect.read "spec/fixtures/encoder_v1.json"
    local sample = '%0"samples":[{"count":1e308,"values":[1]}],'
    refuses((whole:gsub('"quantiles":{', sample)), "damaged, at count")
  end)
end)

describe("lutensor describe", function()
  local function described(extension, content)
    local path = expect.file(extension, content)
    local output, status = shell.lutensor({ "describe", path }, { prefix = "ulimit -t 20;" })
    assert(status == 0, output)
    return output
  end

  it("does not walk the dims of a batch that has no elements", function()
    local header = [[{"__metadata__":{"lutensor":]]
      .. [["{\"lutensor\":1,\"names\":{},\"batches\":{\"b\":{\"dims\":[true,true]}}}"},]]
      .. [["b.data":{"dtype":"U8","shape":[1,1099511627776,0],"data_offsets":[0,0]},]]
      .. [["b.sizes":{"dtype":"I64","shape":[1,2],"data_offsets":[0,16]}}]]
    local content = int(#header, 0) .. header .. binary.long(2 ^ 40) .. int(0, 0)
    assert.matches("1 item", described(".safetensors", content))
  end)

  it("does not follow a chain of shared .t7 tables to its end", function()
    local LENGTH = 20000
    local parts = { int(3, 0, LENGTH) }
    for k = 1, LENGTH do -- table k holds table k - 1, and has a key that sorts before that one's
      parts[k + 1] = int(2, 5) .. ("%05d"):format(LENGTH - k) .. int(3, k, 1, 5, 1, 3, k - 1)
    end
    assert.matches("more items", described(".t7", table.concat(parts)))
  end)
end)
