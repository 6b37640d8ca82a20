"""`renamed` maps a state that the game has removed to one that remains."""

import json

import pytest

from gameframework import DONE, Blueprint, Fsm
from gameframework.saving import SnapshotError, restore, snapshot
from tests.support import Hero, refused

HOOKS = "on_enter on_restore on_resume"


def load(data, blueprint, **renamed):
    restore(fsm := Fsm(Hero(), blueprint), json.loads(json.dumps(data)), renamed=renamed)
    return fsm


def nested(*states, parents, child):
    blueprint = Blueprint(*states)
    for parent in parents:
        blueprint.nest(parent, child, history=True)
    return blueprint


@pytest.mark.parametrize("remaining", ["Town", "City"])
def test_a_state_mapped_to_a_parent_starts_its_children(trace, remaining):
    Fish, Town, Walk = trace.states("Fish Town Walk", HOOKS)
    Now, child = trace.state(remaining, HOOKS), Blueprint(Walk)
    data = snapshot(trace.run(nested(Fish, Town, parents=[Town], child=child)))
    load(data, nested(Now, parents=[Now], child=child), Fish=remaining, Town=remaining)
    assert trace.take() == [f"{remaining}.restore(None)", "Walk.enter"]


def test_a_covered_state_mapped_to_a_parent_starts_its_children_when_it_resumes(trace):
    Fish, Menu, Town, Walk = trace.states("Fish Menu Town Walk", HOOKS)
    child = Blueprint(Walk)
    old = trace.run(nested(Fish, Menu, Town, parents=[Town], child=child))
    old.push_state(Menu)
    trace.take()
    load(snapshot(old), nested(Town, Menu, parents=[Town], child=child), Fish="Town").pop_state()
    assert trace.take() == ["Town.restore(None)", "Menu.restore(None)", "Town.resume", "Walk.enter"]


@pytest.fixture
def talks(trace):
    """A machine with two parents that share a child, and its next version, with one."""
    Roam, Talk, Haggle, Greet, Ask, Pay = trace.states("Roam Talk Haggle Greet Ask Pay", HOOKS)
    child = Blueprint(Greet, Ask, Pay)
    old = trace.run(nested(Roam, Talk, Haggle, parents=[Talk, Haggle], child=child))
    for parent, last in (Talk, Ask), (Haggle, Pay):
        old.change_state(parent)
        old.children[0].change_state(last)
    return old, nested(Roam, Talk, parents=[Talk], child=child)


@pytest.mark.parametrize(
    ("saved_in", "expected"),
    [
        ("Haggle", ["Talk.restore(None)", "Pay.restore(None)"]),
        ("Talk", ["Talk.restore(None)", "Ask.restore(None)"]),
        ("Roam", ["Roam.restore(None)", "Talk.enter", "Ask.enter"]),
    ],
)
def test_merged_parents_keep_the_children_that_run_or_else_their_own(
    trace, talks, saved_in, expected
):
    old, new = talks
    old.ensure_state(old.find_state(saved_in))
    trace.take()
    load(snapshot(old), new, Haggle="Talk").ensure_state(old.find_state("Talk"))
    assert trace.take() == expected


def test_merged_parents_keep_the_only_attributes_that_were_saved(talks):
    old, new = talks
    old.current_state.patience, old.children[0].current_state.price = 2, 30
    old.change_state(old.find_state("Roam"))
    fsm = load(snapshot(old), new, Haggle="Talk")
    talk, pay = (fsm.get_state(fsm.find_state(name)) for name in ("Talk", "Pay"))
    assert (talk.patience, pay.price) == (2, 30)


def test_a_merge_that_would_lose_a_childs_attributes_is_refused_with_advice_that_works(talks):
    old, new = talks
    old.children[0].current_state.price = 30
    old.change_state(old.find_state("Talk"))
    data = snapshot(old)
    with refused("states.Haggle has saved attributes", "Delete", error=SnapshotError):
        load(data, new, Haggle="Talk")
    data["machine"]["states"]["Haggle"]["children"][0]["states"]["Pay"]["attributes"].clear()
    assert load(data, new, Haggle="Talk").children[0].current_state_name == "Ask"


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (["Offer"], ["Offer.run", "Offer.end", "Offer.finally", "End.enter"]),
        ([], ["End.enter"]),
    ],
    ids=["mapped", "renamed"],
)
def test_a_script_that_has_ended_counts_only_for_its_own_state(trace, others, expected):
    async def nothing(fsm): ...

    Intro, Offer = (trace.scripted(name, nothing, "") for name in ("Intro", "Offer"))
    End = trace.state("End", HOOKS)
    data = snapshot(trace.run(Blueprint(Intro, End, *map(trace.state, others))))
    (new := Blueprint(Offer, End)).add_transition(Offer, End, on=DONE)
    load(data, new, Intro="Offer").update(0)
    assert trace.take() == expected


@pytest.mark.parametrize("ask_is", ["active", "history", "requested"])
def test_enter_arguments_that_were_for_the_removed_state_are_dropped(trace, ask_is):
    Roam, Talk = trace.states("Roam Talk", "")
    Greet = trace.state("Greet", "", can_leave=lambda self, fsm: "free" in fsm.blackboard)
    Ask = trace.state("Ask", "on_enter")
    Nod = trace.state("Nod", "", on_enter=lambda self, fsm: trace.add("Nod.enter"))
    old = trace.run(nested(Talk, Roam, parents=[Talk], child=Blueprint(Greet, Ask, Nod)))
    (old.request_state if ask_is == "requested" else old.change_state)(Ask, "rats")
    if ask_is == "history":
        old.change_state(Roam)
    trace.take()

    new = nested(Talk, Roam, parents=[Talk], child=Blueprint(Greet, Nod))
    fsm = load(snapshot(old), new, Ask="Nod")
    fsm.blackboard["free"] = True
    fsm.update(0) if ask_is == "requested" else fsm.change_state(Talk)
    assert trace.take() == ["Nod.enter"]


def test_dropping_an_active_state_is_refused_with_the_states_that_could_take_its_place(trace):
    Fish, Town = trace.states("Fish Town", HOOKS)
    data = snapshot(trace.run(Blueprint(Fish, Town)))
    with refused("'Fish', which `renamed` drops", "the machine has Town", error=SnapshotError):
        load(data, Blueprint(Town), Fish=None)
