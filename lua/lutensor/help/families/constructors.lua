-- lutensor.help.catalog describes the form of this text.
return [==[
# Constructors and random numbers
The shape comes first, as a table. Lua numbers make `float64`, and booleans `bool`. The random
numbers are SplitMix64's: a seed gives the same ones on any thread count, and they are not for
cryptography.
- dtype (Dtype): The dtype of the result.
- names (string[]): A name for each dim, or `"*"` for none.
- generator (Generator): From `T.generator`, in place of the default one.

@ T.tensor
A copy of a value, a tensor, or a nested list of either. Uneven rows are an error.
> x = T.tensor({{1, 2}, {3, 4}}, {dtype = "int32"})
> x.shape, x.dtype --> {2, 2}, "int32"

@ T.from_data
A tensor from a flat list of exactly as many values as the shape has, in row-major order.
- list (Scalar[])
> T.from_data({2, 2}, {1, 2, 3, 4}) --> {{1, 2}, {3, 4}}

@ T.from_bytes
A tensor from a string of raw elements: the inverse of `x:bytes()`.
> T.from_bytes({2}, "AB", {dtype = "uint8"}) --> {65, 66}

@ T.zeros
A tensor of zeros.
> T.zeros{2, 3} --> {{0, 0, 0}, {0, 0, 0}}

@ T.ones
A tensor of ones.
> T.ones{3} --> {1, 1, 1}

@ T.full
A tensor with `value` everywhere.
> T.full({2}, 7) --> {7, 7}

@ T.zeros_like
Zeros, with the shape, dtype and names of `x`.
> T.zeros_like(T.range(3)) --> {0, 0, 0}

@ T.ones_like
Ones, with the shape, dtype and names of `x`.
> T.ones_like(T.range(3)) --> {1, 1, 1}

@ T.full_like
`value` everywhere, with the shape, dtype and names of `x`.
> T.full_like(T.range(3), 7) --> {7, 7, 7}

@ T.fill -> Filler or Tensor
Calls `fn(i, j, ...)` for each element, in row-major order. The first value sets the default dtype.
`T.fill(shape)(fn)` does the same.
- fn (fun(...: integer): Scalar)
> T.fill({2, 2}, function(i, j) return i * j end) --> {{1, 2}, {2, 4}}

@ T.range
The values of a numeric `for`, with both ends included; `T.range(n)` runs from 1 to `n`. For an
exact end with fractional steps, use `linspace`.
- from (number)
- step (number)
> T.range(3) --> {1, 2, 3}
> T.range(10, 0, -5) --> {10, 5, 0}

@ T.linspace
`n` evenly spaced values, with both ends included.
- from (number)
> T.linspace(0, 1, 5) --> {0, 0.25, 0.5, 0.75, 1}

@ T.eye
The identity matrix with `n` rows.
> T.eye(2) --> {{1, 0}, {0, 1}}

@ T.rand
Random numbers, uniform in `[0, 1)`.
> T.rand{2, 3}:lt(1):all() --> true

@ T.randn
Random numbers from the standard normal distribution.
> T.randn{2, 3}.shape --> {2, 3}

@ T.randint
Random `int64` values from `lo` to `hi`, with both ends included.
- lo (Whole)
- hi (Whole)
> dice = T.randint({1000}, 1, 6)
> dice:unique() --> {1, 2, 3, 4, 5, 6}

@ T.randperm
The integers from 1 to `n` in random order, as `int64`.
> T.randperm(4):sort() --> {1, 2, 3, 4}

@ T.multinomial(weights, n, {replace, generator})
`n` positions along the last dim, as `int64`, each drawn in proportion to its weight.
- weights (Operand): Finite and not negative. They need not add up to 1.
- replace (boolean): With `false`, no position is drawn twice.
> T.multinomial({0, 5, 0}, 2) --> {2, 2}

@ T.bernoulli(p, {generator})
For each element of `p`, true with that probability.
- p (Operand)
> T.bernoulli{0, 1} --> {false, true}

@ T.seed -> nil
Seeds the default random generator.
> T.seed(1); a = T.rand{3}
> T.seed(1); b = T.rand{3}
> a == b --> true

@ T.generator -> Generator
A random generator of its own, for the option `generator`.
- n (Whole|string): A seed, or a state from which to go on.
> a = T.rand({3}, {generator = T.generator(7)})
> a == T.rand({3}, {generator = T.generator(7)}) --> true

@ generator:state() -> string
Where the generator has got to, as text that can be stored. `T.generator(state)` goes on from there.
> g = T.generator(7)
> copy = T.generator(g:state())
> T.rand({3}, {generator = g}) == T.rand({3}, {generator = copy}) --> true
]==]
