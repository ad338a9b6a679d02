"""Counting."""

from collections.abc import Iterator

from harness import Bench, Result, by_wall, row


@row("count")
def count(bench: Bench) -> Iterator[Result]:
    """Runs follow each other at once, as in a script that counts many commands."""
    yield by_wall("count", bench.time(["ocount", "/bin/true"], runs=51),
                  bench.time(["perf", "stat", "/bin/true"], runs=51), 3)
