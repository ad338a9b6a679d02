"""Annotated disassembly."""

from collections.abc import Iterator

from harness import PYTHON_WORKLOAD, Bench, Result, by_wall, row


@row("assembly")
def assembly(bench: Bench) -> Iterator[Result]:
    bench.record_both(PYTHON_WORKLOAD)
    perf = bench.time(["perf", "annotate", "--stdio", "--percent-limit", "1"], runs=1,
                      empty_caches=True)
    yield by_wall("assembly", bench.time(["opannotate", "-a", "-t", "1"], empty_caches=True),
                  perf, 40)
