-- lutensor.help.catalog describes the form of this text.
return [==[
# Views: reshaping, transposing and slicing
A view shares its memory with `x`, so writing to one changes the other. A view of a batch is a
copy, so a write to it does not reach the batch. Write with `b:assign_(spec, value)`.

@ T.reshape
The same elements in another shape, in which one size may be -1. It copies if it must, and drops
names.
> T.range(4):reshape{2, -1} --> {{1, 2}, {3, 4}}

@ T.flatten
Merges some dims into one, in the order given, or by default all. It copies if it must.
- name (string): The name of the merged dim.
> T.zeros{2, 3, 4}:flatten{2, 3}.shape --> {2, 12}

@ T.unflatten
Splits one dim into several.
- names (string[]): The names of the new dims.
> T.zeros{2, 12}:unflatten(2, {3, 4}).shape --> {2, 3, 4}

@ T.squeeze
Drops a dim of size 1, or by default all such dims.
> T.zeros{1, 3, 1}:squeeze().shape --> {3}

@ T.unsqueeze
Inserts a dim of size 1, which becomes dim `dim`.
- name (string): The name of the new dim.
> T.range(2):unsqueeze(2) --> {{1}, {2}}

@ T.transpose
Swaps the dims `a` and `b`, or by default the last two.
- a (Dim)
- b (Dim)
> T.tensor{{1, 2}, {3, 4}}:transpose() --> {{1, 3}, {2, 4}}

@ T.permute
Puts the dims in the order given.
> T.zeros{2, 3, 4}:permute{3, 1, 2}.shape --> {4, 2, 3}

@ T.movedim(x, from, to)
Moves a dim to another place. The others keep their order.
- from (Dims): One dim, or a list of them.
- to (Dims): The place of each in the result.
> T.zeros{2, 3, 4}:movedim(1, -1).shape --> {3, 4, 2}

@ T.diagonal
Diagonal `k` of the last two dims, as the last dim. That is 0 for the main one, the default, and
positive above it.
> T.tensor{{1, 2}, {3, 4}}:diagonal() --> {1, 4}

@ T.meshgrid(...) -> ...
For each vector, a grid in which it runs along its own dim: the first down the rows, the second
across the columns, and so on.
- ... (Operand)
> T.meshgrid({1, 2}, {5, 6}) --> {{1, 1}, {2, 2}}, {{5, 6}, {5, 6}}

@ T.expand
Broadcasts to a shape, in which -1 keeps a size. Elements that share memory cannot be written to.
> T.range(2):expand{2, -1} --> {{1, 2}, {1, 2}}

@ T.select
Position `i` of a dim, which is dropped. The result is always a tensor.
> T.tensor{{1, 2}, {3, 4}}:select(2, 1) --> {1, 3}

@ T.narrow
`length` positions of a dim, starting at `from`.
> T.range(5):narrow(1, 2, 3) --> {2, 3, 4}

@ T.slice
`x[spec]`, but always a tensor; on a batch, it indexes each example. Each dim gets a position, or an
inclusive range `{from, to, step = n}`, where `{}` is the whole dim. A tensor of ids, or a mask,
gives a copy.
- spec (any)
> T.tensor{{1, 2, 3}, {4, 5, 6}}:slice{2, {2, 3}} --> {5, 6}

@ T.flip
Reverses a dim.
> T.range(3):flip(1) --> {3, 2, 1}

@ T.unfold
Sliding windows of `size` positions along a dim, `step` apart. The window is a new last dim.
> T.range(5):unfold(1, 3, 2) --> {{1, 2, 3}, {3, 4, 5}}

@ T.split -> Tensor[]
A list of consecutive parts along a dim, by default the first.
- size (Whole|Whole[]): The size of every part, though the last may be smaller; or a list of sizes.
> parts = T.range(5):split(2)
> #parts, parts[1], parts[3] --> 3, {1, 2}, {5}

@ T.unbind -> Tensor[]
A list of the slices along a dim, by default the first, which is dropped.
> T.tensor{{1, 2}, {3, 4}}:unbind(2)[1] --> {1, 3}
]==]
