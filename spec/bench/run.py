"""Times lutensor beside its peers on the same data, checks that they agree, and prints the ratios.

    make bench BENCH="[--threads N] [--dtype float64] [--scale 0.5] [--record] [WORKLOAD...]"

With no arguments but --record, it runs everything in each of report.SETTINGS. --record puts those
results in docs/performance.md.
"""

import argparse
import contextlib
import json
import math
import os
import pathlib
import subprocess
import sys
import tempfile
import time

import process
import report

HERE = pathlib.Path(__file__).parent
ROUNDS = 9
ROUND_SECONDS = 0.05
THREAD_VARIABLES = "LUTENSOR_THREADS OMP_NUM_THREADS OPENBLAS_NUM_THREADS POLARS_MAX_THREADS"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lutensor")
    parser.add_argument("workloads", nargs="*")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--json", help="a file for the results")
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
    with subprocess.Popen([command, HERE / "time.lua", name, folder], **pipes) as child:

        def run(calls):
            print(calls, file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield run


def await_idle_peers():
    """Their threads spin for about 0.2 s after a job, and would take a core from the next side."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(0.02)
        if time.process_time() - before < 0.002:
            return


def calls_per_round(timer):
    await_idle_peers()
    calls = 1
    while min(timer(calls), timer(calls)) < ROUND_SECONDS:
        calls *= 2
    return calls


def race(timers):
    """Each side's best seconds per call. They take turns, so that a busy spell slows them all."""
    calls = {side: calls_per_round(timer) for side, timer in timers.items()}
    best = dict.fromkeys(timers, math.inf)
    for _ in range(ROUNDS):
        for side, timer in timers.items():
            await_idle_peers()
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


def run_one_setting(arguments):
    if arguments.threads:  # the peers read these as they load
        for name in THREAD_VARIABLES.split():
            os.environ[name] = str(arguments.threads)
    import workloads

    workloads.configure(arguments.dtype, arguments.scale)
    known = [*workloads.TABLE, *process.CHECKS]
    for unknown in set(arguments.workloads) - set(known):
        sys.exit(f"no workload {unknown}; there are: {' '.join(known)}")
    results = {"versions": workloads.versions(), "rows": [], "checks": []}
    print(f"\n{results['versions']}; {arguments.dtype}; sizes times {arguments.scale:g}\n")
    for name in arguments.workloads or workloads.TABLE:
        if name in process.CHECKS:
            for check in process.CHECKS[name](arguments, workloads.census_file):
                results["checks"].append(check)
                print("{}: {}; the target is {}".format(*check), flush=True)
            continue
        make, target, description = workloads.TABLE[name]
        ours, (theirs, peer) = measure(name, make, arguments)
        results["rows"].append(report.Row(name, description, ours, peer, theirs, target))
        report.print_row(results["rows"][-1])
    report.print_mean(results["rows"])
    if arguments.json:
        pathlib.Path(arguments.json).write_text(json.dumps(results))


def run_apart(lutensor, flags):
    """Each setting has a process of its own, since the peers fix their threads as they load."""
    with tempfile.NamedTemporaryFile() as file:
        command = [sys.executable, "-B", __file__, lutensor, "--json", file.name, *flags]
        subprocess.run(command, check=True)
        results = json.load(file)
    return {**results, "rows": [report.Row(*row) for row in results["rows"]]}


def main():
    arguments = parse_arguments()
    if len(sys.argv) - arguments.record > 2:
        return run_one_setting(arguments)
    settings = [run_apart(arguments.lutensor, flags) for flags in report.SETTINGS.values()]
    checks = run_apart(arguments.lutensor, process.CHECKS)["checks"]
    if arguments.record:
        report.record(HERE.parents[1] / "docs", settings, checks)


main()
