"""Hot reload: a running game starts to use the code that you have just saved."""

from ._reload import reload
from ._watcher import HotReload

__all__ = ["HotReload", "reload"]
