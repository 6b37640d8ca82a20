"""The real Mermaid, in a real browser. `.ci/run` has the npm command that installs it."""

from itertools import pairwise

import pytest

from gameframework import Blueprint, Fsm, make_state
from gameframework.diagram import to_mermaid
from samples import boss, duel
from tests.diagram.support import AWKWARD_NAMES, awkward_blueprint
from tests.requirements import need_file, need_module, need_program
from tests.support import ROOT

RENDER = "async text => { document.body.innerHTML = (await mermaid.render('m', text)).svg }"


@pytest.fixture(scope="module")
def render():
    need_module("playwright")
    chromium = need_program("chromium")
    mermaid = need_file(ROOT / "node_modules/mermaid/dist/mermaid.min.js")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        page = browser.new_page()
        page.add_script_tag(path=mermaid)

        def render(subject):
            page.evaluate(RENDER, to_mermaid(subject))
            return page

        yield render


def texts(page, selector):
    return sorted(filter(None, map(str.strip, page.locator(selector).all_text_contents())))


def test_awkward_names_come_out_as_they_went_in(render):
    page = render(awkward_blueprint())

    assert texts(page, ".node.state") == sorted([*AWKWARD_NAMES, "graph"])
    assert texts(page, ".cluster-label") == ['<b>"end"</b>']
    assert texts(page, "g.edgeLabel") == ["on '<i>\"|&'"] * len(AWKWARD_NAMES)
    assert page.locator("svg script, svg b, svg i").count() == 0


def test_a_running_machine_shows_its_regions_and_its_active_and_final_states(render):
    fsm = Fsm(boss.Boss(), boss.BOSS)
    fsm.start(boss.Swing)

    page = render(fsm)

    assert texts(page, ".active") == ["Duel (history)", "Stalk", "Swing"]
    assert texts(page, ".final") == ["Dead", "Spent"]
    assert page.locator(".cluster.region").count() == 2


def test_a_call_is_drawn_in_another_style(render):
    page = render(duel.BRUTE)

    assert page.locator(".edge-pattern-solid").count() == 5
    assert page.locator(".edge-pattern-dotted").count() == 1


def test_a_page_sets_how_many_edges_mermaid_takes(render):
    states = [make_state(f"S{number}") for number in range(501)]
    blueprint = Blueprint(*states)
    for source, target in pairwise(states):  # and one edge points to the default state
        blueprint.add_transition(source, target, after=1)
    parse = """([text, maxEdges]) => {
        mermaid.initialize({maxEdges})
        return mermaid.parse(text).then(() => 'parsed', error => error.message)
    }"""

    page, text = render(duel.BRUTE), to_mermaid(blueprint)

    assert "Edge limit exceeded" in page.evaluate(parse, [text, 500])
    assert page.evaluate(parse, [text, 501]) == "parsed"
