-- lutensor.help.catalog describes the form of this text.
return [==[
# Elementwise arithmetic, comparisons and logic
Operands broadcast, and their dtypes promote. On Lua values alone, the result is a Lua value. All
but `allclose` have an in-place form, such as `x:add_(1)`, which keeps the dtype of `x`. The
operators `+ - * / % ^` are `add`, `sub`, `mul`, `div`, `mod` and `pow`.
- out (Tensor): A tensor to write the result to, which is then returned.
- rtol (number): The relative tolerance; by default 1e-5.
- atol (number): The absolute tolerance; by default 1e-8.
- value (Operand)

@ T.neg
> T.tensor{1, -2}:neg() --> {-1, 2}
@ T.abs
> T.tensor{1, -2}:abs() --> {1, 2}
@ T.sign
> T.tensor{-3, 0, 5}:sign() --> {-1, 0, 1}
@ T.square
> T.tensor{2, -3}:square() --> {4, 9}
@ T.reciprocal
> T.tensor{2, 4}:reciprocal() --> {0.5, 0.25}
@ T.sqrt
> T.tensor{4, 9}:sqrt() --> {2, 3}
@ T.rsqrt
> T.tensor{4, 16}:rsqrt() --> {0.5, 0.25}
@ T.exp
> T.tensor{0, 1}:exp() --> {1, 2.7183}
@ T.expm1
> T.tensor{0, 1}:expm1() --> {0, 1.7183}
@ T.log
> T.tensor{1, 2}:log() --> {0, 0.6931}
@ T.log1p
> T.tensor{0, 1}:log1p() --> {0, 0.6931}
@ T.log2
> T.tensor{1, 8}:log2() --> {0, 3}
@ T.log10
> T.tensor{1, 1000}:log10() --> {0, 3}
@ T.sin
> T.tensor{0, math.pi / 2}:sin() --> {0, 1}
@ T.cos
> T.tensor{0, math.pi}:cos() --> {1, -1}
@ T.tan
> T.tensor{0, math.pi / 4}:tan() --> {0, 1}
@ T.asin
> T.tensor{0, 1}:asin() --> {0, 1.5708}
@ T.acos
> T.tensor{1, -1}:acos() --> {0, 3.1416}
@ T.atan
> T.tensor{0, 1}:atan() --> {0, 0.7854}
@ T.sinh
> T.tensor{0, 1}:sinh() --> {0, 1.1752}
@ T.cosh
> T.tensor{0, 1}:cosh() --> {1, 1.5431}
@ T.tanh
> T.tensor{0, 1}:tanh() --> {0, 0.7616}
@ T.asinh
> T.tensor{0, 1}:asinh() --> {0, 0.8814}
@ T.acosh
> T.tensor{1, 2}:acosh() --> {0, 1.3170}
@ T.atanh
> T.tensor{0, 0.5}:atanh() --> {0, 0.5493}
@ T.erf
> T.tensor{0, 1}:erf() --> {0, 0.8427}
@ T.erfinv
> T.tensor{0, 0.5}:erfinv() --> {0, 0.4769}
@ T.lgamma
> T.tensor{1, 5}:lgamma() --> {0, 3.1781}
@ T.sigmoid
> T.tensor{0, 1}:sigmoid() --> {0.5, 0.7311}
@ T.relu
> T.tensor{-1, 2}:relu() --> {0, 2}
@ T.floor
> T.tensor{-1.5, 1.5}:floor() --> {-2, 1}
@ T.ceil
> T.tensor{-1.5, 1.5}:ceil() --> {-1, 2}
@ T.round
> T.tensor{0.5, 1.5, 2.6}:round() --> {0, 2, 3}
@ T.trunc
> T.tensor{-1.5, 1.5}:trunc() --> {-1, 1}
@ T.isnan
> T.tensor{1, 0 / 0}:isnan() --> {false, true}
@ T.signbit
> T.tensor{1, -2}:signbit() --> {false, true}
@ T.isinf
> T.tensor{1, -math.huge}:isinf() --> {false, true}
@ T.isfinite
> T.tensor{1, 0 / 0, math.huge}:isfinite() --> {true, false, false}
@ T.logical_not
> T.tensor{0, 2}:logical_not() --> {true, false}
@ T.bitwise_not
> T.tensor({0, 15}, {dtype = "uint8"}):bitwise_not() --> {255, 240}

@ T.add
> T.tensor{1, 2}:add(10) --> {11, 12}
@ T.sub
> T.tensor{5, 7}:sub({1, 2}) --> {4, 5}
@ T.mul
For the matrix product, see `matmul`.
> T.tensor{2, 3}:mul({10, 100}) --> {20, 300}
@ T.div
> T.tensor{1, 3}:div(2) --> {0.5, 1.5}
@ T.idiv
For integers, division by zero is an error.
> T.tensor{7, -7}:idiv(2) --> {3, -4}
@ T.mod
For integers, division by zero is an error.
> T.tensor{7, -7}:mod(3) --> {1, 2}
@ T.pow
> T.tensor{2, 3}:pow(3) --> {8, 27}
@ T.atan2
> T.tensor{0, 1}:atan2({-1, 1}) --> {3.1416, 0.7854}
@ T.hypot
> T.tensor{3, 5}:hypot({4, 12}) --> {5, 13}
@ T.logaddexp
> T.tensor{0, 1000}:logaddexp({0, 0}) --> {0.6931, 1000}
@ T.copysign
> T.tensor{3, -4}:copysign({-1, 1}) --> {-3, 4}
@ T.nextafter
It takes no 16-bit floats.
> T.tensor{2 ^ 52, 1}:nextafter({math.huge, 1}) --> {4503599627370497, 1}
@ T.minimum
> T.tensor{1, 5}:minimum(3) --> {1, 3}
@ T.maximum
> T.tensor{1, 5}:maximum(3) --> {3, 5}
@ T.eq
The operator `==` compares whole tensors instead.
> T.range(3):eq(2) --> {false, true, false}
@ T.ne
> T.range(3):ne(2) --> {true, false, true}
@ T.lt
> T.range(3):lt(2) --> {true, false, false}
@ T.le
> T.range(3):le(2) --> {true, true, false}
@ T.gt
> T.range(3):gt(2) --> {false, false, true}
@ T.ge
> T.range(3):ge(2) --> {false, true, true}
@ T.logical_and
> T.tensor{0, 1, 1}:logical_and({0, 0, 1}) --> {false, false, true}
@ T.logical_or
> T.tensor{0, 1, 1}:logical_or({0, 0, 1}) --> {false, true, true}
@ T.logical_xor
> T.tensor{0, 1, 1}:logical_xor({0, 0, 1}) --> {false, true, false}
@ T.bitwise_and
> T.tensor({12, 1}, {dtype = "uint8"}):bitwise_and(10) --> {8, 0}
@ T.bitwise_or
> T.tensor({12, 1}, {dtype = "uint8"}):bitwise_or(10) --> {14, 11}
@ T.bitwise_xor
> T.tensor({12, 1}, {dtype = "uint8"}):bitwise_xor(10) --> {6, 11}
@ T.shift_left
> T.tensor({1, 3}, {dtype = "uint8"}):shift_left(2) --> {4, 12}
@ T.shift_right
> T.tensor({4, 13}, {dtype = "uint8"}):shift_right(2) --> {1, 3}

@ T.where
It also chooses between text columns and strings, or between times.
> T.where({true, false}, {1, 2}, 0) --> {1, 0}
@ x:where_
The in-place form of `where`. It writes to the condition `x`, and returns it, so the result must
fit its dtype. To replace some values of a tensor, use `masked_fill_`.
> x = T.tensor{true, false}
> x:where_(false, true) --> {false, true}
@ T.masked_fill
> T.range(3):masked_fill({true, false, true}, 0) --> {0, 2, 0}
@ T.fill_nan
> T.tensor{1, 0 / 0}:fill_nan(0) --> {1, 0}
@ T.clamp
Either bound may be nil.
> T.tensor{-5, 0.5, 5}:clamp(0, 1) --> {0, 0.5, 1}
@ T.isin
Elementwise: whether x is among `values`.
> T.range(3):isin({1, 3}) --> {true, false, true}
@ T.isclose
> T.tensor{1, 2}:isclose({1.000001, 2.1}) --> {true, false}
@ T.allclose -> Boolean
Whether `isclose` holds for every element, as a Lua boolean.
> T.allclose({1, 2}, {1.01, 2}, {atol = 0.1}) --> true
]==]
