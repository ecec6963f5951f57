-- Where a write goes, and what it keeps.
local T = require "lutensor"
local examples = require "spec.support.examples"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local F, same = T.features, expect.same

local WRITE = "T.write_csv(%q, T.frame { a = { 1 } })"

local folder

-- Runs a line of shell in the folder, where $L is the command.
local function run(line, ...)
  local quoted = {}
  for k, word in ipairs { ... } do
    quoted[k] = shell.quote(word)
  end
  local start = ("L=$(realpath %s); cd %s; "):format(
    shell.quote(shell.command),
    shell.quote(folder)
  )
  return shell.start_line(start .. line:format(unpack(quoted)))()
end

describe("a write", function()
  before_each(function()
    folder = examples.new_folder()
  end)

  after_each(function()
    examples.remove_folder(folder)
  end)

  for _, path in ipairs { "-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link" } do
    it("to " .. path .. " goes to standard output, in order, and replaces nothing", function()
      local code = "print 'first' " .. WRITE:format(path) .. " print 'last'"
      run("echo old >log; ln -s /dev/stdout link; $L -e %s >>log", code)
      same(expect.read(folder .. "/log"), "old\nfirst\na\n1.0\nlast\n")
      same(run "ls", "link\nlog\n")
      same(run("$L -e %s | cat", WRITE:format(path)), "a\n1.0\n")
    end)
  end

  it("goes into a device or a pipe, and does not wait for ever for a reader #once", function()
    T.write_csv("/dev/null", T.frame { a = { 1 } })
    same(run("mkfifo pipe; cat pipe & $L -e %s; wait", WRITE:format "pipe"), "a\n1.0\n")
    assert.matches("nothing is reading", (run("$L -e %s", WRITE:format "pipe")))
    assert.matches("not a regular file", (run "mkfifo a.npz; $L -e 'T.save(\"a.npz\", {})'"))
    assert.matches("No space", (run("$L -e %s", WRITE:format "/dev/full")))
  end)

  it("follows links, even to a file that is not there yet", function()
    run "mkdir sub; ln -s sub/second.npy first.npy; ln -s ../real.npy sub/second.npy"
    T.save(folder .. "/first.npy", T.range(2))
    same(T.load(folder .. "/real.npy"), { 1, 2 })
    same(run "readlink first.npy", "sub/second.npy\n")
    run "ln -s loop.npy loop.npy"
    expect.refusals({ path = folder .. "/loop.npy" }, { { "T.save(path, {1})", "symbolic links" } })
  end)

  it("keeps the file's permissions, and its owner where that is allowed", function()
    local before =
      run "touch a.npy; chmod 640 a.npy; chown 12:34 a.npy 2>&-; stat -c %%a:%%u:%%g a.npy"
    T.save(folder .. "/a.npy", T.range(2))
    same(run "stat -c %%a:%%u:%%g a.npy", before)
  end)

  it("of equal data gives equal bytes, at any time and in any zone", function()
    expect.write(folder .. "/a.csv", "a\nx\n")
    F.encoder({ F.one_hot "a" }):fit(folder .. "/a.csv"):save(folder .. "/e.json")
    local save = "T.save('%s.npz', { x = T.range(2), b = T.batch { { 1 } } })"
    for name, setting in pairs { a = "export TZ=UTC0", b = "export TZ=XYZ-9; umask 77" } do
      run(setting .. "; $L -e %s; $L encode e.json a.csv -o %s", save:format(name), name .. "x.npz")
    end
    same({ run "cmp a.npz b.npz && cmp ax.npz bx.npz" }, { "", 0 })
    -- The ZIP format keeps the time and the date at offset 10. These are the start of 1980.
    same(expect.read(folder .. "/a.npz"):sub(11, 14), "\0\0\33\0")
    same(expect.read(folder .. "/ax.npz"):sub(11, 14), "\0\0\33\0")
  end)

  it("that fails on standard output fails the command", function()
    expect.write(folder .. "/a.csv", "a\n1\n")
    for _, words in ipairs { "describe a.csv", "--help", "-e 'print((\"x\"):rep(1e5))'" } do
      local output, status = run("$L " .. words .. " >/dev/full")
      assert(status == 1 and output:find "cannot write to standard output", output)
    end
  end)

  it("warns of a name that promises another format, or of text that is not UTF-8", function()
    local f, vocab = T.frame { a = { 1 } }, T.vocab { "a" }
    for _, name in ipairs { "a.parquet", "a.XLSX", "a.json.gz", "a.csv.zip" } do
      assert.matches("will hold CSV", (expect.warnings(T.write_csv, folder .. "/" .. name, f)))
    end
    assert.matches("sep", (expect.warnings(T.write_csv, folder .. "/a.tsv", f)))
    assert.matches("will hold JSON", (expect.warnings(vocab.save, vocab, folder .. "/v.npz")))
    local binary = T.frame { a = { "\255" } }
    assert.matches("not UTF%-8", (expect.warnings(T.write_csv, folder .. "/b.csv", binary)))
    for _, name in ipairs { "a.csv", "a.CSV.gz", "a.txt", "a.data", "a" } do
      same(expect.warnings(T.write_csv, folder .. "/" .. name, f), "")
    end
    same(expect.warnings(T.write_csv, folder .. "/a.tsv", f, { sep = "\t" }), "")
  end)
end)
