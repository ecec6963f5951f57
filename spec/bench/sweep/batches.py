"""Every operation on a batch of 200,000 short examples, and on one of 50 long ones.

A row has the code for lutensor, for polars' lists, for PyTorch on the whole batch, and for PyTorch
on one example, which a loop then runs on each. In PyTorch, x has the rows of all the examples, end
to end, and x_pad has them padded with zeros. batch_inputs.py has the other names.
"""

import operations
from cases import POSITIONS, ROWS, SHAPE, around, group

NOT_TIMED = {
    **operations.NOT_TIMED,
    "tensor from_data from_bytes totable bytes": "they convert to or from Lua's own values",
    "is_tensor is_contiguous shape strides dtype ndim names": "they do no work on a batch",
    "rename refine_names": "the same",
    "rows": "it needs examples of one length, and is then select",
    "segment_one_hot": "its segments are what a batch has already; see multi_hot",
}
PEERS = ("polars", "PyTorch", "PyTorch loop")


def both(*row, **base):
    """The short examples have 10 rows on average. The long ones have 100,000 elements or more."""
    long_rows = 5_000_000 if not row else 1_000_000
    kind = around(shape=(2_000_000, *row), examples=200_000, dim=1, **base)
    return kind.also({"shape": (long_rows, *row), "examples": 50})


VECTORS, MATRICES, INTEGERS = both(), both(8), both(dtype="int64")

# These treat each element alone, so a peer just takes the rows of all the examples.
row = group("batch_elements", "batches", PEERS)
for plain in list(ROWS):
    is_elementwise = plain.group in "maths unary arithmetic logic selection casts in_place".split()
    if is_elementwise and plain.name not in ("allclose", "equal"):
        row(plain.name, both(dtype=plain.kind.base.dtype), plain.code["lutensor"], None, plain.code["PyTorch"])
row("clone", VECTORS, "x:clone()", None, "x.clone()")
row("zeros_like", VECTORS, "T.zeros_like(x)", None, "torch.zeros_like(x)")
row("ones_like", VECTORS, "T.ones_like(x)", None, "torch.ones_like(x)")
row("full_like", VECTORS, "T.full_like(x, 3)", None, "torch.full_like(x, 3)")
row("bucketize", VECTORS, "x:bucketize(bounds)", None, "torch.bucketize(x, bounds)", answer=POSITIONS)
row("batch_one_hot", both(2, dtype="int64"), "T.batch_one_hot(bits, {12, 12}, column_values:flatten(), {dtype = 'bool'})", None, "bits[:, :, None] == column_values")
row("batch_bucket_one_hot", both(2), "T.batch_bucket_one_hot(x, {9, 9}, column_bounds:flatten(), {dtype = 'bool'})", None, "torch.searchsorted(column_bounds, x.T.contiguous()).T[:, :, None] == torch.arange(10)")


def segments(reduction, x="x"):
    return f"torch.segment_reduce({x}, '{reduction}', offsets=offsets, unsafe=True)"


def in_lists(method, x="x"):
    return f"{x}.list.eval(el.{method})"


def filled(value, x="x"):
    return f"{x}_pad.where(valid, {value})"


LOW, HIGH = filled("-torch.inf"), filled("torch.inf")
CENTRED = f"(x - {segments('mean')}[seg])"

row = group("batch_reduce", "batches", PEERS)
row("sum", VECTORS.vary(dtype=["float64"]), "x:sum()", "x.list.sum()", "x_pad.sum(1)", "x.sum()")
row("sum of integers", INTEGERS, "x:sum()", "x.list.sum()", "x_pad.sum(1)", "x.sum()")
row("sum of rows", MATRICES, "x:sum(1)", None, "x_pad.sum(1)", "x.sum(0)")
row("sum within rows", MATRICES, "x:sum(2)", None, "x.sum(1)")
row("prod", VECTORS, "x:sign():prod()", None, segments("prod", "x.sign()"), "x.sign().prod()")
row("mean", VECTORS, "x:mean()", "x.list.mean()", "x_pad.sum(1) / lens", "x.mean()")
row("mean of rows", MATRICES, "x:mean(1)", None, "x_pad.sum(1) / lens[:, None]", "x.mean(0)")
row("var", VECTORS, "x:var()", "x.list.var(ddof=0)", segments("mean", f"{CENTRED}.square()"), "x.var(correction=0)")
row("std", VECTORS, "x:std()", "x.list.std(ddof=0)", segments("mean", f"{CENTRED}.square()") + ".sqrt()", "x.std(correction=0)")
row("min", VECTORS, "x:min()", "x.list.min()", segments("min"), "x.min()")
row("max", VECTORS, "x:max()", "x.list.max()", segments("max"), "x.max()")
row("max of rows", MATRICES, "x:max(1)", None, segments("max"), "x.amax(0)")
row("argmin", VECTORS, "x:argmin()", "x.list.arg_min()", f"{HIGH}.argmin(1)", "x.argmin()", answer=POSITIONS)
row("argmax", VECTORS, "x:argmax()", "x.list.arg_max()", f"{LOW}.argmax(1)", "x.argmax()", answer=POSITIONS)
row("any", INTEGERS, "x:eq(7):any()", "x.list.contains(7)", "(x_pad == 7).any(1)", "(x == 7).any()")
row("all", VECTORS, "x:lt(2):all()", "x.list.max() < 2", "(x_pad < 2).all(1)", "(x < 2).all()")
row("count_nonzero", VECTORS, "x:gt(1):count_nonzero()", "x.list.eval(el > 1).list.sum()", "(x_pad > 1).count_nonzero(1)", "(x > 1).count_nonzero()")
row("norm", VECTORS, "x:norm()", "(x * x).list.sum().sqrt()", "x_pad.norm(dim=1)", "x.norm()")
row("logsumexp", VECTORS, "x:logsumexp()", None, f"{LOW}.logsumexp(1)", "x.logsumexp(0)")
row("allclose", VECTORS, "x:allclose(y)", None, "x_pad.isclose(y_pad).all(1)", "x.allclose(y)")
row("median", VECTORS, "x:median()", "x.list.median()", f"{filled('torch.nan')}.nanquantile(0.5, 1)", "x.quantile(0.5)")
row("quantile", VECTORS, "x:quantile(0.9)", "x.list.agg(el.quantile(0.9, 'linear'))", f"{filled('torch.nan')}.nanquantile(0.9, 1)", "x.quantile(0.9)")
row("size", VECTORS, "x:size(1)", "x.list.len()", "offsets.diff()")
row("numel", MATRICES, "x:numel()", None, "offsets.diff() * 8")

row = group("batch_chains", "batches", PEERS)
row("sub each mean", VECTORS, "(x - x:mean()):abs()", "(x - x.list.mean()).list.eval(el.abs())", f"{CENTRED}.abs()", "(x - x.mean()).abs()")
row("sub each mean row", MATRICES, "x - x:mean(1)", None, CENTRED, "x - x.mean(0)")
row("div by each spread", VECTORS, "(x - x:mean()) / (x:std() + 1)", "(x - x.list.mean()) / (x.list.std(ddof=0) + 1)", f"t = {CENTRED}\nt / ({segments('mean', 't * t')}.sqrt() + 1)[seg]", "(x - x.mean()) / (x.std(correction=0) + 1)")
row("mul by each level", VECTORS, "x * level", "x * level", "x * level[seg]", "x * level")
row("sum of products", VECTORS, "(x * y):sum()", "(x * y).list.sum()", "(x_pad * y_pad).sum(1)", "x.dot(y)")
row("embedding and mean", VECTORS, "T.embedding(table, words):mean(1)", None, "F.embedding_bag(words, table, starts, mode='mean')")
row("embedding", VECTORS, "T.embedding(table:narrow(2, 1, 8):clone(), words)", None, "F.embedding(words, table[:, :8].clone())")

row = group("batch_along", "batches", PEERS)
row("cumsum", VECTORS, "p:cumsum()", in_lists("cum_sum()", "p"), "Padded(p_pad.cumsum(1), lens)", "p.cumsum(0)")
row("cumsum of rows", MATRICES, "p:cumsum(1)", None, "Padded(p_pad.cumsum(1), lens)", "p.cumsum(0)")
row("cumprod", VECTORS, "x:sign():cumprod()", in_lists("sign().cum_prod()"), "Padded(x_pad.sign().cumprod(1), lens)", "x.sign().cumprod(0)")
row("cummax", VECTORS, "x:cummax()", in_lists("cum_max()"), "Padded(x_pad.cummax(1)[0], lens)", "x.cummax(0)")
row("cummin", VECTORS, "x:cummin()", in_lists("cum_min()"), "Padded(x_pad.cummin(1)[0], lens)", "x.cummin(0)")
row("diff", VECTORS, "x:diff()", "x.list.diff(null_behavior='drop')", "Padded(x_pad.diff(), lens - 1)", "x.diff()")
row("softmax", VECTORS, "x:softmax()", None, f"Padded({LOW}.softmax(1), lens)", "x.softmax(0)")
row("log_softmax", VECTORS, "x:log_softmax()", None, f"Padded({LOW}.log_softmax(1), lens)", "x.log_softmax(0)")
row("sort", VECTORS, "x:sort()", "x.list.sort()", f"Padded({HIGH}.sort()[0], lens)", "x.sort()")
row("sort integers", INTEGERS, "x:sort()", "x.list.sort()", f"Padded({filled(999)}.sort()[0], lens)", "x.sort()")
row("argsort", VECTORS, "x:argsort()", in_lists("arg_sort()"), f"Padded({HIGH}.argsort(stable=True), lens)", "x.argsort(stable=True)", answer=POSITIONS)
row("topk", VECTORS, "(x .. y):topk(2)", None, f"torch.cat(({LOW}, {filled('-torch.inf', 'y')}), 1).topk(2)", "torch.cat((x, y)).topk(2)")
row("topk of each k", VECTORS, "x:topk(some)", None, f"Padded({LOW}.sort(descending=True)[0], some)", "x.topk(some)")
row("ranks", VECTORS, "x:ranks{ties = 'first'}", in_lists("rank('ordinal')"), f"Padded({HIGH}.argsort(stable=True).argsort() + 1, lens)", "x.argsort(stable=True).argsort() + 1")
row("shift", VECTORS, "x:shift(1)", "x.list.shift(1)", "x.roll(1).index_fill_(0, starts, torch.nan)", "F.pad(x, (1, -1), value=torch.nan)")
row("fill_forward", VECTORS, "gappy:fill_forward()", in_lists("forward_fill()", "gappy"), "gappy[torch.arange(n).where(~gappy.isnan() | (pos == 0), 0).cummax(0)[0]]")
row("rolling mean", VECTORS, "x:rolling('mean', 3, {min_count = 1})", in_lists("rolling_mean(3, min_samples=1)"), "Padded(F.avg_pool1d(F.pad(x_pad, (2, 0)), 3, 1) * (3 / torch.arange(1, valid.shape[1] + 1).clamp(max=3)), lens)")
row("rolling max", VECTORS, "x:rolling('max', 5, {min_count = 1})", in_lists("rolling_max(5, min_samples=1)"), "Padded(F.max_pool1d(F.pad(x_pad, (4, 0), value=-torch.inf), 5, 1), lens)")
row("ewm", VECTORS, "x:ewm(0.3)", in_lists("ewm_mean(alpha=0.3, adjust=False)"))

row = group("batch_views", "batches", PEERS)
row("select the last", VECTORS, "x:select(1, -1)", "x.list.last()", "x.index_select(0, offsets[1:] - 1)")
row("select each position", VECTORS, "x:select(1, at)", "x.list.get(at)", "x.index_select(0, starts + at)")
row("select a row", MATRICES, "x:select(1, 1)", None, "x.index_select(0, starts)")
row("select a column", MATRICES, "x:select(2, 3)", None, "x[:, 2].clone()")
row("item", VECTORS, "x:narrow(1, 1, 1):item()", "x.list.first()", "x.index_select(0, starts)")
row("narrow", VECTORS, "x:narrow(1, 1, some)", "x.list.head(pl.lit(some))", "x[pos < some[seg]]", "x.narrow(0, 0, some).clone()")
row("slice a range", VECTORS, "x:slice{{2, -1}}", "x.list.slice(1)", "x[pos > 0]", "x[1:].clone()")
row("slice each range", VECTORS, "x:slice{{at, -1}}", "x.list.slice(pl.lit(at))", "x[pos >= at[seg]]", "x[at:].clone()")
row("slice by a step", VECTORS, "x:slice{{step = 2}}", "x.list.gather_every(2)", "x[pos & 1 == 0]", "x[::2].clone()")
row("slice by a mask", VECTORS, "x:slice(x:gt(0))", "x.list.filter(el > 0)", "t = x > 0\nx[t], t.cumsum(0)[offsets[1:] - 1]", "x[x > 0]")
row("slice rows by a mask", MATRICES, "x:slice(x:select(2, 1):gt(0))", None, "t = x[:, 0] > 0\nx[t], t.cumsum(0)[offsets[1:] - 1]", "x[x[:, 0] > 0]")
row("truncate", VECTORS, "x:truncate(5, {keep = 'last'})", "x.list.tail(5)", "x[pos >= (lens - 5)[seg]]", "x[-5:].clone()")
row("flip", VECTORS, "x:flip(1)", "x.list.reverse()", "x[(offsets[1:] - 1)[seg] - pos]", "x.flip(0)")
row("index_select", VECTORS, "x:index_select(1, own_ids)", "x.list.gather(own_ids)", "x.index_select(0, starts[seg] + own_ids)", "x.index_select(0, own_ids)")
row("gather", VECTORS, "x:gather(1, own_ids)", "x.list.gather(own_ids)", "x.gather(0, starts[seg] + own_ids)", "x.gather(0, own_ids)")
row("assign_ the last", VECTORS, "w:assign_({-1}, 0)", None, "w.index_fill_(0, offsets[1:] - 1, 0)")
row("assign_ by a mask", VECTORS, "w:assign_(mask, 0)", None, "w.masked_fill_(mask, 0)")
row("scatter_", VECTORS, "w:scatter_(1, own_ids, 1)", None, "w.index_fill_(0, starts[seg] + own_ids, 1)", "w.index_fill_(0, own_ids, 1)")
row("scatter_add_", VECTORS, "w:scatter_add_(1, own_ids, y)", None, "w.scatter_add_(0, starts[seg] + own_ids, y)", "w.scatter_add_(0, own_ids, y)")
# A view of a batch is a copy, so the peers copy too.
row("reshape", MATRICES, "x:reshape{-1, 2, 4}", None, "x.reshape(-1, 2, 4).clone()")
row("flatten", MATRICES, "x:flatten()", None, "x.flatten().clone(), lens * 8")
row("unflatten", MATRICES, "x:unflatten(2, {2, 4})", None, "x.unflatten(1, (2, 4)).clone()")
row("unsqueeze", VECTORS, "x:unsqueeze(2)", None, "x[:, None].clone()")
row("squeeze", both(1), "x:squeeze(2)", None, "x[:, 0].clone()")
row("expand", both(1), "x:expand{-1, 4}", None, "x.expand(-1, 4).contiguous()")
row("contiguous", VECTORS, "x:contiguous():clone()", None, "x.clone()")
row("transpose", MATRICES, "x:transpose()", None, "x_pad.mT.contiguous().flatten().narrow(0, 0, n)", "x.T.contiguous()", answer=SHAPE)
row("permute", both(2, 4), "x:permute{1, 3, 2}", None, "x.permute(0, 2, 1).contiguous()")
row("align_to", both(2, 4), "x:rename{'i', 'j', 'k'}:align_to{'i', 'k', 'j'}", None, "x.permute(0, 2, 1).contiguous()")
row("align_as", VECTORS, "x:rename{'i'}:align_as(T.zeros({1, 1}, {names = {'i', 'j'}}))", None, "x[:, None].clone()")
row("unfold", VECTORS, "x:pad(1, 2, 0):unfold(1, 3, 1)", None, "Padded(F.pad(x_pad, (2, 0)).unfold(1, 3, 1).contiguous(), lens)", "F.pad(x, (2, 0)).unfold(0, 3, 1).contiguous()")
row("split", MATRICES, "x:split(4, 2)", None, "tuple(t.clone() for t in x.split(4, 1))")
row("unbind", both(2), "x:unbind(2)", None, "tuple(t.clone() for t in x.unbind(1))")

row = group("batch_joins", "batches", PEERS)
row("cat", VECTORS, "x .. y", "x.list.concat(y)", "t = starts[seg] + torch.arange(n)\ntorch.empty(2 * n).index_copy_(0, t, x).index_copy_(0, t + lens[seg], y)", "torch.cat((x, y))")
row("cat a marker", INTEGERS, "T.tensor({1}, {dtype = 'int64'}) .. x", "pl.select(pl.concat_list(pl.lit(1, pl.Int64), x))", "Padded(F.pad(x_pad, (1, 0), value=1), lens + 1)", "F.pad(x, (1, 0), value=1)")
row("cat columns", MATRICES, "T.cat({x, y}, 2)", None, "torch.cat((x, y), 1)")
row("stack", VECTORS, "T.stack({x, y}, 2)", None, "torch.stack((x, y), 1)")
row("pad", VECTORS, "x:pad(1, 1, 2)", None, "Padded(F.pad(x_pad, (1, 2)), lens + 3)", "F.pad(x, (1, 2))")
row("roll", VECTORS, "x:roll(1, 1)", "x.list.tail(1).list.concat(x.list.head(pl.lit(x.list.len() - 1)))", "x.roll(1).index_copy_(0, starts, x[offsets[1:] - 1])", "x.roll(1)")
row("tile", VECTORS, "x:tile{2}", "x.list.concat(x)", "t = starts[seg] + torch.arange(n)\ntorch.empty(2 * n).index_copy_(0, t, x).index_copy_(0, t + lens[seg], x)", "x.tile(2)")
row("tril", MATRICES, "x:tril()", None, "Padded(x_pad.tril(), lens)", "x.tril()")
row("triu", MATRICES, "x:triu()", None, "Padded(x_pad.triu(), lens)", "x.triu()")
row("diag", MATRICES, "x:diag()", None, "Padded(x_pad.diagonal(dim1=1, dim2=2).clone(), lens)", "x.diag()")
row("index examples", VECTORS, "x[picks]", "x.gather(picks)", "Padded(x_pad.index_select(0, picks), lens[picks])")
row("padded", VECTORS, "x:padded():flatten()", None, "torch.zeros(valid.shape).masked_scatter_(valid, x)")

row = group("batch_search", "batches", PEERS)
row("unique", INTEGERS, "x:unique()", "x.list.unique().list.sort()", "t = (seg * 256 + x + 128).unique()\nt % 256 - 128", "x.unique()")
row("unique floats", VECTORS, "x:unique()", "x.list.unique().list.sort()", f"t = {HIGH}.sort()[0]\nt[valid & (t != F.pad(t, (1, -1), value=torch.nan))]", "x.unique()")
row("nonzero", VECTORS, "mask:nonzero()", "mask.list.eval(el.arg_true())", "pos[mask], mask.cumsum(0)[offsets[1:] - 1]", "mask.nonzero()", answer=POSITIONS)
row("bincount", INTEGERS, "digits:bincount(8)", None, "(seg * 8 + digits).bincount(minlength=count * 8)", "digits.bincount(minlength=8)")
row("histogram", VECTORS, "x:histogram{-9, -1, 0, 1, 9}", None, "(seg * 4 + torch.bucketize(x, torch.tensor([-1.0, 0, 1]), right=True)).bincount(minlength=count * 4)", "x.histogram(torch.tensor([-9.0, -1, 0, 1, 9]))")
row("searchsorted", VECTORS, "ordered:searchsorted(x)", None, f"Padded(torch.searchsorted({filled('torch.inf', 'ordered')}, x_pad), lens)", "torch.searchsorted(ordered, x)", answer=POSITIONS)
row("searchsorted each level", VECTORS, "ordered:searchsorted(level)", None, f"torch.searchsorted({filled('torch.inf', 'ordered')}, level[:, None])", "torch.searchsorted(ordered, level)", answer=POSITIONS)
row("isin", INTEGERS, "x:isin(y)", None, "torch.isin(seg * 256 + x, seg * 256 + y)", "torch.isin(x, y)")
row("isin shared", INTEGERS, "x:isin(few)", "x.list.eval(el.is_in(few.implode()))", "torch.isin(x, few)")
row("index_of", INTEGERS, "x:index_of(x:select(1, -1))", None, "(x_pad == x[offsets[1:] - 1, None]).byte().argmax(1)", "(x == x[-1]).byte().argmax()", answer=POSITIONS)
row("one_hot", INTEGERS, "digits:one_hot(8)", None, "torch.zeros(n, 8).scatter_(1, digits[:, None], 1.0)")
row("multi_hot", INTEGERS, "digits:multi_hot(8)", None, "torch.zeros(count * 8).index_fill_(0, seg * 8 + digits, 1.0)", "torch.zeros(8).index_fill_(0, digits, 1.0)")

row = group("batch_algebra", "batches", PEERS)
SQUARES = both(dtype="float64")
row("dot", VECTORS, "p:dot(p)", "(p * p).list.sum()", "(p_pad * p_pad).sum(1)", "p.dot(p)")
row("outer", VECTORS, "x:outer(bounds:narrow(1, 1, 4))", None, "x.outer(bounds[:4])")
row("matmul", MATRICES, "x:matmul(right)", None, "x @ right")
row("matmul by its transpose", MATRICES, "x:transpose():matmul(x)", None, "x_pad.mT @ x_pad", "x.T @ x")
row("einsum", MATRICES, "T.einsum('ij,ik->jk', x, y)", None, "x_pad.mT @ y_pad", "x.T @ y")
row("contract", MATRICES, "T.contract(x:rename{'i', 'j'}, y:rename{'i', 'k'}, 'i')", None, "x_pad.mT @ y_pad", "x.T @ y")
row("solve", SQUARES, "T.solve(matrices, matrices:select(2, 1))", None, "torch.linalg.solve(matrices, matrices[:, :, :1])")
row("lstsq", both(2, dtype="float64"), "T.lstsq(x, y:select(2, 1))", None, "torch.linalg.lstsq(x_pad, y_pad[:, :, :1], driver='gelsd')", "torch.linalg.lstsq(x, y[:, :1], driver='gelsd')")
row("inv", SQUARES, "matrices:inv()", None, "matrices.inverse()")
row("det", SQUARES, "matrices:det()", None, "matrices.det()")
row("cholesky", SQUARES, "matrices:cholesky()", None, "torch.linalg.cholesky(matrices)")
row("qr", SQUARES, "matrices:qr()", None, "torch.linalg.qr(matrices)", answer=SHAPE)
row("svd", SQUARES, "matrices:svd()", None, "torch.linalg.svd(matrices)", answer=SHAPE)
row("eigh", SQUARES, "matrices:eigh()", None, "torch.linalg.eigh(matrices)")

row = group("batch_composites", "batches", PEERS)
row("movedim", both(2, 4), "x:movedim(3, 2)", None, "x.movedim(2, 1).contiguous()")
row("diagonal", both(3, 3), "x:diagonal()", None, "x.diagonal(0, 1, 2).clone()")
row("meshgrid", VECTORS, "(T.meshgrid(x, {1, 2}))", None, "x[:, None].expand(-1, 2).contiguous()")
row("repeat_interleave", VECTORS, "x:repeat_interleave(2)", None, "x.repeat_interleave(2), lens * 2")
row("index_add_", MATRICES, "w:index_add_(1, own_ids, y)", None, "w.index_add_(0, starts[seg] + own_ids, y)")
row("interp", VECTORS, "x:interp(bounds, bounds * 2)", None, "t = (torch.searchsorted(bounds, x) - 1).clamp(0, 98)\n(bounds * 2)[t] + ((bounds * 2).diff() / bounds.diff())[t] * (x.clamp(bounds[0], bounds[-1]) - bounds[t])")
row("cov", MATRICES, "x:cov{correction = 0}", None, "t = (x_pad - x_pad.sum(1, True) / lens[:, None, None]) * valid[:, :, None]\nt.mT @ t / lens[:, None, None]", "x.T.cov(correction=0)")
row("corr", MATRICES, "x:corr()", None, "t = F.normalize((x_pad - x_pad.sum(1, True) / lens[:, None, None]) * valid[:, :, None], dim=1)\nt.mT @ t", "x.T.corrcoef()", answer=SHAPE)
row("cdist", MATRICES, "x:cdist(centres)", None, "torch.cdist(x, centres)")
row("tensordot", MATRICES, "x:tensordot(y, 1, 1)", None, "x_pad.mT @ y_pad", "x.T @ y")
row("vecdot", MATRICES, "x:vecdot(y)", None, "torch.linalg.vecdot(x, y)")
row("cross", both(3), "x:cross(y)", None, "torch.linalg.cross(x, y)")
row("trace", SQUARES, "matrices:trace()", None, "matrices.diagonal(0, 1, 2).sum(1)")
row("pinv", SQUARES, "matrices:pinv()", None, "torch.linalg.pinv(matrices)")
row("matrix_rank", SQUARES, "matrices:matrix_rank()", None, "torch.linalg.matrix_rank(matrices)")
row("matrix_power", SQUARES, "matrices:matrix_power(3)", None, "matrices.matrix_power(3)")
row("slogdet", SQUARES, "matrices:slogdet()", None, "matrices.slogdet()")
row("eig", SQUARES, "matrices:eig()", None, "torch.view_as_real(torch.linalg.eig(matrices)[0])", answer=SHAPE)
row("multinomial", VECTORS, "p:multinomial(2)", None, "p_pad.multinomial(2, True)", "p.multinomial(2, True)", answer=SHAPE)
row("bernoulli", VECTORS, "(p / 4):bernoulli()", None, "(p / 4).bernoulli()", answer=SHAPE)

row = group("batch_constructors", "batches", PEERS)
FLOAT = "{dtype = 'float32'}"
row("zeros and a write", VECTORS, f"T.zeros({{some}}, {FLOAT}):add_(1)", None, "torch.zeros(some.cumsum(0)[-1]).add_(1)")
row("ones", VECTORS, f"T.ones({{some}}, {FLOAT})", None, "torch.ones(some.cumsum(0)[-1])")
row("full", VECTORS, "T.full({some}, level)", None, "level.repeat_interleave(some)")
row("range", VECTORS, "T.range(1, some, {dtype = 'int64'})", "pl.int_ranges(1, some + 1, eager=True)", "t = some.cumsum(0)\ntorch.arange(1, t[-1] + 1) - (t - some).repeat_interleave(some)", "torch.arange(1, some + 1)")
row("linspace", VECTORS, "T.linspace(0, 1, x:size(1))", None, "pos / (lens - 1).clamp(min=1).double()[seg]", "torch.linspace(0, 1, len(x), dtype=torch.float64)")
row("eye", VECTORS, "T.eye(T.minimum(x:size(1), 3))", None, "t = lens.clamp(max=3)[:, None] > torch.arange(3)\ntorch.eye(3, dtype=torch.float64).masked_select(t[:, None] & t[:, :, None])")
row("rand", VECTORS, f"T.rand({{some}}, {FLOAT})", None, "torch.rand(some.cumsum(0)[-1])", answer=SHAPE)
row("randn", VECTORS, f"T.randn({{some}}, {FLOAT})", None, "torch.randn(some.cumsum(0)[-1])", answer=SHAPE)
row("randint", VECTORS, "T.randint({some}, 1, 100)", None, "torch.randint(1, 101, (some.cumsum(0)[-1],))", answer=SHAPE)
row("randperm", VECTORS, "T.randperm(x:size(1))", None, "Padded(torch.rand(valid.shape).where(valid, 2).argsort(), lens)", "torch.randperm(len(x))", answer=SHAPE)
