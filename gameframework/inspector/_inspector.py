"""`Inspector`: the module that joins a game to its page."""

from __future__ import annotations

import re
import secrets
import sys
from typing import TYPE_CHECKING

from .._errors import GameFrameworkError, show
from .._flags import check_flag
from .._fsm import Fsm
from .._hosting.manager import FsmManager
from .._hosting.module import GameFrameworkModule
from .._integers import is_integer
from .._optional import LazyModule
from ._jobs import JobQueue
from ._routes import Routes
from ._server import Server
from ._session import Session

if TYPE_CHECKING:
    from .. import batch
else:
    batch = LazyModule("gameframework.batch")


class Inspector(GameFrameworkModule):
    """Serves a web page that shows the running game, and prints the page's address.

    Only this computer can open the page. It shows what the game's `FsmManager` and `BatchManager`
    modules hold. The server has its own thread, but machines are read and changed only inside
    `update`. The server stops when the game shuts down.

    Args:
        port: The port to listen on. With 0, or if that port is busy, any free port is used.
        token: The secret part of the address. It is random by default. With a fixed port and token,
            an open page finds the game again after a restart.
        record: Whether to record every machine's timeline even when no page is open. This slows
            each change of state. By default, games with up to 500 machines are recorded.
        read_only: Refuse every command: the page cannot pause, step, edit, send or force.

    Raises:
        GameFrameworkError: The port is not from 0 to 65535, or the token is not 16 to 128 letters,
            digits, `-` or `_`.
    """

    priority: int = sys.maxsize  # first, so that a pause or a step takes in a whole frame
    _outlives_rewind = True

    def __init__(
        self,
        *,
        port: int = 0,
        token: str | None = None,
        record: bool | None = None,
        read_only: bool = False,
    ) -> None:
        _check_options(port, token)
        read_only = check_flag(read_only, "read_only", "Inspector")
        self._session = Session(
            None if record is None else check_flag(record, "record", "Inspector")
        )
        self._queue = JobQueue()
        token = token or secrets.token_urlsafe(16)
        self._server = Server(
            Routes(self._queue, self._session, token, read_only), int(port), token
        )
        print(self._server.announcement, flush=True)

    @property
    def url(self) -> str | None:
        """The page's address, with the token, or None if no port could be opened."""
        return self._server.url

    def watch(
        self, target: FsmManager | Fsm[object] | batch.BatchManager | batch.FsmBatch[object], /
    ) -> None:
        """Also show a manager, machine or batch that is not part of the `GameFramework`.

        The inspector does not keep it alive. Watching it again does nothing.

        Raises:
            GameFrameworkError: The target is none of these.
        """
        self._session.sources.watch(target)

    def update(self, dt: float, real_dt: float, /) -> None:
        """Answer the page's requests, for a few milliseconds at most. The framework calls this."""
        game, session = self.framework, self._session
        is_page_open = self._queue.is_page_open
        session.prepare(game, is_page_open)
        self._queue.work(real_dt)
        game._exclusive_module = None if session.clock.admit(dt, is_page_open) else self

    def shutdown(self) -> None:
        """Stop the server, resume the game if the page paused it, and drop all recordings."""
        self._server.stop()
        self._queue.close()
        self._session.close()
        if self._framework is not None:
            self._framework._exclusive_module = None


def _check_options(port: object, token: object) -> None:
    if not is_integer(port) or not 0 <= int(port) <= 65535:
        problem = f"port is {show(port)}. Give a whole number up to 65535, or 0 for any free port."
    elif token is not None and not (
        isinstance(token, str) and re.fullmatch(r"[A-Za-z0-9_-]{16,128}", token)
    ):
        problem = "token must be 16 to 128 letters, digits, - or _. Leave it out for a random one."
    else:
        return
    raise GameFrameworkError(f"Inspector: {problem}")
