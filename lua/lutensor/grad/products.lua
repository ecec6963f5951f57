-- The gradients of the factors of a product. If all the examples share a factor, its gradient is
-- summed over them within the product, so that none is stored for each.
local common = require "lutensor.grad.rules.common"
local compat = require "lutensor.base.compat"
local core = require "lutensor.core"
local T, private = core.public, core.private

local products = {}

local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

---An operand of `einsum`.
---@alias lutensor.Term { letters: string, x: any }

---@param used string
---@return string
function products.spare_letters(used)
  return (
    LETTERS:gsub(".", function(letter)
      return used:find(letter, 1, true) and "" or letter
    end)
  )
end

---Padding with zeros changes no sum, unless an example broadcasts a dynamic dim.
---@param terms lutensor.Term[]
---@return boolean
local function can_pad(terms)
  local sizes = {}
  for _, term in ipairs(terms) do
    for dim, size in ipairs(term.x.shape) do
      local letter = term.letters:sub(dim, dim)
      if size ~= 1 then
        if sizes[letter] and not common.are_equal(sizes[letter], size) then return false end
        sizes[letter] = size
      end
    end
  end
  return true
end

---An `einsum` that gives the gradient of x. The first term is g.
---@param c lutensor.RuleCall
---@param x any
---@param terms lutensor.Term[]
---@param output string
function products.contracted(c, x, terms, output)
  local inputs, operands = {}, {}
  for k, term in ipairs(terms) do
    inputs[k], operands[k] = term.letters, term.x
  end
  if common.is_shared(c, x, terms[1].x) and can_pad(terms) then
    local examples = products.spare_letters(table.concat(inputs)):sub(1, 1)
    for k, operand in ipairs(operands) do
      if T.is_batch(operand) then
        inputs[k], operands[k] = examples .. inputs[k], operand.data
      end
    end
  end
  return T.einsum(table.concat(inputs, ",") .. "->" .. output, compat.unpack(operands))
end

---As a matrix, whose rows are all of its first dims.
local function as_rows(x)
  if x.ndim <= 2 then return x.ndim == 1 and x:unsqueeze(1) or x end
  return x:flatten(common.first_dims(x.ndim - 1))
end

---The sum of the outer products of the rows of u and v, which is the gradient of x.
---@param c lutensor.RuleCall
---@param x any A matrix, or a vector if v has rows of one element.
---@param u any
---@param v any With the same first dims.
function products.of_rows(c, x, u, v)
  if common.is_shared(c, x, u) and T.is_batch(v) then
    if x:numel() == 0 then return nil end
    u = private.values_of(u):reshape { -1, x:size(1) }
    v = private.values_of(v):reshape { -1, x.ndim == 2 and x:size(2) or 1 }
  end
  u, v = as_rows(u), as_rows(v)
  -- The transpose of a batch would be a copy.
  local product = T.is_batch(u) and T.einsum("ri,rj->ij", u, v) or u:transpose():matmul(v)
  return x.ndim == 1 and product:select(2, 1) or product
end

---u times v, of which the first is g, for an x that is a stack of matrices.
---@param c lutensor.RuleCall
---@param x any
---@param g any
---@param g_letters string Those of its last two dims, as are the next.
---@param other any
---@param other_letters string
---@param output string
local function of_shared_stack(c, x, g, g_letters, other, other_letters, output)
  local leading = products.spare_letters("ijk"):sub(1, g.ndim - 2)
  local function last_of_leading(t)
    return leading:sub(#leading - t.ndim + 3)
  end
  local terms = {
    { letters = leading .. g_letters, x = g },
    { letters = last_of_leading(other) .. other_letters, x = other },
  }
  return products.contracted(c, x, terms, last_of_leading(x) .. output)
end

---The gradient of a, in a:matmul(b).
---@param g any
---@param c lutensor.RuleCall
---@param a any
---@param b any
function products.of_left(g, c, a, b)
  if common.is_shared(c, a, g) then
    if b.ndim == 1 then
      g, b = g:unsqueeze(-1), b:unsqueeze(-1)
    end
    if a.ndim == 1 then return products.of_rows(c, a, b:transpose(), g:unsqueeze(-1)) end
    if a.ndim == 2 then return products.of_rows(c, a, g:transpose(), b:transpose()) end
    return of_shared_stack(c, a, g, "ij", b, "kj", "ik")
  end
  if b.ndim == 1 then return g:unsqueeze(-1) * b end
  if a.ndim == 1 and b.ndim > 2 then g = g:unsqueeze(-2) end
  return g:matmul(b:transpose())
end

---The gradient of b, in a:matmul(b).
---@param g any
---@param c lutensor.RuleCall
---@param a any
---@param b any
function products.of_right(g, c, a, b)
  if b.ndim <= 2 then return products.of_rows(c, b, a, b.ndim == 1 and g:unsqueeze(-1) or g) end
  if a.ndim == 1 then
    g, a = g:unsqueeze(-2), a:unsqueeze(1)
  end
  if common.is_shared(c, b, g) then return of_shared_stack(c, b, g, "ij", a, "ik", "kj") end
  return a:transpose():matmul(g)
end

return products
