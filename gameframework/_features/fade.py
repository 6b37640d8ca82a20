"""A cross-fade: the weights of a machine's states for a while after a change."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from .._clock import dump_time, ticks_to_wait, to_seconds
from .._fields import Field
from .._native import Ticks


class Fade:
    """Times are on the machine's clock, so a fade needs frames only for `on_fade` and its end."""

    __slots__ = ("_length", "duration", "others", "start", "target")

    def __init__(
        self, target: type, others: dict[type, float], duration: float, start: Ticks
    ) -> None:
        self.target = target
        self.others = others  # their weights when it began; the target has the rest
        self.duration = duration
        self.start = start
        self._length = ticks_to_wait(duration)

    def shift(self, ticks: Ticks) -> None:
        self.start += ticks

    def time_left(self, now: Ticks) -> Ticks:
        return self.start + self._length - now

    def progress(self, now: Ticks) -> float:
        elapsed = now - self.start
        return 1.0 if elapsed >= self._length else to_seconds(elapsed) / self.duration

    def weights(self, now: Ticks) -> dict[type, float]:
        remaining = 1.0 - self.progress(now)
        weights = {cls: weight * remaining for cls, weight in self.others.items()}
        weights[self.target] = max(1.0 - sum(weights.values()), 0.0)
        return weights

    def forget(self, state_class: type) -> None:
        self.others.pop(state_class, None)

    def dump(self, keys: Mapping[type, str], now: Ticks) -> dict[str, object]:
        elapsed, remainder = dump_time(now - self.start)
        return {
            "from": [[keys[cls], weight] for cls, weight in self.others.items()],
            "duration": self.duration,
            "elapsed": elapsed,
            "elapsed_remainder": remainder,
        }

    @staticmethod
    def load(field: Field, current: Field | None, find: Callable[[Field], type | None]) -> Fade:
        """A fade for a clock that reads 0.

        `find` gives the class for a saved name, or None for a state that has been dropped.
        """
        others, duration, elapsed, rest = field.record(
            "from", "duration", "elapsed", "elapsed_remainder"
        )
        saved = [(name, weight.amount()) for name, weight in map(Field.pair, others)]
        target = None if current is None else find(current)
        if (
            current is None
            or target is None
            or any(name.text() == current.value for name, _ in saved)
            or sum([weight for _, weight in saved]) > 1 + 1e-9
        ):
            raise others.damaged(
                "the weights of states other than the current one, at most 1 in all"
            )
        weights: dict[type, float] = {}
        for name, weight in saved:
            cls = find(name)
            if cls is not None and cls is not target:  # states that were merged add up
                weights[cls] = weights.get(cls, 0.0) + weight
        return Fade(target, weights, duration.amount(), -elapsed.time(rest))
