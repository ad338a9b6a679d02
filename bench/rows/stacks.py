"""Recording DWARF stacks, and the first report of them."""

import re
from collections.abc import Iterator

from harness import (OPERF, PERF_RECORD, PERF_REPORT, PYTHON_WORKLOAD, Bench, Command, Cost, Result,
                     by_cpu, row)


def first_report(bench: Bench, record: Command, report: Command) -> Cost:
    return bench.time(record, runs=1) + bench.time(report, runs=1, empty_caches=True)


@row("stacks")
def stacks(bench: Bench) -> Iterator[Result]:
    record = [*OPERF, "--callgraph", *PYTHON_WORKLOAD]
    ours, perf = bench.in_turns(
        lambda: first_report(bench, record, ["opreport", "--callgraph"]),
        lambda: first_report(bench, [*PERF_RECORD, "--call-graph", "dwarf", *PYTHON_WORKLOAD],
                             PERF_REPORT))
    yield by_cpu("stacks", ours, perf, 15)

    closing = "".join(bench.run(record).stderr for _ in range(bench.runs))
    lost = sum(map(int, re.findall(r"kernel lost (\d+) samples", closing)))
    if lost:
        raise RuntimeError(f"operf --callgraph lost {lost} samples in {bench.runs} runs")

    session = bench.directory / "oprofile_data" / "samples" / "current"
    size = sum(path.stat().st_size for path in session.rglob("*") if path.is_file())
    yield Result("stacks-size", size / 1024, (bench.directory / "perf.data").stat().st_size / 1024,
                 50, "KB")
