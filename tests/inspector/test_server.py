import os
import socket
import sys
import threading
import venv

import numpy as np
import pytest

from gameframework import GameFrameworkError
from tests.requirements import need_module

from .rig import Guard, Idle, Walk

PATHS = [
    "",
    "main.js",
    "machines",
    "machine",
    "states",
    "calls",
    "diagram",
    "presence",
    "command/pause",
]


def test_it_prints_a_loopback_address_that_serves_the_page(make_rig, capsys):
    rig = make_rig()
    assert capsys.readouterr().out == f"Inspector: {rig.inspector.url}\n"
    assert rig.address.hostname == "127.0.0.1"
    response = rig.fetch("")
    assert "<title>Inspector</title>" in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_each_inspector_has_a_token_of_its_own(make_rig):
    first, second = make_rig(), make_rig()
    assert first.fetch(second.address.path).status == 403


@pytest.mark.parametrize("token", ["", "/wrong", "/%C3%A9"])
def test_every_request_needs_the_token(rig, token):
    assert {rig.fetch(f"{token}/{path}").status for path in PATHS} == {403}
    assert rig.fetch(f"{token}/command/pause", "POST").status == 403


@pytest.mark.parametrize("host", ["game.example", "127.0.0.1.example", "localhost.example:80", ""])
def test_every_request_needs_a_loopback_host(rig, host):
    assert {rig.fetch(path, headers={"Host": host}).status for path in PATHS} == {403}


def test_localhost_and_a_forwarded_port_are_loopback_hosts(rig):
    assert rig.fetch("", headers={"Host": "localhost:9000"}).status == 200


@pytest.mark.parametrize("origin", ["http://game.example", "null", "http://127.0.0.1:1"])
def test_a_command_from_another_origin_is_refused(rig, origin):
    assert rig.request("command/pause", "POST", {"Origin": origin}).status == 403
    assert rig.fetch("presence", headers={"Origin": origin}).status == 403
    assert rig.get("machine")["paused"] is False


def test_bad_requests_are_refused_and_change_nothing(rig):
    assert rig.request("command/pause").status == 405
    assert rig.command("explode").status == 404
    assert rig.command("force", id="x").status == 400
    assert rig.command("force", id=99).status == 409
    assert rig.request("machines", offset=-1).status == 400
    assert {rig.request(path, id=99).status for path in ("diagram", "states", "calls")} == {404}
    assert {rig.command("edit", path=path).status for path in ("[", "{}", "[1]")} == {400}
    assert rig.fetch("missing.js").status == rig.fetch("../_server.py").status == 404
    assert rig.get("machine")["paused"] is False


def test_a_busy_port_gives_way_to_a_free_one(make_rig, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        rig = make_rig(port=port)
    assert rig.address.port != port
    assert f"port {port} was not free" in capsys.readouterr().out
    assert rig.fetch("").status == 200


def test_it_stops_with_the_game_and_frees_its_port(make_rig):
    before = set(threading.enumerate())
    rig = make_rig()
    rig.get("machines")
    rig.game.shutdown()
    assert set(threading.enumerate()) <= before
    assert make_rig(port=rig.address.port).address.port == rig.address.port


def test_clients_that_never_read_or_that_vanish_block_nobody(rig):
    rig.manager.spawn(Guard(), Idle())
    whole = f"GET {rig.address.path}machines HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    clients = [socket.create_connection(("127.0.0.1", rig.address.port)) for _ in range(3)]
    with clients[0] as deaf, clients[1] as halting:
        deaf.sendall(whole * 20)
        halting.sendall(whole[:20])
        with clients[2] as vanishing:
            vanishing.sendall(whole)
        assert rig.get("machines")["total"] == 1
        rig.game.shutdown()


def test_a_command_that_no_frame_took_up_is_dropped(rig):
    assert rig.fetch("command/pause", "POST").status == 503
    assert rig.get("machine")["paused"] is False


@pytest.mark.parametrize(
    "options",
    [
        {"port": -1},
        {"port": "80"},
        {"token": "short"},
        {"token": "a/" * 9},
        {"record": "no"},
        {"read_only": "no"},
    ],
)
def test_a_bad_option_is_named(make_rig, options):
    with pytest.raises(GameFrameworkError, match=f"Inspector: {next(iter(options))}"):
        make_rig(**options)


@pytest.mark.parametrize("record", [0, 1, np.False_, np.True_])
def test_options_may_be_numpy_values_and_record_0_or_1(make_rig, record):
    rig = make_rig(port=np.uint16(0), record=record)
    fsm = rig.manager.spawn(Guard(), Idle(), Walk())
    rig.game.update(0.5)
    fsm.change_state(Walk)
    assert ("Walk" in str(rig.read(fsm)["timeline"])) == record


def test_the_layout_process_imports_from_the_games_path(rig, tmp_path, monkeypatch):
    need_module("pygraphviz")
    # A Python with no packages of its own, as in a game that adds its libraries to sys.path.
    venv.create(tmp_path, symlinks=os.name != "nt")
    bare = tmp_path / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    monkeypatch.setattr(sys, "executable", str(bare))
    fsm = rig.manager.spawn(Guard(), Idle())
    assert "Idle" in rig.get("diagram", id=rig.id_of(fsm))["svg"]
