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
TOPICS = "core", "blueprints", "interruptions", "crowds", "batches", "inspector", "peers"

MACHINES = 10_000
DT = 1 / 60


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


@attrs.frozen
class Row:
    name: str
    baseline: str
    limit: float | None
    make_race: Callable[[], Race]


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


def row(name, baseline, limit=None):
    def register(make_race):
        ROWS.append(Row(name, baseline, limit, make_race))
        return make_race

    return register


def load_rows():
    for topic in TOPICS:
        import_module(f".{topic}", __package__)


def measure_apart(row, runs):
    """The middle one of several runs. Each has a new process, since the holes that earlier rows
    leave in the heap can scatter one side's objects and move a ratio by a third."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        figures = [pool.apply(_measure_at, (ROWS.index(row),)) for _ in range(runs)]
    return sorted((Result(row, *each) for each in figures), key=lambda each: each.ratio)[runs // 2]


def _measure_at(index):
    with contextlib.redirect_stdout(None), contextlib.redirect_stderr(None):
        load_rows()
    return measure(ROWS[index])


def measure(row):
    """The median, over rounds, of each round's ratio. The collector stays on, as in a game."""
    race = row.make_race()
    ours, baseline = [], []
    sides = [
        (race.ours, race.units, ours),
        (race.baseline, race.baseline_units or race.units, baseline),
    ]
    gc.collect()
    for _ in range(race.rounds):
        sides.reverse()
        for work, units, times in sides:
            race.before_each(units)
            began = time.perf_counter_ns()
            work()
            times.append((time.perf_counter_ns() - began) / units)
    if not race.check():
        raise AssertionError(f"{row.name}: the two sides did not do the same work")
    ratio = statistics.median(a / b for a, b in zip(ours, baseline, strict=True))
    return statistics.median(ours), statistics.median(baseline), ratio
