"""Recording DWARF stacks, and the first report of them."""

import re
from collections.abc import Iterator

from harness import OPERF, PERF_RECORD, PERF_REPORT, PYTHON_WORKLOAD, Bench, Result, by_cpu, row


@row("stacks")
def stacks(bench: Bench) -> Iterator[Result]:
    record = [*OPERF, "--callgraph", *PYTHON_WORKLOAD]
    ours = bench.time(record) + bench.time(["opreport", "--callgraph"], empty_caches=True)
    perf = (bench.time([*PERF_RECORD, "--call-graph", "dwarf", *PYTHON_WORKLOAD])
            + bench.time(PERF_REPORT, empty_caches=True))
    yield by_cpu("stacks", ours, perf, 15)

    closing = "".join(bench.run(record).stderr for _ in range(bench.runs))
    lost = sum(map(int, re.findall(r"kernel lost (\d+) samples", closing)))
    if lost:
        raise RuntimeError(f"operf --callgraph lost {lost} samples in {bench.runs} runs")

    session = bench.directory / "oprofile_data" / "samples" / "current"
    size = sum(path.stat().st_size for path in session.rglob("*") if path.is_file())
    yield Result("stacks-size", size / 1024, (bench.directory / "perf.data").stat().st_size / 1024,
                 50, "KB")
