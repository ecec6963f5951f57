"""Whole expressions, written as a user would write them, with no T.fuse.

A row has its name, its kind of inputs, and its code in lutensor, NumPy, PyTorch and JAX. Any lines
before the last are statements.
"""

from cases import POSITIONS, SAME, group, shapes

row = group("expressions", family="expressions")
PLAIN = shapes((1000, 1000), (100, 100), (250, 400), (2500, 4000)).vary(dtype=["float64"])
IMAGE = shapes((600, 600, 3), (64, 64, 3), (1800, 1800, 3))

row("binomial", PLAIN, "x * x + 2 * x * y + y * y", SAME, SAME)
row("polynomial", PLAIN, "((0.5 * x - 1.5) * x + 2) * x - 3", SAME, SAME)
row("powers", PLAIN, "3 * p ^ 3 - 2 * p ^ 2 + p ^ 0.5", "3 * p**3 - 2 * p**2 + p**0.5", SAME)
row("blend", PLAIN, "x + (y - x) * z", SAME, SAME)
row("standardised", PLAIN, "(x - v) / (v2 * v2 + 1)", SAME, SAME)
row(
    "stencil",
    PLAIN,
    """local i, lo, hi = {2, -2}, {1, -3}, {3, -1}
(x[{lo, i}] + x[{hi, i}] + x[{i, lo}] + x[{i, hi}]) * 0.25 - x[{i, i}]""",
    "(x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) * 0.25 - x[1:-1, 1:-1]",
    SAME,
)
row(
    "gelu",
    PLAIN,
    "0.5 * x * (1 + (0.7978846 * (x + 0.044715 * x * x * x)):tanh())",
    "0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))",
    "0.5 * x * (1 + (0.7978846 * (x + 0.044715 * x * x * x)).tanh())",
)
row(
    "gaussian",
    PLAIN,
    "(-0.5 * ((x - 0.2) / 1.5) ^ 2):exp() * 0.266",
    "np.exp(-0.5 * ((x - 0.2) / 1.5) ** 2) * 0.266",
    "(-0.5 * ((x - 0.2) / 1.5) ** 2).exp() * 0.266",
)
row(
    "haversine",
    PLAIN,
    """local h = ((unit - 0.3) / 2):sin() ^ 2 + 0.955 * unit:cos() * ((y - 1) / 2):sin() ^ 2
12742 * h:sqrt():asin()""",
    """h = np.sin((unit - 0.3) / 2) ** 2 + 0.955 * np.cos(unit) * np.sin((y - 1) / 2) ** 2
12742 * np.arcsin(np.sqrt(h))""",
    """h = ((unit - 0.3) / 2).sin() ** 2 + 0.955 * unit.cos() * ((y - 1) / 2).sin() ** 2
12742 * h.sqrt().asin()""",
)
row(
    "leaky",
    PLAIN,
    "T.where(x:gt(0), x, 0.1 * x):clamp(-0.2, 2) + y",
    "np.where(x > 0, x, 0.1 * x).clip(-0.2, 2) + y",
    "torch.where(x > 0, x, 0.1 * x).clip(-0.2, 2) + y",
)
row(
    "band",
    PLAIN,
    "x:gt(-1):logical_and(x:lt(1)):logical_or((y * z):gt(2))",
    "(x > -1) & (x < 1) | (y * z > 2)",
    SAME,
)
row(
    "image",
    IMAGE,
    "(image:to 'float32' / 255 - v) * v2",
    "(image.astype(np.float32) / 255 - v) * v2",
    "(image.float() / 255 - v) * v2",
)
row(
    "quantise",
    PLAIN,
    "(x * 40 + 128):round():clamp(0, 255):to 'uint8'",
    "np.rint(x * 40 + 128).clip(0, 255).astype(np.uint8)",
    "(x * 40 + 128).round().clip(0, 255).byte()",
)
row("update", PLAIN, "w:sub_(0.01 * (w - y * z))", "w -= 0.01 * (w - y * z)\nw", SAME)
row(
    "iteration",
    shapes((1000, 1000), (100, 100), (250, 400)).vary(dtype=["float64"]),
    "local root = p\nfor _ = 1, 20 do root = 0.5 * (root + p / root) end\nroot",
    "root = p\nfor _ in range(20): root = 0.5 * (root + p / root)\nroot",
    SAME,
)

row = group("fused", family="fused")
ROWS = shapes((2000, 1000), (125_000, 16), (64, 256), (32, 65_536))
POINTS = shapes((20_000, 3), (5000, 64), (500, 768))
KEEP = "local keep = {keepdim = true}\n"

row(
    "layer_norm",
    ROWS,
    KEEP + "(x - x:mean(2, keep)) / (x:var(2, keep) + 1e-5):sqrt() * v + v2",
    None,
    "F.layer_norm(x, (cols,), v, v2)",
    "(x - x.mean(1, keepdims=True)) / jnp.sqrt(x.var(1, keepdims=True) + 1e-5) * v + v2",
)
row(
    "rms_norm",
    ROWS,
    KEEP + "x * ((x * x):mean(2, keep) + 1e-6):rsqrt() * v",
    None,
    "F.rms_norm(x, (cols,), v, 1e-6)",
    "x * jax.lax.rsqrt((x * x).mean(1, keepdims=True) + 1e-6) * v",
)
row(
    "softmax_by_hand",
    ROWS,
    KEEP + "local e = (x - x:max(2, keep)):exp()\ne / e:sum(2, keep)",
    None,
    "x.softmax(1)",
    "jax.nn.softmax(x, 1)",
)
row(
    "column_scores",
    ROWS,
    "(x - x:mean(1)) / x:std(1)",
    None,
    "F.batch_norm(x, None, None, training=True, eps=1e-12)",
    "(x - x.mean(0)) / x.std(0)",
)
row(
    "cosine",
    ROWS,
    "(x * y):sum(2) / (x:norm(2) * y:norm(2))",
    None,
    "F.cosine_similarity(x, y)",
    "(x * y).sum(1) / (jnp.linalg.norm(x, axis=1) * jnp.linalg.norm(y, axis=1))",
)
row(
    "cross_entropy",
    ROWS,
    "(x:logsumexp(2) - x:gather(2, labels):squeeze(2)):mean()",
    None,
    "F.cross_entropy(x, labels[:, 0])",
    "(jax.nn.logsumexp(x, 1) - jnp.take_along_axis(x, labels, 1)[:, 0]).mean()",
)
row(
    "logistic_loss",
    ROWS,
    "(x:relu() - x * q + (-x:abs()):exp():log1p()):mean()",
    None,
    "F.binary_cross_entropy_with_logits(x, q)",
    "(jax.nn.relu(x) - x * q + jnp.log1p(jnp.exp(-abs(x)))).mean()",
)
row(
    "masked_mean",
    ROWS,
    "T.where(mask, x, 0):sum(2) / mask:sum(2):maximum(1)",
    None,
    "x.where(mask, 0).sum(1) / mask.sum(1).clip(1)",
    "jnp.where(mask, x, 0).sum(1) / mask.sum(1).clip(1)",
)
row("mse", ROWS, "((x - y) ^ 2):mean()", None, "F.mse_loss(x, y)", "((x - y) ** 2).mean()")
row(
    "gated_sum",
    ROWS,
    "(x:tanh() * y:sigmoid()):sum(1)",
    None,
    "(x.tanh() * y.sigmoid()).sum(0)",
    "(jnp.tanh(x) * jax.nn.sigmoid(y)).sum(0)",
)
row(
    "distances",
    POINTS,
    "((x:unsqueeze(2) - centres) ^ 2):sum(3):sqrt()",
    None,
    "torch.cdist(x, centres)",
    "jnp.sqrt(((x[:, None] - centres) ** 2).sum(2))",
)
row(
    "k_means",
    POINTS,
    "((x:unsqueeze(2) - centres) ^ 2):sum(3):argmin(2)",
    None,
    "torch.cdist(x, centres).argmin(1)",
    "((x[:, None] - centres) ** 2).sum(2).argmin(1)",
    answer=POSITIONS,
)
row(
    "n_body",
    shapes((700, 3), (100, 3), (200, 32)),
    KEEP + "local r = x:unsqueeze(1) - x:unsqueeze(2)\n(r * ((r * r):sum(3, keep) + 0.01) ^ -1.5):sum(2)",
    None,
    "r = x[None] - x[:, None]\n(r * ((r * r).sum(2, keepdims=True) + 0.01) ** -1.5).sum(1)",
    SAME,
)
