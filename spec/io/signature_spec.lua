-- Files that are given to the CSV reader, but are something else.
local T = require "lutensor"
local expect = require "spec.support.expect"
local same = expect.same

teardown(expect.remove_files)

local function csv(content, options)
  return T.read_csv(expect.file(".csv", content), options)
end

describe("the CSV reader", function()
  it("says what a file is, if it is no CSV", function()
    local record = '{"name": "Ada", "age": 36.5}'
    for content, kind in pairs {
      [record .. "\n" .. record .. "\n"] = "JSON",
      ["\239\187\191[\r\n  " .. record .. "\r\n]"] = "JSON",
      ["[" .. (record .. ", "):rep(1000) .. record .. "]"] = "JSON",
      ["[1, 2, 3]"] = "JSON",
      ["\n<!DOCTYPE html>\n<title>Not found</title>\n"] = "web page",
      [expect.read "spec/fixtures/python_sheet.zip"] = "a spreadsheet; save",
      ["\208\207\17\224\161\177\26\225\0\0"] = "a spreadsheet; save",
      ["PK\3\4\20\0\0\0" .. ("\0"):rep(22) .. "a.csv"] = "ZIP data",
      ["a.csv" .. ("\0"):rep(252) .. "ustar\00000"] = "tar archive",
      ["BZh91AY&SY\1\2"] = "bzip2",
      ["\2537zXZ\0\0\4"] = "xz",
      ["\40\181\47\253\36"] = "zstd",
      [expect.read "spec/fixtures/pyarrow_types.parquet"] = "T.read_parquet",
      [expect.read "spec/fixtures/numpy_deflated.npz"] = "T.load",
      [expect.read "spec/fixtures/numpy_v1_int16.npy"] = "T.load",
      [expect.read "spec/fixtures/safetensors_plain.safetensors"] = "T.load",
    } do
      expect.refusals({ path = expect.file(".csv", content) }, {
        { "T.read_csv(path)", kind },
        { "T.scan_csv(path)", kind },
      })
    end
  end)

  it("still reads a CSV file that only starts like one of those", function()
    for _, header in ipairs { "[id],[name]", "{a},{b}", "PAR1,PAR2", "BZh9,PK", "[1],[2]" } do
      same(table.concat(csv(header .. "\n1,2\n"):columns(), ","), header)
    end
    same(#csv('{"a": 1}\n{"a": 2}\n', { sep = "\t", quote = false, header = false }), 2)
  end)
end)
