"""A game with an inspector, and a client that runs frames while it waits for an answer."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Event
from urllib.parse import unquote, urlencode, urlsplit

from gameframework import FsmManager, FsmState, GameFramework


class Guard:
    pass


class Idle(FsmState[object]):
    pass


class Walk(FsmState[object]):
    pass


ACCEPTED = {"notice": ""}


class Rig:
    def __init__(self, **options):
        from gameframework.inspector import Inspector

        self.game = GameFramework()
        self.inspector = self.game.add_module(Inspector(**options))
        self.manager = self.game.get_module(FsmManager)
        self.address = urlsplit(self.inspector.url)

    def fetch(self, path, method="GET", headers=None):
        """One request, with no frame run. A relative path comes after the token."""
        connection = HTTPConnection(self.address.netloc, timeout=30)
        try:
            whole = path if path.startswith("/") else self.address.path + path
            connection.request(method, whole, headers=headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response
        finally:
            connection.close()

    def request(self, path, method="GET", headers=None, /, **query):
        """Frames of no duration run meanwhile, so times stay as the test left them.

        Their number varies, and the answer may come at the start of the first. A test that needs
        whole frames must run them itself.
        """
        with ThreadPoolExecutor(1) as pool:
            answer = pool.submit(
                self.fetch, f"{path}?{urlencode(query, doseq=True)}", method, headers
            )
            while not answer.done():
                self.game.update(0.0)
                time.sleep(0.001)
        return answer.result()

    def get(self, path, **query):
        response = self.request(path, **query)
        assert response.status == 200, response.text
        return json.loads(response.text)

    def command(self, name, **query):
        return self.request(f"command/{name}", "POST", **query)

    def id_of(self, fsm):
        rows = self.get("machines", text=fsm.full_name)["rows"]
        return next(row["id"] for row in rows if row["name"] == fsm.full_name)

    def read(self, fsm, opened=()):
        """The first read chooses the machine, so that its tries are traced from then on."""
        paths = [json.dumps(path) for path in opened]
        return self.get("machine", id=self.id_of(fsm), open=paths)["machine"]

    def submit(self, name, fsm, values, **query):
        """Give a command as a form does, and return the answer."""
        fields = {f"value.{field}": text for field, text in values.items()}
        response = self.command(name, id=self.id_of(fsm), **query, **fields)
        if response.status == 200:
            return json.loads(response.text)
        assert response.status == 409, response.text
        return {"problem": response.text, "field": unquote(response.headers["Refused-Field"])}

    def force(self, fsm, state, region="", **values):
        chart = self.get("states", id=self.id_of(fsm))
        index = [(each["region"], each["name"]) for each in chart["states"]].index((region, state))
        return self.submit("force", fsm, values, chart=chart["chart"], state=index)

    def send(self, fsm, event, **values):
        (key,) = [each["key"] for each in self.read(fsm)["events"] if each["name"] == event]
        return self.submit("send", fsm, values, key=key)

    def edit(self, fsm, *path, to):
        return self.submit("edit", fsm, {"value": to}, path=json.dumps(path))

    def timeline(self, fsm, *keys):
        """Oldest first."""
        return [tuple(map(each.get, keys)) for each in reversed(self.read(fsm)["timeline"])]

    def run_until(self, predicate):
        give_up = time.monotonic() + 30
        while not predicate():
            assert time.monotonic() < give_up
            self.game.update(0.0)
            time.sleep(0.01)

    @contextmanager
    def running(self):
        """Run frames in another thread, which leaves this one free to drive a browser."""
        stop = Event()

        def run():
            while not stop.wait(0.01):
                self.game.update(0.01)

        with ThreadPoolExecutor(1) as pool:
            loop = pool.submit(run)
            try:
                yield
            finally:
                stop.set()
        loop.result()
