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
    listing = village.get("machines")
    assert [(row["name"], row["states"], row["time"]) for row in listing["rows"]] == [
        ("Guard.Boss", ["Walk"], 0.5),
        ("Guard.#1", ["Idle"], 0.5),
        ("Monster.#2", ["Walk"], 0.5),
        ("Monster.#3", ["(not running)"], 0.0),
    ]
    assert [(each["owner"], each["total"], each["states"]) for each in listing["counts"]] == [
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
    listing = rig.get("machines", offset=99_950)
    assert (listing["total"], len(listing["rows"])) == (100_000, 50)
    assert listing["rows"][-1]["name"] == "Rig.#100000"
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
    managed = world.spawn(Guard(), Idle())
    for each in world, world, lone, managed:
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


def test_an_exact_name_comes_first(rig):
    for name in [f"orc{number}" for number in range(300)] + ["ORC", "orc"]:
        rig.manager.create_fsm(Guard(), Idle(), name=name)
    assert names(rig, text="orc")[:3] == ["Guard.orc", "Guard.ORC", "Guard.orc0"]
    assert names(rig, text="guard.orc2")[:2] == ["Guard.orc2", "Guard.orc20"]
    assert names(rig, text="Guard.ORC")[0] == "Guard.ORC"
    assert names(rig, text="orc", offset=300) == ["Guard.orc298", "Guard.orc299"]


def test_machines_of_the_same_name_are_told_apart_by_their_managers(rig):
    class World(FsmManager): ...

    managers = rig.manager, rig.game.get_module(World), FsmManager(), FsmManager()
    lone = Fsm(Guard(), Idle(), name="boss"), Fsm(Guard(), Idle(), name="boss")
    for manager in managers:
        manager.create_fsm(Guard(), Idle(), name="boss")
    rig.game.update(0.0)
    for each in *managers[2:], *lone:
        rig.inspector.watch(each)
    rows = rig.get("machines")["rows"]
    assert [row["manager"] for row in rows] == [
        "FsmManager", "World", "FsmManager, watched", "FsmManager, watched 2",
        "no manager", "no manager 2",
    ]  # fmt: skip
    for row in rows:
        query = {"sought": "Guard.boss", "manager": row["manager"], "text": "nobody"}
        assert rig.get("machines", **query)["found"] == row
    assert rig.get("machines", sought="Guard.boss")["found"] is None
    assert rig.get("machines", sought="Guard.boss", manager="Menus")["found"] is None
