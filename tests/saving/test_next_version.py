"""A save loads in the game's next version, or is refused by name."""

import json
from collections import namedtuple
from dataclasses import asdict, astuple, make_dataclass
from enum import Enum

import pytest

from gameframework import Blackboard, Blueprint, Fsm, FsmState
from gameframework.saving import Codec, SnapshotError, restore, snapshot
from tests.support import Hero, never, refused


def state(name, **members):
    return type(name, (FsmState,), members)


def started(blueprint):
    fsm = Fsm(Hero(), blueprint)
    fsm.start()
    return fsm


def load(old, blueprint, **options):
    restore(fsm := Fsm(Hero(), blueprint), json.loads(json.dumps(snapshot(old))), **options)
    return fsm


def test_a_field_that_a_slotted_state_has_dropped_is_discarded():
    old = started(Blueprint(state("Idle", __slots__=("hp", "mood"))))
    old.current_state.hp, old.current_state.mood = 3, "calm"
    idle = load(old, Blueprint(state("Idle", __slots__=("hp",)))).current_state
    assert (idle.hp, getattr(idle, "mood", "calm")) == (3, "calm")


def test_a_state_that_has_gained_on_save_gets_its_attributes_back(trace):
    old = started(Blueprint(state("Idle")))
    old.current_state.hp = 3
    new = load(old, Blueprint(trace.state("Idle", "on_save on_restore")))
    assert (new.current_state.hp, trace.take()) == (3, ["Idle.restore(None)"])


def test_what_on_save_returned_is_refused_if_nothing_would_read_it():
    saver = state("Idle", on_save=lambda self, fsm: 3, on_restore=lambda self, fsm, data: None)
    with refused("Idle", "on_restore", error=SnapshotError):
        load(started(Blueprint(saver)), Blueprint(state("Idle")))


def nap(fsm):
    return 2


def long_nap(fsm):
    return 50


def frames_until_change(fsm):
    first = fsm.current_state
    return next(at for at in range(1, 100) if fsm.update(1) or fsm.current_state is not first)


@pytest.mark.parametrize(
    "added",
    [{"after": long_nap}, {"after": long_nap, "when": never}, {"after": long_nap, "on": "x"}],
)
@pytest.mark.parametrize("target", [1, 2])
def test_a_sampled_delay_stays_with_its_transition_when_another_is_put_first(added, target):
    states = [state(name) for name in "ABC"]
    old, new = Blueprint(*states), Blueprint(*states)
    samples = [7]

    def sample(fsm):
        return samples.pop()

    new.add_transition(states[0], states[target], **added)
    for blueprint in old, new:
        blueprint.add_transition(states[0], states[1], after=sample)
    (fsm := started(old)).update(1)
    assert frames_until_change(load(fsm, new)) == 6


def test_a_removed_transitions_delay_goes_to_no_other():
    A, B = state("A"), state("B")
    old, new = Blueprint(A, B), Blueprint(A, B)
    old.add_transition(A, B, after=long_nap)
    for blueprint in old, new:
        blueprint.add_transition(A, B, after=nap)
    (fsm := started(old)).update(1)
    assert frames_until_change(load(fsm, new)) == 1


def test_a_delay_from_a_callable_that_is_now_false_is_saved():
    class Delays(list):
        def __call__(self, fsm):
            return self.pop()

    blueprint = Blueprint(*(states := [state(name) for name in "AB"]))
    blueprint.add_transition(*states, after=Delays([7]))
    (fsm := started(blueprint)).update(1)
    assert frames_until_change(load(fsm, blueprint)) == 6


def test_a_sampled_delay_follows_its_renamed_states():
    blueprints, samples = [], [7]
    for names in "AB", "XY":
        blueprints.append(Blueprint(*(states := [state(name) for name in names])))
        blueprints[-1].add_transition(*states, after=lambda fsm: samples.pop())
    (fsm := started(blueprints[0])).update(1)
    assert frames_until_change(load(fsm, blueprints[1], renamed={"A": "X", "B": "Y"})) == 6


def test_a_transition_that_has_fired_is_told_from_one_added_before_it(trace):
    Parent, First, Second = trace.states("Parent First Second", "on_enter")
    old, new = Blueprint(Parent), Blueprint(Parent)
    for blueprint, delays in (old, [1]), (new, [3, 1]):
        blueprint.nest(Parent, Blueprint(First, Second))
        for seconds in delays:
            blueprint.add_transition(Parent, Second, after=seconds)
    (fsm := started(old)).update(1)
    fsm = load(fsm, new)
    trace.take()
    assert [fsm.update(1) or trace.take() for _ in range(3)] == [[], ["Second.enter"], []]


@pytest.fixture
def fading():
    """Walk and Run each weigh a quarter, and Jump, which is current, a half."""
    Walk, Run, Jump = map(state, ["Walk", "Run", "Jump"])
    fsm = started(Blueprint(Walk, Run, Jump, fade_time=2))
    for target in Run, Jump:
        fsm.change_state(target)
        fsm.update(1)
    return fsm


@pytest.mark.parametrize(
    ("renamed", "weights"),
    [
        ({"Walk": "Stroll"}, {"Stroll": 0.25, "Run": 0.25, "Jump": 0.5}),
        ({"Walk": "Jump", "Jump": "Walk"}, {"Jump": 0.25, "Run": 0.25, "Walk": 0.5}),
        ({"Walk": "Move", "Run": "Move"}, {"Move": 0.5, "Jump": 0.5}),
        ({"Run": "Jump"}, {"Walk": 0.25, "Jump": 0.75}),
        ({"Run": "Jump", "Walk": "Jump"}, {"Jump": 1}),
    ],
)
def test_states_are_renamed_or_merged_in_mid_fade(fading, renamed, weights):
    states = list(map(state, weights))
    fsm = load(fading, Blueprint(*states, fade_time=2), renamed=renamed)
    assert {cls.__name__: fsm.weight(cls) for cls in states} == weights
    fsm.update(1)
    assert fsm.weight(type(fsm.current_state)) == 1


def test_merging_two_states_that_both_kept_data_is_refused(fading):
    for each in fading.get_all_states():
        each.steps = 1
    with refused("Run", "Walk", error=SnapshotError):
        load(fading, Blueprint(state("Walk"), state("Jump")), renamed={"Run": "Walk"})


def test_a_wrong_new_name_is_blamed_when_the_machine_still_has_the_old_one():
    plan = Blueprint(state("Rest"))
    with refused("gives it the name 'Idle', but the machine has only Rest", error=SnapshotError):
        load(started(plan), plan, renamed={"Rest": "Idle"})


def test_a_new_name_that_no_state_has_is_shown():
    with refused("'Rest'", "`renamed` gives it the name 'Idel'", error=SnapshotError):
        load(started(Blueprint(state("Rest"))), Blueprint(state("Idle")), renamed={"Rest": "Idel"})


def test_merging_two_states_of_one_stack_is_refused(fading):
    fading.push_state(fading.find_state("Run"))
    with refused("Jump", "Run", error=SnapshotError):
        load(fading, Blueprint(state("Walk"), state("Jump")), renamed={"Run": "Jump"})


def test_lambdas_are_told_apart_in_a_game_that_ships_without_its_source():
    log = []
    A = state("A", can_leave=lambda self, fsm: fsm.current_state_time > 2)
    B = state("B")
    old, new = Blueprint(A, B), Blueprint(A, B)
    for blueprint, names in (old, ["old"]), (new, ["new", "old"]):
        for name in names:
            blueprint.add_transition(
                A,
                B,
                on="hit",
                defer=True,
                when=eval(f"lambda fsm, event: {name!r} in fsm.blackboard"),
                action=lambda fsm, event, name=name: log.append(name),
            )
    fsm = started(old)
    fsm.blackboard["old"] = True
    fsm.send("hit")
    assert (frames_until_change(load(fsm, new)), log) == (3, ["old"])


def test_a_deferred_transition_on_a_new_event_gets_the_saved_one():
    log = []
    A, B = state("A", can_leave=lambda self, fsm: fsm.current_state_time > 2), state("B")
    old, new = Blueprint(A, B), Blueprint(A, B)
    for blueprint, event in (old, "kick"), (new, "push"):
        blueprint.add_transition(A, B, on=event, defer=True, action=lambda _, it: log.append(it))
    (fsm := started(old)).send("kick")
    assert (frames_until_change(load(fsm, new)), log) == (3, ["kick"])


def test_a_lambda_without_source_has_one_text_on_each_version_of_python():
    plan = Blueprint(A := state("A"), B := state("B"))
    delay = eval("lambda fsm: max([each * 1.5 for each in fsm.blackboard.get('all', [9])]) + 300")
    plan.add_transition(A, B, after=delay)
    (fsm := started(plan)).update(1)
    (visit,) = snapshot(fsm)["machine"]["stack"]
    assert visit["conditions"] == {"B": ["after (lambda max 1.5 blackboard get 'all' 9 300)"]}


def test_a_renamed_enum_member_is_refused_with_advice_that_works():
    def load_as(members):
        restore(board, data, codec=Codec().register(Enum("Kind", members)))

    (board := Blackboard())["kind"] = bat = Enum("Kind", "ORC BAT").BAT
    data = snapshot(board, codec=Codec().register(type(bat)))
    with refused("'BAT'", "not a member of Kind", "alias", error=SnapshotError):
        load_as("ORC VAMPIRE")
    load_as({"ORC": 1, "VAMPIRE": 2, "BAT": 2})
    assert board["kind"].name == "VAMPIRE"


def test_a_removed_child_machine_is_dropped_only_if_nothing_is_lost_or_that_is_asked():
    idle, fight, jab, hook = map(state, ["Idle", "Fight", "Jab", "Hook"])
    (nested := Blueprint(idle, fight)).nest(fight, Blueprint(jab, hook))
    old, flat = started(nested), Blueprint(idle, fight)
    assert snapshot(load(old, flat)) == snapshot(started(flat))

    old.change_state(fight)
    old.get_state(hook).power = 3
    with refused("Fight", "renamed={'Jab': None, 'Hook': None}", error=SnapshotError):
        load(old, flat)
    new = load(old, flat, renamed={"Jab": None, "Hook": None})
    assert [type(each) for each in new.active_states()] == [fight]


def test_dropping_a_name_is_not_advised_if_a_state_that_remains_has_it():
    idle, fight = state("Idle"), state("Fight")
    (nested := Blueprint(fight, idle)).nest(fight, Blueprint(idle))
    with refused("Fight", "Nest it again", error=SnapshotError):
        load(started(nested), Blueprint(fight, idle))


def test_a_removed_child_machine_that_has_a_namesake_can_be_deleted_from_the_data():
    idle, fight = state("Idle"), state("Fight")
    (nested := Blueprint(fight, idle)).nest(fight, Blueprint(idle))
    data, fsm = snapshot(started(nested)), Fsm(Hero(), Blueprint(fight, idle))
    with refused("Fight.children[0]", "delete the child", error=SnapshotError):
        restore(fsm, data)
    del data["machine"]["states"]["Fight"]["children"][0]
    restore(fsm, data)
    assert [type(each) for each in fsm.active_states()] == [fight]


def test_a_request_for_a_removed_child_machine_is_refused_with_advice_that_works():
    busy, fight, jab = (
        state("Busy", can_leave=lambda self, fsm: False),
        *map(state, ["Fight", "Jab"]),
    )
    (nested := Blueprint(busy, fight)).nest(fight, Blueprint(jab))
    (old := started(nested)).request_state(jab)
    data, fsm = snapshot(old), Fsm(Hero(), Blueprint(busy, fight))
    with refused("requests[0]", "nested in Fight", "delete the request", error=SnapshotError):
        restore(fsm, data)
    del data["requests"][0]
    restore(fsm, data)
    assert (fsm.current_state_name, fsm.pending_state) == ("Busy", None)


@pytest.mark.parametrize("has_left", [False, True])
def test_saved_enter_arguments_must_fit_only_if_history_will_use_them(trace, has_left):
    def game(on_enter, history=True):
        child = Blueprint(state("Greet"), state("Ask", on_enter=on_enter))
        (blueprint := Blueprint(talk, roam)).nest(talk, child, history=history)
        return blueprint

    def ask(self, fsm, topic, mood): ...

    talk, roam = state("Talk"), state("Roam")
    old = started(game(lambda self, fsm, topic: None))
    old.change_state(old.find_state("Ask"), "rats")
    if has_left:
        old.change_state(roam)

    with refused("Ask.on_enter", "'mood'", "give new ones defaults", error=SnapshotError):
        load(old, game(ask))
    load(old, game(lambda self, fsm, topic, mood="calm": trace.add(topic))).change_state(talk)
    assert trace.take() == ["rats"]
    assert load(old, game(ask, history=False)).is_in(roam) is has_left


def test_a_value_of_a_removed_class_loads_through_a_class_with_its_name():
    class Removed: ...

    (board := Blackboard())["mood"] = calm = Enum("Mood", "CALM").CALM
    data = snapshot(board, codec=Codec().register(type(calm)))
    codec = Codec().register(Removed, name="Mood", dump=str, load=lambda data: None)
    restore(board, data, codec=codec)
    assert board["mood"] is None


@pytest.mark.parametrize("fields", [["value", "x"], ["value"], ["type"], ["type", "value"], []])
def test_a_class_that_was_saved_by_field_needs_a_dataclass_in_its_place(fields):
    old, removed = make_dataclass("Old", fields, frozen=True), make_dataclass("New", [], eq=False)
    (board := Blackboard())["key"] = {old(*fields): 3}
    data = snapshot(board, codec=Codec().register(old))
    with refused("has fields", 'a dataclass with name="Old"', error=SnapshotError):
        restore(board, data, codec=Codec().register(old, dump=str, load=lambda data: None))
    restore(board, data, codec=Codec().register(removed, name="Old"))
    assert [(type(key), value) for key, value in board["key"].items()] == [(removed, 3)]


@pytest.mark.parametrize(
    ("dump", "read"),
    [
        (asdict, lambda data: data["hp"]),
        (astuple, lambda data: data[0]),
        (lambda stats: [stats.hp], lambda data: data[0]),
        (lambda stats: stats.hp, lambda data: data),
    ],
)
@pytest.mark.parametrize("other", ["mp", "type", "value"])
def test_what_a_dump_returned_is_not_loaded_as_fields(dump, read, other):
    class Old: ...

    stats = make_dataclass("Stats", [("hp", int, 10), (other, int, 0)])
    (board := Blackboard())["stats"] = stats(3)
    data = snapshot(board, codec=Codec().register(stats, dump=dump, load=stats))
    with refused("has no fields", 'another class with name="Stats"', error=SnapshotError):
        restore(board, data, codec=Codec().register(stats))

    codec = Codec().register(stats, name="Stats 2")
    codec.register(Old, name="Stats", dump=str, load=lambda data: stats(read(data)))
    restore(loaded := Blackboard(), data, codec=codec)
    assert loaded["stats"] == stats(3)


@pytest.mark.parametrize(
    "token", [make_dataclass("Token", ["type", "value"]), namedtuple("Token", "type value")]
)
def test_a_class_may_have_the_fields_of_a_tagged_value(token):
    (board := Blackboard())["token"] = token("int", "7")
    data = snapshot(board, codec=Codec().register(token))
    restore(loaded := Blackboard(), data, codec=Codec().register(token))
    assert loaded["token"] == token("int", "7")
    removed = make_dataclass("Removed", [], eq=False)
    restore(loaded, data, codec=Codec().register(removed, name="Token"))
    assert type(loaded["token"]) is removed


@pytest.mark.parametrize("kind", ["speed", "timer", "state", "set"])
def test_a_field_named_value_can_be_dropped_whatever_the_field_type_holds(kind):
    old = make_dataclass("Buff", ["type", "value"])
    new = make_dataclass("Buff", ["type", ("amount", int, 0)])
    (board := Blackboard())["buff"] = old(kind, 3)
    restore(board, snapshot(board, codec=Codec().register(old)), codec=Codec().register(new))
    assert board["buff"] == new(kind, 0)


def test_a_field_and_another_attribute_may_look_like_a_tagged_value():
    setting = make_dataclass("Setting", ["value"])
    (board := Blackboard())["setting"], codec = setting("12"), Codec().register(setting)
    board["setting"].type = "int"
    restore(loaded := Blackboard(), snapshot(board, codec=codec), codec=codec)
    assert vars(loaded["setting"]) == {"value": "12", "type": "int"}


def test_a_named_tuples_own_asdict_may_look_like_a_tagged_value():
    class Token(namedtuple("Token", "kind text")):
        def __new__(cls, type, value):
            return super().__new__(cls, type, value)

        def _asdict(self):
            return {"type": self.kind, "value": self.text}

    (board := Blackboard())["token"], codec = Token("int", "7"), Codec().register(Token)
    restore(loaded := Blackboard(), snapshot(board, codec=codec), codec=codec)
    assert loaded["token"] == ("int", "7")


@pytest.mark.parametrize("key", [lambda foe: foe, lambda foe: (foe, 1)])
def test_an_enum_alias_may_not_merge_two_entries_of_a_dict(key):
    old, new = Enum("Foe", {"VAMPIRE": 1, "BAT": 2}), Enum("Foe", {"VAMPIRE": 1, "BAT": 1})

    def loaded(kills):
        (board := Blackboard())["kills"] = kills
        restore(board, snapshot(board, codec=Codec().register(old)), codec=Codec().register(new))
        return board["kills"]

    assert loaded({key(old.BAT): 3}) == {key(new.VAMPIRE): 3}
    for first, second in (old.VAMPIRE, old.BAT), (old.BAT, old.VAMPIRE):
        with refused("VAMPIRE", "one would be lost", "keep the old member", error=SnapshotError):
            loaded({key(first): 40, key(second): 3})


@pytest.mark.parametrize("nobody", [None, Enum("Nobody", "GONE").GONE])
def test_the_keys_of_entities_that_are_gone_may_load_as_one(nobody):
    (board := Blackboard())["threat"] = {Hero(): 1, Hero(): 2}
    codec = Codec().register(Hero, dump=lambda hero: "Ada", load=lambda name: nobody)
    restore(board, snapshot(board, codec=codec), codec=codec)
    assert board["threat"] == {nobody: 2}


def test_an_enum_alias_does_not_stop_other_keys_from_loading_as_one():
    old, new = Enum("Foe", {"VAMPIRE": 1, "BAT": 2}), Enum("Foe", {"VAMPIRE": 1, "BAT": 1})
    (board := Blackboard())["threat"] = {old.BAT: 0, Hero(): 1, Hero(): 2}
    before, after = (
        Codec().register(foe).register(Hero, dump=lambda hero: "Ada", load=lambda name: None)
        for foe in (old, new)
    )
    restore(board, snapshot(board, codec=before), codec=after)
    assert board["threat"] == {new.VAMPIRE: 0, None: 2}


def test_a_state_that_has_moved_to_another_machine_is_refused_with_that_cause():
    shop, town = state("Shop"), state("Town")
    (new := Blueprint(town)).nest(town, Blueprint(state("Walk"), shop))
    with refused("Town/Shop", "`renamed` applies to it too", "moved", error=SnapshotError):
        load(started(Blueprint(shop, town)), new)


@pytest.mark.parametrize("removed_is_first", [False, True])
def test_a_sampled_delay_stays_with_its_transition_when_targets_are_merged(removed_is_first):
    a, removed, kept = map(state, ["A", "Removed", "Kept"])
    old, new = Blueprint(a, removed, kept), Blueprint(a, kept)
    for target, delay in [(kept, long_nap), (removed, nap)][:: -1 if removed_is_first else 1]:
        old.add_transition(a, target, after=delay)
    new.add_transition(a, kept, after=long_nap)
    (fsm := started(old)).update(1)
    assert frames_until_change(load(fsm, new, renamed={"Removed": "Kept"})) == 49


@pytest.mark.parametrize("has_conditions", [True, False], ids=["format 2", "as in format 1"])
def test_transitions_that_a_merge_gives_one_target_keep_their_own_delays(has_conditions):
    a, removed, kept = map(state, ["A", "Removed", "Kept"])
    old, new = Blueprint(a, removed, kept), Blueprint(a, kept)
    for target, delay in (removed, nap), (kept, long_nap):
        old.add_transition(a, target, after=delay)
        new.add_transition(a, kept, after=delay)
    (fsm := started(old)).update(1)
    data = snapshot(fsm)
    if not has_conditions:
        data["machine"]["stack"][0]["conditions"].clear()
    restore(fsm := Fsm(Hero(), new), data, renamed={"Removed": "Kept"})
    assert snapshot(fsm)["machine"]["stack"][0]["delays"] == {"Kept": [2, 50]}


def test_a_dropped_state_is_forgotten_as_the_previous_one_and_in_history_and_fades():
    Out, In, Calm, Gone = map(state, ["Out", "In", "Calm", "Gone"])

    def plan(*inner):
        blueprint = Blueprint(In, Out)
        blueprint.nest(In, Blueprint(*inner, fade_time=1), history=True)
        return blueprint

    (old := started(plan(Calm, Gone))).change_state(Gone)
    old.update(1)
    old.change_state(Calm)
    (child,) = load(old, plan(Calm), renamed={"Gone": None}).children
    assert (child.previous_state, child.weight(Calm)) == (None, 1)

    old.change_state(Gone)
    old.change_state(Out)
    (fsm := load(old, plan(Calm), renamed={"Gone": None})).change_state(In)
    assert fsm.is_in(Calm)


@pytest.mark.parametrize("hook", ["on_save", "on_restore"])
def test_what_on_save_returned_loads_if_either_hook_remains(hook):
    hooks = {"on_save": lambda self, fsm: 7, "on_restore": lambda self, fsm, data: None}
    old = started(Blueprint(state("A", **hooks)))
    assert load(old, Blueprint(state("A", **{hook: hooks[hook]}))).current_state_name == "A"
