"""Flame graphs: how soon one is written, and how soon a very large one responds."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import OPERF, PERF_RECORD, PYTHON_WORKLOAD, WORKLOADS, Bench, Result, row

sys.path.append(str(Path(__file__).resolve().parents[2] / "testsuite" / "lib"))
from browser import Browser  # noqa: E402

STACKS = 100_000


@row("flame")
def flame(bench: Bench) -> Iterator[Result]:
    """Against perf only as far as folded stacks, which another script must still draw."""
    bench.run([*OPERF, "--callgraph", *PYTHON_WORKLOAD])
    bench.run([*PERF_RECORD, "--call-graph", "dwarf", *PYTHON_WORKLOAD])
    collapse = 'perf script --no-inline -F ip,sym | awk -f "$0"'
    perf = bench.time(["bash", "-o", "pipefail", "-c", collapse, WORKLOADS / "collapse.awk"],
                      empty_caches=True)
    ours = bench.time(["opreport", "-o", "flame.svg"], empty_caches=True)
    yield Result("flame-svg", ours.wall_ms, perf.wall_ms, 20)


def milliseconds(action: Callable[[], None]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def use_page(browser: Browser, page: Path) -> dict[str, float]:
    """Each time is from the input until the result is drawn."""
    return {
        "load": milliseconds(lambda: browser.open(page)),
        "zoom": milliseconds(lambda: browser.click("#canvas", 0.1, 150)),
        "search": milliseconds(lambda: browser.press("/", "k")),
        "invert": milliseconds(lambda: browser.click("label:has(#inverted)")),
    }


@row("page")
def page(bench: Bench) -> Iterator[Result]:
    """The peer's column holds the time that is allowed."""
    bench.need("chromium")
    bench.run(["cc", "-O2", "-g", "-fno-omit-frame-pointer", WORKLOADS / "maze.c", "-o", "maze"])
    bench.run(["operf", "--unwind=fp", "-e", "page-faults:1", "./maze",
               str(STACKS * 101 // 100)])
    stacks = bench.run(["opreport", "--format=folded"]).stdout.count("\n")
    if stacks < STACKS:
        raise RuntimeError(f"only {stacks} distinct stacks were recorded")
    written = bench.time(["opreport", "-o", "maze.html"], empty_caches=True)
    yield Result("page-write", written.wall_ms, 1000, 1)

    with Browser() as browser:
        uses = [use_page(browser, bench.directory / "maze.html") for _ in range(bench.runs)]
    for action, allowed in (("load", 1000), ("zoom", 100), ("search", 100), ("invert", 200)):
        yield Result(f"page-{action}", statistics.median(use[action] for use in uses), allowed, 1)
