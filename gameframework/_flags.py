"""The check on arguments and settings that are true or false."""

from ._errors import GameFrameworkError, show


def check_flag(value: object, what: str, who: object) -> bool:
    """Return the truth of `value`, or raise for what is true by accident: text or a function."""
    if value is True or value is False:
        return value
    if isinstance(value, str | bytes) or callable(value) or getattr(value, "ndim", 0):
        raise GameFrameworkError(f"{who}: {what} is {show(value)}. Give True or False.")
    return bool(value)


def check_pause(value: object, who: object) -> object:
    """`check_flag` for a manager's `paused`, where a game may keep a count or a set of reasons."""
    flag = check_flag(value, "paused", who)
    is_plain = value is None or _is_numpy_bool(value) or (type(value) is int and value == flag)
    return flag if is_plain else value


def _is_numpy_bool(value: object) -> bool:
    dtype = getattr(value, "dtype", None)
    return getattr(dtype, "kind", None) == "b" and getattr(value, "shape", None) == ()
