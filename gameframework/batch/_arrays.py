"""The kinds of array that a batch deals in."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]
"""Indices into the game's own arrays: sorted, and without repeats."""

Mask: TypeAlias = NDArray[np.bool_]
Tags: TypeAlias = NDArray[np.int16]
Floats: TypeAlias = NDArray[np.float64]

Integer: TypeAlias = int | np.integer[Any]
Indices: TypeAlias = NDArray[np.integer[Any]]
Selection: TypeAlias = Integer | Sequence[Integer] | Indices | tuple[Indices, ...] | Mask
Verdict: TypeAlias = Mask | np.bool_ | bool
"""An answer for each row that was asked about, or one for them all."""

NO_TAG = -1

S = TypeVar("S", bound=np.generic)


def read_only(array: NDArray[S]) -> NDArray[S]:
    """A view that stays read-only: on a plain view, anyone could set the flag back."""
    return np.asarray(array.data.toreadonly(), dtype=array.dtype)


def resized(array: NDArray[S], capacity: int, blank: float) -> NDArray[S]:
    """A copy whose last axis is cut, or padded with `blank`, to `capacity`."""
    copy = np.full((*array.shape[:-1], capacity), blank, array.dtype)
    kept = min(capacity, array.shape[-1])
    copy[..., :kept] = array[..., :kept]
    return copy
