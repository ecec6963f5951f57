-- lutensor.help.catalog describes the form of this text.
return [==[
# One-hot encoding of ids, values and buckets
All accept empty input. Ids may come in any numeric dtype, but a fractional or negative one is
always an error.
- dtype (Dtype): That of the result; by default `float32`, or that of `out`.
- out (Tensor): A tensor to write the result to, which is then returned.
- base (0|1): The first id; by default 1.
- unknown ("error"|"zero"): An id out of range is an error with its value and position, or sets
  nothing with `"zero"`.

@ T.one_hot
Gives `ids` a new last dim of `n` flags; by default, as many as the largest id needs.
- on (Scalar): The value at the id; by default 1.
- off (Scalar): The value elsewhere; by default 0.
- name (string): The name of the new dim.
> T.one_hot({1, 3}, 3) --> {{1, 0, 0}, {0, 0, 1}}

@ T.multi_hot
Turns the last dim of `ids` into `n` flags. Repeats count once.
> T.multi_hot({{1, 3}, {2, 2}}, 3) --> {{1, 0, 1}, {0, 1, 0}}

@ T.segment_one_hot
`multi_hot` of each run of `lens[i]` ids, with the shape `{#lens, n}`.
> T.segment_one_hot({2, 1}, {1, 3, 2}, 3) --> {{1, 0, 1}, {0, 1, 0}}

@ T.batch_one_hot
Compares column `d` of the `{N, D}` matrix `x` with its `lens[d]` entries of `vals`, and gives
`{N, sum(lens)}` flags. An unknown value gives zeros, and repeated entries all fire. In place of
`lens` and `vals`, it takes one list for each column.
> T.batch_one_hot({{4, 1}}, {2, 3}, {2, 4, 1, 3, 5}) --> {{0, 1, 1, 0, 0}}
> T.batch_one_hot({{4, 1}}, {{2, 4}, {1, 3, 5}}) --> {{0, 1, 1, 0, 0}}

@ T.batch_bucket_one_hot
Flags the bucket of each value of the `{N, D}` matrix `x`, and gives `{N, sum(lens) + D}`. Column
`d` has `lens[d] > 0` sorted bounds, and one bucket more. A tie goes down, and a doubled bound gives
that value a bucket of its own. In place of `lens` and `bounds`, it takes one list for each column.
- nan ("error"|"zero"): NaN is an error, or sets nothing with `"zero"`.
> T.batch_bucket_one_hot({10, 15}, {{10, 20}}) --> {{1, 0, 0}, {0, 1, 0}}

@ T.bucketize
The bucket of each value among sorted `bounds`, counted from 1. NaN is an error.
- dtype (Dtype): That of the result; by default `int64`, or that of `out`.
- closed ("right"|"left"): The end that an interval includes: `"right"`, the default, or `"left"`.
> T.bucketize({5, 10, 15, 25}, {10, 20}) --> {1, 1, 2, 3}
]==]
