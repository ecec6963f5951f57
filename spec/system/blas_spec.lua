-- OpenBLAS inside a host. `make test-blas` runs these on each of its builds.
local T = require "lutensor"
local expect = require "spec.support.expect"
local shell = require "spec.support.shell"
local same = expect.same

-- Products are checked against our own integer loop, and factors by multiplying back. The sizes
-- take the pool, and then OpenBLAS's own threads.
local WORK = [[
  local function work()
    local a, b = T.randint({ 620, 40 }, -9, 9), T.randint({ 40, 610 }, -9, 9)
    local product = a:matmul(b)
    for _ = 1, 10 do assert(a:to "float64":matmul(b:to "float64") == product, "wrong product") end
    for _, shape in ipairs { { 200, 40, 40 }, { 1, 420, 420 } } do
      local m = T.rand(shape) + T.eye(shape[2]) * shape[2]
      assert(m:matmul(m:inv()):allclose(T.eye(shape[2])), "wrong inverse")
      local q, r = m:qr()
      assert(q:matmul(r):allclose(m), "wrong QR")
      m = m + m:transpose()
      local values, vectors = m[1]:eigh()
      assert((vectors * values):matmul(vectors:transpose()):allclose(m[1]), "wrong eigenvalues")
    end
    io.write "done "
  end
]]

-- The limit on processor time ends a call that spins, and the one on real time a deadlock.
local function run(code, prefix)
  local line = ("%s ulimit -t 30; LUTENSOR_THREADS=3 timeout 60 %s -e %s"):format(
    prefix or "",
    shell.quote(shell.command),
    shell.quote(WORK .. code)
  )
  return shell.start_line(line)()
end

describe("OpenBLAS #once", function()
  it("gives right answers from several threads", function()
    same({ run "work()" }, { "done ", 0 })
  end)

  it("works on both sides of a fork #ffi", function()
    local code = [[
      local ffi = require "ffi"
      ffi.cdef "int fork(void); int wait(int *);"
      work()
      io.flush()
      if ffi.C.fork() > 0 then ffi.C.wait(nil) end
      work()]]
    same({ run(code) }, { "done done done ", 0 })
  end)

  it("is not loaded until it is needed, and then starts no threads", function()
    local code = [[
      local function proc(name) return io.open("/proc/self/" .. name):read "*a" end
      T.set_threads(1)
      T.eye(3):matmul(T.eye(3))
      assert(not proc "maps":find "openblas", "loaded early")
      work()
      io.write(proc "status":match "Threads:%s*(%d+)")]]
    same({ run(code) }, { "done 1", 0 })
  end)

  it("is told its kernels by the command, unless the user has named some", function()
    if T.info().isa == "baseline" then return end
    local code = 'work() io.write(T.info().blas, " ", tostring(os.getenv "OPENBLAS_CORETYPE"))'
    local kernels = ({ avx2 = "Haswell", avx512 = "SkylakeX" })[T.info().isa]
    same({ run(code, "unset OPENBLAS_CORETYPE;") }, { "done " .. kernels .. " nil", 0 })
    same({ run(code, "export OPENBLAS_CORETYPE=Prescott;") }, { "done Prescott Prescott", 0 })
  end)

  it("finishes or raises under any cap on memory #capped", function()
    local outcomes = {}
    for _, flag in ipairs { "-v", "-d" } do
      for _, megabytes in ipairs { 100, 170, 230, 300, 380, 480, 900 } do
        local output, status = run("work()", ("ulimit %s %d;"):format(flag, megabytes * 1024))
        assert(output == "done " or (status == 1 and output:find "not enough memory"), output)
        outcomes[status] = true
      end
    end
    same(outcomes, { [0] = true, [1] = true })
  end)

  it("goes on working when tensors have taken all the room #capped", function()
    local code = [[
      local a = T.rand { 200, 200 } + T.eye(200) * 200
      local want, kept = a:matmul(a:inv()), {}
      while pcall(function() kept[#kept + 1] = T.zeros { 2 ^ 20 } end) do end
      for _ = 1, 3 do table.remove(kept):free() end
      io.write(tostring(a:matmul(a:inv()):allclose(want)))]]
    same({ run(code, "ulimit -v 900000;") }, { "true", 0 })
  end)
end)
