-- Times control flow on a batch, beside two loops over its examples. One calls the same function,
-- and the other uses Lua's own `if` and `while`.
--
--   lutensor spec/bench/control.lua
local T = require "lutensor"
local now = require("lutensor.core").private.seconds

local FEATURES = 8

-- A full tree. A leaf has a value, and any other node has a test and two children.
local function grow(depth)
  if depth == 0 then return { value = math.random() } end
  local node = { feature = math.random(FEATURES), threshold = 0.3 + 0.4 * math.random() }
  node.left, node.right = grow(depth - 1), grow(depth - 1)
  return node
end

local function descend(node, x)
  if node.value then return node.value end
  return T.cond(T.lt(x:select(1, node.feature), node.threshold), function(v)
    return descend(node.left, v)
  end, function(v)
    return descend(node.right, v)
  end, x)
end

local function descend_in_lua(node, x)
  while not node.value do
    node = x[node.feature] < node.threshold and node.left or node.right
  end
  return node.value
end

local function tree_of_depth(depth)
  local root = grow(depth)
  return {
    name = "a tree of depth " .. depth,
    batched = function(x)
      return descend(root, x)
    end,
    in_lua = function(x)
      return descend_in_lua(root, x)
    end,
  }
end

local function error_of(root, x)
  return (root * root - x):abs():max()
end

local NEWTON = {
  name = "Newton's square root",
  batched = function(x)
    return T.while_loop(function(root)
      return T.gt(error_of(root, x), 1e-9)
    end, function(root)
      return (root + x / root) / 2
    end, x)
  end,
  in_lua = function(x)
    local root = x
    while error_of(root, x) > 1e-9 do
      root = (root + x / root) / 2
    end
    return root
  end,
}

-- The best of some rounds, in seconds for each call.
local function time(fn)
  local best = math.huge
  for _ = 1, 10 do
    local calls, start = 0, now()
    while now() - start < 0.05 do
      fn()
      calls = calls + 1
    end
    best = math.min(best, (now() - start) / calls)
  end
  return best
end

local function time_loop(fn, batch)
  return time(function()
    local results = {}
    for i = 1, #batch do
      results[i] = fn(batch[i])
    end
    return results
  end)
end

math.randomseed(1)
T.seed(1)
print "| Work | Examples | On the batch | Against the same function | Against plain Lua |"
print "| --- | --- | --- | --- | --- |"
for _, work in ipairs { NEWTON, tree_of_depth(4), tree_of_depth(8) } do
  for _, count in ipairs { 100, 10000 } do
    local batch = T.batch(T.rand { count, FEATURES })
    local ours = time(function()
      return work.batched(batch)
    end)
    local same, in_lua = time_loop(work.batched, batch), time_loop(work.in_lua, batch)
    local row = "| %s | %d | %.3g ms | %.3gx | %.3gx |"
    print(row:format(work.name, count, ours * 1000, same / ours, in_lua / ours))
  end
end
