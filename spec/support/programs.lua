-- Random programs of tensor operations, views, writes, frees and pointers. One seed gives one
-- program, and `look` is applied to every result as it is made.
local T = require "lutensor"

local has_ffi = pcall(require, "ffi") and rawget(_G, "jit")

local DTYPES = { "float32", "float32", "float64", "float16", "bfloat16", "int32", "int64", "uint8" }
local UNARY = { "abs", "square", "tanh", "sigmoid", "floor", "relu", "sin", "neg", "sqrt" }
local BINARY = { "add", "mul", "maximum", "minimum", "add", "mul", "hypot", "sub", "div" }
local REDUCTIONS =
  { "sum", "mean", "max", "min", "var", "std", "norm", "logsumexp", "argmax", "any" }
local SHAPES = { { 5000 }, { 70, 90 }, { 3000, 3 }, { 12, 20, 30 }, { 520, 260 }, { 4, 9, 2100 } }

local Program = {}
Program.__index = Program

-- The multiplier of Park and Miller, which is exact on every Lua.
function Program:up_to(n)
  self.state = self.state * 16807 % 2147483647
  return math.floor(self.state % n) + 1
end

function Program:one_of(list)
  return list[self:up_to(#list)]
end

-- Mostly a recent one, so that chains grow long.
function Program:tensor()
  local count = #self.tensors
  return self.tensors[count + 1 - self:up_to(self:up_to(2) == 1 and count or math.min(count, 2))]
end

local function broadcasts_into(y, x)
  for d = 1, y.ndim do
    if d > x.ndim or (y:size(-d) ~= 1 and y:size(-d) ~= x:size(-d)) then return false end
  end
  return true
end

function Program:partner(x)
  for _ = 1, 5 do
    local y = self:tensor()
    if broadcasts_into(y, x) then return y end
  end
  return self:up_to(3)
end

function Program:input(shape)
  local values = T.rand(shape, { generator = T.generator(self:up_to(1000)) }) * 4
  return T.eval(T.eval(values):to(self:one_of(DTYPES)))
end

local steps = {}

-- Bools can be neither negated nor subtracted.
local function operation_for(p, names, x)
  local name = p:one_of(names)
  if x.dtype == "bool" and (name == "neg" or name == "sub") then
    return operation_for(p, names, x)
  end
  return T[name]
end

function steps.unary(p, x)
  return operation_for(p, UNARY, x)(x)
end

function steps.binary(p, x)
  return operation_for(p, BINARY, x)(x, p:partner(x))
end

function steps.run(p, x)
  for _ = 1, p:up_to(40) do
    x = p.look(steps.binary(p, x))
  end
  return x:tanh()
end

function steps.choice(p, x)
  return T.where(p.look(x:gt(p:partner(x))), x, p:partner(x))
end

function steps.remainder(p, x)
  return p.look(x:to "int32") % (p:up_to(5) + 1)
end

function steps.cast(p, x)
  return x:to(p:one_of(DTYPES))
end

function steps.reduce(p, x)
  return T[p:one_of(REDUCTIONS)](x, p:up_to(x.ndim), { keepdim = true })
end

function steps.normalise(p, x)
  local centred = p.look(x - p.look(x:mean(-1, { keepdim = true })))
  local spread = p.look(p.look(centred * centred):mean(-1, { keepdim = true }))
  return centred / p.look(p.look(spread + 1):sqrt())
end

function steps.total(p, x)
  table.insert(p.answers, ("%.17g"):format(tonumber(T[p:one_of { "mean", "norm", "std" }](x)) or 0))
end

function steps.view(p, x)
  local dim = p:up_to(x.ndim)
  local kind = p:up_to(5)
  if kind == 1 then return x:transpose(dim, p:up_to(x.ndim)) end
  if kind == 2 then return x:flip(dim) end
  if kind == 3 then return x:flatten() end
  if kind == 4 then return x:reshape { -1, x:size(dim) } end
  local length = math.ceil(x:size(dim) * 0.7)
  return x:narrow(dim, p:up_to(x:size(dim) - length + 1), length)
end

function steps.fresh(p, x)
  return p:input(x.shape)
end

function steps.write(p, x)
  local kind = p:up_to(7)
  local value = p:partner(x)
  if kind == 1 then x:copy_(value) end
  if kind == 2 then x:copy_(p.look(x:flip(-1) * 2)) end
  if kind == 3 then T.maximum(x, x:flip(1), { out = x }) end
  if kind == 4 then x[p:up_to(#x)] = 3 end
  if kind == 5 then x:mul_(p.look(p.look(x:lt(value)):to(x.dtype))) end
  if kind == 6 then x[{ { step = 2 } }] = p.look(x:flip(1)[{ { step = 2 } }] * 2) end
  if kind == 7 then x[T.range(#x):to "int64"] = p.look(x:flip(1) * 2) end
end

function steps.pointer(p, x)
  if has_ffi and x.dtype == "float32" then table.insert(p.pointers, { x:pointer(), x:flip(1) }) end
  if #p.pointers > 0 then p:one_of(p.pointers)[1][0] = p:up_to(9) end
end

function steps.share(p, x)
  local ok, shared = pcall(T.to_dlpack, x) -- which refuses a reversed view
  if ok then return T.from_dlpack(shared) end
  return p.look(x:clone())
end

function steps.drop(p)
  if #p.tensors < 3 then return end
  local dropped = table.remove(p.tensors, p:up_to(#p.tensors))
  if p:up_to(2) == 1 then dropped:free() end
end

function steps.look(p, x)
  table.insert(p.answers, x:bytes())
end

local MIX = {}
for name in
  ([[unary unary binary binary binary run choice remainder cast reduce reduce normalise
  total view view view fresh write write pointer share drop drop look]]):gmatch "%S+"
do
  table.insert(MIX, steps[name])
end

-- Gives the bytes of all that the program looked at, and of all that it was left with.
return function(seed, look)
  local p = setmetatable({ state = seed * 7919, look = look, answers = {}, pointers = {} }, Program)
  p.tensors = { p:input(SHAPES[seed % #SHAPES + 1]) }
  for _ = 1, 30 do
    local result = p:one_of(MIX)(p, p:tensor())
    if result then table.insert(p.tensors, look(result)) end
  end
  while #p.tensors > 0 do
    local x = table.remove(p.tensors, p:up_to(#p.tensors))
    table.insert(p.answers, x.dtype .. table.concat(x.shape, ",") .. x:bytes())
  end
  return p.answers
end
