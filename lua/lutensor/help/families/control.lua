-- lutensor.help.catalog describes the form of this text.
return [==[
# Control flow that differs by example, and fusion
Lua's own `if` and `while` cannot go two ways at once, so `cond`, `while_loop` and `scan` stand in
for them on batches. Each also works on plain tensors and Lua values. A test is a boolean, a
one-element bool tensor, or a batch of those.

@ T.cond(test, f, g, ...) -> any ...
For each example: `if test then return f(...) else return g(...) end`.
- test (boolean|Tensor)
> b = T.batch{{1, 2}, {-3}}
> T.cond(T.gt(b:sum(), 0), T.square, T.neg, b) --> {{1, 4}, {3}}

@ T.while_loop(test, body, ...) -> any ...
For each example: `while test(...) do ... = body(...) end return ...`.
- test (function)
> function is_large(x) return T.gt(x:max(), 1) end
> function halve(x) return x / 2 end
> T.while_loop(is_large, halve, T.batch{{4, 2}, {2}}) --> {{1, 0.5}, {1}}

@ T.scan(step, state, xs, {reverse, outputs}) -> any, any ...
For each example, and each row `x = xs:select(1, i)`: `state, y = step(state, x)`. It gives the last
state, and the stacked `y`s if there are any. `state` may be a list of tensors. `xs` may be a table
with string keys, whose entries have equally many rows. `x` is then a table with the same keys.
- step (fun(state: any, x: any): any, any)
- xs (Operand|table)
- reverse (boolean): Go from the last row to the first. The `y`s stay in the order of `xs`.
- outputs (integer): How many results after the state to stack, each by itself; by default 1.
> function step(total, x) return total + x, total + x end
> T.scan(step, 0, T.batch{{1, 2, 3}, {4}}) --> {6, 4}, {{1, 3, 6}, {4}}
> T.scan(step, 0, T.batch{{1, 2, 3}, {4}}, {reverse = true}) --> {6, 4}, {{6, 5, 3}, {4}}
> function weigh(total, row) return total + row.x * row.w end
> T.scan(weigh, 0, {x = T.batch{{1, 2}}, w = T.batch{{10, 100}}}, {outputs = 0}) --> {210}

@ T.fuse(fn) -> function
A function with the results of `fn`, on tensors and batches, that runs chains of elementwise
operations in one pass, with no full-size temporaries. Plain expressions do that by themselves,
unless they read memory that other code could write to, such as a mapped file or a tensor whose
pointer was taken. A fused function covers those too. It traces `fn` once for each signature, so
`fn` must depend only on its arguments. A signature is their dtypes, ranks, names and dynamic dims,
and the values of Lua numbers and strings. `fn` may branch on sizes and values; where those change
between calls, or `fn` takes a table, writes to a tensor or draws random numbers, it is traced on
every call, and still fused. It cannot yield, and must not write through a pointer. A tensor that it
makes is of use only if it returns it, or puts it in a table that it was given.
> fused = T.fuse(function(x, y) return (x * y + 1):sqrt() end)
> fused(T.tensor{1, 2}, T.tensor{3, 4}) --> {2, 3}

@ T.explain(fused, ...) -> string
What a function from `T.fuse` runs for these arguments: its intermediate representation, as text.
It is for people, and its form may change.
> fused = T.fuse(function(x) return x * 2 + 1 end)
> print(T.explain(fused, T.range(3)))
]==]
