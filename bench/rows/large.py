"""A large C++ program with debug information: the gold linker, which has 33 MB of DWARF."""

from collections.abc import Iterator

from harness import (OPERF, PERF_RECORD, PERF_REPORT, Bench, Command, Result, Unsupported, by_wall,
                     row)

LINK = ('for _ in $(seq 20); do ld.gold -r -o linked.o '
        '--whole-archive "$(g++ -print-file-name=libstdc++.a)"; done')


@row("large")
def large(bench: Bench) -> Iterator[Result]:
    bench.need("ld.gold", "g++")
    workload: Command = ["sh", "-c", LINK]
    bench.run([*OPERF, "-g", *workload])
    if "gold/symtab.cc" not in bench.run(["opreport", "-l", "-g", "-f"]).stdout:
        raise Unsupported("ld.gold has no debug information")
    bench.run([*PERF_RECORD, "--call-graph", "dwarf", *workload])
    views: list[tuple[str, Command, Command]] = [
        ("large-symbols", ["-l"], ["--no-inline", "--no-children", "-g", "none"]),
        ("large-lines", ["-l", "-g"],
         ["--no-inline", "--no-children", "-g", "none", "--sort", "sym,srcline"]),
        ("large-inlined", ["--callgraph", "--inline"], ["--inline"]),
    ]
    for name, ours, perf in views:
        yield by_wall(name, bench.time(["opreport", *ours], empty_caches=True),
                      bench.time([*PERF_REPORT, *perf], runs=1, empty_caches=True), 10)
