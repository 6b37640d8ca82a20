"""State machines for crowds: many entities in NumPy arrays, with one hook call per state."""

try:
    from ._arrays import Rows
except ModuleNotFoundError as error:
    if error.name != "numpy":
        raise
    raise ModuleNotFoundError(
        'gameframework.batch needs NumPy. Install it with: pip install "gameframework[batch]"',
        name="numpy",
    ) from None

from ._batch import FsmBatch
from ._manager import BatchManager
from ._state import BatchState

__all__ = ["BatchManager", "BatchState", "FsmBatch", "Rows"]
