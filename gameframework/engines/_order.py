"""The check on a game's place among an engine's other work."""

from .._errors import GameFrameworkError, show
from .._integers import is_integer


def check_order(place: object, what: str, who: str) -> int:
    """Return `place` as an int, or raise unless it is a whole number."""
    if not is_integer(place):
        raise GameFrameworkError(f"{who}: {what} is {show(place)}. Give a whole number, such as 0.")
    return int(place)
