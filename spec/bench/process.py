"""The targets that concern a whole process. Each check yields (what, measured, target)."""

import math
import os
import pathlib
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).parent


def await_idle_peers():
    """Their threads spin for about 0.2 s after a job, and would take a core from the next side."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 0.002:
            return


def seconds_for(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def start_up(arguments, _):
    ours = [arguments.lutensor, "-e", "print(T.ones{2} + 1)"]
    theirs = [sys.executable, "-c", "import numpy"]
    ours, theirs = map(min, zip(*[(seconds_for(ours), seconds_for(theirs)) for _ in range(15)]))
    measured = f"{ours * 1e3:.1f} ms against {theirs * 1e3:.0f} ms, {theirs / ours:.1f}x"
    yield 'Start-up, against `python -c "import numpy"`', measured, "8x"


def memory(arguments, make_csv):
    def run(*words):
        output = subprocess.check_output([arguments.lutensor, HERE / "memory.lua", *map(str, words)])
        return [float(word) for word in output.split()]

    yield "300 rounds of `c = a + b` on 64 MB", f"{run('add', 2**24, 0)[0]:.0f} MB", "512 MB"
    empty = min(run("add", 2**20, 0)[1] for _ in range(3))
    peak, full = min((run("add", 2**20, 10**6) for _ in range(3)), key=lambda pair: pair[1])
    measured = f"{peak:.0f} MB, and {full / empty:.1f} times the time with none"
    yield "The same on 4 MB, with a million tables alive", measured, "512 MB, and 2 times"
    with make_csv() as file:
        peak, frame = run("csv", file.name)
        allowed = frame + os.path.getsize(file.name) / 2**20
    yield "`read_csv`", f"{peak:.0f} MB", f"{allowed:.0f} MB, the frame and the file"


def peak_of(command):
    """Resident megabytes. A small process starts it, since a child inherits its parent's peak."""
    script = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    return float(subprocess.check_output([sys.executable, "-S", "-c", script, *command]))


def streaming(arguments, make_csv):
    with make_csv() as sample, tempfile.TemporaryDirectory() as folder:
        header, rows = sample.readline(), sample.read()
        data, encoder = f"{folder}/rows.csv", f"{folder}/encoder.json"
        with open(data, "wb") as file:
            file.writelines([header] + [rows] * math.ceil(2e9 * arguments.scale / len(rows)))
        size = os.path.getsize(data) / 1e9
        for command in (
            ["fit", HERE / "census_encoder.lua", data, "-o", encoder],
            ["encode", encoder, data, "-o", f"{folder}/x.npy"],
        ):
            start, peak = time.perf_counter(), peak_of([arguments.lutensor, *command])
            measured = f"{peak:.0f} MB, in {time.perf_counter() - start:.0f} s"
            yield f"`lutensor {command[0]}` on {size:.1f} GB of those rows", measured, "256 MB"


CHECKS = {check.__name__: check for check in (start_up, memory, streaming)}
