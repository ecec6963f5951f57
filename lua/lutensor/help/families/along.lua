-- lutensor.help.catalog describes the form of this text.
return [==[
# Along a dim: running totals, softmax and sorting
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

@ T.diff
The difference between each value and the one before it, so the dim is shorter by one.
> T.tensor{1, 4, 9}:diff() --> {3, 5}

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

@ T.topk -> Tensor, Tensor
The `k` largest values, in order, and their positions.
- largest (boolean): With `false`, the smallest values.
> T.tensor{30, 10, 20}:topk(2) --> {30, 20}, {1, 3}
]==]
