import pytest

from gameframework import Blueprint, Fsm, FsmManager, GameFrameworkError

from .rig import Guard, Idle, Walk


class Monster:
    pass


def names(rig, **query):
    return [row["name"] for row in rig.get("machines", **query)["rows"]]


@pytest.fixture
def village(rig):
    rig.manager.create_fsm(Guard(), Idle(), Walk(), name="Boss").start(Walk)
    rig.manager.spawn(Guard(), Idle(), Walk())
    rig.manager.spawn(Monster(), Walk())
    rig.manager.spawn(Monster(), Walk(), start=False)
    return rig


def test_it_lists_and_counts_every_machine(village):
    village.game.update(0.5)
    census = village.get("machines")
    assert [(row["name"], row["states"], row["time"]) for row in census["rows"]] == [
        ("Guard.Boss", ["Walk"], 0.5),
        ("Guard.#1", ["Idle"], 0.5),
        ("Monster.#2", ["Walk"], 0.5),
        ("Monster.#3", ["(not running)"], 0.0),
    ]
    assert [(each["owner"], each["total"], each["states"]) for each in census["counts"]] == [
        ("Guard", 2, [["Idle", 1], ["Walk", 1]]),
        ("Monster", 2, [["(not running)", 1], ["Walk", 1]]),
    ]


def test_it_filters_by_name_owner_type_and_state(village):
    assert names(village, text="bOSS") == ["Guard.Boss"]
    assert names(village, text="monster") == ["Monster.#2", "Monster.#3"]
    assert names(village, text="walk") == ["Guard.Boss", "Monster.#2"]
    assert names(village, text="walk mon") == ["Monster.#2"]
    assert names(village, owner="Guard", state="Idle") == ["Guard.#1"]
    assert names(village, text="nobody") == []


def test_a_nested_state_is_listed_and_found(rig):
    nested = Blueprint(Idle)
    nested.nest(Idle, Blueprint(Walk))
    rig.manager.spawn(Guard(), nested)
    assert rig.get("machines", state="Walk")["rows"][0]["states"] == ["Idle", "Walk"]


def test_a_hundred_thousand_machines_are_all_counted_and_sent_by_the_page(rig):
    idle = Idle()
    for _ in range(100_000):
        rig.manager.spawn(rig, idle)
    rig.manager.paused = True
    census = rig.get("machines", offset=99_950)
    assert (census["total"], len(census["rows"])) == (100_000, 50)
    assert census["rows"][-1]["name"] == "Rig.#100000"
    assert len(rig.get("machines")["rows"]) == 100


def test_batches_are_counted(rig):
    from gameframework.batch import BatchManager, BatchState, FsmBatch

    class Graze(BatchState): ...

    class Flee(BatchState): ...

    herd = rig.game.get_module(BatchManager).add(FsmBatch(Monster(), Graze(), Flee(), capacity=99))
    herd.change_state(herd.spawn(50)[:20], Flee)
    assert rig.get("machines")["counts"] == [
        {"owner": "Monster", "total": 50, "states": [["Graze", 30], ["Flee", 20]], "batch": True}
    ]


def test_watch_adds_what_the_game_updates_by_itself_and_nothing_twice(rig):
    world, lone = FsmManager(), Fsm(Monster(), Idle())
    hosted = world.spawn(Guard(), Idle())
    for each in world, world, lone, hosted:
        rig.inspector.watch(each)
    assert names(rig) == ["Guard.#1", "Monster"]
    lone.destroy()
    assert names(rig) == ["Guard.#1"]


def test_a_manager_need_not_be_hashable(rig):
    class World(FsmManager):
        __hash__ = None

    rig.game.get_module(World).spawn(Guard(), Idle())
    assert names(rig) == ["Guard.#1"]


def test_watch_says_what_it_takes(rig):
    with pytest.raises(GameFrameworkError, match="Pass an FsmManager"):
        rig.inspector.watch(FsmManager)
