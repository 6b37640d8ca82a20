"""State machines for crowds: many entities in NumPy arrays, with one hook call per state."""

from .._optional import require as _require

_require("numpy", "batch")

from . import _annotations  # noqa: F401 # pyright: ignore[reportUnusedImport]
from ._arrays import Rows
from ._batch import FsmBatch
from ._manager import BatchManager
from ._state import BatchState

__all__ = ["BatchManager", "BatchState", "FsmBatch", "Rows"]
