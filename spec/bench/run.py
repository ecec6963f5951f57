"""Times lutensor beside its peers on the same data, checks that they agree, and prints the ratios.

    make bench BENCH="[--threads N] [--dtype float64] [--scale 0.5] [WORKLOAD...]"
"""

import argparse
import contextlib
import math
import os
import pathlib
import subprocess
import sys
import tempfile
import time

HERE = pathlib.Path(__file__).parent
ROUNDS = 9
ROUND_SECONDS = 0.08


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lutensor")
    parser.add_argument("workloads", nargs="*")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--scale", type=float, default=1)
    return parser.parse_intermixed_args()


def peer_timer(fn):
    """Gives a function that times a number of calls. time.lua does the same for lutensor."""

    def run(calls):
        start = time.perf_counter()
        for _ in range(calls):
            fn()
        return time.perf_counter() - start

    return run


@contextlib.contextmanager
def lutensor_timer(command, name, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([command, HERE / "time.lua", name, folder], **pipes) as process:

        def run(calls):
            print(calls, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield run


def calls_per_round(timer):
    calls = 1
    while min(timer(calls), timer(calls)) < ROUND_SECONDS:
        calls *= 2
    return calls


def race(timers):
    """Each side's best seconds per call. They take turns, so that a busy spell slows them all."""
    calls = {side: calls_per_round(timer) for side, timer in timers.items()}
    best = dict.fromkeys(timers, math.inf)
    for _ in range(ROUNDS):
        time.sleep(0.25)  # the peers' threads spin for a while after their last job
        for side, timer in timers.items():
            best[side] = min(best[side], timer(calls[side]) / calls[side])
    return best


def check_answer(name, peer, fn, folder):
    import numpy as np

    got = np.load(folder / f"{fn}.answer1.npy") if isinstance(fn, str) else fn()
    for k, theirs in enumerate(got if isinstance(got, tuple) else (got,), 1):
        ours, theirs = np.load(folder / f"{name}.answer{k}.npy"), np.asarray(theirs)
        tolerance = {"rtol": 1e-3, "atol": 1e-5} if ours.dtype.kind == "f" else {"rtol": 0}
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, **tolerance):
            sys.exit(f"{name}: lutensor and {peer} disagree")


def measure(name, make, arguments):
    import numpy as np

    with tempfile.TemporaryDirectory() as path:
        folder = pathlib.Path(path)
        inputs, peers = make()
        for key, array in inputs.items():
            np.save(folder / f"{key}.npy", array)
        with contextlib.ExitStack() as processes:

            def timer(fn):
                if not isinstance(fn, str):
                    return peer_timer(fn)
                return processes.enter_context(lutensor_timer(arguments.lutensor, fn, folder))

            times = race({side: timer(fn) for side, fn in {"lutensor": name, **peers}.items()})
        for peer, fn in peers.items():
            check_answer(name, peer, fn, folder)
        return times.pop("lutensor"), min((seconds, peer) for peer, seconds in times.items())


def duration(seconds):
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-5 else f"{seconds * 1e6:.3g} us"


def print_row(name, ours, peer, ratio, target):
    verdict = "" if target is None or ratio >= target else "  below target"
    goal = "" if target is None else f"{target:g}x"
    print(f"{name:<22}{ours:>10}  {peer:<22}{ratio:>7.2f}x{goal:>8}{verdict}", flush=True)


def compare_with_peers(table, arguments):
    print(f"{'workload':<22}{'lutensor':>10}  {'fastest peer':<22}{'speed-up':>8}{'target':>8}")
    ratios = []
    for name, (make, target) in table.items():
        ours, (theirs, peer) = measure(name, make, arguments)
        ratios.append(theirs / ours)
        print_row(name, duration(ours), f"{peer} {duration(theirs)}", ratios[-1], target)
    print_row("geometric mean", "", "", math.prod(ratios) ** (1 / len(ratios)), None)


def report_memory(arguments, make_csv):
    peak = float(subprocess.check_output([arguments.lutensor, HERE / "memory.lua"]))
    print(f"\n300 rounds of c = a + b on 64 MB tensors: peak {peak:.0f} MB resident (at most 512)")
    with make_csv() as file:
        output = subprocess.check_output([arguments.lutensor, HERE / "memory.lua", file.name])
        peak, frame = map(float, output.split())
        allowed = frame + os.path.getsize(file.name) / 2**20
    print(f"read_csv: peak {peak:.0f} MB resident (at most {allowed:.0f}, the frame and the file)")


def peak_of(command):
    """Resident megabytes. A small process starts it, since a child inherits its parent's peak."""
    script = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    return float(subprocess.check_output([sys.executable, "-S", "-c", script, *command]))


def report_streaming(arguments, make_csv):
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
            took = f"{size:.1f} GB in {time.perf_counter() - start:.0f} s"
            print(f"lutensor {command[0]}: {took}, peak {peak:.0f} MB resident (at most 256)")


def main():
    arguments = parse_arguments()
    if arguments.threads:  # the peers read these as they load
        for name in "LUTENSOR_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS POLARS_MAX_THREADS".split():
            os.environ[name] = str(arguments.threads)
    import workloads

    workloads.configure(arguments.dtype, arguments.scale)
    unknown = set(arguments.workloads) - set(workloads.TABLE) - {"memory", "streaming"}
    if unknown:
        sys.exit(f"no workload {unknown.pop()}; there are: memory streaming {' '.join(workloads.TABLE)}")
    chosen = arguments.workloads or [*workloads.TABLE, "memory", "streaming"]
    print(workloads.versions(), "\n")
    table = {name: row for name, row in workloads.TABLE.items() if name in chosen}
    if table:
        compare_with_peers(table, arguments)
    if "memory" in chosen:
        report_memory(arguments, workloads.census_file)
    if "streaming" in chosen:
        report_streaming(arguments, workloads.census_file)


main()
