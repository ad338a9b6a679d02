"""What the rows of the benchmark share: running commands, timing them, and the table."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

WORKLOADS = Path(__file__).resolve().parent / "workloads"
PYTHON_WORKLOAD: Command = ["/usr/bin/python3", WORKLOADS / "mixed.py"]
# Both recorders sample the clock 10,000 times a second.
OPERF: Command = ["operf", "-e", "cpu-clock:100000"]
PERF_RECORD: Command = ["perf", "record", "-N", "--no-bpf-event", "-e", "cpu-clock", "-c", "100000",
                        "-o", "perf.data"]
PERF_REPORT: Command = ["perf", "report", "--stdio"]


class Unsupported(Exception):
    """A row cannot be measured on this host."""


@dataclass
class Cost:
    """Of one process, without its children."""

    wall_ms: float
    cpu_ms: float
    peak_mb: float

    def __add__(self, other: Cost) -> Cost:
        """The cost of one command after another."""
        return Cost(self.wall_ms + other.wall_ms, self.cpu_ms + other.cpu_ms,
                    max(self.peak_mb, other.peak_mb))


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(cost, field) for cost in costs)
                  for field in ("wall_ms", "cpu_ms", "peak_mb")))


@dataclass
class Result:
    """One line of the table. The target is the least that peer / ours may be."""

    name: str
    ours: float
    peer: float
    target: float
    unit: str = "ms"
    peaks_mb: tuple[float, float] | None = None  # ours must be the smaller

    def holds(self) -> bool:
        lighter = not self.peaks_mb or self.peaks_mb[0] < self.peaks_mb[1]
        return self.peer >= self.target * self.ours and lighter


def by_wall(name: str, ours: Cost, perf: Cost, target: float) -> Result:
    return Result(name, ours.wall_ms, perf.wall_ms, target, "ms", (ours.peak_mb, perf.peak_mb))


def by_cpu(name: str, ours: Cost, perf: Cost, target: float) -> Result:
    return Result(name, ours.cpu_ms, perf.cpu_ms, target, "cpu-ms", (ours.peak_mb, perf.peak_mb))


class Bench:
    """Runs commands in the empty directory of one row, with our programs first on PATH."""

    def __init__(self, build: Path, directory: Path, runs: int) -> None:
        self.build = build
        self.directory = directory
        self.runs = runs
        self.cache = directory / "cache"
        self.environment = {
            **os.environ,
            "PATH": f"{build / 'bin'}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(self.cache),
            "PERF_BUILDID_DIR": str(self.cache / "perf"),
            "DEBUGINFOD_URLS": "",
        }

    def need(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program, path=self.environment["PATH"]):
                raise Unsupported(f"{program} is not installed")

    def _run(self, command: Command, stdout: int) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(command, cwd=self.directory, env=self.environment, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, stdout=stdout,
                              stderr=subprocess.PIPE, check=False)
        if done.returncode:
            raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return done

    def run(self, command: Command) -> subprocess.CompletedProcess[str]:
        """Run a command that must succeed, untimed, and keep what it prints."""
        self.need(str(command[0]))
        return self._run(command, subprocess.PIPE)

    def once(self, command: Command) -> Cost:
        self.need(str(command[0]))
        report = self.directory / "cost"
        self._run([self.build / "bench" / "measure", report, *command], subprocess.DEVNULL)
        wall, cpu, peak = map(int, report.read_text().split())
        return Cost(wall / 1e6, cpu / 1e6, peak / 1024)

    def time(self, command: Command, runs: int = 0, empty_caches: bool = False,
             pause: float = 0, without: str = "") -> Cost:
        """The medians of several runs. Reports are timed with empty caches, recorders warm."""
        costs = []
        if not empty_caches:
            self.once(command)
        for _ in range(runs or self.runs):
            if empty_caches:
                shutil.rmtree(self.cache, ignore_errors=True)
            if without:
                shutil.rmtree(self.directory / without, ignore_errors=True)
            time.sleep(pause)
            costs.append(self.once(command))
        return median_cost(costs)

    def in_turns(self, *contenders: Callable[[], Cost]) -> list[Cost]:
        """The median of each. A shared host drifts within seconds, and so that hits all alike."""
        rounds = [[contender() for contender in contenders] for _ in range(2 * self.runs)]
        return [median_cost(column) for column in zip(*rounds)]

    def record_both(self, workload: Command) -> None:
        """Leave an oprofile_data and a perf.data of the same work."""
        self.run([*OPERF, *workload])
        self.run([*PERF_RECORD, *workload])


Row = Callable[[Bench], Iterator[Result]]
ROWS: dict[str, Row] = {}


def row(name: str) -> Callable[[Row], Row]:
    """Register a function of a module in rows/, which yields one or more results."""

    def register(function: Row) -> Row:
        ROWS[name] = function
        return function

    return register
