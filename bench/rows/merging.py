"""Adding up the sessions of a parallel job."""

import shutil
from collections.abc import Iterator

from harness import OPERF, PYTHON_WORKLOAD, Bench, Result, row


@row("merge")
def merge(bench: Bench) -> Iterator[Result]:
    """Time per session: 1,000 sessions may take at most 1.25 times what 100 do."""
    bench.run([*OPERF, "--session-dir=rank", *PYTHON_WORKLOAD, "4"])
    ranks = [f"prof/{rank}" for rank in range(1000)]
    for rank in ranks:
        shutil.copytree(bench.directory / "rank", bench.directory / rank)
    many, few = (bench.time(["opreport", "--spread", *ranks[:count]]).wall_ms * 1000 / count
                 for count in (1000, 100))
    yield Result("merge-1000-vs-100", many, few, 0.8, "us each")
