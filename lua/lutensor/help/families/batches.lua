-- lutensor.help.catalog describes the form of this text.
return [==[
# Batches of examples of different sizes
A batch is a list of examples of one dtype and rank, whose sizes may differ along dynamic dims.
Every operation applies to each example: `op(b)[i]` equals `op(b[i])`. `#b` counts the examples.
`b[i]` is a view of one, or a Lua value at rank 0. `b[{{from, to}}]`, `b[ids]` and `b[mask]` are
sub-batches. A view of a batch, such as `b:select(1, -1)`, is a copy, so a write to it does not
reach the batch. Write with `b:assign_({-1}, value)`.

@ T.batch -> Batch
A batch from a list of tensors or nested lists, in which a bare `{}` is an example with no rows. Or
from one tensor: each row is an example, and all dims are static.
- list (Operand[]|Tensor)
- dims (boolean[]): Whether each dim is dynamic. By default the first is, and so is any other whose
  sizes differ.
- dtype (Dtype): The dtype of the examples.
- names (string[]): A name for each dim of an example.
> b = T.batch{{1, 2, 3}, {10, 20}}
> #b, b:mean() --> 2, {2, 15}

@ T.batch_from_padded -> Batch
A batch from padded data. `mask` must be true on a leading box of each example; all false gives size
0 on each dynamic dim.
- dims (boolean[]): Whether each dim of an example is dynamic.
> mask = {{true, true}, {true, false}}
> T.batch_from_padded({{1, 2}, {3, 0}}, mask, {true}) --> {{1, 2}, {3}}

@ T.batch_from_packed -> Batch
A batch from runs of `lens[i]` rows of `values`.
> T.batch_from_packed({1, 2, 3}, {2, 1}) --> {{1, 2}, {3}}

@ b.data -> Tensor
A batch as one tensor of the shape `{B, largest sizes...}`, with zeros as padding. It may be a copy,
so do not write to it. Its first dim is named `batch` if the examples have names.
> T.batch{{1, 2}, {3}}.data --> {{1, 2}, {3, 0}}

@ b.mask -> Tensor
True on the real elements of a batch's `data`. It has the rank of `data`, with size 1 on static
dims.
> T.batch{{1, 2}, {3}}.mask --> {{true, true}, {true, false}}

@ b.dims -> boolean[]
Whether each dim of a batch's examples is dynamic.
> T.batch{T.zeros{2, 4}, T.zeros{3, 4}}.dims --> {true, false}

@ b.sizes -> Tensor
The shape of each example of a batch, as `int64` `{B, ndim}`.
> T.batch{T.zeros{2, 4}, T.zeros{3, 4}}.sizes --> {{2, 4}, {3, 4}}

@ b:examples -> Tensor[]
The examples of a batch, as a list of tensors.
> T.batch{{1, 2}, {3}}:examples()[2] --> {3}

@ b:padded -> Tensor, Tensor
The data of a batch, padded along the examples' first dim, and a `{B, length}` mask that is true on
real rows.
- value (Scalar): What the padding holds; by default 0.
- side ("right"|"left"): Where it goes: `"right"`, the default, or `"left"`.
- length (integer): By default, that of the longest example. A longer example is an error.
- multiple_of (integer): Round the length up to a multiple of this.
> data, mask = T.batch{{1, 2}, {3}}:padded{side = "left", value = -1}
> data, mask[2] --> {{1, 2}, {-1, 3}}, {false, true}

@ b:packed -> Tensor, Tensor
The rows of all the examples of a batch, end to end, and the count of each one's. They may differ
only in their first dim.
> T.batch{{1, 2}, {3}}:packed() --> {1, 2, 3}, {2, 1}

@ b:truncate -> Batch
At most `n` rows of each example.
- keep ("first"|"last"): Which rows: the `"first"`, by default, or the `"last"`.
> T.batch{{1, 2, 3}, {4}}:truncate(2, {keep = "last"}) --> {{2, 3}, {4}}

@ T.minibatches(source, size, {shuffle, by_length, generator}) -> fun(): any, Tensor
An iterator over a list, a tensor, a batch, a frame or sparse rows, `size` examples at a time. It
gives each part, of the source's own kind, and the part's positions in the source. The source may
also be a table of those with string keys, such as `{x = inputs, y = labels}`. Each part then has
the same keys.
- source (table|Tensor|Frame|Text)
- shuffle (boolean): Take the examples in random order.
- by_length (boolean): Put examples of like length together, which leaves little padding. With
  `shuffle`, the parts then come in random order. In a table, the lengths of all its batches add up.
- generator (Generator): From `T.generator`, in place of the default one.
> for part, at in T.minibatches(T.range(5), 2) do print(part, at) end
> data = {x = T.batch{{1, 2}, {3}}, y = T.tensor{0, 1}}
> for part in T.minibatches(data, 1) do print(part.x, part.y) end
]==]
