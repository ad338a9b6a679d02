"""What the larger reports cost for each line that they write, against --symbols."""

import platform
import random
from collections.abc import Iterator

from harness import Bench, Result, Unsupported, row

ADDRESSES = 100_000
FUNCTIONS = 5_000
FAN_OUT = 4
SLOWEST = 3
VIEWS = {"callgraph": ["--callgraph"], "details": ["--details"],
         "xml-details": ["--xml", "--details"]}


def wide_program() -> str:
    """A tree of functions, each a run of slow instructions that are all as likely to be sampled."""
    order = random.Random(1).sample(range(FUNCTIONS), FUNCTIONS)
    lines = [f"void f{number}(void);" for number in range(FUNCTIONS)]
    for place, number in enumerate(order):
        calls = "".join(f"f{callee}();" for callee in order[FAN_OUT * place + 1:][:FAN_OUT])
        lines.append(f'void f{number}(void) {{ __asm__(".rept 32; sqrtsd %xmm0, %xmm0; .endr");'
                     f" {calls} }}")
    lines.append("#include <time.h>\n"
                 f"int main(void) {{ while (clock() < 3 * CLOCKS_PER_SEC) f{order[0]}(); }}")
    return "\n".join(lines)


def record_wide(bench: Bench) -> None:
    if platform.machine() != "x86_64":
        raise Unsupported("the workload is x86-64 code")
    (bench.directory / "wide.c").write_text(wide_program())
    bench.run(["gcc", "-O0", "wide.c", "-o", "wide"])
    for _ in range(10):
        append = ["--append"] if (bench.directory / "oprofile_data").exists() else []
        bench.run(["operf", *append, "--callgraph", "--unwind=fp",
                   "-e", "cpu-clock:25000:0:0:1", "./wide"])
        if bench.run(["opreport", "-d", "-n"]).stdout.count("\n  ") >= ADDRESSES:
            return
    raise Unsupported(f"fewer than {ADDRESSES} addresses were sampled")


def nanoseconds_per_line(bench: Bench, options: list[str]) -> float:
    command = ["opreport", *options]
    lines = bench.run(command).stdout.count("\n")
    return bench.time(command, empty_caches=True).wall_ms * 1e6 / lines


@row("views")
def views(bench: Bench) -> Iterator[Result]:
    record_wide(bench)
    symbols = nanoseconds_per_line(bench, ["--symbols"])
    for name, options in VIEWS.items():
        yield Result(name, nanoseconds_per_line(bench, options), symbols, 1 / SLOWEST, "ns/line")
