-- The rules of the layers that slide no window, and of cdist.
local common = require "lutensor.grad.rules.common"
local products = require "lutensor.grad.products"
local T = require("lutensor.core").public
local KEEP = common.KEEP

local rules = {}

rules.linear = {
  parameters = "x, w, [b]",
  x = function(g, c)
    return g:matmul(c.w)
  end,
  w = function(g, c)
    return products.of_rows(c, c.w, g, c.x)
  end,
  b = common.same,
}

rules.cross_entropy = {
  parameters = "logits, ids",
  options = "base",
  logits = function(g, c)
    local chances = common.wide(c.logits):softmax()
    local right = T.one_hot(c.ids, chances:size(-1), { base = c.base, dtype = chances.dtype })
    return g:unsqueeze(-1) * (chances - right)
  end,
}

---@param centres boolean
---@param usual_eps number
---@return lutensor.Rule
local function rule_of_norm(centres, usual_eps)
  local function normalised(c)
    if not c.scale then
      local x = common.wide(c.x)
      if centres then x = x - x:mean(-1, KEEP) end
      c.scale = T.rsqrt(x:square():mean(-1, KEEP) + (c.eps or usual_eps))
      c.normalised = x * c.scale
    end
    return c.normalised, c.scale
  end
  local rule = { b = common.same }
  function rule.w(g, c)
    return g * normalised(c)
  end
  function rule.x(g, c)
    local y, scale = normalised(c)
    if c.w then g = g * c.w end
    local along_y = y * (g * y):mean(-1, KEEP)
    if centres then g = g - g:mean(-1, KEEP) end
    return (g - along_y) * scale
  end
  return rule
end

-- The defaults of eps are those in src/bind/ops/layers.c.
rules.layer_norm = rule_of_norm(true, 1e-5)
rules.rms_norm = rule_of_norm(false, 1e-6)

local function scale_of(c)
  return c.scale or T.rsqrt(c.q:size(-1))
end

---The weights of the values, which the call itself did not keep.
local function attention_weights(c)
  if c.weights then return c.weights end
  local scores = common.wide(c.q):matmul(c.k:transpose()) * scale_of(c)
  if c.mask then
    local mask = common.operand(c.mask)
    scores = mask.dtype == "bool" and T.where(mask, scores, -math.huge) or scores + mask
  end
  if c.causal then
    local is_seen = T.range(c.k:size(-2)):le(T.range(c.q:size(-2)):unsqueeze(-1))
    scores = T.where(is_seen, scores, -math.huge)
  end
  c.weights = scores:softmax()
  return c.weights
end

local function of_scores(g, c)
  c.of_scores = c.of_scores
    or attention_weights(c) * (g:matmul(c.v:transpose()) - (g * c.result):sum(-1, KEEP))
  return c.of_scores
end

rules.attention = {
  broadcasts = 2,
  mask = of_scores,
  q = function(g, c)
    return products.of_left(of_scores(g, c), c, c.q, c.k:transpose() * scale_of(c))
  end,
  k = function(g, c)
    return products.of_left(of_scores(g, c):transpose(), c, c.k, c.q:transpose() * scale_of(c))
  end,
  v = function(g, c)
    return products.of_left(attention_weights(c):transpose(), c, c.v, g:transpose())
  end,
}

---Points that coincide have no direction, and get nothing from each other.
local function through_distances(g, distances, own, others)
  local pulls = common.divided_or_zero(g, distances)
  -- Points near the origin lose fewer digits in the difference below.
  local origin = own:detach():mean(-2, { keepdim = true, empty = 0 })
  return (own - origin) * pulls:sum(-1, KEEP) - pulls:matmul(others - origin)
end

rules.cdist = {
  broadcasts = 2,
  a = function(g, c)
    return through_distances(g, c.result, c.a, c.b)
  end,
  b = function(g, c)
    return through_distances(g:transpose(), c.result:transpose(), c.b, c.a)
  end,
}

return rules
