"""Reading what perf recorded."""

from collections.abc import Iterator

from harness import PERF_RECORD, PERF_REPORT, PYTHON_WORKLOAD, Bench, Command, Result, by_wall, row

# Memory counts as flat if ten times the samples take no more than this many times as much.
MOST_GROWTH = 1.25


def record_stacks(bench: Bench, rounds: int) -> None:
    """Each round is about a second, or 10,000 samples."""
    again: Command = ["sh", "-c", 'for _ in $(seq "$0"); do "$@"; done', str(rounds)]
    bench.run([*PERF_RECORD, "-g", *again, *PYTHON_WORKLOAD])


@row("import")
def import_and_report(bench: Bench) -> Iterator[Result]:
    record_stacks(bench, 10)
    command = ["opimport", "perf.data"]
    cold, warm, again, report, perf = bench.in_turns(
        lambda: bench.time(command, runs=1, without="oprofile_data", empty_caches=True),
        lambda: bench.time(command, runs=1, without="oprofile_data"),
        lambda: bench.time(command, runs=1),
        lambda: bench.time(["opreport", "-l"], runs=1, empty_caches=True),
        # With inlines or children, perf can take many seconds and gigabytes over these chains.
        lambda: bench.time([*PERF_REPORT, "--no-inline", "--no-children"], runs=1,
                           empty_caches=True))
    # The first import under a kernel waits for it to list its symbols.
    yield by_wall("import", cold + report, perf, 5)
    yield by_wall("import-warm", warm + report, perf, 5)
    # A third import into one directory also removes the oldest session.
    yield by_wall("import-again", again + report, perf, 5)


@row("opscript")
def script(bench: Bench) -> Iterator[Result]:
    record_stacks(bench, 10)
    perf = bench.time(["perf", "script", "--no-inline"], empty_caches=True)
    yield by_wall("opscript", bench.time(["opscript", "perf.data"], empty_caches=True), perf, 5)
    yield by_wall("opscript-warm", bench.time(["opscript", "perf.data"]), perf, 5)


@row("import-memory")
def memory(bench: Bench) -> Iterator[Result]:
    """The peer is ourselves, on a tenth of the samples. Memory does grow with distinct stacks, so
    the workload is one process that has few."""
    tools = ("opimport", "opscript")
    peaks = []
    for seconds in (1, 10):
        bench.run([*PERF_RECORD, "-g", "-c", "20000", "/usr/bin/python3", "-c",
                   f"import time\nwhile time.process_time() < {seconds}: sum(range(9999))"])
        peaks.append([bench.time([tool, "perf.data"], runs=1).peak_mb for tool in tools])
    for tool, short, long in zip(tools, *peaks):
        yield Result(f"{tool}-memory", long, short, 1 / MOST_GROWTH, "MB")
