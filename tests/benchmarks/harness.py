"""Times a piece of work against its baseline, in turns, in one process."""

import contextlib
import gc
import multiprocessing
import statistics
import time
from collections.abc import Callable
from importlib import import_module

import attrs

# Importing a module registers its rows.
TOPICS = (
    "features", "timing", "actions", "questions", "core", "blueprints", "sizes", "crowds",
    "batches", "saving", "inspector", "reloading", "peers",
)  # fmt: skip

MACHINES = 10_000
DT = 1 / 60

MEAN_LIMIT, COMPILED_MEAN_LIMIT = 2.0, 1.0


@attrs.frozen
class Race:
    """Two functions that do the same `units` of work, and a check that they really did."""

    ours: Callable[[], object]
    baseline: Callable[[], object]
    check: Callable[[], bool]
    units: int = MACHINES
    baseline_units: int | None = None
    before_each: Callable[[int], object] = lambda units: None
    rounds: int = 101
    takes_best: bool = False
    """Compare each side's least processor time, in place of the median of the rounds' ratios."""


@attrs.frozen
class Row:
    name: str
    baseline: str
    limit: float | None
    make_race: Callable[[], Race]
    compiled_limit: float | None = None
    is_in_mean: bool = False


@attrs.frozen
class Result:
    row: Row
    ours_ns: float
    baseline_ns: float
    ratio: float

    @property
    def is_met(self):
        return round(self.ratio, 2) <= self.row.limit

    @property
    def shown_ratio(self):
        return f"{self.ratio:.2f}x" if self.ratio >= 0.1 else f"{self.ratio:.2g}x"


ROWS: list[Row] = []


def row(name, baseline, limit=None, compiled_limit=None, is_in_mean=False):
    def register(make_race):
        ROWS.append(Row(name, baseline, limit, make_race, compiled_limit, is_in_mean))
        return make_race

    return register


def without_collector(work):
    def run(*arguments):
        gc.disable()
        work(*arguments)
        gc.enable()

    return run


def load_rows():
    for topic in TOPICS:
        import_module(f".{topic}", __package__)


def measure_rows(rows, runs):
    """Yield the middle one of several runs of each row.

    Each run has a new process, since the holes that earlier rows leave in the heap can scatter one
    side's objects and move a ratio by a third. The rows of the mean share one, as a game's features
    do: CPython tunes each function to what it has seen, which flatters a feature that runs alone.
    """
    context = multiprocessing.get_context("spawn")
    with context.Pool(1) as shared, context.Pool(1, maxtasksperchild=1) as fresh:
        for row in rows:
            pool = shared if row.is_in_mean else fresh
            figures = [pool.apply(_measure_named, (row.name, row.baseline)) for _ in range(runs)]
            yield Result(row, *sorted(figures, key=lambda each: each[-1])[runs // 2])


def _measure_named(name, baseline):
    with contextlib.redirect_stdout(None), contextlib.redirect_stderr(None):
        load_rows()
    (row,) = [each for each in ROWS if (each.name, each.baseline) == (name, baseline)]
    return measure(row)


def measure(row):
    """Our time, the baseline's, and their ratio. The collector stays on, as in a game."""
    race = row.make_race()
    ours, baseline = [], []
    sides = [
        (race.ours, race.units, ours),
        (race.baseline, race.baseline_units or race.units, baseline),
    ]
    clock = time.process_time_ns if race.takes_best else time.perf_counter_ns
    gc.collect()
    for _ in range(race.rounds):
        if not race.takes_best:
            sides.reverse()
        for work, units, times in sides:
            race.before_each(units)
            began = clock()
            work()
            times.append((clock() - began) / units)
    if not race.check():
        raise AssertionError(f"{row.name}: the two sides did not do the same work")
    if race.takes_best:
        return min(ours), min(baseline), min(ours) / min(baseline)
    ratio = statistics.median(a / b for a, b in zip(ours, baseline, strict=True))
    return statistics.median(ours), statistics.median(baseline), ratio
