"""Checks on the rows, masks and numbers that a game hands to a batch."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .._errors import GameFrameworkError, show
from .._seconds import check_amount, threshold_of
from ._arrays import NO_TAG, Floats, Mask, Rows, Tags


def check_count(value: Any, what: str, who: str) -> int:
    given = _as_array(value)
    if given.ndim or given.dtype.kind not in "iu" or given < 0:
        raise GameFrameworkError(
            f"{who}: {what} is {show(value)}. Give a whole number that is 0 or more."
        )
    return int(given)


def check_rows(selection: object, tags: Tags, who: str) -> Rows:
    """Turn a row, indices or a mask into a new sorted array of live rows, without repeats."""
    given, capacity = _as_array(selection), len(tags)
    if isinstance(selection, tuple) and given.ndim == 2 and len(given) == 1:
        given = given[0]  # np.where gives a tuple, with an array for each axis
    if given.dtype.kind == "b" and given.ndim == 1:
        if len(given) != capacity:
            raise GameFrameworkError(
                f"{who}: got a mask of length {len(given)}, but its capacity is {capacity}. "
                "Give one entry for every row; for a mask over a hook's rows, write rows[mask]."
            )
        rows = np.flatnonzero(given)
    elif given.shape == (0,):  # NumPy takes an empty list for floats
        return np.empty(0, np.intp)
    elif given.dtype.kind in "iu" and given.ndim <= 1:
        rows = _check_indices(given.reshape(-1), capacity, who)
    else:
        raise GameFrameworkError(
            f"{who}: got {_describe(cast(object, selection))} for rows. "
            "Give a row's number, a flat sequence of them, or a mask of booleans."
        )
    free = rows[tags[rows] == NO_TAG]
    if len(free):
        raise GameFrameworkError(
            f"{who}: row {free[0]} is free. Keep to live rows, which are those where tags >= 0."
        )
    return rows


def _check_indices(given: NDArray[Any], capacity: int, who: str) -> Rows:
    for extreme in int(given.min()), int(given.max()):
        if not 0 <= extreme < capacity:
            raise GameFrameworkError(
                f"{who}: row {extreme} is out of range. "
                f"Give rows that are 0 or more and below its capacity, {capacity}."
            )
    rows = given.astype(np.intp)
    if (rows[1:] > rows[:-1]).all():
        return rows
    rows.sort()  # np.unique is many times slower
    return rows[np.append(True, rows[1:] != rows[:-1])]


def check_verdict(answer: object, rows: Rows, what: str, who: str) -> Mask:
    """Turn what a guard or `can_leave` returned into a mask over `rows`."""
    given = _as_array(answer)
    if given.dtype.kind != "b" or given.shape not in ((), rows.shape):
        raise GameFrameworkError(
            f"{who}: {what} returned {_describe(answer)} for {len(rows)} rows. Return a boolean "
            "for each of them, as in `batch.owner.fear[rows] > 1`, or one for all."
        )
    return given if given.ndim else np.full(len(rows), given)


def check_delay(after: object, who: str) -> float:
    """Check a fixed `after`, and return the least time in state that reaches it."""
    return check_amount(after, "after", who) * _least_share(_as_array(after))


def check_delays(answer: object, rows: Rows, what: str, who: str) -> Floats:
    """Check what an `after` function returned for `rows`, and return the least times to reach."""
    given = _as_array(answer)
    if given.dtype.kind in "iuf" and given.shape in ((), rows.shape):
        seconds = given.astype(np.float64)
        wrong = seconds[~(np.isfinite(seconds) & (seconds >= 0))]
        if not len(wrong):
            return seconds * _least_share(given)
        answer = float(wrong[0])
    raise GameFrameworkError(
        f"{who}: {what} returned {_describe(answer)} for {len(rows)} rows. Return finite seconds, "
        "0 or more, for each of them, or one number for all."
    )


def _least_share(delays: NDArray[Any]) -> float:
    """The share of a delay that counts as all of it. As a float32, 0.1 is a little over 0.1."""
    rounding = float(np.finfo(delays.dtype).eps) if delays.dtype.kind == "f" else 0.0
    return min(threshold_of(1.0), 1.0 - rounding)


def _as_array(value: object) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:  # a ragged list, which the caller refuses as it does any other object
        return np.asarray(None)


def _describe(value: object) -> str:
    given = _as_array(value)
    return f"an array of {given.dtype} with shape {given.shape}" if given is value else show(value)
