"""Exchanges files and memory with NumPy, PyTorch, safetensors, pyarrow and polars, in one process.

    make test-interop
"""

import ctypes as C
import gc
import pathlib
import sys
import tempfile
import unittest
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import safetensors.torch
import torch

from encoders import Encoders  # noqa: F401
from files import TableFiles  # noqa: F401
from frames import Frames  # noqa: F401 (unittest finds it here)
from host import lua
from gradients import Gradients  # noqa: F401
from layers import Layers  # noqa: F401

SHARED = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()
GRID = np.array([[0, 1, 2], [3, 4, 100]])


python = C.pythonapi
python.PyCapsule_New.restype = C.py_object
python.PyCapsule_GetPointer.restype = C.c_void_p
FRESH, USED = b"dltensor", b"used_dltensor"
VERSIONED, USED_VERSIONED = b"dltensor_versioned", b"used_dltensor_versioned"


class Exported:
    """What from_dlpack takes, around a pointer from lutensor."""

    def __init__(self, pointer, name=FRESH):
        self.capsule = python.PyCapsule_New(C.c_void_p(pointer), name, None)

    def __dlpack__(self, **_):
        return self.capsule

    def __dlpack_device__(self):
        return 1, 0


def consume(array):
    capsule = C.py_object(array.__dlpack__())
    pointer = python.PyCapsule_GetPointer(capsule, FRESH)
    python.PyCapsule_SetName(capsule, USED)
    return pointer


def torch_grid(dtype):
    return torch.from_numpy(GRID).to(getattr(torch, dtype))


def arrow_table():
    numbers = {dtype: GRID.ravel().astype(dtype) for dtype in SHARED}
    return pa.table({**numbers, "text": ["é", None, "b,", "a long string, over twelve", "é", "x"]})


CHECK_TABLE = """
for _, name in ipairs(f:columns()) do
  if name ~= 'text' then is_grid(f:column(name):reshape{2, 3}, name) end
end
same(f.text:totable{missing = '?'}, {'é', '?', 'b,', 'a long string, over twelve', 'é', 'x'})"""


class Interop(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        lua("f, x = nil collectgarbage() collectgarbage() before = T.memory().live")

    def tearDown(self):
        lua("f, x = nil")
        lua.live_bytes_are("before")

    def test_npy_and_npz(self):
        npy, npz = self.folder / "a.npy", self.folder / "a.npz"
        for dtype in SHARED:
            want = GRID.astype(dtype)
            lua(f"x = grid '{dtype}' T.save('{npy}', x) T.save('{npz}', {{x = x:rename{{'a', 'b'}}}})")
            np.testing.assert_array_equal(np.load(npy), want, strict=True)
            with np.load(npz) as archive:
                self.assertEqual(archive.files, ["x"])
                np.testing.assert_array_equal(archive["x"], want, strict=True)
            for form in want, np.asfortranarray(want), want.astype(want.dtype.newbyteorder()):
                np.save(npy, form)
                lua(f"is_grid(T.load('{npy}', {{mmap = true}}), '{dtype}')")
                for save in np.savez, np.savez_compressed:
                    save(npz, x=form)
                    lua(f"is_grid(T.load('{npz}').x, '{dtype}')")

    def test_zip64(self):
        path, count = self.folder / "many.npz", 70_000  # more members than plain ZIP can count
        np.savez(path, **{f"k{i}": np.array(i) for i in range(count)})
        lua(f"x = T.load '{path}' same(x.k69999, 69999) T.save('{path}', x)")
        with zipfile.ZipFile(path) as archive:
            self.assertEqual(len(archive.namelist()), count)

    def test_safetensors(self):
        path = self.folder / "a.safetensors"
        for dtype in [*SHARED, "bfloat16"]:
            lua(f"T.save('{path}', {{x = grid '{dtype}', b = T.batch{{{{1, 2}}, {{3}}}}}})")
            loaded = safetensors.torch.load_file(path)
            torch.testing.assert_close(loaded["x"], torch_grid(dtype), rtol=0, atol=0)
            self.assertEqual(loaded["b.data"].tolist(), [[1, 2], [3, 0]])
            safetensors.torch.save_file({"x": torch_grid(dtype)}, self.folder / "b.safetensors")
            lua(f"is_grid(T.load('{self.folder}/b.safetensors').x, '{dtype}')")

    def test_dlpack(self):
        for dtype in [*SHARED, "bfloat16"]:
            theirs = torch.from_dlpack(Exported(lua(f"x = grid '{dtype}' return x:to_dlpack()")))
            torch.testing.assert_close(theirs, torch_grid(dtype), rtol=0, atol=0)
            lua("x[{1, 1}] = 1 x:free()")
            self.assertEqual(theirs[0, 0].item(), 1)
            lua(f"is_grid(T.from_dlpack(...), '{dtype}')", consume(torch_grid(dtype)))
        for dtype in SHARED:
            theirs = np.from_dlpack(Exported(lua(f"return grid('{dtype}'):to_dlpack()")))
            np.testing.assert_array_equal(theirs, GRID.astype(dtype), strict=True)
        source = np.zeros(3)
        references = sys.getrefcount(source)
        lua("x = T.from_dlpack(...) x[2] = 5", consume(source))
        self.assertEqual((source[1], sys.getrefcount(source)), (5, references + 1))
        lua("x:free()")
        self.assertEqual(sys.getrefcount(source), references)

    def test_versioned_dlpack(self):
        theirs = np.from_dlpack(Exported(lua("return grid('int32'):to_dlpack{versioned = true}"), VERSIONED))
        np.testing.assert_array_equal(theirs, GRID.astype("int32"), strict=True)
        self.assertTrue(theirs.flags.writeable)
        for source in np.array(GRID), np.broadcast_to(GRID, GRID.shape), torch_grid("int64"):
            capsule = source.__dlpack__(max_version=(1, 0))
            pointer = python.PyCapsule_GetPointer(C.py_object(capsule), VERSIONED)
            python.PyCapsule_SetName(C.py_object(capsule), USED_VERSIONED)
            writable = not isinstance(source, np.ndarray) or source.flags.writeable
            lua(f"x = T.from_dlpack(...) is_grid(x, 'int64') same(pcall(T.add_, x, 0), {str(writable).lower()})", pointer)
            back = np.from_dlpack(Exported(lua("return x:to_dlpack{versioned = true}"), VERSIONED))
            self.assertEqual(back.flags.writeable, writable)
            lua("x:free()")

    def test_awkward_arrow(self):
        stream = C.create_string_buffer(40)
        address, path = C.addressof(stream), self.folder / "mapped"
        path.write_bytes(np.arange(3.0).tobytes())
        mapped = pa.Array.from_buffers(pa.float64(), 3, [None, pa.memory_map(str(path)).read_buffer()])
        times = pa.array([1999, 0, None], pa.timestamp("ns"))
        table = pa.table({"n": mapped, "t": times, "b": [b"\xff", b"a", None]})
        table.to_reader()._export_to_c(address)
        lua("""local said, f = require('spec.support.expect').warnings(T.from_arrow, ...)
            same({f.t, said:match 'nanoseconds'}, {{1, 0, 0 / 0}, 'nanoseconds'})
            same(select(2, pcall(T.add_, f.n, 1)):match 'read%-only', 'read-only')
            f:to_arrow(...)""", address)
        back = pa.RecordBatchReader._import_from_c(address).read_all()
        back.validate(full=True)
        self.assertEqual(back["b"].to_pylist(), table["b"].to_pylist())

    def test_arrow(self):
        table, stream = arrow_table(), C.create_string_buffer(40)
        address, text = C.addressof(stream), arrow_table()["text"]
        casts = [text.cast(pa.large_string()), text.cast(pa.string_view()), text.dictionary_encode()]
        forms = [table.set_column(len(SHARED), "text", column) for column in casts]
        forms += [pa.concat_tables([table[:2], table[2:]]), table]
        for form in forms:
            form.to_reader()._export_to_c(address)
            lua("f = T.from_arrow(...)" + CHECK_TABLE, address)
        lua("f:to_arrow(...) f = nil collectgarbage()", address)
        back = pa.RecordBatchReader._import_from_c(address).read_all()
        back.validate(full=True)
        self.assertEqual(back.to_pydict(), table.to_pydict())
        self.assertEqual(back["int32"].chunk(0).buffers()[1].address, table["int32"].chunk(0).buffers()[1].address)

    def test_parquet_and_csv(self):
        table = arrow_table().drop_columns("float16")  # which DuckDB widens
        pa.parquet.write_table(table, self.folder / "a.parquet")
        lua(f"f = T.read_parquet '{self.folder}/a.parquet'" + CHECK_TABLE)
        lua(f"T.write_csv('{self.folder}/a.csv', f)")
        options = pa.csv.ConvertOptions(strings_can_be_null=True)
        back = pa.csv.read_csv(self.folder / "a.csv", convert_options=options)
        self.assertEqual(back.to_pydict(), table.to_pydict())
        pa.csv.write_csv(table, self.folder / "b.csv")
        types = ", ".join(f"{name} = '{name}'" for name in table.column_names)
        lua(f"f = T.read_csv('{self.folder}/b.csv', {{types = {{{types}}}}})" + CHECK_TABLE)


unittest.main(argv=sys.argv[:1])
