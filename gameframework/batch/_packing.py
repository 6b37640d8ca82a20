"""Arrays as text in a snapshot: little-endian bytes, in base64."""

from binascii import a2b_base64, b2a_base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._fields import Field

TAG, FLOAT, BYTE = "<i2", "<f8", "u1"


def pack(array: NDArray[Any], dtype: str) -> str:
    return b2a_base64(np.ascontiguousarray(array, dtype).data, newline=False).decode("ascii")


def unpack(field: Field, dtype: str, length: int) -> NDArray[Any]:
    """A read-only array of exactly that length."""
    try:
        array = np.frombuffer(a2b_base64(field.text(), strict_mode=True), dtype)
    except ValueError:
        array = None
    if array is None or len(array) != length:
        raise field.damaged(f"the base64 of {length} numbers of type {np.dtype(dtype).name}")
    return array


def check_each(field: Field, array: NDArray[Any], is_right: NDArray[np.bool_], what: str) -> None:
    if not is_right.all():
        at = int(is_right.argmin())
        raise field.error(
            f"has {array[at]} at index {at}, where {what} should be. The data is damaged: fix it, "
            "or load another save."
        )
