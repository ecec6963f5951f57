"""Models whose gradients are timed and checked. gradient_models.lua has each under the same name.

Each gives its parameters, its data, and a function that finds PyTorch's gradients.
"""

import sys

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file

sys.path.append("examples")
import models  # noqa: E402


def weights(*shape):
    return torch.randn(shape) / shape[-1] ** 0.5


def by_autograd(params, data, loss):
    tracked = [p.requires_grad_() for p in params.values()]
    return params, data, lambda: dict(zip(params, torch.autograd.grad(loss(), tracked)))


def ragged(count, longest):
    lens = torch.randint(1, longest + 1, (count,))
    return lens, torch.arange(longest) < lens[:, None]


def mlp(rows=256, inputs=784, width=256):
    p = dict(w1=weights(width, inputs), b1=weights(width), w2=weights(10, width), b2=weights(10))
    x, y = torch.randn(rows, inputs), torch.randint(10, (rows,))
    return by_autograd(p, dict(x=x, y=y), lambda: F.cross_entropy(F.linear(F.linear(x, p["w1"], p["b1"]).relu(), p["w2"], p["b2"]), y))


def small_mlp():
    return mlp(32, 20, 64)


def embedding_bag():
    p = dict(table=weights(50_000, 64), w=weights(10, 64))
    lens, _ = ragged(1024, 100)
    ids, y, starts = torch.randint(50_000, (lens.sum(),)), torch.randint(10, (1024,)), lens.cumsum(0) - lens
    return by_autograd(p, dict(x=ids, lens=lens, y=y), lambda: F.cross_entropy(F.linear(F.embedding_bag(ids, p["table"], starts), p["w"]), y))


def sixteen_elements():
    x = torch.randn(16)
    return by_autograd(dict(x=x), {}, lambda: (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum())


def lstm(width=128):
    p = dict(input=weights(width, 4 * width), hidden=weights(width, 4 * width), bias=weights(4 * width))
    lens, is_real = ragged(256, 50)
    x, masks = torch.randn(256, 50, width), is_real.T[:, :, None].float()
    steps = x.transpose(0, 1).contiguous()

    def loss():
        h, c, outputs = torch.zeros(256, width), torch.zeros(256, width), []
        for row in steps:
            i, f, g, o = (row @ p["input"] + h @ p["hidden"] + p["bias"]).split(width, 1)
            c = f.sigmoid() * c + i.sigmoid() * g.tanh()
            h = o.sigmoid() * c.tanh()
            outputs.append(h)
        return (torch.stack(outputs) * masks).square().sum() / 256

    return by_autograd(p, dict(x=x[is_real], lens=lens), loss)


def per_example():
    p = dict(w1=weights(64, 32), b1=weights(64), w2=weights(10, 64))
    lens, is_real = ragged(512, 100)
    x, y, masks = torch.randn(512, 100, 32), torch.randint(10, (512,)), is_real[:, :, None].float()

    def loss(p, x, mask, y):
        pooled = (F.linear(x, p["w1"], p["b1"]).tanh() * mask).sum(0) / mask.sum()
        return F.cross_entropy(F.linear(pooled, p["w2"]), y)

    each = torch.func.vmap(torch.func.grad(loss), (None, 0, 0, 0))
    return p, dict(x=x[is_real], lens=lens, y=y), lambda: each(p, x, masks, y)


def cnn():
    model, x, y = models.Cnn(), torch.rand(32, 1, 28, 28), torch.randint(10, (32,))
    return by_autograd(dict(model.named_parameters()), dict(x=x, y=y), lambda: F.cross_entropy(model(x), y))


def transformer():
    model, (lens, is_real) = models.Transformer().eval(), ragged(32, 64)
    ids = torch.randint(1000, (32, 64))
    return by_autograd(dict(model.named_parameters()), dict(x=ids[is_real], lens=lens), lambda: model(ids, ~is_real)[is_real].sin().sum() / 32)


MODELS = [mlp, small_mlp, embedding_bag, sixteen_elements, lstm, per_example, cnn, transformer]


def compare(model, folder, run_lua):
    """Checks our gradients. Gives PyTorch's step, and leaves ours in the Lua global `step`."""
    torch.manual_seed(1)
    params, data, step = model()
    for name, tensors in ("params", params), ("data", data):
        save_file({key: t.detach().contiguous() for key, t in tensors.items()}, f"{folder}/{name}.safetensors")
    run_lua(f"step, save = require 'spec.bench.gradient_models'('{model.__name__}', '{folder}') save()")
    torch.testing.assert_close(load_file(f"{folder}/gradients.safetensors"), step(), rtol=1e-3, atol=1e-4)
    return step
