-- lutensor.help.catalog describes the form of this text.
return [==[
# Linear algebra
The solvers and factorisations take leading batch dims, and compute in `float64`. A matrix with NaN
or an infinity is an error. So is a singular one, for `solve` and `inv`: one whose condition number
is beyond 2^53 after its rows and columns are scaled. BLAS counts in 32 bits, so a product's sizes
must be below 2^31, and a square matrix to factorise can have about 20,000 rows.

@ T.matmul
The matrix product, of any dtype. Leading dims broadcast, and either side may be a vector. `a` may
also be sparse rows, as an encoder gives them; `b` is then a vector or a matrix, and the result has
floats.
- out (Tensor): A tensor to write the result to, which is then returned.
> T.tensor{{1, 2}, {3, 4}}:matmul{1, 10} --> {21, 43}

@ T.dot -> Number
The inner product of two vectors, as a Lua value.
> T.dot({1, 2}, {3, 4}) --> 11

@ T.outer
The outer product of two vectors.
> T.outer({1, 2}, {3, 4}) --> {{3, 4}, {6, 8}}

@ T.einsum
Sums of products in NumPy's Einstein notation, for up to 32 operands.
- spec (string)
- ... (Operand)
> T.einsum("ij,j->i", {{1, 2}, {3, 4}}, {1, 10}) --> {21, 43}

@ T.contract
Multiplies, and sums over the dim of that name. Any other name that both have is a batch dim.
> x = T.tensor({{1, 2}, {3, 4}}, {names = {"row", "col"}})
> x:contract(T.tensor({1, 10}, {names = {"row"}}), "row") --> {31, 42}

@ T.tensordot(a, b, dims_a, dims_b)
Multiplies, and sums over pairs of dims. The result has the other dims of `a`, then those of `b`.
- dims_a (Dims)
- dims_b (Dims)
> T.tensordot({{1, 2}, {3, 4}}, {1, 10}, 1, 1) --> {31, 42}

@ T.vecdot(a, b, [dim]) -> any
The inner products along a dim, by default the last. That of two vectors is a Lua value.
> T.vecdot({{1, 2}, {3, 4}}, {1, 10}) --> {21, 43}

@ T.cross(a, b)
The cross product, along a last dim of size 3.
> T.cross({1, 0, 0}, {0, 1, 0}) --> {0, 0, 1}

@ T.trace(a) -> Number
The sum of the diagonal. That of one matrix is a Lua value.
> T.trace{{1, 2}, {3, 4}} --> 5

@ T.matrix_power(a, n)
A square matrix multiplied by itself `n` times. A negative `n` takes the inverse.
> T.matrix_power({{1, 1}, {1, 0}}, 5) --> {{8, 5}, {5, 3}}

@ T.cov(x, {correction})
The covariance of each pair of columns. A row is one observation.
- correction (number): Divide by `rows - correction`; by default 1.
> T.cov{{1, 6}, {2, 4}, {3, 2}} --> {{1, -2}, {-2, 4}}

@ T.corr(x)
The correlation of each pair of columns. That of a constant column is NaN.
> T.corr{{1, 6}, {2, 4}, {3, 2}} --> {{1, -1}, {-1, 1}}

@ T.cdist
The Euclidean distance from each row of `a` to each row of `b`.
> T.cdist({{0, 0}}, {{3, 4}, {0, 1}}) --> {{5, 1}}

@ T.solve
The solution `x` of the linear system `a:matmul(x) == b`, for a square `a`. `b` is a vector only if
it has one dim.
> T.solve({{2, 0}, {1, 1}}, {4, 5}) --> {2, 3}

@ T.lstsq
The shortest least-squares solution `x` of `a:matmul(x) == b`, as in linear regression. `b` is a
vector only if it has one dim.
> T.lstsq({{1, 0}, {1, 1}, {1, 2}}, {1, 3, 5}) --> {1, 2}

@ T.inv
The inverse of a square matrix.
> T.inv{{1, 2}, {0, 4}} --> {{1, -0.5}, {0, 0.25}}

@ T.det -> Number
The determinant. That of one matrix is a Lua value.
> T.det{{1, 2}, {3, 4}} --> -2

@ T.slogdet -> Number, Number
The sign of the determinant, and the log of its size, which does not overflow. Those of one matrix
are Lua values.
> T.slogdet{{1, 2}, {3, 4}} --> -1, 0.6931

@ T.pinv(a)
The pseudo-inverse of any matrix. Singular values that `matrix_rank` does not count are taken as 0.
> T.pinv{{2, 0}} --> {{0.5}, {0}}

@ T.matrix_rank(a) -> Number
The count of singular values above `eps * max(rows, columns)` times the largest. 16-bit floats
take the `eps` of `float32`. The rank of one matrix is a Lua value.
> T.matrix_rank{{1, 2}, {2, 4}} --> 1

@ T.cholesky
The lower Cholesky factor of a positive definite matrix. It reads only the lower triangle.
> T.cholesky{{4, 2}, {2, 10}} --> {{2, 0}, {1, 3}}

@ T.qr -> Tensor, Tensor
The thin QR factorisation: `q` with orthonormal columns, and an upper triangular `r`.
> q, r = T.qr{{1, 2}, {3, 4}}
> q:matmul(r) --> {{1, 2}, {3, 4}}

@ T.svd -> Tensor, Tensor, Tensor
The thin singular value decomposition `u, s, vt`, with `s` falling.
> u, s, vt = T.svd{{0, 2}, {3, 0}}
> s, (u * s):matmul(vt) --> {3, 2}, {{0, 2}, {3, 0}}

@ T.eigh -> Tensor, Tensor
The rising eigenvalues of a symmetric matrix, and its eigenvectors as columns. It reads only the
lower triangle.
> values, vectors = T.eigh{{2, 1}, {1, 2}}
> values --> {1, 3}

@ T.eig -> Tensor, Tensor
The eigenvalues of any square matrix, in no set order, and its eigenvectors as columns. Both are
complex: they have a last dim of 2, for the real and the imaginary part.
> values, vectors = T.eig{{0, -1}, {1, 0}}
> values --> {{0, 1}, {0, -1}}
]==]
