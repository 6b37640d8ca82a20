"""The server's addresses. This runs in the server's thread, so it only ever hands out jobs."""

from __future__ import annotations

import asyncio
import secrets
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import PurePath
from typing import TypeVar

from aiohttp import WSCloseCode, web

from ._access import add_headers, gatekeeper
from ._census import Filter, take_census
from ._commands import CLOCK_COMMANDS, drive_clock, force_state
from ._desk import BusyError, Desk, Job
from ._detail import read_machine
from ._drawing import DrawingError, Gallery, find_chart
from ._scene import Scene

T = TypeVar("T")

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_COMMAND_SECONDS = 3.0  # after which it is dropped, so that it cannot take effect by surprise


class Routes:
    def __init__(self, desk: Desk, scene: Scene, token: str) -> None:
        self._desk, self._scene, self._token = desk, scene, token
        self._gallery = Gallery()
        self._pages: set[web.WebSocketResponse] = set()
        self._greeting = {"run": secrets.token_hex(4), "title": _program_name()}
        static = files("gameframework.inspector") / "static"
        self._files = {each.name: each for each in static.iterdir()}

    def make_app(self) -> web.Application:
        app = web.Application(middlewares=[gatekeeper(self._token)])
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._say_goodbye)
        app.add_routes(
            [
                web.get("/{token}", self._add_slash),
                web.get("/{token}/presence", self._presence),
                web.get("/{token}/machines", self._machines),
                web.get("/{token}/machine", self._machine),
                web.get("/{token}/diagram", self._diagram),
                web.post("/{token}/command/{name}", self._command),
                web.get("/{token}/{name:[a-z.]*}", self._file),
            ]
        )
        return app

    async def _add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self._token}/")

    async def _file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        kind = _TYPES.get(PurePath(name).suffix)
        if kind is None or name not in self._files:
            raise web.HTTPNotFound
        return web.Response(body=self._files[name].read_bytes(), content_type=kind, charset="utf-8")

    async def _presence(self, request: web.Request) -> web.StreamResponse:
        """A socket that stays open with the page, even in a hidden tab whose timers are stopped."""
        page = web.WebSocketResponse(heartbeat=10.0, timeout=0.1, max_msg_size=1024)
        await page.prepare(request)
        self._pages.add(page)
        self._desk.count_page(+1)
        try:
            await page.send_json(self._greeting)
            async for _ in page:
                pass
        except ConnectionError:
            pass  # the page has gone, which is all that this is here to learn
        finally:
            self._pages.discard(page)
            self._desk.count_page(-1)
        return page

    async def _say_goodbye(self, app: web.Application) -> None:
        await asyncio.gather(*[page.close(code=WSCloseCode.GOING_AWAY) for page in self._pages])

    async def _machines(self, request: web.Request) -> web.Response:
        query = request.query
        words = tuple(query.get("text", "").lower().split()[:10])
        offset = _number(query, "offset")
        wanted = Filter(words, query.get("owner", ""), query.get("state", ""), offset)
        return web.json_response(await self._ask(take_census(self._scene, wanted)))

    async def _machine(self, request: web.Request) -> web.Response:
        job = read_machine(self._scene, _number(request.query, "id"))
        return web.json_response(await self._ask(job))

    async def _diagram(self, request: web.Request) -> web.Response:
        found = await self._ask(find_chart(self._scene, _number(request.query, "id")))
        if found is None:
            raise web.HTTPNotFound(text="That machine has been destroyed.")
        try:
            return web.json_response({"chart": found[0], "svg": await self._gallery.draw(*found)})
        except DrawingError as error:
            raise web.HTTPInternalServerError(text=str(error)) from None

    async def _command(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name in CLOCK_COMMANDS:
            job = drive_clock(self._scene, name)
        elif name == "force":
            numbers = [_number(request.query, key) for key in ("id", "chart", "state")]
            job = force_state(self._scene, *numbers)
        else:
            raise web.HTTPNotFound(text="There is no such command.")
        try:
            problem = await asyncio.wait_for(self._ask(job), _COMMAND_SECONDS)
        except TimeoutError:
            text = "The game ran no frame in time, so the command was dropped."
            raise web.HTTPServiceUnavailable(text=text) from None
        if problem is not None:
            raise web.HTTPConflict(text=problem.encode(errors="replace").decode())
        return web.json_response({})

    async def _ask(self, job: Job[T]) -> T:
        try:
            return await asyncio.wrap_future(self._desk.submit(job))
        except BusyError:
            raise web.HTTPServiceUnavailable(text="Too many requests are waiting.") from None
        except RuntimeError as error:
            text = f"Reading the game raised {error}. Its log has the traceback."
            raise web.HTTPInternalServerError(text=text) from None


def _number(query: Mapping[str, str], name: str) -> int:
    text = query.get(name, "0")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise web.HTTPBadRequest(text=f"{name} must be a whole number.")
    return int(text)


def _program_name() -> str:
    path = PurePath(sys.argv[0] if sys.argv else "")
    name = path.parent.name if path.stem == "__main__" else path.stem
    return "" if name.startswith("-") else name
