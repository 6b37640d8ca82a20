import sys
from xml.etree import ElementTree

import pytest

from gameframework import Fsm
from gameframework.diagram import to_dot, to_svg
from samples import boss, duel, menus
from tests.diagram.support import AWKWARD_NAMES, awkward_blueprint
from tests.requirements import need_module

need_module("pygraphviz")


def groups(subject, kind):
    found = ElementTree.fromstring(to_svg(subject)).iterfind(".//{*}g")
    return [group for group in found if kind in group.get("class", "").split()]


def paths(subject, kind):
    return sorted(group.get("data-state") for group in groups(subject, kind))


def texts(subject, kind):
    return ["".join(group.itertext()).strip() for group in groups(subject, kind)]


def test_awkward_names_come_out_as_they_went_in():
    blueprint = awkward_blueprint()

    assert sorted(filter(None, texts(blueprint, "state"))) == sorted([*AWKWARD_NAMES, "graph"])
    assert texts(blueprint, "title") == ['<b>"end"</b>']
    assert texts(blueprint, "declared") == ["on '<i>\"|&'"] * len(AWKWARD_NAMES)
    assert "<script" not in to_svg(blueprint)


def test_graphviz_reads_nesting_and_regions_from_the_dot():
    from pygraphviz import AGraph

    def outline(graph):
        return [outline(each) for each in graph.subgraphs()]

    assert sorted(outline(AGraph(string=to_dot(boss.BOSS)))) == [[], [[], []]]


def test_active_states_are_marked_at_every_depth_and_ids_stay():
    fsm = Fsm(boss.Boss(), boss.BOSS)
    ids = [group.get("id") for group in groups(fsm, "state")]
    assert paths(fsm, "active") == []

    fsm.start(boss.Swing)

    assert paths(fsm, "active") == ["Duel", "Duel/Stalk", "Duel/Swing"]
    assert paths(fsm.children[0], "active") == paths(fsm, "active")
    assert paths(fsm, "final") == ["Dead", "Frenzy/Spent"]
    assert [group.get("id") for group in groups(fsm, "state")] == ids
    assert len(set(ids)) == 12

    fsm.destroy()
    assert paths(fsm, "active") == []


def test_a_covered_state_is_marked_as_such():
    fsm = Fsm("app", menus.SCREENS)
    fsm.start()
    fsm.send("options")

    assert (paths(fsm, "covered"), paths(fsm, "active")) == (["Title"], ["Options"])


def test_only_calls_are_dashed():
    def dashes(kind):
        return {g.find("{*}path").get("stroke-dasharray") for g in groups(duel.BRUTE, kind)}

    assert dashes("declared") == {None}
    assert dashes("call") == {"5,2"}


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)

    with pytest.raises(ModuleNotFoundError, match=r"gameframework\[diagram\]"):
        to_svg(boss.BOSS)
