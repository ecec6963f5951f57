"""Signals and layers, beside SciPy and PyTorch. The rows have the form of those in operations.py."""

from cases import SHAPE, group, shapes
from inputs import INPUTS, plain

INPUTS.update(
    square=lambda case: plain(case, 5, (case.shape[-1], case.shape[-1])),
    filters=lambda case: plain(case, 5, (64, case.shape[1], *[3] * (len(case.shape) - 2))),
    channel_filters=lambda case: plain(case, 5, (case.shape[1], 1, 3, 3)),
    point_filters=lambda case: plain(case, 5, (64, case.shape[1], 1, 1)),
    channels=lambda case: case.shape[1],
)

row = group("signals", "layers", ("NumPy", "PyTorch"))
LENGTHS = [(1000, 1024), (1, 1 << 20), (2500, 400), (100, 10_007), (1, 256)]
REAL = shapes(*LENGTHS).vary(dtype=["float64"])
COMPLEX = shapes(*((*shape, 2) for shape in LENGTHS)).vary(dtype=["float64"])
for name in "fft", "ifft":
    row(name, COMPLEX, f"x:{name}()", f"parts(fft.{name}(as_complex(x), workers=-1))", f"torch.view_as_real(torch.fft.{name}(torch.view_as_complex(x)))")
row("rfft", REAL, "x:rfft()", "parts(fft.rfft(x, workers=-1))", "torch.view_as_real(torch.fft.rfft(x))")
row("irfft", shapes((1000, 513, 2), (2500, 201, 2)), "x:irfft()", "fft.irfft(as_complex(x), workers=-1)", "torch.fft.irfft(torch.view_as_complex(x))")
row("stft", shapes((16, 160_000), (1, 16_000)), "x:stft(400, {hop = 160, window = T.hann(400)})", None, "torch.view_as_real(torch.stft(x, 400, 160, window=torch.hann_window(400), center=False, return_complex=True).mT)")

row = group("neural", "layers", ("PyTorch",))
TOKENS = shapes((2048, 512), (16, 128), (20_000, 64))
IMAGES = shapes((16, 32, 28, 28), (1, 3, 224, 224), (1, 128, 14, 14))
HEADS = shapes((8, 8, 128, 64), (1, 4, 2048, 64), (1, 4, 16, 32))
row("linear", TOKENS, "T.nn.linear(x, square, v)", "F.linear(x, square, v)")
row("layer_norm", TOKENS, "T.nn.layer_norm(x, v, v2)", "F.layer_norm(x, (cols,), v, v2)")
row("rms_norm", TOKENS, "T.nn.rms_norm(x, v)", "F.rms_norm(x, (cols,), v, 1e-6)")
row("gelu", TOKENS, "T.nn.gelu(x)", "F.gelu(x)")
row("gelu by tanh", TOKENS, "T.nn.gelu(x, {approximate = 'tanh'})", "F.gelu(x, approximate='tanh')")
row("silu", TOKENS, "T.nn.silu(x)", "F.silu(x)")
row("dropout", TOKENS, "T.nn.dropout(x, 0.1)", "F.dropout(x, 0.1)", answer=SHAPE)
row("cross_entropy", shapes((4096, 1000), (100_000, 10)), "T.nn.cross_entropy(x, labels:squeeze(2))", "F.cross_entropy(x, labels.squeeze(1), reduction='none')")
row("conv1d", shapes((8, 80, 3000), (1, 16, 200)), "T.nn.conv1d(x, filters, nil, {padding = 1})", "F.conv1d(x, filters, padding=1)")
row("conv2d", IMAGES, "T.nn.conv2d(x, filters, nil, {padding = 1})", "F.conv2d(x, filters, padding=1)")
row("conv2d by points", IMAGES, "T.nn.conv2d(x, point_filters)", "F.conv2d(x, point_filters)")
row("conv2d by channel", IMAGES, "T.nn.conv2d(x, channel_filters, nil, {groups = channels})", "F.conv2d(x, channel_filters, groups=channels)")
row("max_pool2d", IMAGES, "T.nn.max_pool2d(x, 2)", "F.max_pool2d(x, 2)")
row("avg_pool2d", IMAGES, "T.nn.avg_pool2d(x, 2)", "F.avg_pool2d(x, 2)")
row("attention", HEADS, "T.nn.attention(x, y, z)", "F.scaled_dot_product_attention(x, y, z)")
row("attention causal", HEADS, "T.nn.attention(x, y, z, {causal = true})", "F.scaled_dot_product_attention(x, y, z, is_causal=True)")
