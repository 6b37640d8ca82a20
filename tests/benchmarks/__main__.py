"""Prints the benchmark's table."""

import argparse
import platform

from tqdm import tqdm

from . import batches, blueprints, core, crowds, interruptions, peers  # noqa: F401 (importing them registers their rows)
from .harness import ROWS, measure


def verdict(figure, limit, unit):
    if limit is None:
        return ""
    return f"{limit}{unit}" + ("" if round(figure, 2) <= limit else " **missed**")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose name has one of these")
    words = parser.parse_args().words
    rows = [row for row in ROWS if not words or any(word in row.name for word in words)]
    results = [measure(row) for row in tqdm(rows, unit="row", leave=False, disable=None)]

    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.machine()}\n")
    print("| Work | Baseline | Ours, ns | Baseline, ns | Ratio | Goal |")
    print("|---|---|--:|--:|--:|--:|")
    for each in results:
        print(
            f"| {each.row.name} | {each.row.baseline} | {each.ours_ns:,.0f} "
            f"| {each.baseline_ns:,.0f} | {each.ratio:.2f}x "
            f"| {verdict(each.ratio, each.row.limit, 'x')} |"
        )
    size = core.bytes_per_machine()
    goal = verdict(size, core.MEMORY_LIMIT, " bytes")
    print(f"| Memory per machine of three states | | | | {size:.0f} bytes | {goal} |")


if __name__ == "__main__":
    main()
