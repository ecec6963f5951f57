-- lutensor.help.catalog describes the form of this text.
return [==[
# Copying, joining, gathering and writing
Those that end in `_` write to `x`, and return it. The rest give a new tensor.

@ T.clone
A contiguous copy.
> x = T.range(2)
> x:clone():fill_(0), x --> {0, 0}, {1, 2}

@ T.contiguous
The same elements, in row-major order in memory. It copies only if it must.
> T.eye(2):transpose():contiguous():is_contiguous() --> true

@ T.to
Casts to a dtype, and always copies. Between integers it wraps. From floats to integers it truncates
and saturates, with NaN to 0.
> T.tensor{1.9, -5, 300}:to "uint8" --> {1, 0, 255}

@ T.cat
Concatenates a list of tensors along a dim that they have, by default the first, as `a .. b` does.
It also puts columns end to end, or the rows of frames, whose columns it matches by name.
> T.cat{T.range(2), T.range(3)} --> {1, 2, 1, 2, 3}

@ T.stack
Joins a list of tensors of one shape along a new dim, by default the first.
- name (string): The name of the new dim.
> T.stack({{1, 2}, {3, 4}}, 2) --> {{1, 3}, {2, 4}}

@ T.tile
Repeats the whole tensor, with a count for each dim.
> T.range(2):tile{2} --> {1, 2, 1, 2}

@ T.repeat_interleave(x, counts, [dim])
Repeats each position of a dim, by default the first.
- counts (Operand): One count for all positions, or a vector with one for each.
> T.range(2):repeat_interleave(2) --> {1, 1, 2, 2}
> T.range(3):repeat_interleave{2, 0, 1} --> {1, 1, 3}

@ T.pad(x, dim, before, after, {value, mode})
Adds positions before and after the values of one dim.
- value (Scalar): What they hold; by default 0.
- mode ("constant"|"edge"|"reflect"|"wrap"): In place of a constant, `"edge"` repeats the nearest
  value, `"reflect"` mirrors the values about it, and `"wrap"` goes on from the other end.
> T.range(2):pad(1, 1, 2) --> {0, 1, 2, 0, 0}
> T.range(3):pad(1, 2, 1, {mode = "reflect"}) --> {3, 2, 1, 2, 3, 2}

@ T.roll
Shifts the values along a dim. Those that pass the end come back at the start.
> T.range(4):roll(1, 1) --> {4, 1, 2, 3}

@ T.tril
The lower triangle of the last two dims, with zeros above diagonal `k`. That is 0 for the main one,
the default, and positive above it.
> T.ones{2, 2}:tril() --> {{1, 0}, {1, 1}}

@ T.triu
The upper triangle of the last two dims, with zeros below diagonal `k`. That is 0 for the main one,
the default, and positive above it.
> T.ones{2, 2}:triu(1) --> {{0, 1}, {0, 0}}

@ T.diag
The diagonal of a matrix, or a matrix with a vector as its diagonal.
> T.tensor{1, 2}:diag() --> {{1, 0}, {0, 2}}

@ T.map
Calls the Lua function `fn(value)` for each element.
- fn (fun(value: any): Scalar)
- dtype (Dtype): That of the result; by default, that of `x`.
> T.range(3):map(function(v) return v * 10 end) --> {10, 20, 30}

@ T.index_select
The whole slices at the positions `ids` of a dim.
> T.tensor{{1, 2}, {3, 4}}:index_select(1, {2, 2}) --> {{3, 4}, {3, 4}}

@ T.gather
Picks an element along a dim for each of `ids`, as NumPy's `take_along_axis` does: the other dims
broadcast.
> T.tensor{{1, 2}, {3, 4}}:gather(2, {{2}, {1}}) --> {{2}, {3}}

@ T.embedding
Looks up the row of `weights` for each of `ids`.
- base (0|1): The id of the first row; by default 1.
- padding (integer): An id that gives zeros.
> T.embedding({{1, 2}, {3, 4}}, {2, 0}, {padding = 0}) --> {{3, 4}, {0, 0}}

@ x:scatter_
Writes `src` to the positions `ids` along a dim: the inverse of `gather`. Of two writes to one
position, the last wins.
> T.zeros{3}:scatter_(1, {3, 1}, {10, 20}) --> {20, 0, 10}

@ x:scatter_add_
Adds `src` at the positions `ids` along a dim. Repeated positions accumulate, in the order of `ids`.
> T.zeros{3}:scatter_add_(1, {3, 3}, {10, 20}) --> {0, 0, 30}

@ x:index_add_(dim, ids, src)
Adds whole slices of `src` at the positions `ids` of a dim. Repeated positions accumulate.
> T.zeros{2, 2}:index_add_(1, {2, 2}, {{1, 2}, {10, 20}}) --> {{0, 0}, {11, 22}}

@ x:assign_
Does `x[spec] = value`. On a batch it writes to each example, where brackets would choose examples.
`spec` and `value` may hold batches too.
- spec (any)
- value (Operand)
> b = T.batch{{1, 2, 3}, {4}}
> b:assign_({-1}, 0) --> {{1, 2, 0}, {0}}
> b:assign_(b:gt(1), b:sum()) --> {{1, 3, 0}, {0}}

@ x:fill_
Writes `value` to every element.
- value (Operand)
> x = T.zeros{2, 2}
> x[1]:fill_(7)
> x --> {{7, 7}, {0, 0}}

@ x:copy_
Writes `src` to `x`, with broadcasting.
> T.zeros{2, 2}:copy_{1, 2} --> {{1, 2}, {1, 2}}
]==]
