"""What being profiled costs the workload itself."""

from collections.abc import Iterator
from statistics import median

from harness import OPERF, PERF_RECORD, PYTHON_WORKLOAD, Bench, Command, Result, row

# The kernel does the same work for both, so they should tie. This leaves room for noise.
NO_WORSE = 0.95


def workload_ms(bench: Bench, recorder: Command) -> float:
    report = bench.directory / "workload"
    bench.run([*recorder, bench.build / "bench" / "measure", report, *PYTHON_WORKLOAD])
    return int(report.read_text().split()[0]) / 1e6


@row("slowdown")
def slowdown(bench: Bench) -> Iterator[Result]:
    """The workload's own wall time under each recorder, in percent of that alone."""
    recorders: list[Command] = [[], OPERF, PERF_RECORD, [*OPERF, "-g"],
                                [*PERF_RECORD, "--call-graph", "dwarf"]]
    # They take turns, so that a drift of the host hits all alike.
    rounds = [[workload_ms(bench, recorder) for recorder in recorders] for _ in range(bench.runs)]
    alone, *times = (median(column) for column in zip(*rounds))
    for name, ours, perf in zip(("slowdown", "slowdown-stacks"), times[::2], times[1::2]):
        yield Result(name, 100 * ours / alone, 100 * perf / alone, NO_WORSE, "%")
