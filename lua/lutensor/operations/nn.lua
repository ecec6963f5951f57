-- The layers of T.nn that are made of other operations, and gelu's options. src/layers has the
-- rest.
local check = require "lutensor.base.check"
local common = require "lutensor.operations.common"
local publish = require "lutensor.operations.publish"
local core = require "lutensor.core"
local taping = require "lutensor.base.taping"
local T = core.public

local nn = {}

function nn.linear(x, w, b, ...)
  check.no_more("linear", ...)
  x, w = common.operand("x", x), common.operand("w", w)
  if x.ndim == 0 or w.ndim ~= 2 then
    local message =
      "x has shape %s and w has %s, but they must be {..., inputs} and {outputs, inputs}"
    common.refuse(message, common.shape_text(x), common.shape_text(w))
  end
  common.check_pair(x, x.ndim, w, 2, "{..., inputs} and {outputs, inputs}")
  if not (x.dtype:find "float" or w.dtype:find "float") then x = x:to "float64" end
  if b == nil then return x:matmul(w:transpose()) end
  b = common.vector("b", b)
  common.check_pair(w, 1, b, 1, "{outputs, inputs} and {outputs}")
  return x:matmul(w:transpose()) + b
end

---Runs a formula in a float dtype that is wide enough, and rounds once.
---@param x any
---@param formula fun(x: any): any
local function in_wide_floats(x, formula)
  local dtype, work = common.real_dtypes(x.dtype)
  return common.as(formula(common.as(x, work)), dtype)
end

function nn.gelu(x, options, ...)
  options = check.options("gelu", options, "approximate", ...)
  local approximate = check.choice("gelu", options, "approximate", { "none", "tanh" })
  if approximate == "tanh" then return core.inner.gelu_tanh(x) end
  return core.inner.gelu(x)
end

function nn.dropout(x, p, options, ...)
  if type(p) == "table" and options == nil then
    p, options = nil, p
  end
  options = check.options("dropout", options, "generator", ...)
  if p == nil then p = 0.5 end
  check.that(type(p) == "number" and p >= 0 and p <= 1, "dropout", "p", "a number from 0 to 1", p)
  return in_wide_floats(common.operand("x", x), function(real)
    local draws =
      core.inner.uniform_like(real, { dtype = "float32", generator = options.generator })
    return T.where(draws:ge(p), real * (p < 1 and 1 / (1 - p) or 0), 0)
  end)
end

---@param logits any
---@param ids any
---@param base integer
local function check_ids(logits, ids, base)
  local layout = "{..., classes} and {...}, with an id for each row of logits"
  if ids.ndim ~= logits.ndim - 1 then
    common.refuse(
      "shapes %s and %s do not fit; they must be %s",
      common.shape_text(logits),
      common.shape_text(ids),
      layout
    )
  end
  for d = 1, ids.ndim do
    common.check_pair(logits, d, ids, d, layout)
  end
  local lowest, highest = ids:min { empty = base }, ids:max { empty = base - 1 }
  local last = logits:size(-1) - 1 + base
  if common.is_at_most(base, lowest) and common.is_at_most(highest, last) then return end
  local stray = check.show(common.is_at_most(base, lowest) and highest or lowest)
  local hint = lowest == 0 and "; for ids that count from 0, pass {base = 0}" or ""
  common.refuse("an id must be from %d to %s, not %s%s", base, check.show(last), stray, hint)
end

---Taking the chosen logit away first keeps the digits of a small loss.
function nn.cross_entropy(logits, ids, options, ...)
  options = check.options("cross_entropy", options, "base", ...)
  local base = check.count("cross_entropy", options, "base", 0, 1) or 1
  logits, ids = common.of_rank("logits", logits, 1, "{..., classes}"), common.operand("ids", ids)
  check_ids(logits, ids, base)
  if base == 0 then ids = common.as(ids, ids.dtype:find "float" and "float64" or "int64") + 1 end
  return in_wide_floats(logits, function(real)
    local chosen = real:gather(-1, ids:unsqueeze(-1))
    local losses = (real - chosen):logsumexp(-1)
    return T.where(chosen:select(-1, 1):eq(-math.huge), math.huge, losses)
  end)
end

local public = publish(nn)
public.linear = taping.as_one("linear", public.linear)
public.cross_entropy = taping.as_one("cross_entropy", public.cross_entropy)

return public
