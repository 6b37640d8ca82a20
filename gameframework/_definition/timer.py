"""`Timer`: the name of a countdown."""

from __future__ import annotations

from typing import Any, final

from .._errors import GameFrameworkError, show
from .._flags import check_bool
from .._pickling import FORMAT, blank, check_format
from .._seconds import check_amount, check_period


@final
class Timer:
    """A key for `fsm.timers`, and the event that is sent when the timer runs out.

    Create it once and share it: each machine has its own countdown for it. Timers with the same
    name are equal.

    Args:
        name: Identifies the timer in a machine, and in saved data.
        seconds: How long the timer runs, unless `start` is given another time.
        repeat: Start again each time that the timer runs out.

    Raises:
        GameFrameworkError: The name is empty, or `seconds` is negative or not finite, or is 0 with
            `repeat`.
    """

    __slots__ = ("_name", "_repeat", "_seconds")

    def __init__(self, name: str, seconds: float, *, repeat: bool = False) -> None:
        if not isinstance(name, str) or not name:  # pyright: ignore[reportUnnecessaryIsInstance]
            raise GameFrameworkError(
                f'A Timer cannot be named {show(name)}. Give text, as in Timer("reload", 1.5).'
            )
        self._name = str.__str__(name)
        self._repeat = check_bool(repeat, "repeat", f"Timer {name!r}")
        self._seconds = self._check_seconds(seconds)

    def _check_seconds(self, seconds: object) -> float:
        check = check_period if self._repeat else check_amount
        return check(seconds, "seconds", f"Timer {self._name!r}")

    @property
    def name(self) -> str:
        """The timer's name."""
        return self._name

    @property
    def seconds(self) -> float:
        """How long the timer runs, unless `start` is given another time."""
        return self._seconds

    @property
    def repeat(self) -> bool:
        """Whether the timer starts again each time that it runs out."""
        return self._repeat

    def __eq__(self, other: object) -> bool:
        return self._name == other._name if type(other) is Timer else NotImplemented

    def _has_same_settings(self, other: Timer) -> bool:
        """`==` compares only the name."""
        return self == other and (self._seconds, self._repeat) == (other._seconds, other._repeat)

    def __hash__(self) -> int:
        return hash(self._name)

    def __repr__(self) -> str:
        return f"Timer({self._name!r})"

    def __deepcopy__(self, memo: object) -> Timer:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        data = {"format": FORMAT, "name": self._name, "seconds": self._seconds}
        return blank, ("Timer",), data | {"repeat": self._repeat}

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Timer's format")
        self._name, self._seconds, self._repeat = data["name"], data["seconds"], data["repeat"]
