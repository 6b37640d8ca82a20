"""Saves machines as JSON-ready data, and rewinds a whole game in memory."""

from .._errors import SnapshotError
from ._checkpoints import Checkpoint, checkpoint, rewind
from ._codec import Codec
from ._snapshots import restore, snapshot

__all__ = ["Checkpoint", "Codec", "SnapshotError", "checkpoint", "restore", "rewind", "snapshot"]
