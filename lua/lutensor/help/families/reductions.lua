-- lutensor.help.catalog describes the form of this text.
return [==[
# Reductions: sums, means, extremes and quantiles
Each reduces some dims, which it drops, or else the whole tensor. Float sums are pairwise, in 64
bits, along every dim.
- dims (Dims): One dim or a list of them. Without it, all are reduced and the result is a Lua value,
  unless there is `keepdim` or `out`.
- keepdim (boolean): Keep each reduced dim, with size 1.
- skipnan (boolean): Leave NaN out. Without it, NaN propagates, through `min` and `max` too.
- empty (Scalar): The result where there is nothing to reduce, or nothing but skipped NaN. Without
  it, `min`, `max` and their `arg` forms raise an error there.
- correction (number): Divide by `n - correction`. The default is 0; a sample's estimate takes 1.
- out (Tensor): A tensor to write the result to, which is then returned.

@ T.sum -> Number or Tensor
> x = T.tensor{{1, 2}, {3, 4}}
> x:sum() --> 10
> x:sum(1) --> {4, 6}

@ T.prod -> Number or Tensor
> T.range(4):prod() --> 24

@ T.mean -> Number or Tensor
> T.tensor{{1, 2}, {3, 4}}:mean(2) --> {1.5, 3.5}
> T.tensor{1, 0 / 0, 3}:mean{skipnan = true} --> 2

@ T.var -> Number or Tensor
> T.tensor{1, 3}:var(), T.tensor{1, 3}:var{correction = 1} --> 1, 2

@ T.std -> Number or Tensor
> T.tensor{1, 5}:std() --> 2

@ T.min -> Number or Tensor
> T.tensor{{3, 1}, {2, 4}}:min(2) --> {1, 2}

@ T.max -> Number or Tensor
> T.tensor{{3, 1}, {2, 4}}:max(2) --> {3, 4}
> T.zeros{0}:max{empty = -1} --> -1

@ T.argmin -> Integer or Tensor
Over several dims, it is a row-major position among those dims.
> T.tensor{3, 1, 1}:argmin() --> 2

@ T.argmax -> Integer or Tensor
Over several dims, it is a row-major position among those dims.
> T.tensor{{3, 1}, {2, 4}}:argmax(2) --> {1, 2}

@ T.any -> Boolean or Tensor
> T.range(3):gt(2):any() --> true

@ T.all -> Boolean or Tensor
> T.range(3):gt(2):all() --> false

@ T.count_nonzero -> Integer or Tensor
> T.tensor{0, 5, 7}:count_nonzero() --> 2

@ T.norm(x, [dims], {keepdim, skipnan, empty, out, p}) -> Number or Tensor
The length of the elements as one vector: by default, the square root of the sum of squares.
- p (number): The `p`th root of the sum of `|x| ^ p`. With `math.huge` it is the largest `|x|`, and
  with 0 the count of those that are not zero.
> T.tensor{3, 4}:norm() --> 5
> T.tensor{3, -4}:norm{p = 1} --> 7

@ T.logsumexp -> Number or Tensor
> T.tensor{1000, 1000}:logsumexp() - 1000 --> 0.6931

@ T.median -> Number or Tensor
The middle value, or the mean of the middle two.
> T.tensor{9, 1, 2, 4}:median() --> 3

@ T.quantile -> Number or Tensor
The value below which the share `q` lies, interpolated linearly: a percentile, from 0 to 1. A list
of `q` gives a tensor with a new first dim.
> T.range(0, 10):quantile(0.25) --> 2.5
> T.range(0, 10):quantile{0.1, 0.9} --> {1, 9}
]==]
