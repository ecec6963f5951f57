-- The rules of solutions and factorisations.
local common = require "lutensor.grad.rules.common"
local core = require "lutensor.core"
local regions = require "lutensor.grad.regions"
local products = require "lutensor.grad.products"
local T = core.public

local rules = {}

---Gives one number for each matrix the dims to multiply it.
local function per_matrix(x)
  return common.operand(x):unsqueeze(-1):unsqueeze(-1)
end

---A diagonal matrix for each vector.
local function diagonal_of(vectors)
  return T.where(T.eye(vectors:size(-1), { dtype = "bool" }), vectors:unsqueeze(-1), 0)
end

---Makes a matrix of one column from what goes with a b that is a vector.
local function as_columns(t, c)
  return c.b.ndim == 1 and t:unsqueeze(-1) or t
end

local function as_b(t, c)
  return c.b.ndim == 1 and t:squeeze(-1) or t
end

local function solved(g, c)
  c.solved = c.solved or c.a:transpose():solve(as_columns(g, c))
  return c.solved
end

rules.solve = {
  broadcasts = 2,
  a = function(g, c)
    return products.of_left(-solved(g, c), c, c.a, as_columns(c.result, c))
  end,
  b = function(g, c)
    return as_b(solved(g, c), c)
  end,
}

rules.inv = {
  a = function(g, c)
    local inverse = c.result:transpose()
    return -inverse:matmul(g):matmul(inverse)
  end,
}

---It holds while the rank of a stays the same.
local function through_pseudoinverse(g, a, p)
  local gt, pt = g:transpose(), p:transpose()
  local left, right = gt:matmul(p):matmul(pt), pt:matmul(p:matmul(gt))
  local outside = left - a:matmul(p:matmul(left)) + right - right:matmul(p):matmul(a)
  return outside - pt:matmul(g):matmul(pt)
end

rules.pinv = {
  parameters = "a",
  a = function(g, c)
    return through_pseudoinverse(g, c.a, c.result)
  end,
}

rules.lstsq = {
  a = function(g, c)
    local of_inverse = as_columns(g, c):matmul(as_columns(c.b, c):transpose())
    return through_pseudoinverse(of_inverse, c.a, c.a:pinv())
  end,
  b = function(g, c)
    return c.a:pinv():transpose():matmul(g)
  end,
}

---A singular matrix has no inverse, but it has these.
local function cofactors(a, det)
  if common.holds(common.operand(T.ne(det, 0)):all()) then
    return per_matrix(det) * a:inv():transpose()
  end
  local u, values, vt = a:svd()
  local scaled = u * common.product_of_others(values):unsqueeze(-2)
  return per_matrix(u:det() * vt:det()) * scaled:matmul(vt)
end

rules.det = {
  a = function(g, c)
    return per_matrix(g) * cofactors(c.a, c.result)
  end,
}

rules.slogdet = {
  gives_several = true,
  a = function(gs, c)
    return gs[2] and per_matrix(gs[2]) * c.a:inv():transpose()
  end,
}

---The gradient of a symmetric matrix of which only the lower triangle is read.
local function onto_lower(g)
  return g:tril() + g:transpose():tril(-1)
end

rules.cholesky = {
  a = function(g, c)
    local upper = c.result:transpose()
    local inner = upper:matmul(g)
    inner = (inner:tril() + inner:tril(-1)) / 2
    return onto_lower(upper:solve(upper:solve(inner):transpose()))
  end,
}

---Divides element i, j by values[j] - values[i], and leaves zeros on the diagonal.
local function over_gaps(matrix, values)
  local is_diagonal = T.eye(values:size(-1), { dtype = "bool" })
  local gaps = T.where(is_diagonal, 1, values:unsqueeze(-2) - values:unsqueeze(-1))
  return T.where(is_diagonal, 0, matrix / gaps)
end

rules.eigh = {
  gives_several = true,
  a = function(gs, c)
    local values, vectors = c.results[1], c.results[2]
    local inner = gs[1] and diagonal_of(gs[1]) or 0
    if gs[2] then inner = inner + over_gaps(vectors:transpose():matmul(gs[2]), values) end
    return onto_lower(vectors:matmul(inner):matmul(vectors:transpose()))
  end,
}

---The first columns make q and a square r. Any further ones are only multiplied by q.
rules.qr = {
  gives_several = true,
  a = function(gs, c)
    local q, r = c.results[1], c.results[2]
    local gq, gr = gs[1] or regions.zeros(q), gs[2] or regions.zeros(r)
    local square = q:size(-1)
    local rest = r:size(-1) - square
    local g_rest = gr:narrow(-1, square + 1, rest)
    gq = gq + c.a:narrow(-1, square + 1, rest):matmul(g_rest:transpose())
    r, gr = r:narrow(-1, 1, square), gr:narrow(-1, 1, square)
    local inner = r:matmul(gr:transpose()) - gq:transpose():matmul(q)
    inner = inner:tril() + inner:tril(-1):transpose()
    local first = r:solve((gq + q:matmul(inner)):transpose()):transpose()
    return T.cat({ first, q:matmul(g_rest) }, -1)
  end,
}

---What the gradient of the singular vectors on one side gives, as if they were on the left.
local function through_singular_vectors(g, own, values, other)
  local turns = own:transpose():matmul(g)
  local inner = over_gaps(turns - turns:transpose(), values * values) * values:unsqueeze(-2)
  local outside = (g - own:matmul(turns)) / values:unsqueeze(-2)
  return (own:matmul(inner) + outside):matmul(other:transpose())
end

rules.svd = {
  gives_several = true,
  a = function(gs, c)
    local u, values, vt = c.results[1], c.results[2], c.results[3]
    local total = gs[2] and (u * gs[2]:unsqueeze(-2)):matmul(vt) or 0
    if gs[1] then total = total + through_singular_vectors(gs[1], u, values, vt:transpose()) end
    if not gs[3] then return total end
    return total
      + through_singular_vectors(gs[3]:transpose(), vt:transpose(), values, u):transpose()
  end,
}

return rules
