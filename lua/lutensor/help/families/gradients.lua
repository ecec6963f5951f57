-- lutensor.help.catalog describes the form of this text.
return [==[
# Gradients
`T.grad` differentiates an ordinary function, through batches and control flow.

@ T.grad(fn) -> function
A function of the same arguments. It gives the gradient of `fn`'s first result with respect to its
first argument, and then `fn`'s results. That argument is a number, a float tensor or batch, or a
table of those at any depth. The gradient has its keys, shapes, names and dtypes, and leaves out
what is not a float. The first result has one element. If it is a batch of those, each example gets
its own gradient. Inside `fn`, a float that depends on the first argument is a tensor even where it
would be a Lua number, so test it with `T.gt` and `T.eq`. Such a value cannot be written to, or
into a tensor. `fn` cannot yield. Every operation has a gradient but `map`, `eig`, `histogram`,
`pointer` and `to_dlpack`, what `T.fill` calls, and encoders. Those raise an error, and so do the
`q` of `quantile` and options such as `eps` and `empty`. `T.grad` nests.
- fn (function)
> T.grad(function(x) return x ^ 3 end)(2) --> 12, 8
> function loss(w, x) return (w * x):sum() end
> T.grad(loss)(T.tensor{10}, T.batch{{1, 2}, {5}}) --> {{3}, {5}}, {30, 50}

@ T.detach(x) -> any
The same value, as a constant to any `T.grad` that is running. A table gives a table of those.
`item` and `totable` make constants too.
- x (Operand|table)
> T.grad(function(x) return x * T.detach(x) end)(3) --> 3, 9
]==]
