"""The sides of the race. `prepare` gives a side's answer to a case, and a function that times it."""

import dataclasses
import json
import pathlib
import re
import subprocess
import textwrap
import time
import types

import numpy as np
import polars as pl
import pyarrow
import scipy.fft
import torch

import batch_inputs
from inputs import INPUTS, Array, Dtype, Position

SAMPLES = 48


class Unsupported(Exception):
    """The side cannot run this case."""


@dataclasses.dataclass
class Answer:
    """The first result's shape, and evenly spaced elements of it."""

    shape: list
    sample: np.ndarray


@dataclasses.dataclass
class Padded:
    """A peer's result for a batch, with the length of each example. Making it takes no time."""

    data: torch.Tensor
    lens: torch.Tensor


def named_inputs(code):
    """A name after a dot or a method's colon, or one that is being given a value, is no input."""
    names = re.findall(r"(?<![\w.:\"'\\])[a-z]\w*\b(?!\s*=[^=])", code)
    return [name for name in dict.fromkeys(names) if name in INPUTS]


def split_code(code):
    statements, _, result = textwrap.dedent(code).strip().rpartition("\n")
    return statements, result


class Lutensor:
    """Sends lines of Lua to serve.lua. Arrays go through files, once each."""

    def __init__(self, command, folder):
        script = pathlib.Path(__file__).with_name("serve.lua")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.child = subprocess.Popen([command, script], **pipes)
        self.folder = pathlib.Path(folder)
        self.saved = {}  # by address: the path, and the array, so that no other takes its address

    def close(self):
        self.child.communicate()

    def ask(self, request):
        print(request, file=self.child.stdin, flush=True)
        reply = self.child.stdout.readline()
        if not reply:
            raise SystemExit(f"lutensor stopped at {request[:300]}")
        if reply.startswith("error"):
            raise Unsupported(reply.strip())
        return json.loads(reply)

    def path_of(self, stored):
        key = (stored.ctypes.data, stored.size)
        if key not in self.saved:
            self.saved[key] = (str(self.folder / f"{len(self.saved)}.npy"), stored)
            np.save(self.saved[key][0], stored.ravel())
        return self.saved[key][0]

    def table_literal(self, table):
        if id(table) not in self.saved:
            self.saved[id(table)] = (str(self.folder / f"{len(self.saved)}.csv"), table)
            table.write_csv(self.saved[id(table)][0])
        names = {pl.Int64: "int64", pl.Float64: "float64", pl.String: "text", pl.Boolean: "bool"}
        types = ",".join(f"{name}='{names.get(kind, 'time')}'" for name, kind in table.schema.items())
        return f"frame({self.literal(self.saved[id(table)][0])},{{{types}}})"

    def literal(self, value):
        if isinstance(value, pl.DataFrame):
            return self.table_literal(value)
        if isinstance(value, Array):
            fields = {**vars(value), "stored": self.path_of(value.stored), "shape": value.stored.shape}
            given = {key: field for key, field in fields.items() if field is not None}
            return "array{%s}" % ",".join(f"{k}={self.literal(v)}" for k, v in given.items())
        if isinstance(value, np.ndarray):
            return self.literal(Array(value, value.dtype.name))
        if isinstance(value, bytes):
            return f"T.load({self.literal(self.path_of(np.frombuffer(value, np.uint8)))}):bytes()"
        if isinstance(value, list):
            return f"{self.literal(Array(np.array(value), 'float64'))}:totable()"
        if isinstance(value, tuple):
            return "{%s}" % ",".join(map(str, value))
        if isinstance(value, Position):
            return str(value.value + 1)
        return json.dumps(value.name if isinstance(value, Dtype) else value)

    def prepare(self, code, case):
        names = named_inputs(code)
        texts = [json.dumps(text) for text in (",".join(names) or "_", *split_code(code))]
        values = [self.literal(batch_inputs.make(name, case)) for name in names]
        shape, sample = self.ask(f"prepare({','.join([str(SAMPLES), *texts, *values])})")
        return Answer(shape, np.array(sample, float)), lambda calls: self.ask(f"time({calls})")


class Peer:
    """Compiles a loop for each case, so that the loop adds next to nothing to a small call."""

    compiles = False  # in its first call

    TEMPLATE = """
def once({names}):
{statements}
        return {result}

def loop(calls, {names}):
    for _ in range(calls):
{statements}
        {result}
"""

    def convert(self, value):
        if isinstance(value, Array):
            return self.array(value)
        if isinstance(value, Dtype):
            return self.dtype(value.name)
        return value.value if isinstance(value, Position) else value

    def compile(self, code, names):
        statements, result = split_code(code)
        statements = textwrap.indent(statements, " " * 8)
        source = self.TEMPLATE.format(names=", ".join(names), statements=statements, result=result)
        scope = dict(self.modules)
        exec(source, scope)
        return scope["once"], scope["loop"]

    def bind(self, code, inputs):
        once, loop = self.compile(code, inputs)
        return once(*inputs.values()), lambda calls: loop(calls, *inputs.values())

    def elements_of(self, result):
        """Those of all the examples, end to end."""
        if isinstance(result, Padded):
            result = result.data[torch.arange(result.data.shape[1]) < result.lens[:, None]]
        return self.elements_of(result[0]) if isinstance(result, tuple) else result.flatten()

    def prepare(self, code, case):
        inputs = {name: self.convert(batch_inputs.make(name, case)) for name in named_inputs(code)}
        began = time.perf_counter()
        try:
            result, loop = self.bind(code, inputs)
        except (RuntimeError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
            raise Unsupported(str(error)) from error
        # On batches and tables, a peer may take seconds. Its first call then shows how far behind it is.
        first = time.perf_counter() - began
        untold = [first] if first > (0.1 if case.examples else 1) and not self.compiles else []

        def timer(calls):
            if untold:
                return untold.pop()
            start = time.perf_counter()
            loop(calls)
            return time.perf_counter() - start

        return answer_of(self.elements_of(result) if case.examples else result), timer


def numbers_of(result):
    """As serve.lua takes them from a frame or a column."""
    column = result[:, -1] if isinstance(result, pl.DataFrame) else result
    if column.dtype == pl.List:
        column = column.filter(column.list.len() > 0).explode()
    if column.dtype == pl.String:
        column = column.str.len_chars()
    return (column.dt.epoch("s") % 10**6 if column.dtype == pl.Datetime else column).to_numpy()


def answer_of(result):
    if isinstance(result, (pl.DataFrame, pl.Series)):
        result = numbers_of(result)
    while isinstance(result, (tuple, list)):
        result = result[0]
    if isinstance(result, torch.Tensor):
        result = result.rename(None)
        result = result.float() if result.dtype == torch.bfloat16 else result
    array = np.asarray(len(result) if isinstance(result, bytes) else result)
    places = np.arange(SAMPLES if array.size else 0) * (array.size - 1) // (SAMPLES - 1)
    return Answer(list(array.shape), array.flat[places].astype(float))


def view_of(array):
    stored = array.stored.copy() if array.is_written else array.stored
    if array.layout == "transposed":
        return stored.mT
    if array.layout == "stepped":
        return stored[..., ::2]
    if array.layout == "reversed":
        return stored[..., ::-1]
    if array.layout == "expanded":
        shape, strides = (array.rows, *stored.shape[1:]), (0, *stored.strides[1:])
        return np.lib.stride_tricks.as_strided(stored, shape, strides)
    return stored


def as_complex(pairs):
    return pairs.view(f"c{2 * pairs.itemsize}")[..., 0]


def parts(numbers):
    return numbers[..., None].view(f"f{numbers.itemsize // 2}")


class NumPy(Peer):
    """With SciPy's transforms."""

    modules = {"np": np, "fft": scipy.fft, "as_complex": as_complex, "parts": parts}

    def dtype(self, name):
        if name == "bfloat16":
            raise Unsupported("NumPy has no bfloat16")
        return np.dtype(name)

    def array(self, array):
        self.dtype(array.dtype)
        return view_of(array)

    def bind(self, code, inputs):
        if "rng" in code:
            inputs = {**inputs, "rng": np.random.default_rng(1)}
        return super().bind(code, inputs)


class PyTorch(Peer):
    modules = {"torch": torch, "F": torch.nn.functional, "Padded": Padded}

    def dtype(self, name):
        return getattr(torch, name)

    def array(self, array):
        if array.layout == "reversed":
            raise Unsupported("PyTorch has no negative strides")
        return torch.from_numpy(view_of(array)).to(self.dtype(array.dtype))


class PyTorchLoop(PyTorch):
    """Runs the expression on each example in turn. That suits only a few long ones."""

    def array(self, array):
        tensor = super().array(array)
        if array.is_per_example:
            return tensor.tolist() if tensor.ndim == 1 else list(tensor)
        return tensor if array.lens is None else list(tensor.split(array.lens.tolist()))

    def bind(self, code, inputs):
        names = ", ".join(name for name, value in inputs.items() if isinstance(value, list))
        return super().bind(f"[{code} for {names}, in zip({names})]", inputs)

    def elements_of(self, results):
        if isinstance(results[0], bool):
            return np.array(results)
        firsts = [result[0] if isinstance(result, tuple) else result for result in results]
        return torch.cat([first.flatten() for first in firsts])

    def prepare(self, code, case):
        if case.examples > 1000:
            raise Unsupported("a loop over so many examples is no rival")
        return super().prepare(code, case)


class Polars(Peer):
    """A batch is a column of lists."""

    modules = {"pl": pl, "el": pl.element(), "np": np}

    def array(self, array):
        if array.stored.ndim > 1:
            raise Unsupported("only vectors are given to polars")
        column = pl.Series(array.stored.copy(), nan_to_null=True)
        if array.lens is None:
            return column
        offsets = np.append(0, np.cumsum(array.lens))
        return pl.from_arrow(pyarrow.LargeListArray.from_arrays(offsets, column.to_arrow()))

    def elements_of(self, result):
        column = result.to_series() if isinstance(result, pl.DataFrame) else result
        if column.dtype == pl.List:
            column = column.filter(column.list.len() > 0).explode()
        return column.to_numpy()


class ScikitLearn(Peer):
    """Takes polars' frames as they are."""

    def __init__(self):
        from sklearn import preprocessing
        from sklearn.feature_extraction import text

        self.modules = {"sk": types.SimpleNamespace(**{**vars(preprocessing), **vars(text)}), "np": np}


class Jax(Peer):
    """Runs the expression under jax.jit. Inputs that are no arrays are constants of it."""

    compiles = True

    def __init__(self):
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax = jax
        self.modules = {"jax": jax, "jnp": jax.numpy}

    def dtype(self, name):
        return self.jax.numpy.dtype(name)

    def array(self, array):
        return self.jax.numpy.asarray(view_of(array), self.dtype(array.dtype))

    def bind(self, code, inputs):
        values = list(inputs.values())
        constants = [k for k, value in enumerate(values) if not isinstance(value, self.jax.Array)]
        once = self.jax.jit(self.compile(code, inputs)[0], static_argnums=constants)

        result = once(*values)
        # The general function takes longer than a small call does.
        wait = getattr(type(result), "block_until_ready", self.jax.block_until_ready)

        def loop(calls):
            for _ in range(calls):
                wait(once(*values))

        return result, loop


PEERS = {"PyTorch": PyTorch, "JAX": Jax, "NumPy": NumPy, "PyTorch loop": PyTorchLoop, "polars": Polars, "scikit-learn": ScikitLearn}
