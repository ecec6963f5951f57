-- lutensor.help.catalog describes the form of this text.
return [==[
# Searching and counting
Positions and counts are `int64`.

@ T.unique(x, {counts, inverse}) -> Tensor, Tensor, Tensor
The distinct values, sorted.
- counts (boolean): Also give how often each occurs.
- inverse (boolean): Also give the position of each element of `x` among them, after any counts.
> T.tensor{7, 5, 7}:unique{counts = true} --> {5, 7}, {1, 2}
> T.tensor{7, 5, 7}:unique{inverse = true} --> {5, 7}, {2, 1, 2}

@ T.searchsorted
The position at which each value of `x` would go into the vector `sorted`. One that is not sorted is
an error. That check reads all of it, so look up many values in one call.
- side ("left"|"right"): Before equal values, which is `"left"` and the default, or after them, with
  `"right"`.
> T.searchsorted({10, 20}, {5, 20, 25}) --> {1, 2, 3}

@ T.index_of
The first position in `keys` of each value of `x`.
- unknown ("error"|"zero"): An absent value is an error, or gives 0 with `"zero"`.
> T.index_of({7, 5}, {5, 7, 9}, {unknown = "zero"}) --> {2, 1, 0}

@ T.nonzero
The positions of the elements that are not zero, with the shape `{n, ndim}`.
> T.tensor{{0, 5}, {7, 0}}:nonzero() --> {{1, 2}, {2, 1}}

@ T.bincount(ids, n, {base, weights})
How often each of `n` ids occurs. An id out of range is an error.
- base (0|1): The first id; by default 1.
- weights (Operand): A weight for each of `ids`. The result is then their totals, in their float
  dtype or else `float64`.
> T.bincount({1, 3, 3}, 4) --> {1, 0, 2, 0}
> T.bincount({1, 3, 3}, 3, {weights = {5, 1, 0.5}}) --> {5, 0, 1.5}

@ T.interp(x, xs, ys)
The height at `x` of the straight lines between some points. Beyond them it is that of the nearest.
- xs (Operand): The points' places, sorted.
- ys (Operand): Their heights.
> T.interp({0, 1.5, 9}, {1, 2}, {10, 20}) --> {10, 15, 20}

@ T.histogram -> Tensor, Tensor
The count in each bin, and the edges of the bins. A bin holds its left edge, and the last holds
both.
- bins (Operand): A count of equal bins, or a list of edges.
> T.histogram({0, 1, 2, 4}, 2) --> {2, 2}, {0, 2, 4}
]==]
