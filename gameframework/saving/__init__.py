"""Saves a machine as JSON-ready data, and loads it again."""

from .._errors import SnapshotError
from ._codec import Codec
from ._snapshots import restore, snapshot

__all__ = ["Codec", "SnapshotError", "restore", "snapshot"]
