"""Models that PyTorch saved, and layers, signals and special functions beside PyTorch's own."""

import pathlib
import sys
import tempfile
import unittest

import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file

from host import lua

sys.path.append("examples")
import models  # noqa: E402


class Layers(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(torch.no_grad())
        torch.manual_seed(1)

    def check(self, code, want, inputs, tolerance=1e-4):
        """The code sees the inputs in the table `t`."""
        given, got = self.folder / "in.safetensors", self.folder / "out.safetensors"
        save_file({name: tensor.contiguous() for name, tensor in inputs.items()}, given)
        lua(f"local t = T.load '{given}' T.save('{got}', {{y = {code}}})")
        torch.testing.assert_close(load_file(got)["y"], want, rtol=tolerance, atol=tolerance, equal_nan=True)

    def test_transformer(self):
        model, lens = models.Transformer().eval(), torch.tensor([1, 300, 17, 64, 2, 129])
        ids, is_padding = torch.randint(1000, (6, 300)), torch.arange(300) >= lens[:, None]
        sentences = "T.batch_from_packed(t.ids, t.lens)"
        inputs = {**model.state_dict(), "ids": ids[~is_padding], "lens": lens}
        self.check(f"require 'examples.transformer'(t, {sentences}):packed()", model(ids, is_padding)[~is_padding], inputs)

    def test_cnn(self):
        model = models.Cnn().eval()
        for images in torch.rand(5, 1, 28, 28), torch.rand(1, 28, 28):
            self.check("require 'examples.cnn'(t, t.images)", model(images), {**model.state_dict(), "images": images})

    def test_attention_over_many_tiles(self):
        q, k, v = torch.randn(2, 3, 700, 24), torch.randn(2, 3, 1300, 24), torch.randn(2, 3, 1300, 9)
        for mask in torch.rand(700, 1300) < 0.5, torch.randn(2, 1, 1, 1300):
            want = F.scaled_dot_product_attention(q, k, v, mask, scale=0.3)
            self.check("T.nn.attention(t.q, t.k, t.v, {mask = t.mask, scale = 0.3})", want, dict(q=q, k=k, v=v, mask=mask))
        want = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        self.check("T.nn.attention(t.q, t.k, t.v, {causal = true})", want, dict(q=q, k=k, v=v))

    def test_convolutions(self):
        x = torch.randn(2, 12, 150, 131)
        for groups, size in (1, 1), (1, 5), (3, 3), (12, 3):
            w = torch.randn(24, 12 // groups, size, size)
            want = F.conv2d(x, w, None, (2, 1), (3, 0), (1, 2), groups)
            options = f"stride = {{2, 1}}, padding = {{3, 0}}, dilation = {{1, 2}}, groups = {groups}"
            self.check(f"T.nn.conv2d(t.x, t.w, nil, {{{options}}})", want, dict(x=x, w=w))

    def test_stft(self):
        x = torch.randn(3, 16_000)
        want = torch.stft(x, 400, 160, window=torch.hann_window(400), return_complex=True).mT
        code = "t.x:pad(2, 200, 200, {mode = 'reflect'}):stft(400, {hop = 160, window = T.hann(400)})"
        self.check(code, torch.view_as_real(want), dict(x=x))

    def test_special_functions(self):
        for dtype, tolerance in (torch.float32, 1e-6), (torch.float64, 1e-14):
            near_one = 1 - 2 ** -torch.arange(60, dtype=dtype)
            x = torch.cat((near_one, -near_one, torch.linspace(-1, 1, 10_001, dtype=dtype), torch.logspace(-30, 30, 999, dtype=dtype)))
            for name in "erfinv lgamma asinh acosh atanh".split():
                with self.subTest(name=name, dtype=dtype):
                    self.check(f"t.x:{name}()", getattr(x.double(), name)().to(dtype), dict(x=x), tolerance)
