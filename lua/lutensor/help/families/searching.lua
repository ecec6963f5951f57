-- lutensor.help.catalog describes the form of this text.
return [==[
# Searching and counting
Positions and counts are `int64`.

@ T.unique -> Tensor, Tensor
The distinct values, sorted.
- counts (boolean): Also give how often each occurs.
> T.tensor{7, 5, 7}:unique{counts = true} --> {5, 7}, {1, 2}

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

@ T.bincount
How often each of `n` ids occurs. An id out of range is an error.
- base (0|1): The first id; by default 1.
> T.bincount({1, 3, 3}, 4) --> {1, 0, 2, 0}

@ T.histogram -> Tensor, Tensor
The count in each bin, and the edges of the bins. A bin holds its left edge, and the last holds
both.
- bins (Operand): A count of equal bins, or a list of edges.
> T.histogram({0, 1, 2, 4}, 2) --> {2, 2}, {0, 2, 4}
]==]
