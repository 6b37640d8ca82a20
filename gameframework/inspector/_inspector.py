"""`Inspector`: the module that joins a game to its page."""

from __future__ import annotations

import re
import secrets
import sys
from typing import TYPE_CHECKING

from .._errors import GameFrameworkError, show
from .._hosting.manager import FsmManager
from .._hosting.module import GameFrameworkModule
from .._machine.fsm import Fsm
from ._desk import Desk
from ._scene import Scene
from ._server import Server

if TYPE_CHECKING:
    from ..batch import BatchManager, FsmBatch


class Inspector(GameFrameworkModule):
    """Serves a page about the game on the loopback address, and prints the page's address.

    It shows what the game's `FsmManager` and `BatchManager` modules hold. Its server has a thread
    of its own, but machines are touched only inside `update`. It stops when the game shuts down.

    Args:
        port: The port to listen on. With 0, or if that one is busy, it takes any free port.
        token: The secret in the address; a random one by default. With a fixed port and token, an
            open page finds the game again after a restart.
        record: Whether to record every machine's timeline with no page open, which makes each
            change of state much dearer. By default it does so up to 500 machines.
    """

    priority: int = sys.maxsize  # first, so that a pause or a step takes in a whole frame

    def __init__(
        self, *, port: int = 0, token: str | None = None, record: bool | None = None
    ) -> None:
        _check_options(port, token, record)
        self._scene = Scene(record)
        self._desk = Desk()
        self._server = Server(self._desk, self._scene, port, token or secrets.token_urlsafe(16))
        print(self._server.announcement, flush=True)

    @property
    def url(self) -> str | None:
        """The page's address, token included, or None if the system gave it no port at all."""
        return self._server.url

    def watch(self, target: FsmManager | Fsm[object] | BatchManager | FsmBatch[object], /) -> None:
        """Also show a manager, machine or batch that the game updates by itself.

        It is not kept alive, and watching it again does nothing.
        """
        self._scene.sources.watch(target)

    def update(self, dt: float, real_dt: float, /) -> None:
        """Do a bounded share of what the page has asked for. The framework calls this."""
        game, scene = self.framework, self._scene
        is_page_open = self._desk.is_page_open
        scene.prepare(game, is_page_open)
        self._desk.work(real_dt)
        game._soloist = None if scene.clock.admit(dt, is_page_open) else self

    def shutdown(self) -> None:
        """Stop the server, let a paused game go, and forget all that was recorded."""
        self._server.stop()
        self._desk.close()
        self._scene.close()
        if self._framework is not None:
            self._framework._soloist = None


def _check_options(port: object, token: object, record: object) -> None:
    if type(port) is not int or not 0 <= port <= 65535:
        problem = f"port is {show(port)}. Give a whole number up to 65535, or 0 for any free port."
    elif token is not None and not (
        isinstance(token, str) and re.fullmatch(r"[A-Za-z0-9_-]{16,128}", token)
    ):
        problem = "token must be 16 to 128 letters, digits, - or _. Leave it out for a random one."
    elif record is not None and not isinstance(record, bool):
        problem = f"record is {show(record)}. Give True or False, or leave it out."
    else:
        return
    raise GameFrameworkError(f"Inspector: {problem}")
