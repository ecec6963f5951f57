-- Does algebra while the host uses OpenBLAS on another thread.
--
--   lutensor spec/system/blas/neighbour.lua NEIGHBOUR.so
local ffi = require "ffi"

ffi.cdef [[
  int neighbour_start(void), neighbour_stop(void), openblas_get_num_threads(void);
  void openblas_set_num_threads(int);
]]
local host = ffi.load(arg[1])
host.openblas_set_num_threads(3)
assert(host.neighbour_start() == 0)

local T = require "lutensor"
T.set_threads(2)
for _ = 1, 20 do
  local a = T.rand { 420, 420 } + T.eye(420) * 420
  assert(a:matmul(a:inv()):allclose(T.eye(420)))
end
assert(host.neighbour_stop() > 0, "the host's products were wrong")
assert(host.openblas_get_num_threads() == 3, "the host's count of threads was changed")
