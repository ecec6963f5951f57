-- lutensor.help.catalog describes the form of this text.
return [==[
# Along a dim: running totals, series, softmax and sorting
Each works on every line along one dim. `sort`, `argsort` and `topk` are stable, and put NaN last in
either direction.
- dim (Dim): By default, the last.
- descending (boolean): Put the largest first.

@ T.cumsum
The cumulative sum: each running total.
> T.range(4):cumsum() --> {1, 3, 6, 10}

@ T.cumprod
The cumulative product.
> T.range(4):cumprod() --> {1, 2, 6, 24}

@ T.cummax
The largest value so far. From a NaN on, it is NaN.
> T.tensor{1, 3, 2, 4}:cummax() --> {1, 3, 3, 4}

@ T.cummin
The smallest value so far. From a NaN on, it is NaN.
> T.tensor{3, 4, 1, 2}:cummin() --> {3, 3, 1, 1}

@ T.diff
The difference between each value and the one before it, so the dim is shorter by one.
> T.tensor{1, 4, 9}:diff() --> {3, 5}

@ T.shift
Moves each value `n` positions later, or earlier if `n` is negative. The gap holds NaN, so integers
become `float64`.
- n (integer)
- value (Scalar): What the gap holds in place of NaN. The dtype is then kept.
> T.tensor{1, 2, 3}:shift(1, {value = 0}) --> {0, 1, 2}
> T.tensor{1, 2, 3}:shift(-1):isnan() --> {false, false, true}

@ T.fill_forward
Replaces each NaN by the last number before it. A NaN with none before it stays.
> T.tensor{1, 0/0, 0/0, 4}:fill_forward() --> {1, 1, 1, 4}

@ T.rolling
A statistic of each moving window: of a value and the `window - 1` before it. NaN is skipped.
Integers give `float64`. A long window takes no more time than a short one.
- op ("sum"|"mean"|"min"|"max"|"std"): The statistic. `"std"` has correction 0.
- window (integer)
- min_count (integer): A window with fewer numbers gives NaN. By default it is `window`, so the
  first `window - 1` results are NaN.
> T.tensor{1, 2, 3, 4}:rolling("sum", 2, {min_count = 1}) --> {1, 3, 5, 7}

@ T.ewm
The exponentially weighted moving mean: `y[i] = alpha * x[i] + (1 - alpha) * y[i - 1]`. It starts at
the first value that is not NaN, and a later NaN repeats `y`. Integers give `float64`.
- alpha (number): The weight of the newest value: above 0, and at most 1.
> T.tensor{4, 8, 0}:ewm(0.5) --> {4, 6, 3}

@ T.softmax
`exp(x)`, scaled so that each line adds up to 1. A line that is all `-inf` gives zeros.
> T.tensor{0, math.log(3)}:softmax() --> {0.25, 0.75}

@ T.log_softmax
The logarithm of `softmax`, without overflow.
> T.tensor{1000, 1000}:log_softmax() --> {-0.6931, -0.6931}

@ T.sort
The values in rising order, with NaN last.
> T.tensor{3, 1, 2}:sort() --> {1, 2, 3}
> T.tensor{3, 1, 2}:sort{descending = true} --> {3, 2, 1}

@ T.argsort
The positions that would sort the values. Equal values keep their order.
> T.tensor{30, 10, 20}:argsort() --> {2, 3, 1}

@ T.ranks
The place of each value in rising order, from 1, as `float64`. NaN stays NaN.
- ties ("average"|"min"|"max"|"dense"|"first"): What equal values get. By default it is the
  `"average"` of their places; or else the `"min"` or the `"max"` of those. `"dense"` counts
  distinct values, and `"first"` gives each its own place, in the order in which they come.
> T.tensor{30, 10, 30}:ranks() --> {2.5, 1, 2.5}
> T.tensor{30, 10, 30}:ranks{ties = "dense"} --> {2, 1, 2}

@ T.topk -> Tensor, Tensor
The `k` largest values, in order, and their positions.
- largest (boolean): With `false`, the smallest values.
> T.tensor{30, 10, 20}:topk(2) --> {30, 20}, {1, 3}
]==]
