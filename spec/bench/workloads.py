"""Each workload's inputs, and the best way that we know to do it in each peer.

A workload gives its arrays by name, and a function for each peer. workloads.lua has lutensor's side.
"""

import itertools
import tempfile

import numpy as np
import onnxruntime
import polars as pl
import torch
import torch.nn.functional as F
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType, StringTensorType
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, StandardScaler
from torch.nn.utils import rnn

TABLE = {}
FLOAT, SCALE = np.float32, 1
rng = np.random.default_rng(1)


def configure(dtype, scale):
    global FLOAT, SCALE
    FLOAT, SCALE = np.dtype(dtype), scale
    torch.set_grad_enabled(False)


def versions():
    peers = f"NumPy {np.__version__}, PyTorch {torch.__version__}, polars {pl.__version__}"
    return f"{peers}, ONNX Runtime {onnxruntime.__version__}; {torch.get_num_threads()} threads"


def workload(target, description):
    def enrol(make):
        TABLE[make.__name__.rstrip("_")] = (make, target, description)

    return enrol


def sized(n):
    """Any other size is odd."""
    return n if SCALE == 1 else round(n * SCALE) | 1


def uniform(*shape):
    return rng.random(shape, dtype=FLOAT)


def both(fn, *arrays):
    """For an expression that reads the same in NumPy and in PyTorch."""
    tensors = [torch.from_numpy(array) for array in arrays]
    return {"NumPy": lambda: fn(*arrays), "PyTorch": lambda: fn(*tensors)}


def mark(columns, width):
    """Zeros, with a one at the given columns of each row."""
    out = np.zeros((len(columns), width), np.float32)
    out.ravel()[columns + np.arange(0, out.size, width)[:, None]] = 1
    return out


@workload(2.5, "200,000 ids, 100 classes")
def one_hot():
    ids = rng.integers(0, 100, sized(200_000))
    t, eye = torch.from_numpy(ids), np.eye(100, dtype=np.float32)
    return {"ids": ids}, {
        "NumPy": lambda: mark(ids[:, None], 100),
        "NumPy take": lambda: eye.take(ids, axis=0),
        "PyTorch": lambda: torch.zeros(len(t), 100).scatter_(1, t[:, None], 1.0),
    }


@workload(8, "200,000 x 8 `int64`, 12 values each")
def batch_one_hot():
    values = np.stack([rng.permutation(1000)[:12] for _ in range(8)])
    x = values[np.arange(8), rng.integers(0, 12, (sized(200_000), 8))]
    x[rng.random(x.shape) < 0.02] = -1  # a value that no column knows
    tx, tv = torch.from_numpy(x), torch.from_numpy(values)
    return {"x": x, "values": values}, {
        "NumPy": lambda: (x[:, :, None] == values).reshape(len(x), -1).astype(np.float32),
        "PyTorch": lambda: (tx[:, :, None] == tv).flatten(1).float(),
    }


@workload(12, "200,000 x 13, 9 bounds each")
def batch_bucket_one_hot():
    x, bounds = uniform(sized(200_000), 13), np.sort(uniform(13, 9))
    tx, tb, starts = torch.from_numpy(x), torch.from_numpy(bounds), np.arange(13) * 10

    def with_numpy():
        ranks = [np.searchsorted(bounds[d], x[:, d]) for d in range(13)]
        return mark(np.stack(ranks, 1) + starts, 130)

    def with_torch():
        columns = torch.searchsorted(tb, tx.T.contiguous()).T + torch.from_numpy(starts)
        return torch.zeros(len(x), 130).scatter_(1, columns, 1.0)

    return {"x": x, "bounds": bounds}, {"NumPy": with_numpy, "PyTorch": with_torch}


@workload(4, "4,096 lists of 1 to 100 ids, to data and mask")
def batch_from_lists():
    lens = rng.integers(1, 101, sized(4096))
    ids = rng.integers(1, 50_000, lens.sum())
    lists = [part.tolist() for part in np.split(ids, lens.cumsum()[:-1])]

    def with_numpy():
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        mask = np.arange(sizes.max()) < sizes[:, None]
        data = np.zeros(mask.shape, np.int64)
        data[mask] = np.fromiter(itertools.chain.from_iterable(lists), np.int64, sizes.sum())
        return data, mask

    return {"ids": ids, "lens": lens}, {"NumPy": with_numpy}


@workload(2.5, "4,096 examples of 1 to 100 rows x 64, `mean(1)`")
def batch_mean():
    lens = rng.integers(1, 101, sized(4096))
    rows, starts = uniform(lens.sum(), 64), lens.cumsum() - lens
    t, tl = torch.from_numpy(rows), torch.from_numpy(lens)
    padded = rnn.pad_sequence(t.split(lens.tolist()), batch_first=True)
    return {"rows": rows, "lens": lens}, {
        "NumPy": lambda: np.add.reduceat(rows, starts) / lens[:, None].astype(FLOAT),
        "PyTorch": lambda: padded.sum(1) / tl[:, None],
        "PyTorch segments": lambda: torch.segment_reduce(t, "mean", lengths=tl),
    }


@workload(2, "200,000 rows of a 50,000 x 64 table")
def embedding():
    table, ids = uniform(50_000, 64), rng.integers(0, 50_000, sized(200_000))
    tt, ti = torch.from_numpy(table), torch.from_numpy(ids)
    peers = {"NumPy": lambda: table.take(ids, axis=0), "PyTorch": lambda: F.embedding(ti, tt)}
    return {"table": table, "ids": ids}, peers


def census_like(rows):
    """Synthetic rows with the columns of UCI Adult: their kinds, their widths and their variety."""
    kinds = [74, (9, 8), 1_000_000, (16, 8), 16, (7, 14), (15, 12), (6, 9), (5, 6), (2, 5)]
    kinds += [-100_000, -4000, 99, (42, 12), (2, 5)]

    def column(kind):
        if isinstance(kind, int):  # a negative range stands for one that is mostly zero
            return rng.integers(1, abs(kind), rows) * ((kind > 0) | (rng.random(rows) < 0.07))
        count, width = kind
        sizes = rng.integers(width // 2 + 1, width * 3 // 2 + 1, count)
        words = ["x" + "".join(rng.choice(list("abcdefghijklm-"), size - 1)) for size in sizes]
        shares = 1 / np.arange(1, count + 1)
        return rng.choice(words, rows, p=shares / shares.sum())

    return pl.DataFrame({f"c{k}": column(kind) for k, kind in enumerate(kinds, 1)})


def census_file():
    file = tempfile.NamedTemporaryFile(suffix=".csv")
    census_like(sized(16 * 32_561)).write_csv(file.name)
    return file


@workload(1.2, "520,976 synthetic rows with the columns of UCI Adult")
def read_csv():
    file = census_file()
    path = np.frombuffer(file.name.encode(), np.uint8)
    return {"path": path}, {"polars": lambda: pl.read_csv(file.name)["c3"]}


def csv_of(columns):
    file = tempfile.NamedTemporaryFile(suffix=".csv")
    pl.DataFrame(columns).write_csv(file.name)
    return file, {"path": np.frombuffer(file.name.encode(), np.uint8)}


def random_keys(count):
    return pl.Series([f"user-{key:012x}" for key in rng.integers(0, 1 << 48, count)])


def read_text(texts):
    file, inputs = csv_of({"n": np.arange(len(texts)), "text": texts})
    return inputs, {"polars": lambda: pl.read_csv(file.name)["n"]}


@workload(1, "1,000,000 rows of a number and a distinct string of 17 bytes")
def read_csv_distinct():
    return read_text(random_keys(sized(1_000_000)))


@workload(1, "200,000 rows of a number and 5 to 60 words, with commas, quotes and line breaks")
def read_csv_prose():
    letters = np.array(list("etaoinshrdlucmfwyp"))
    words = ["".join(rng.choice(letters, size)) for size in rng.integers(1, 10, 5000)]
    words += [f"{word}," for word in words[:300]] + [f'"{word}"' for word in words[:60]]
    words += [f"{word}.\n" for word in words[:60]]
    lengths = rng.integers(5, 61, sized(200_000))
    chosen = np.array(words, object)[rng.integers(0, len(words), lengths.sum())]
    return read_text([" ".join(row) for row in np.split(chosen, lengths.cumsum()[:-1])])


@workload(1, "read 1,000,000 strings with 300,000 levels, and fit and apply F.ids")
def ids():
    levels = random_keys(sized(300_000))
    file, inputs = csv_of({"key": levels[rng.integers(0, len(levels), sized(1_000_000))]})

    def by_rank():
        return pl.read_csv(file.name).select(pl.col("key").rank("dense"))

    def by_enum():
        keys = pl.read_csv(file.name)["key"]
        return (keys.cast(pl.Enum(keys.unique().sort())).to_physical() + 1).to_frame()

    def by_join():
        frame = pl.read_csv(file.name)
        table = frame.unique().sort("key").with_row_index(offset=1)
        return frame.join(table, on="key", how="left", maintain_order="left").select("index")

    return inputs, {"polars, rank": by_rank, "polars, Enum": by_enum, "polars, join": by_join}


SCALED, BUCKETED = ["c1", "c3", "c5", "c11", "c12", "c13"], ["c1", "c13"]
CATEGORIES = ["c2", "c4", "c6", "c7", "c8", "c9", "c10", "c14"]
DECILES = np.arange(1, 10) / 10


def encode_with_polars(frame):
    """Ties go down, and repeated bounds do not occur in these columns."""
    columns = [(pl.col(c) - pl.col(c).mean()) / pl.col(c).std(ddof=0) for c in SCALED]
    for c in CATEGORIES:
        columns += [(pl.col(c) == v).alias(f"{c}={v}") for v in sorted(frame[c].unique())]
    for c in BUCKETED:
        ranks = pl.lit(pl.Series(np.searchsorted(np.quantile(frame[c], DECILES), frame[c])))
        columns += [(ranks == k).alias(f"{c} in {k}") for k in range(10)]
    return frame.select(column.cast(pl.Float32) for column in columns).to_numpy()


def encode_with_numpy(frame):
    """From the dictionary codes of polars, which are sorted as lutensor's are."""
    ranks = [frame[c].to_physical().to_numpy() for c in CATEGORIES]
    ranks += [np.searchsorted(np.quantile(frame[c], DECILES), frame[c]) for c in BUCKETED]
    starts = np.cumsum([len(SCALED)] + [int(rank.max()) + 1 for rank in ranks])
    out = mark(np.stack(ranks, 1) + starts[:-1], starts[-1])
    for k, c in enumerate(SCALED):
        x = frame[c].to_numpy()
        out[:, k] = (x - x.mean()) / x.std()
    return out


def census_inputs():
    """The file, and its frame with the text dictionary-encoded already, as in lutensor."""
    file = census_file()
    frame = pl.read_csv(file.name)
    frame = frame.cast({c: pl.Enum(sorted(frame[c].unique())) for c in CATEGORIES})
    return file, frame, {"path": np.frombuffer(file.name.encode(), np.uint8)}


@workload(4, "fit and transform the frame of `read_csv`: 6 scaled, 8 one-hot, 2 in deciles")
def encode():
    file, frame, inputs = census_inputs()
    return inputs, {
        "polars": lambda: file and encode_with_polars(frame),
        "polars, NumPy": lambda: encode_with_numpy(frame),
    }


def onnx_session(encoder):
    """Its inputs are one matrix of the numbers and one of the categories."""
    numbers = ("numbers", FloatTensorType([1, len(SCALED)]))
    categories = ("categories", StringTensorType([1, len(CATEGORIES)]))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # one row is too little to share out
    model = to_onnx(encoder, initial_types=[numbers, categories])
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


@workload(12, "one record through that encoder")
def encode_row():
    file, frame, inputs = census_inputs()
    bins = KBinsDiscretizer(10, encode="onehot-dense", quantile_method="linear", subsample=None)
    place = {name: k for k, name in enumerate(SCALED + CATEGORIES)}
    steps = [
        ("scaled", StandardScaler(), [place[c] for c in SCALED]),
        ("categories", OneHotEncoder(sparse_output=False), [place[c] for c in CATEGORIES]),
        ("buckets", bins, [place[c] for c in BUCKETED]),
    ]
    session = onnx_session(ColumnTransformer(steps).fit(np.array(frame[:, list(place)].rows(), object)))
    record = frame.row(0, named=True) | dict.fromkeys(BUCKETED, 30.5)  # on no bound: their ties go up

    def with_onnx():
        numbers = np.array([[record[c] for c in SCALED]], np.float32)
        categories = np.array([[record[c] for c in CATEGORIES]], object)
        return session.run(None, {"numbers": numbers, "categories": categories})[0][0]

    return inputs, {"ONNX Runtime": lambda: file and with_onnx()}


def addition(a, b):
    return {"a": a, "b": b}, both(lambda a, b: a + b, a, b)


@workload(1.5, "4 elements")
def add_tiny():
    return addition(uniform(4), uniform(4))


@workload(10, "sum 100,000 `float64` with `x[i]`")
def element_loop():
    x = rng.random(sized(100_000))

    def with_numpy():
        total = 0.0
        for i in range(len(x)):
            total += x[i]
        return total

    return {"x": x}, {"NumPy": with_numpy}


@workload(8, "1,000,000 Lua numbers")
def from_list():
    x = rng.random(sized(1_000_000))
    numbers = x.tolist()
    return {"x": x}, {
        "NumPy": lambda: np.fromiter(numbers, np.float64, len(numbers)),
        "PyTorch": lambda: torch.tensor(numbers, dtype=torch.float64),
    }


@workload(0.7, "2^20 elements")
def add_1m():
    return addition(uniform(sized(2**20)), uniform(sized(2**20)))


@workload(2, "2^24 elements")
def add_16m():
    return addition(uniform(sized(2**24)), uniform(sized(2**24)))


@workload(1.3, "400,000 x 10, plus 10")
def add_broadcast():
    return addition(uniform(sized(400_000), 10), uniform(10))


@workload(0.9, "2^22 elements")
def exp():
    x = uniform(sized(2**22))
    t = torch.from_numpy(x)
    return {"x": x}, {"NumPy": lambda: np.exp(x), "PyTorch": t.exp}


@workload(5, "`((x - 0.5) / 0.3 * x + 0.1):sigmoid()`, 2^24 elements")
def fused_chain():
    x = uniform(sized(2**24))
    t = torch.from_numpy(x)

    def with_numpy():
        y = x - 0.5
        y /= -0.3
        y *= x
        y -= 0.1
        np.exp(y, out=y)
        y += 1
        return np.reciprocal(y, out=y)

    in_place = lambda: (t - 0.5).div_(0.3).mul_(t).add_(0.1).sigmoid_()
    return {"x": x}, {"NumPy": with_numpy, "PyTorch": in_place}


@workload(1, "2^24 elements")
def sum_():
    x = uniform(sized(2**24))
    return {"x": x}, both(lambda x: x.sum(), x)


@workload(8, "1,000,000 x 16, `std(1)`")
def column_std():
    x = uniform(sized(1_000_000), 16)
    t = torch.from_numpy(x)
    return {"x": x}, {
        "NumPy": lambda: x.std(0, dtype=np.float64),  # its float32 sum is too rough here
        "PyTorch": lambda: t.std(0, correction=0),
    }


@workload(1.1, "4,096 x 1,024")
def softmax():
    x = uniform(sized(4096), 1024)
    t = torch.from_numpy(x)
    return {"x": x}, {"PyTorch": lambda: t.softmax(1)}


@workload(5, "4,096 x 4,096, made contiguous")
def transpose():
    x = uniform(sized(4096), 4096)
    t = torch.from_numpy(x)
    return {"x": x}, {"NumPy": lambda: np.ascontiguousarray(x.T), "PyTorch": t.T.contiguous}


@workload(1, "2^22 elements")
def sort():
    x = uniform(sized(2**22))
    return {"x": x}, {"NumPy": lambda: np.sort(x)}


@workload(5, "2^21 elements, stable")
def argsort():
    x = uniform(sized(2**21))
    t = torch.from_numpy(x)
    return {"x": x}, {"PyTorch": lambda: t.argsort(stable=True).add_(1)}


@workload(1, "256 sequences of 1 to 50 steps, 128 wide, written for one sequence")
def lstm():
    lens = rng.integers(1, 51, sized(256))
    weights = {name: (uniform(128, 512) - 0.5) / 4 for name in ("input", "hidden")}
    inputs = {"rows": uniform(lens.sum(), 128), "lens": lens, "bias": uniform(512), **weights}
    tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
    model = torch.nn.LSTM(128, 128, dtype=tensors["rows"].dtype)
    model.weight_ih_l0.copy_(tensors["input"].T)
    model.weight_hh_l0.copy_(tensors["hidden"].T)
    model.bias_ih_l0.copy_(tensors["bias"])
    model.bias_hh_l0.zero_()
    sequences = tensors["rows"].split(lens.tolist())
    padded = rnn.pad_sequence(sequences)
    packed = rnn.pack_sequence(sequences, enforce_sorted=False)
    is_real = torch.arange(len(padded)) < tensors["lens"][:, None]
    return inputs, {
        "PyTorch padded": lambda: model(padded)[0].transpose(0, 1)[is_real],
        "PyTorch packed": lambda: rnn.pad_packed_sequence(model(packed)[0], True)[0][is_real],
    }


@workload(0.9, "1,024 x 1,024")
def matmul():
    a, b = uniform(sized(1024), 1024), uniform(1024, 1024)
    return {"a": a, "b": b}, both(lambda a, b: a @ b, a, b)


@workload(1.5, "8,192 products of 16 x 16")
def matmul_small():
    a, b = uniform(sized(8192), 16, 16), uniform(sized(8192), 16, 16)
    return {"a": a, "b": b}, both(lambda a, b: a @ b, a, b)
