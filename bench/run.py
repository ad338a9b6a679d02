"""Time our programs beside perf, and print the ratios. Fails if a target is missed."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from harness import ROWS, Bench, Result, Unsupported


def show(result: Result) -> None:
    peaks = "{:7.1f} {:7.1f}".format(*result.peaks_mb) if result.peaks_mb else " " * 15
    print(f"{result.name:22} {result.ours:10.1f} {result.peer:10.1f} {result.unit:7} "
          f"{result.peer / result.ours:7.1f}x {result.target:6.3g}x {peaks}  "
          f"{'ok' if result.holds() else 'MISSED'}", flush=True)


def main() -> int:
    for module in sorted((Path(__file__).parent / "rows").glob("*.py")):
        importlib.import_module(f"rows.{module.stem}")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("rows", nargs="*", help=f"default: all of {', '.join(ROWS)}")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")

    print(f"{'row':22} {'ours':>10} {'peer':>10} {'':7} {'ratio':>8} {'target':>7} "
          f"{'our MB':>7} {'peer MB':>7}")
    missed = False
    for name in args.rows or ROWS:
        with tempfile.TemporaryDirectory(prefix="reprofile-bench-") as directory:
            try:
                for result in ROWS[name](Bench(args.build.resolve(), Path(directory), args.runs)):
                    show(result)
                    missed |= not result.holds()
            except Unsupported as why:
                print(f"{name:22} unsupported: {why}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
