-- Conditions that a host or a machine can put the library in.
local T = require "lutensor"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

local folder

local function in_folder(line)
  return (shell.start_line(("cd %s && %s"):format(shell.quote(folder), line))())
end

describe("the library", function()
  before_each(function()
    folder = examples.new_folder()
  end)

  after_each(function()
    examples.remove_folder(folder)
  end)

  it("counts past 2^31 elements", function()
    local N = 2 ^ 31 + 6
    local x = T.zeros({ N }, { dtype = "uint8" }) -- pages that are only read take no memory
    x[N - 1], x[3] = 9, 1
    local halves = x:reshape { 2, -1 }
    same({ #x, x[-2], x:argmax(), halves[2][-2] }, { N, 9, N - 1, 9 })
    same(halves:max(2), { 1, 9 })
    same(x[T.tensor({ N - 1, N }, { dtype = "int64" })], { 9, 0 })
    x:free()
  end)

  for _, row in ipairs {
    { "a.npy", "T.save(path, x)" },
    { "a.npz", "T.save(path, { x = x })" },
    { "a.safetensors", "T.save(path, { x = x })" },
    { "a.csv", "T.write_csv(path, T.frame { x = x })" },
    { "a.jsonl.zst", "T.write_jsonl(path, T.frame { x = x })" },
    { "a.csv.gz", "T.write_csv(path, T.frame { x = x })" },
    { "a.json", "F.encoder { F.one_hot 'x' }:fit(T.frame { x = x }):save(path)" },
  } do
    -- Past the limit, a write fails as on a full disk if the signal is ignored, and kills if not.
    it("keeps the old " .. row[1] .. " when the disk fills or the process dies", function()
      local path = folder .. "/" .. row[1]
      local code = ("local path, x = %q, T.randperm(5e4) %s"):format(path, row[2])
      in_folder("printf old > " .. row[1])
      local output = shell.lutensor({ "-e", code }, { prefix = "trap '' XFSZ; ulimit -f 64;" })
      assert.matches("cannot write", output)
      same(in_folder "ls -A", row[1] .. "\n")
      local _, status = shell.lutensor({ "-e", code }, { prefix = "ulimit -c 0; ulimit -f 64;" })
      assert(status > 128)
      same(expect.read(path), "old")
    end)
  end

  it("reads and writes the same in a locale with decimal commas", function()
    in_folder "localedef -i de_DE -f ISO-8859-1 ./de"
    local code = [[
      local path = os.getenv "LOCPATH" .. "/a"
      local function show(extension)
        io.write(assert(io.open(path .. extension)):read "*a")
      end
      local frame = T.frame { x = { 0.5, 1.25e-7, 0.1 + 0.2 }, ["1.5"] = { 1, 2, 3 } }
      T.write_csv(path .. ".csv", frame)
      show ".csv"
      local steps = { F.numeric "x", F.buckets("x", { bounds = { 0.25 } }) }
      F.encoder(steps):fit(path .. ".csv"):save(path .. ".json")
      show ".json"
      local encoder = F.load(path .. ".json")
      print(T.read_csv(path .. ".csv"), frame.x, encoder:transform_row { x = "0.75" })
      print(encoder, T.plot.line(frame.x))
      print(table.concat(encoder:feature_names(), " "))]]
    local function run(locale)
      local setting = ("assert(os.setlocale %q) "):format(locale)
      return shell.lutensor({ "-e", setting .. code }, { env = { LOCPATH = folder } })
    end
    local plain, status = run "C"
    same(status, 0)
    assert.matches("0.30000000000000004", plain, 1, true)
    same(run "de", plain)
  end)
end)
