"""Listing events, and what a CPU's table costs a recording."""

from collections.abc import Iterator

from harness import Bench, Result, by_wall, row

LARGEST_CPU = "GenuineIntel-6-6A"
TABLE_BUDGET_MS = 2
RUNS = 41


@row("ophelp")
def listing(bench: Bench) -> Iterator[Result]:
    yield by_wall("ophelp", bench.time(["ophelp"]), bench.time(["perf", "list"]), 3)


@row("event-table")
def event_table(bench: Bench) -> Iterator[Result]:
    """The peer is a budget. The default event reads the CPU's tables; the clock reads none."""
    bench.environment["PERF_CPUID"] = LARGEST_CPU
    with_table = bench.time(["operf", "/bin/true"], runs=RUNS)
    without = bench.time(["operf", "-e", "cpu-clock", "/bin/true"], runs=RUNS)
    # A difference can come out at or below 0, which the table of ratios cannot show.
    added = max(with_table.cpu_ms - without.cpu_ms, 0.01)
    yield Result("event-table", added, TABLE_BUDGET_MS, 1, "cpu-ms")
