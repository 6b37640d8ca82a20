"""Prints the benchmark's table."""

import argparse
import platform
from importlib import import_module

from tqdm import tqdm

from . import core
from .harness import ROWS, load_rows, measure_apart


def print_table(results):
    print("| Work | Baseline | Ours, ns | Baseline, ns | Ratio | Goal |")
    print("|---|---|--:|--:|--:|--:|")
    for each in results:
        goal = verdict(f"{each.row.limit}x", each.is_met) if each.row.limit else ""
        print(
            f"| {each.row.name} | {each.row.baseline} | {each.ours_ns:,.0f} "
            f"| {each.baseline_ns:,.0f} | {each.shown_ratio} | {goal} |"
        )
    size = core.bytes_per_machine()
    goal = verdict(f"{core.MEMORY_LIMIT} bytes", size <= core.MEMORY_LIMIT)
    print(f"| Memory per machine of three states | | | | {size:.0f} bytes | {goal} |")


def verdict(goal, is_met):
    return goal if is_met else f"{goal}, **missed**"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose name has one of these")
    parser.add_argument("--chart", metavar="FILE", help="also draw the results, with matplotlib")
    parser.add_argument("--runs", type=int, default=3, help="processes for each row (default: 3)")
    options = parser.parse_args()
    load_rows()
    rows = [row for row in ROWS if any(word in row.name for word in options.words or [""])]
    results = [
        measure_apart(row, options.runs)
        for row in tqdm(rows, unit="row", leave=False, disable=None)
    ]

    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.machine()}\n")
    print_table(results)
    if options.chart:
        import_module(".chart", __package__).draw(results, options.chart)


if __name__ == "__main__":
    main()
