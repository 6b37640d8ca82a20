"""The check on arguments and settings that are true or false."""

from math import prod

from ._errors import GameFrameworkError, show


def check_flag(value: object, what: str, who: object) -> bool:
    """Return the truth of `value`, or raise for what is true by accident: text or a function."""
    if value is True or value is False:
        return value
    if isinstance(value, str | bytes) or callable(value) or is_ambiguous_array(value):
        raise _flag_error(value, what, who)
    return bool(value)


def check_bool(value: object, what: str, who: object) -> bool:
    """A stricter `check_flag`, for where a count, a tuple or a descriptor is a likely mistake."""
    if not (value is None or _is_bool(value)):
        raise _flag_error(value, what, who)
    return bool(value)


def _flag_error(value: object, what: str, who: object) -> GameFrameworkError:
    return GameFrameworkError(f"{who}: {what} is {show(value)}. Give True or False.")


def check_pause(value: object, who: object) -> object:
    """`check_flag` for a manager's `paused`, where a game may keep a count, reasons or None."""
    flag = check_flag(value, "paused", who)
    return flag if _is_bool(value) else value


def is_array(value: object) -> bool:
    """The class is asked, since a game's own `__getattr__` may answer anything or raise."""
    return hasattr(type(value), "ndim")


def is_ambiguous_array(value: object) -> bool:
    """An array is true or false only if it has exactly one item."""
    return is_array(value) and prod(getattr(value, "shape", ())) != 1


def _is_bool(value: object) -> bool:
    """Python's, NumPy's, 0 or 1."""
    if type(value) in (bool, int):
        return value in (0, 1)
    dtype = getattr(value, "dtype", None) if is_array(value) else None
    return getattr(dtype, "kind", None) == "b" and getattr(value, "shape", None) == ()
