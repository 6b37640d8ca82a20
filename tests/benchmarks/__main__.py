"""Prints the benchmark's table."""

import argparse
import json
import platform
from pathlib import Path
from statistics import geometric_mean

import attrs
from tqdm import tqdm

from gameframework import COMPILED

from . import core
from .harness import COMPILED_MEAN_LIMIT, MEAN_LIMIT, ROWS, load_rows, measure_rows


def print_table(results, mean_limit):
    print("| Work | Baseline | Ours, ns | Baseline, ns | Ratio | Goal |")
    print("|---|---|--:|--:|--:|--:|")
    for each in results:
        goal = verdict(f"{each.row.limit}x", each.is_met) if each.row.limit else ""
        print(
            f"| {each.row.name} | {each.row.baseline} | {each.ours_ns:,.0f} "
            f"| {each.baseline_ns:,.0f} | {each.shown_ratio} | {goal} |"
        )
    ratios = [each.ratio for each in results if each.row.is_in_mean]
    if len(ratios) == sum(row.is_in_mean for row in ROWS):
        mean = geometric_mean(ratios)
        goal = verdict(f"{mean_limit}x", round(mean, 2) <= mean_limit)
        print(f"| Geometric mean of the {len(ratios)} features | | | | {mean:.2f}x | {goal} |")
    size = core.bytes_per_machine()
    goal = verdict(f"{core.MEMORY_LIMIT} bytes", size <= core.MEMORY_LIMIT)
    print(f"| Memory per machine of three states | | | | {size:.0f} bytes | {goal} |")


def verdict(goal, is_met):
    return goal if is_met else f"{goal}, **missed**"


def with_compiled_limit(result):
    row = attrs.evolve(result.row, limit=result.row.compiled_limit or result.row.limit)
    return attrs.evolve(result, row=row)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose name has one of these")
    parser.add_argument("--json", metavar="FILE", help="also write the results, for the chart")
    parser.add_argument("--runs", type=int, default=3, help="runs of each row (default: 3)")
    options = parser.parse_args()
    load_rows()
    rows = [row for row in ROWS if any(word in row.name for word in options.words or [""])]
    measured = measure_rows(rows, options.runs)
    results = list(tqdm(measured, total=len(rows), unit="row", leave=False, disable=None))
    if COMPILED:
        results = list(map(with_compiled_limit, results))

    python = f"{platform.python_implementation()} {platform.python_version()}"
    print(f"{'Compiled' if COMPILED else 'Pure'} build, {python}, {platform.machine()}\n")
    print_table(results, COMPILED_MEAN_LIMIT if COMPILED else MEAN_LIMIT)
    if options.json:
        figures = [
            attrs.asdict(each, filter=attrs.filters.exclude("make_race")) for each in results
        ]
        Path(options.json).write_text(json.dumps(figures), encoding="utf-8")


if __name__ == "__main__":
    main()
