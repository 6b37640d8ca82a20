"""The charts of machines that are made from state instances, and not from a blueprint."""

from __future__ import annotations

from collections import deque
from functools import partial
from typing import Any, Final
from weakref import ref

from .._errors import is_subclass
from .chart import Chart
from .names import is_importable
from .spec import Spec, StateSpec
from .state import FsmState

# By the hash of their classes, and weakly: a class can hold a game's entity.
_charts: Final[dict[int, ref[Chart]]] = {}
_of_importable_classes: Final[deque[Chart]] = deque(maxlen=1024)


def chart_of(classes: tuple[Any, ...]) -> Chart | None:
    """The chart for states of these classes, or None unless they are distinct state classes."""
    key = hash(classes)
    known = _charts.get(key)
    chart = None if known is None else known()
    if chart is not None and chart.classes == classes and not chart.patches.has_changed():
        return chart
    states = [cls for cls in classes if is_subclass(cls, FsmState)]
    if not states or len(set(states)) != len(classes):
        return None
    chart = Chart(Spec(tuple([StateSpec(cls, cls) for cls in states]), states[0]))
    _charts[key] = ref(chart, partial(_charts.pop, key))
    if all(map(is_importable, states)):
        _of_importable_classes.append(chart)
    return chart


def forget_charts(changed: set[type]) -> None:
    """Make `chart_of` compile again the charts that have one of these classes."""
    for key, known in list(_charts.items()):
        chart = known()
        if chart is not None and not changed.isdisjoint(chart.classes):
            _charts.pop(key, None)
            if chart in _of_importable_classes:
                _of_importable_classes.remove(chart)
