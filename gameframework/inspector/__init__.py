"""A live page that shows a running game's machines: `game.add_module(Inspector())`."""

try:
    from ._inspector import Inspector
except ModuleNotFoundError as error:
    if error.name != "aiohttp":
        raise
    raise ModuleNotFoundError(
        "gameframework.inspector needs aiohttp. "
        'Install it with: pip install "gameframework[inspector]"',
        name="aiohttp",
    ) from None

__all__ = ["Inspector"]
