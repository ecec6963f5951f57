"""Whole programs, which mix expressions with products, picks, writes and loops.

The rows have the form of those in expressions.py. JAX gets each program under one jax.jit.
"""

from cases import POSITIONS, SAME, group, shapes

row = group("programs", family="programs")
GRID = shapes((500, 500), (100, 100), (1500, 1500))
TABLE = shapes((20_000, 32), (1000, 16), (200_000, 8))

row(
    "heat",
    GRID,
    """local u, i, lo, hi = x:clone(), {2, -2}, {1, -3}, {3, -1}
for _ = 1, 10 do
  u[{i, i}] = 0.25 * (u[{lo, i}] + u[{hi, i}] + u[{i, lo}] + u[{i, hi}])
end
u""",
    """u = x.copy()
for _ in range(10):
    u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
u""",
    """u = x.clone()
for _ in range(10):
    u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
u""",
    """u = x
for _ in range(10):
    u = u.at[1:-1, 1:-1].set(0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]))
u""",
)

LIFE = """alive = mask
for _ in range(5):
    cells = {bytes}
    columns = cells + {lib}.roll(cells, 1, 0) + {lib}.roll(cells, -1, 0)
    around = columns + {lib}.roll(columns, 1, 1) + {lib}.roll(columns, -1, 1) - cells
    alive = (around == 3) | (alive & (around == 2))
alive"""
row(
    "life",
    GRID,
    """local alive = mask
for _ = 1, 5 do
  local cells = alive:to 'uint8'
  local columns = cells + cells:roll(1, 1) + cells:roll(-1, 1)
  local around = columns + columns:roll(1, 2) + columns:roll(-1, 2) - cells
  alive = around:eq(3):logical_or(alive:logical_and(around:eq(2)))
end
alive""",
    LIFE.format(lib="np", bytes="alive.view(np.uint8)"),
    LIFE.format(lib="torch", bytes="alive.view(torch.uint8)"),
    LIFE.format(lib="jnp", bytes="alive.astype(jnp.uint8)"),
)

MANDELBROT = """re, im, steps = x, y, 0
for _ in range(12):
    inside = re * re + im * im < 4
    re, im = {lib}.where(inside, re * re - im * im + x, re), {lib}.where(inside, 2 * re * im + y, im)
    steps = inside * 1.0 + steps
steps"""
row(
    "mandelbrot",
    GRID,
    """local re, im, steps = x, y, 0
for _ = 1, 12 do
  local inside = (re * re + im * im):lt(4)
  re, im = T.where(inside, re * re - im * im + x, re), T.where(inside, 2 * re * im + y, im)
  steps = inside:to 'float32' + steps
end
steps""",
    *(MANDELBROT.format(lib=lib) for lib in ("np", "torch", "jnp")),
)

DESCENT = """weights, wanted = v, col[:, 0] > 0
for _ in range(10):
    error = 1 / (1 + {lib}.exp(-(x @ weights))) - {numbers}
    weights = weights - 0.5 * (error @ x) / rows
weights"""
row(
    "logistic_regression",
    TABLE,
    """local weights, wanted = v, col:squeeze(2):gt(0)
for _ = 1, 10 do
  local error = x:matmul(weights):sigmoid() - wanted
  weights = weights - 0.5 * error:matmul(x) / rows
end
weights""",
    DESCENT.format(lib="np", numbers="wanted"),
    DESCENT.format(lib="torch", numbers="wanted.float()"),
    DESCENT.format(lib="jnp", numbers="wanted"),
)

row(
    "lloyd_step",
    TABLE,
    """local nearest = ((centres * centres):sum(2) - 2 * x:matmul(centres:transpose())):argmin(2)
local members = T.one_hot(nearest, 16, {dtype = 'float32'})
members:transpose():matmul(x) / members:sum(1):maximum(1):unsqueeze(2)""",
    """nearest = ((centres * centres).sum(1) - 2 * x @ centres.T).argmin(1)
members = np.eye(16, dtype=np.float32)[nearest]
members.T @ x / members.sum(0).clip(1)[:, None]""",
    """nearest = ((centres * centres).sum(1) - 2 * (x @ centres.T)).argmin(1)
sums = torch.zeros_like(centres).index_add_(0, nearest, x)
sums / nearest.bincount(minlength=16).clip(1)[:, None]""",
    """nearest = ((centres * centres).sum(1) - 2 * (x @ centres.T)).argmin(1)
members = jax.nn.one_hot(nearest, 16, dtype=x.dtype)
members.T @ x / members.sum(0).clip(1)[:, None]""",
)

row(
    "perceptron",
    shapes((512, 256), (8, 64), (10_000, 64)),
    """local hidden = (x:matmul(right) / 8 + v):relu()
hidden = (hidden:matmul(right) / 8 + v2):tanh()
hidden:matmul(centres:transpose()):softmax(2)""",
    None,
    """hidden = torch.addmm(v, x, right, alpha=1 / 8).relu_()
hidden = torch.addmm(v2, hidden, right, alpha=1 / 8).tanh_()
(hidden @ centres.T).softmax(1)""",
    """hidden = jax.nn.relu(x @ right / 8 + v)
hidden = jnp.tanh(hidden @ right / 8 + v2)
jax.nn.softmax(hidden @ centres.T)""",
)

row(
    "attention",
    shapes((8, 128, 64), (4, 512, 64), (64, 16, 32)),
    "(x:matmul(y:transpose(2, 3)) / math.sqrt(cols)):softmax(3):matmul(z)",
    None,
    "F.scaled_dot_product_attention(x[None], y[None], z[None])[0]",
    "jax.nn.softmax(x @ y.mT / cols**0.5) @ z",
)

row(
    "adam_step",
    GRID,
    """local mean, spread = 0.9 * y + 0.1 * x, 0.999 * q + 0.001 * x * x
{z - 0.001 * (mean / 0.19) / ((spread / 0.002):sqrt() + 1e-8), mean, spread}""",
    """mean, spread = 0.9 * y + 0.1 * x, 0.999 * q + 0.001 * x * x
z - 0.001 * (mean / 0.19) / ((spread / 0.002) ** 0.5 + 1e-8)""",
    SAME,
    """mean, spread = 0.9 * y + 0.1 * x, 0.999 * q + 0.001 * x * x
z - 0.001 * (mean / 0.19) / (jnp.sqrt(spread / 0.002) + 1e-8), mean, spread""",
)

OUTLIERS = """scores = (x - x.mean(0)) / {spread}
kept = x[(abs(scores) < 2.5).all(1)]
kept.T @ kept / len(kept)"""
row(
    "trimmed_moments",
    TABLE,
    """local scores = (x - x:mean(1)) / x:std(1)
local kept = x[scores:abs():lt(2.5):all(2)]
kept:transpose():matmul(kept) / #kept""",
    OUTLIERS.format(spread="x.std(0)"),
    OUTLIERS.format(spread="x.std(0, correction=0)"),
)

row(
    "nearest_rows",
    TABLE,
    """local directions = x / x:norm(2, {keepdim = true})
(select(2, centres:matmul(directions:transpose()):topk(5, 2)))""",
    None,
    "(centres @ F.normalize(x).T).topk(5).indices",
    "jax.lax.top_k(centres @ (x / jnp.linalg.norm(x, axis=1, keepdims=True)).T, 5)[1]",
    answer=POSITIONS,
)

row(
    "drawdown",
    shapes((2000, 250), (100, 250), (100_000, 20)),
    """local prices = (0.01 * x):cumsum(2):exp()
(prices:min(2) / prices:max(2) - 1):quantile(0.05)""",
    """prices = np.exp((0.01 * x).cumsum(1))
np.quantile(prices.min(1) / prices.max(1) - 1, 0.05)""",
    """prices = (0.01 * x).cumsum(1).exp()
(prices.amin(1) / prices.amax(1) - 1).quantile(0.05)""",
    """prices = jnp.exp((0.01 * x).cumsum(1))
jnp.quantile(prices.min(1) / prices.max(1) - 1, 0.05)""",
)
