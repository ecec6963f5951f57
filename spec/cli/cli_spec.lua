local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

teardown(expect.remove_files)

describe("the command", function()
  it("runs -e with T, and then a script with its arguments", function()
    local script = expect.file(".lua", "print(x, #arg, arg[1], ...)")
    same(
      { shell.lutensor { "-e", "x = #T.range(6)", script, "-e", "b c" } },
      { "6\t2\t-e\t-e\tb c\n", 0 }
    )
  end)

  it("takes -- as the end of its options, except as the code of -e", function()
    same({ shell.lutensor { "-e", "--", "-e", "print(1)" } }, { "1\n", 0 })
    assert.matches("cannot open %-i", (shell.lutensor { "--", "-i" }))
  end)

  it("fails with the script's line, or with its usage", function()
    local script = expect.file(".lua", "local T = require 'lutensor'\nT.zeros(2)")
    local output, status = shell.lutensor { script }
    same({ output:match "%.lua:(%d+): (%a+)", status }, { "2", 1 })
    same(select(2, shell.lutensor { "--nonsense" }), 2)
    same(shell.lutensor { "--version" }, "lutensor " .. T.version .. "\n")
  end)

  it("prints expressions at its prompt, continues unfinished ones, and survives errors", function()
    local output = shell.lutensor(
      {},
      { input = "x = T.range(2)\nx:sum() +\n1\nx[0]\nif x then\nprint 'a'\nend\nx\n" }
    )
    assert.matches("^4[.0]*\nlutensor: input%[3%]:1: index: .*\na\nfloat64 {2}\n  1  2\n$", output)
  end)
end)

describe("the examples", function()
  it("turn a CSV file into a matrix, with or without its header", function()
    local out, rows = expect.file ".npy", "b,0\na,8\n,NA\n"
    for _, content in ipairs { "kind,size\n" .. rows, rows } do
      same(
        select(2, shell.lutensor { "examples/preprocess.lua", expect.file(".csv", content), out }),
        0
      )
      same(T.load(out), {
        { 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0 },
        { 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0 },
        { 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1 },
      })
    end
  end)

  it("find two hidden signals by PCA", function()
    assert.matches("R squared: 0%.99", (shell.lutensor { "examples/pca.lua" }))
  end)

  it("fit a logistic regression with Adam", function()
    assert.matches("weights: 2.0, %-1.%d, 0.%d", (shell.lutensor { "examples/adam.lua" }))
  end)

  it("tag a word by its neighbour", function()
    local sentences = {
      "1\tthe\t_\tDET\n2\trun\t_\tNOUN\n",
      "# text = we run\n1-2\twerun\t_\t_\n1\twe\t_\tPRON\n2\trun\t_\tVERB\n",
    }
    local path = expect.file(".conllu", (table.concat(sentences, "\n") .. "\n"):rep(40))
    assert.matches("tagger: 100.0%%.*tag: 75.0%%", (shell.lutensor { "examples/tagger.lua", path }))
  end)

  it("turn a log into sequences", function()
    local log = "user,item,at\nann,b,2024-01-01 03:00\nbob,a,2024-01-01\n"
      .. "ann,a,2024-01-01 01:00\nann,c,2024-01-02 03:00\n"
    local out = expect.file ".npz"
    shell.lutensor { "examples/sequences.lua", expect.file(".csv", log), out }
    local saved = T.load(out)
    same({ saved.items, saved.hours }, { { { 1, 2, 3 } }, { { 0, 2, 24 } } })
  end)

  it("turn trips into features of time", function()
    local trips, out = expect.file ".csv", expect.file ".csv"
    shell.lutensor { "examples/synthetic_logs.lua", expect.file ".csv", trips }
    same(select(2, shell.lutensor { "examples/trips.lua", trips, out }), 0)
    expect.write(trips, "zone,pickup,dropoff,km\nz,2024-03-10 01:45,2024-03-10 03:15,12\n")
    shell.lutensor { "examples/trips.lua", trips, out }
    local row = T.read_csv(out):row(1) -- the clocks went forward on the way
    same({ row.minutes, row.usual_kmh, row.hour, row.is_weekend }, { 30, 24, 1, true })
  end)

  it("make their own sample", function()
    local path = expect.file ".csv"
    shell.lutensor { "examples/synthetic_csv.lua", path }
    same(T.read_csv(path):columns(), { "kind", "plot", "height_cm", "leaves" })
  end)
end)
