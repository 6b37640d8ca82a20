"""The server's addresses. This runs in the server's thread, so it only ever hands out jobs."""

from __future__ import annotations

import asyncio
import json
import secrets
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import PurePath
from typing import TypeVar, cast
from urllib.parse import quote

from aiohttp import WSCloseCode, web

from .._definition.chart import Chart
from ..diagram._model import scan_chart
from ._access import access_check, add_headers
from ._calls import describe_calls
from ._commands import COMMANDS, Arguments, run_command
from ._detail import read_machine, read_states
from ._drawing import DiagramCache, DrawingError, find_chart
from ._fields import Path
from ._inputs import InputError
from ._jobs import BusyError, Job, JobQueue
from ._listing import Filter, list_machines
from ._session import Session

T = TypeVar("T")

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_COMMAND_SECONDS = 3.0  # after which it is dropped, so that it cannot take effect by surprise


class Routes:
    def __init__(self, queue: JobQueue, session: Session, token: str, is_read_only: bool) -> None:
        self._queue, self._session, self._token = queue, session, token
        self._diagrams = DiagramCache()
        self._pages: set[web.WebSocketResponse] = set()
        self._is_read_only = is_read_only
        self._run = secrets.token_hex(4)
        self._handshake = {"run": self._run, "title": _program_name(), "readOnly": is_read_only}
        static = files("gameframework.inspector") / "static"
        self._files = {each.name: each for each in static.iterdir()}

    def make_app(self) -> web.Application:
        app = web.Application(middlewares=[access_check(self._token)])
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._close_pages)
        app.add_routes(
            [
                web.get("/{token}", self._add_slash),
                web.get("/{token}/presence", self._presence),
                web.get("/{token}/machines", self._machines),
                web.get("/{token}/machine", self._machine),
                web.get("/{token}/states", self._states),
                web.get("/{token}/calls", self._calls),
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
        self._queue.count_page(+1)
        try:
            await page.send_json(self._handshake)
            async for _ in page:
                pass
        except ConnectionError:
            pass  # the page has gone, which is all that this is here to learn
        finally:
            self._pages.discard(page)
            self._queue.count_page(-1)
        return page

    async def _close_pages(self, app: web.Application) -> None:
        await asyncio.gather(*[page.close(code=WSCloseCode.GOING_AWAY) for page in self._pages])

    async def _machines(self, request: web.Request) -> web.Response:
        text, owner, state, sought, manager = (
            request.query.get(key, "") for key in ("text", "owner", "state", "sought", "manager")
        )
        wanted = Filter(
            text.strip(), owner, state, _number(request.query, "offset"), sought, manager
        )
        return web.json_response(await self._ask(list_machines(self._session, wanted)))

    async def _machine(self, request: web.Request) -> web.Response:
        opened = frozenset(map(_path, request.query.getall("open", [])))
        job = read_machine(self._session, _number(request.query, "id"), opened)
        return web.json_response(await self._ask(job))

    async def _states(self, request: web.Request) -> web.Response:
        job = read_states(self._session, _number(request.query, "id"))
        return web.json_response(_of_living(await self._ask(job)))

    async def _find_chart(self, request: web.Request) -> tuple[int, Chart]:
        return _of_living(await self._ask(find_chart(self._session, _number(request.query, "id"))))

    async def _calls(self, request: web.Request) -> web.Response:
        number, chart = await self._find_chart(request)
        return web.json_response({"chart": number, "states": describe_calls(scan_chart(chart))})

    async def _diagram(self, request: web.Request) -> web.Response:
        found = await self._find_chart(request)
        try:
            return web.json_response({"chart": found[0], "svg": await self._diagrams.draw(*found)})
        except DrawingError as error:
            raise web.HTTPInternalServerError(text=str(error)) from None

    async def _command(self, request: web.Request) -> web.Response:
        name, query = request.match_info["name"], request.query
        if self._is_read_only:
            raise web.HTTPForbidden(text="This inspector is read-only.")
        if name not in COMMANDS:
            raise web.HTTPNotFound(text="There is no such command.")
        if query.get("run", self._run) != self._run:  # where a number means another machine
            raise web.HTTPConflict(text="The game has restarted, so the command was dropped.")
        values = {key[6:]: text for key, text in query.items() if key.startswith("value.")}
        numbers = _number(query, "id"), _number(query, "chart"), _number(query, "state")
        given = Arguments(*numbers, query.get("key", ""), _path(query.get("path", "[]")), values)
        job = run_command(self._session, name, given)
        try:
            result = await asyncio.wait_for(self._ask(job), _COMMAND_SECONDS)
        except TimeoutError:
            text = "The game ran no frame in time, so the command was dropped."
            raise web.HTTPServiceUnavailable(text=text) from None
        if isinstance(result, InputError):
            text = str(result).encode(errors="replace").decode()
            raise web.HTTPConflict(text=text, headers={"Refused-Field": quote(result.field)})
        return web.json_response({"notice": result})

    async def _ask(self, job: Job[T]) -> T:
        try:
            return await asyncio.wrap_future(self._queue.submit(job))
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


def _path(text: str) -> Path:
    try:
        keys: object = json.loads(text)
    except (ValueError, RecursionError):
        keys = None
    if type(keys) is not list or any(type(key) is not str for key in cast("list[object]", keys)):
        raise web.HTTPBadRequest(text="A path must be a JSON list of strings.")
    return tuple(cast("list[str]", keys))


def _of_living(answer: T | None) -> T:
    if answer is None:
        raise web.HTTPNotFound(text="That machine has been destroyed.")
    return answer


def _program_name() -> str:
    path = PurePath(sys.argv[0] if sys.argv else "")
    name = path.parent.name if path.stem == "__main__" else path.stem
    return "" if name.startswith("-") else name
