"""The check on a game's place among an engine's other work."""

from .._errors import GameFrameworkError, show


def check_order(place: object, what: str, who: str) -> None:
    """Raise unless `place` is a whole number."""
    if isinstance(place, bool) or not isinstance(place, int):
        raise GameFrameworkError(f"{who}: {what} is {show(place)}. Give a whole number, such as 0.")
