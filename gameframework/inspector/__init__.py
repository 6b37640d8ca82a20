"""A live page that shows a running game's machines: `game.add_module(Inspector())`."""

from .._optional import require as _require

_require("aiohttp", "inspector")

from ._inspector import Inspector

__all__ = ["Inspector"]
