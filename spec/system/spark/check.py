"""Runs examples/spark on a local cluster of two executors, and compares it with one process.

    make test-spark
"""

import contextlib
import csv
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import unittest

import numpy as np
import pyspark

HERE = pathlib.Path(__file__).resolve().parent
EXAMPLE = HERE.parents[2] / "examples/spark"
SPEC = EXAMPLE / "orders.lua"
LUTENSOR = pathlib.Path(sys.argv[1]).resolve() / "lutensor"
PATIENCE_SECONDS = 300
SCALED = 2  # the leading columns; the rest are zeros and ones
CLUSTER = [
    "--master=local-cluster[2,1,1024]",
    "--conf=spark.ui.enabled=false",
    "--conf=spark.driver.host=127.0.0.1",
    "--conf=spark.driver.bindAddress=127.0.0.1",
]


def lutensor(*arguments):
    return subprocess.check_output([LUTENSOR, *arguments], text=True)


def feature_names(path):
    code = f"print(table.concat(F.load([[{path}]]):feature_names(), '\\n'))"
    return lutensor("-e", code).splitlines()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def spark_environment():
    """A local cluster writes under SPARK_HOME, so it gets a temporary one."""
    home = pathlib.Path(tempfile.mkdtemp(dir=SCRATCH))
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(pathlib.Path(pyspark.__file__).parent / name)
    return {
        **os.environ,
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_DIRS": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
        "LUTENSOR_THREADS": "1",
    }


def submit(shards, folder, command=LUTENSOR, **variables):
    """Gives the job's status and its log, and leaves none of its processes behind."""
    job = [EXAMPLE / "encode_shards.py", SPEC, *shards, "-o", folder, "--lutensor", command]
    with subprocess.Popen(
        ["spark-submit", *CLUSTER, f"--driver-java-options=-Djava.io.tmpdir={SCRATCH}", *job],
        env={**spark_environment(), **variables},
        cwd=SCRATCH,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            log, _ = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, log


class Example(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        lutensor(EXAMPLE / "synthetic_shards.lua", SCRATCH)
        cls.shards, cls.plain = sorted(SCRATCH.glob("orders-*.csv")), SCRATCH / "plain"
        lutensor("fit", SPEC, *cls.shards, "-o", SCRATCH / "whole.json")
        lutensor("encode", SCRATCH / "whole.json", *cls.shards, "-o", SCRATCH / "whole.npy")
        status, log = submit(cls.shards, cls.plain)
        assert status == 0, log

    def assert_as_one_process(self, folder):
        names = feature_names(SCRATCH / "whole.json")
        self.assertEqual(feature_names(folder / "encoder.json"), names)
        self.assertEqual(names[:SCALED], ["price", "weight"])
        parts = [np.load(path) for path in sorted(folder.glob("part-*.npy"))]
        self.assertEqual(len(parts), len(self.shards))
        found, whole = np.concatenate(parts), np.load(SCRATCH / "whole.npy")
        np.testing.assert_array_equal(found[:, SCALED:], whole[:, SCALED:], strict=True)
        np.testing.assert_allclose(found[:, :SCALED], whole[:, :SCALED], rtol=2**-23, atol=1e-12)
        self.assertTrue((folder / "_SUCCESS").exists())

    def test_equals_one_process(self):
        self.assert_as_one_process(self.plain)

    def test_merges_in_a_tree(self):
        self.assertEqual(len(list(self.plain.glob("partial/1-*.json"))), 2)

    def test_a_shard_gains_the_categories_that_it_lacks(self):
        own = feature_names(self.plain / "partial/0-00000.json")
        merged = feature_names(self.plain / "encoder.json")
        for name in ("country=JP", "product=A17"):
            self.assertNotIn(name, own)
            self.assertFalse(np.load(self.plain / "part-00000.npy")[:, merged.index(name)].any())

    def test_the_derived_column(self):
        names = feature_names(self.plain / "encoder.json")
        with open(self.shards[-1], newline="") as file:
            want = [row["product"] == "A17" and float(row["weight"] or 0) > 4 for row in csv.DictReader(file)]
        found = np.load(sorted(self.plain.glob("part-*.npy"))[-1])[:, names.index("heavy=A17/true")]
        self.assertTrue(any(want))
        np.testing.assert_array_equal(found, want)

    def test_min_count_applies_after_merging(self):
        partial = [feature_names(path) for path in self.plain.glob("partial/*.json")]
        self.assertEqual(["country=IS" in names for names in partial], [False] * 8)
        merged = feature_names(self.plain / "encoder.json")
        self.assertIn("country=IS", merged)
        self.assertNotIn("country=TV", merged)

    def test_retried_tasks_change_no_byte(self):
        folder, notes = SCRATCH / "retried", SCRATCH / "notes"
        notes.mkdir()
        variables = {"REAL_LUTENSOR": str(LUTENSOR), "FLAKY_NOTES": str(notes)}
        status, log = submit(self.shards, folder, HERE / "flaky-lutensor", **variables)
        self.assertEqual(status, 0, log)
        calls = (notes / "calls").read_text().splitlines()
        failures = [call for call in calls if call.startswith("failed")]
        self.assertEqual([call.split()[1] for call in failures], ["fit", "merge", "encode"])
        for failure in failures:
            self.assertIn("injected failure of " + failure.split()[1], log)
            self.assertIn(failure.replace("failed", "passed", 1), calls[calls.index(failure) :])
        self.assert_as_one_process(folder)
        self.assertEqual(contents(folder), contents(self.plain))

    def test_a_bad_shard_fails_the_job_with_its_reason(self):
        folder, bad = SCRATCH / "failed", SCRATCH / "bad.csv"
        bad.write_text("country,product,price,weight\nDE,100,cheap,1\n")
        status, log = submit([self.shards[0], bad], folder)
        self.assertNotEqual(status, 0)
        self.assertRegex(log, "bad.csv.*cheap")
        self.assertFalse((folder / "_SUCCESS").exists())

    def test_an_old_result_is_left_alone(self):
        before = contents(self.plain)
        status, log = submit(self.shards[:1], self.plain)
        self.assertNotEqual(status, 0)
        self.assertIn("plain exists", log)
        self.assertEqual(contents(self.plain), before)


if __name__ == "__main__":
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)  # so that the cluster is stopped
    with tempfile.TemporaryDirectory() as scratch:
        SCRATCH = pathlib.Path(scratch)
        unittest.main(argv=sys.argv[:1])
