-- lutensor.help.catalog describes the form of this text.
return [==[
# Layers of neural networks
These are functions with PyTorch's argument orders and weight layouts, so its saved weights work as
they are. Each takes one example, one with leading dims, or a batch. Integers give `float64`.
`relu`, `softmax` and `embedding` are not here, but in `T` itself.
- w (Operand)
- b (Operand)
- stride (Whole|Whole[]): The step between windows: one for all dims, or one for each.
- padding (Whole|Whole[]|"same"|"valid"): The zeros at each side. `"same"` keeps the size, and
  `"valid"`, the default, adds none.
- dilation (Whole|Whole[]): The step within a window; by default 1.
- groups (Whole): Split the channels into this many groups, each with its own filters.
- size (Whole|Whole[]): That of the window: one number, or `{height, width}`.

@ T.nn -> Layers
The table of layers.
> nn = T.nn

@ T.nn.linear(x, w, [b])
`x` times the transpose of `w`, plus `b`. `x` is `{..., inputs}`, and `w` is `{outputs, inputs}`.
> T.nn.linear({1, 10}, {{1, 2}, {3, 4}}, {0, 100}) --> {21, 143}

@ T.nn.layer_norm(x, [w], [b], {eps})
Gives the last dim a mean of 0 and a variance of 1, then multiplies by `w` and adds `b`.
- eps (number): Added to the variance; by default 1e-5.
> T.nn.layer_norm{10, 30} --> {-1, 1}

@ T.nn.rms_norm(x, [w], {eps})
Divides the last dim by its root mean square, then multiplies by `w`.
- eps (number): Added to the mean square; by default 1e-6, unlike PyTorch's.
> T.nn.rms_norm{-5, 5} --> {-1, 1}

@ T.nn.gelu(x, {approximate})
`x` times the probability that a standard normal number is below it.
- approximate ("none"|"tanh"): With `"tanh"`, the approximation that GPT-2 uses.
> T.nn.gelu{0, 1} --> {0, 0.8413}

@ T.nn.silu(x)
`x` times its sigmoid.
> T.nn.silu{0, 1} --> {0, 0.7311}

@ T.nn.conv1d(x, w, [b], {stride, padding, dilation, groups})
Slides filters along `x`, which is `{..., channels, length}`. `w` is
`{outputs, channels / groups, size}`. The stride is 1 by default.
> T.nn.conv1d({{1, 2, 3}}, {{{1, 10}}}) --> {{21, 32}}

@ T.nn.conv2d(x, w, [b], {stride, padding, dilation, groups})
Slides filters over `x`, which is `{..., channels, height, width}`. `w` is
`{outputs, channels / groups, height, width}`. The stride is 1 by default.
> T.nn.conv2d({{{1, 2}, {3, 4}}}, {{{{1, 10}}}}) --> {{{21}, {43}}}

@ T.nn.max_pool2d(x, size, {stride})
The largest value in each window of the last two dims. The stride is `size` by default.
> T.nn.max_pool2d({{{1, 2}, {3, 4}}}, 2) --> {{{4}}}

@ T.nn.avg_pool2d(x, size, {stride})
The mean of each window of the last two dims. The stride is `size` by default.
> T.nn.avg_pool2d({{{1, 2}, {3, 4}}}, 2) --> {{{2.5}}}

@ T.nn.attention(q, k, v, {mask, causal, scale})
For each query, the mean of the values, weighted by the softmax of its products with the keys. It
never stores the whole matrix of scores. A batch needs no mask, since it has no padding.
- q (Operand): `{..., queries, features}`. Heads are a leading dim.
- k (Operand): `{..., keys, features}`.
- v (Operand): `{..., keys, outputs}`.
- mask (Operand): Broadcast to `{..., queries, keys}`. Booleans are true where a query may look, and
  floats are added to the scores.
- causal (boolean): Query `i` looks only at the first `i` keys.
- scale (number): What the scores are multiplied by; by default `1 / sqrt(features)`.
> T.nn.attention({{0}, {0}}, {{1}, {2}}, {{10}, {20}}, {causal = true}) --> {{10}, {15}}

@ T.nn.dropout(x, [p], {generator})
Zeroes each element with the probability `p`, and divides the rest by `1 - p`. It has no mode for
evaluation: leave the call out.
- p (number): By default 0.5.
- generator (Generator): From `T.generator`, in place of the default one.
> T.nn.dropout({1, 2}, 1) --> {0, 0}

@ T.nn.cross_entropy(logits, ids, {base})
Minus the log of the softmax at each of `ids`, with the classes along the last dim. There is one
loss for each id, so take the `mean` for PyTorch's result.
- logits (Operand)
- base (0|1): The id of the first class; by default 1.
> T.nn.cross_entropy({{0, 0}}, {2}) --> {0.6931}
]==]
