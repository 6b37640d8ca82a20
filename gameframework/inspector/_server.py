"""The listening socket, and the thread that serves it."""

from __future__ import annotations

import asyncio
import socket
from concurrent.futures import Future
from threading import Thread

from aiohttp import web

from ._routes import Routes

_HOST = "127.0.0.1"
_MAX_ADDRESS = 65_536  # it holds a form's values, or the paths of the open fields


class Server:
    def __init__(self, routes: Routes, port: int, token: str) -> None:
        self.url: str | None = None
        self._stopping: Future[None] = Future()
        self._thread: Thread | None = None
        try:
            listener = _listen(port)
        except OSError as error:
            self.announcement = f"Inspector: cannot listen ({error}). The game runs without it."
            return
        taken = listener.getsockname()[1]
        self.url = f"http://{_HOST}:{taken}/{token}/"
        aside = "" if port in (0, taken) else f" (port {port} was not free)"
        self.announcement = f"Inspector: {self.url}{aside}"
        serving = self._serve(routes, listener)
        # A daemon, so that a game which never shuts down can still exit.
        self._thread = Thread(target=asyncio.run, args=[serving], name="inspector", daemon=True)
        self._thread.start()

    async def _serve(self, routes: Routes, listener: socket.socket) -> None:
        runner = web.AppRunner(
            routes.make_app(),
            access_log=None,
            max_line_size=_MAX_ADDRESS,
            handler_cancellation=True,
            shutdown_timeout=0.05,
        )
        with listener:
            await runner.setup()
            try:
                await web.SockSite(runner, listener).start()
                await asyncio.wrap_future(self._stopping)
            finally:
                await runner.cleanup()

    def stop(self) -> None:
        thread, self._thread = self._thread, None
        if thread is not None:
            self._stopping.set_result(None)
            thread.join(timeout=2.0)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError:
        return socket.create_server((_HOST, 0))
