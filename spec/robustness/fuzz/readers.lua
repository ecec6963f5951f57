-- The fuzz targets for files of text. A read, a scan and a read on threads must all agree.
local T = require "lutensor"
local expect = require "spec.support.expect"
local tools = require "spec.robustness.fuzz.tools"
local with = require("spec.support.tables").with
local try = tools.try

local readers = {}

-- As first bytes, these repeat the file past the reader's first block, and past its first window.
local REPEATED = { [253] = 70e3, [254] = 200e3, [255] = 1.2e6 }

local function scanned_rows(scan, path, options)
  local rows = 0
  for part in scan(path, with(options, { rows = 1000 })) do
    rows = rows + #part
  end
  return rows
end

local function as_json(frame)
  return try(tools.saved, "output.jsonl", T.write_jsonl, frame)
end

local function check_threads_agree(read, alone, path)
  T.set_threads(3)
  local shared = assert(try(read, path), "threads refuse it")
  T.set_threads(1)
  assert(as_json(shared) == as_json(alone), "threads give another frame")
end

-- An input's first byte chooses among the options, and the rest is the file.
local function target(read, scan, all_options, texts)
  local function run(input)
    local choice, text = input:byte() or 0, input:sub(2)
    local size, options = REPEATED[choice], all_options[choice % #all_options + 1]
    if size then options = {} end
    if size and text:find "\n" then text = text:rep(math.floor(size / #text)) end
    local path = tools.write("input", text)
    local whole, rows = try(read, path, options), try(scanned_rows, scan, path, options)
    if not whole then return end
    if size then check_threads_agree(read, whole, path) end
    assert(not rows or rows == #whole, "a scan gives another count of rows")
    tostring(whole)
  end

  local function seeds()
    local all = {}
    for k, text in ipairs(texts()) do
      read(tools.write("input", text)) -- or else a library that did not load would pass unseen
      for choice = 0, #all_options - 1 do
        all[#all + 1] = string.char(choice) .. text
      end
      if k <= 3 then all[#all + 1] = string.char(252 + k) .. text end
    end
    return all
  end

  return { run = run, seeds = seeds }
end

local ROWS =
  T.frame { a = { 1, 2 }, b = { 'x,"y"\n', "é" }, c = { 0.1, 0 / 0 }, d = { true, false } }

readers.csv = target(T.read_csv, T.scan_csv, {
  {},
  { header = false },
  { quote = false, comment = "#", skip = 1 },
  { sep = ";", decimal = ",", thousands = ".", missing = { "-", "0" } },
  { types = "int8" },
  { types = "float16", quote = "'" },
  { column_names = { "a", "b" }, select = "b", types = { b = "uint64" } },
  { encoding = "utf-16", types = "text" },
  { sep = "whitespace", skip_end = 1 },
  { escape = "\\", skip_end = 2 },
}, function()
  return {
    '1,"a\nb",0.12345678901234567\r\n2\r\n',
    "1.5,true\n-20.25,FALSE\nNA,\n",
    '1,"' .. ("é\n"):rep(99) .. '"\r\n',
    tools.saved("seed.csv", T.write_csv, ROWS),
    tools.saved("seed.csv.gz", T.write_csv, ROWS),
    tools.saved("seed.csv.zst", T.write_csv, ROWS),
    expect.read "spec/fixtures/python_one.zip",
    "sep=;\r\nTitle\r\na;b;\r\n1.234,5;NA;\r\n-;1 000;\r\n",
    "\239\187\191a\ta\n#\n007\t1e400\n9223372036854775808\t-inf\n",
    "\255\254a\0,\0b\0\n\0001\0,\0002\0",
    'a|b\r"1,234"|\233\r1\'000.5|?',
    '"h" "w"\n"a\\"b" 1.5  2\n"c" 3 4\n',
    "Source,Me\n\nx,y,z\n" .. ("1,003.5,3\n"):rep(10) .. "Total,***\n",
  }
end)

readers.jsonl = target(T.read_jsonl, T.scan_jsonl, {
  {},
  { select = { "a", "u.b" } },
  { types = "text" },
  { types = "float32", missing = { "x", "1" } },
  { types = { a = "int8", l = "bool" } },
}, function()
  return {
    '{"a":1,"l":[1,2.5,null],"w":["x","\\u00e9"]}\n{"a":null,"u":{"b":true},"l":[]}\n',
    '{"a":-0.5e3,"u":null}\r\n{"a":NaN,"u":{"b":"x"},"o":[{"k":[[]]}]}\n',
    '{"a":\n 12345678901234567890, "s":"' .. ("}\\n"):rep(99) .. '"}\n',
    '[{"a":1},\n {"a":"2","u":{"b":[true]}}]',
    tools.saved("seed.jsonl", T.write_jsonl, ROWS),
  }
end)

function readers.jsonl.mutate(input)
  return input:sub(1, 1) .. tools.mutate_json(input:sub(2))
end

return readers
