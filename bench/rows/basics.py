"""Recording, and the flat reports."""

from collections.abc import Iterator

from harness import (OPERF, PERF_RECORD, PERF_REPORT, PYTHON_WORKLOAD, WORKLOADS, Bench, Command,
                     Result, by_cpu, by_wall, row)

# The kernel switches its perf hooks off a second after the last event closes, and switching them
# on again is most of a first start. A user pays that, so both tools do here.
HOOKS_LINGER = 1.2


@row("start")
def start(bench: Bench) -> Iterator[Result]:
    yield by_wall("start", bench.time([*OPERF, "/bin/true"], pause=HOOKS_LINGER),
                  bench.time([*PERF_RECORD, "/bin/true"], pause=HOOKS_LINGER), 6)


def recording(bench: Bench, name: str, workload: Command) -> Result:
    ours, perf = bench.in_turns(lambda: bench.time([*OPERF, *workload], runs=1),
                                lambda: bench.time([*PERF_RECORD, *workload], runs=1))
    return by_cpu(name, ours, perf, 10)


@row("record")
def record(bench: Bench) -> Iterator[Result]:
    yield recording(bench, "record", PYTHON_WORKLOAD)


@row("record-forks")
def record_forks(bench: Bench) -> Iterator[Result]:
    yield recording(bench, "record-forks", ["sh", WORKLOADS / "forks.sh", "1500"])


def symbol_report(bench: Bench, name: str, workload: Command, target: float) -> Result:
    bench.record_both(workload)
    return by_wall(name, bench.time(["opreport", "-l"], empty_caches=True),
                   bench.time(PERF_REPORT, empty_caches=True), target)


@row("symbols")
def symbols(bench: Bench) -> Iterator[Result]:
    yield symbol_report(bench, "symbols", PYTHON_WORKLOAD, 10)


@row("symbols-big")
def symbols_big(bench: Bench) -> Iterator[Result]:
    bench.need("node")
    yield symbol_report(bench, "symbols-big", ["node", WORKLOADS / "mixed.js"], 15)


@row("lines")
def lines(bench: Bench) -> Iterator[Result]:
    bench.need("python3.11d")
    bench.record_both(["python3.11d", WORKLOADS / "mixed.py", "8"])
    perf = bench.time([*PERF_REPORT, "--sort", "sym,srcline"], runs=1, empty_caches=True)
    yield by_wall("lines", bench.time(["opreport", "-l", "-g"], empty_caches=True), perf, 150)


@row("source")
def source(bench: Bench) -> Iterator[Result]:
    """perf cannot annotate source alone, so its plain report of python3 stands in."""
    bench.run(["g++", "-O2", "-g", WORKLOADS / "templates.cpp", "-o", "templates"])
    bench.run([*OPERF, "./templates"])
    bench.run([*PERF_RECORD, *PYTHON_WORKLOAD])
    yield by_wall("source", bench.time(["opannotate", "-s"], empty_caches=True),
                  bench.time(PERF_REPORT, empty_caches=True), 3)
