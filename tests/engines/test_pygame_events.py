"""`key_down`, `key_up`, `event_of` and `codec`, with events from pygame's own queue.

CI runs this file on pygame-ce and on pygame.
"""

import copy
import json
import pickle

import pytest

from gameframework import Blueprint, Fsm, FsmState
from gameframework.diagram import check, to_mermaid
from gameframework.engines.pygame import codec, event_of, key_down, key_up
from gameframework.saving import SnapshotError, restore, snapshot
from tests.requirements import need_module
from tests.support import Hero, refused

need_module("pygame")
import pygame  # noqa: E402


@pytest.fixture(autouse=True)
def display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    pygame.event.clear()
    yield
    pygame.display.quit()


def queued(kind, **attributes):
    pygame.event.post(pygame.event.Event(kind, **attributes))
    (event,) = pygame.event.get(kind)
    return event


def events():
    return {
        "press": queued(pygame.KEYDOWN, key=pygame.K_ESCAPE, mod=0),
        "other press": queued(pygame.KEYDOWN, key=pygame.K_a, mod=pygame.KMOD_LSHIFT),
        "release": queued(pygame.KEYUP, key=pygame.K_ESCAPE, mod=0),
        "click": queued(pygame.MOUSEBUTTONDOWN, button=1, pos=(3, 4)),
        "right click": queued(pygame.MOUSEBUTTONDOWN, button=3, pos=(3, 4)),
        "own": queued(pygame.USEREVENT + 2, loot=["key"]),
        "number": pygame.K_ESCAPE,
        "text": "escape",
    }


class Idle(FsmState):
    def can_leave(self, fsm):
        return not fsm.has_data("busy")


class Jump(FsmState): ...


def declare(**options):
    plan = Blueprint(Idle, Jump)
    plan.add_transition(Idle, Jump, **options)
    return plan


def machine(**options):
    fsm = Fsm(Hero(), declare(**options))
    fsm.start()
    return fsm


PATTERNS = [
    (key_down(pygame.K_ESCAPE), "key_down(K_ESCAPE)", ["press"]),
    (key_up(pygame.K_ESCAPE), "key_up(K_ESCAPE)", ["release"]),
    (key_down(-5), "key_down(-5)", []),
    (event_of(pygame.KEYDOWN), "event_of(KEYDOWN)", ["press", "other press"]),
    (
        event_of(pygame.KEYDOWN, key=pygame.K_a, mod=1),
        "event_of(KEYDOWN, key=K_a, mod=1)",
        ["other press"],
    ),
    (event_of(pygame.MOUSEBUTTONDOWN, button=1), "event_of(MOUSEBUTTONDOWN, button=1)", ["click"]),
    (event_of(pygame.KEYUP, button=None), "event_of(KEYUP, button=None)", []),
    (
        event_of(pygame.USEREVENT + 2, loot=["key"]),
        "event_of(USEREVENT + 2, loot=['key'])",
        ["own"],
    ),
    (event_of(pygame.QUIT), "event_of(QUIT)", []),
]


@pytest.mark.parametrize(("pattern", "label", "taken"), PATTERNS)
def test_a_pattern_matches_its_events_alone_and_has_a_label(pattern, label, taken):
    assert [name for name, each in events().items() if machine(on=pattern).send(each)] == taken
    assert [name for name, each in events().items() if each == pattern] == taken
    assert [name for name, each in events().items() if not each != pattern] == taken  # noqa: SIM202
    assert repr(pattern) == label
    assert {pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)} == {pattern}


def test_the_guard_and_the_action_get_the_event_itself():
    seen, click = [], events()["click"]
    fsm = machine(
        on=event_of(pygame.MOUSEBUTTONDOWN),
        when=lambda fsm, event: event.pos == (3, 4),
        action=lambda fsm, event: seen.append(event),
    )

    assert (fsm.send(click), seen[0] is click) == (True, True)


def test_a_script_waits_for_one(manager):
    class Listen(FsmState):
        async def on_run(self, fsm):
            fsm.owner.append(await fsm.wait_for(key_up(pygame.K_ESCAPE)))

    fsm, given = manager.spawn([], Listen()), events()

    assert [name for name, each in given.items() if manager.broadcast(each)] == ["release"]
    assert fsm.owner == [given["release"]]


def test_diagrams_and_the_checker_know_them():
    plan = Blueprint(Idle, Jump)
    for key in pygame.K_a, pygame.K_b, pygame.K_a:
        plan.add_transition(Idle, Jump, on=key_down(key))

    assert "on key_down(K_a)<br>or on key_down(K_b)" in to_mermaid(plan)
    assert [each.kind for each in check(plan)] == ["shadowed"]


def test_the_checker_knows_which_pattern_takes_all_the_events_of_another():
    def findings(first, later):
        plan = Blueprint(Idle, Jump)
        plan.add_transition(Idle, Jump, on=first)
        plan.add_transition(Idle, Idle, on=later)
        return [each.kind for each in check(plan)]

    for wide in event_of(pygame.KEYDOWN), pygame.event.Event:
        assert findings(wide, key_down(pygame.K_a)) == ["shadowed"]
        assert findings(key_down(pygame.K_a), wide) == []
    bare = pygame.event.Event(pygame.KEYDOWN, key=pygame.K_a)
    for other in event_of(pygame.KEYUP), event_of(pygame.KEYDOWN, mod=0), bare:
        assert findings(other, key_down(pygame.K_a)) == []


@pytest.mark.parametrize(
    ("make", "given", "words"),
    [
        (key_down, "escape", "key_down got 'escape'. Give a key's number"),
        (key_up, True, "key_up got True"),
        (event_of, "KEYDOWN", "Give an event's type"),
        (event_of, pygame.K_F1, "Give an event's type"),
    ],
)
def test_a_wrong_argument_is_refused(make, given, words):
    with refused(words):
        make(given)


@pytest.mark.parametrize("kind", [pygame.KEYDOWN, pygame.KEYUP])
@pytest.mark.parametrize("key", ["a", (pygame.K_a, pygame.K_b)])
def test_event_of_refuses_a_key_that_no_event_has(kind, key):
    with refused("event_of", "Give a key's number"):
        event_of(kind, key=key)


def test_an_event_of_the_games_own_may_have_any_key():
    assert event_of(pygame.USEREVENT, key="a") == pygame.event.Event(pygame.USEREVENT, key="a")


@pytest.mark.parametrize("kind", [list, tuple, set])
def test_several_keys_are_refused_as_one_event(kind):
    keys = kind([key_down(pygame.K_a), key_down(pygame.K_b)])
    with refused("on=", "choose with when="):
        Blueprint(FsmState).add_transition(FsmState, FsmState, on=keys)


def test_the_function_itself_is_refused_as_an_event():
    with refused("not a function"):
        machine(on=key_down)


def saved(fsm):
    return json.loads(json.dumps(snapshot(fsm, codec=codec())))


def test_the_codec_keeps_each_value_and_its_class():
    values = [pygame.Vector2(0.1, -2), pygame.Vector3(1, 2, 1e-9), pygame.Rect(1, 2, -3, 4)]
    values += [pygame.Color(1, 2, 3, 4), events()["click"]]
    values += [pygame.FRect(0.1, 0.2, 3, 4)] if hasattr(pygame, "FRect") else []
    fsm, twin = machine(on=1), machine(on=1)
    fsm.set_data("values", values)
    restore(twin, saved(fsm), codec=codec())

    loaded = twin.get_data("values")
    assert (loaded, list(map(type, loaded))) == (values, list(map(type, values)))
    assert loaded[1].z == 1e-9


@pytest.mark.parametrize("damage", ["[1.5]", "[1.5, 2.5, 3]", '["x", 2.5]', "7"])
def test_a_damaged_value_is_refused(damage):
    fsm = machine(on=1)
    fsm.set_data("goal", pygame.Vector2(1.5, 2.5))
    data = json.loads(json.dumps(saved(fsm)).replace("[1.5, 2.5]", damage))

    with refused("Vector2", error=SnapshotError):
        restore(fsm, data, codec=codec())


def test_each_codec_is_new():
    first = codec().register(Hero, dump=id, load=id)

    assert codec().register(Hero, dump=id, load=id) is not first


def test_a_buffered_key_is_saved_with_its_action():
    seen, press = [], events()["press"]
    options = {"on": key_down(press.key), "defer": True, "action": lambda fsm, e: seen.append(e)}
    fsm, twin = machine(**options), machine(**options)
    fsm.set_data("busy", True)
    fsm.send(press)
    restore(twin, saved(fsm), codec=codec())
    twin.remove_data("busy")
    twin.update(1)

    assert (twin.is_in(Jump), seen) == (True, [press])


@pytest.mark.parametrize(
    ("edited", "expected"), [(key_down(pygame.K_ESCAPE), Jump), (event_of(pygame.QUIT), None)]
)
def test_a_buffered_key_outlasts_a_new_blueprint_only_if_that_names_it(manager, edited, expected):
    fsm = manager.spawn(Hero(), old := declare(on=key_down(pygame.K_ESCAPE), defer=True))
    fsm.set_data("busy", True)
    fsm.send(events()["press"])
    manager.replace_blueprint(old, declare(on=edited, defer=True))
    assert fsm.pending_state is expected


@pytest.mark.parametrize("move", [copy.deepcopy, lambda fsm: pickle.loads(pickle.dumps(fsm))])
def test_a_machine_with_a_buffered_key_is_copied(move):
    fsm = machine(on=key_down(pygame.K_ESCAPE), defer=True)
    fsm.set_data("busy", True)
    fsm.send(events()["press"])
    twin = move(fsm)
    twin.remove_data("busy")
    twin.update(1)
    assert twin.is_in(Jump)

    twin.change_state(Idle)
    assert twin.send(events()["press"])
