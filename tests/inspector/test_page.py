"""The page, in a real browser."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from gameframework import make_state
from tests.programs import HEADLESS
from tests.requirements import need_module
from tests.support import ROOT

from .rig import Guard, Idle, Walk


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


@contextmanager
def sample(name):
    """Run a sample with --inspect, and give the address that it prints."""
    command = [sys.executable, "-m", f"samples.{name}", "--inspect"]
    options = {"cwd": ROOT, "env": os.environ | HEADLESS, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process.stdout.readline().removeprefix("Inspector: ").strip()
        finally:
            process.kill()


def row(page, name):
    return page.get_by_role("listbox").get_by_role("option", name=name)


def test_the_arena_can_be_paused_stepped_filtered_and_forced_by_keyboard(page):
    with sample("arena") as url:
        page.goto(url)
        expect(page.locator("#link")).to_have_text("Live")
        page.keyboard.press("p")
        expect(page.locator("#link")).to_have_text("Paused")
        frame = int(re.search(r"[\d,]+", page.inner_text("#clock"))[0].replace(",", ""))
        page.keyboard.press(".")
        expect(page.locator("#clock")).to_contain_text(f"frame {frame + 1:,} ")

        page.keyboard.press("/")
        page.keyboard.type("monster")
        expect(page.locator("#rows .name").first).to_contain_text("Monster")
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowDown")
        expect(page.locator("#name")).to_have_text(page.locator("#rows .name").nth(1).inner_text())
        expect(page.locator("#states [disabled]")).to_have_count(3)

        page.locator("#force").press("Enter")
        expect(page.locator("#timeline tbody tr").first).to_contain_text("from the inspector")
        expect(page.locator("#diagram .active")).to_have_text("Search")
        page.keyboard.press("p")
        expect(page.locator("#timeline")).to_contain_text("change_state at states.py:")
    expect(page.locator("#banner")).to_contain_text("connection to the game is lost")


def test_the_platformer_shows_its_world_and_why_an_enemy_stays(page):
    need_module("pygame")
    with sample("platformer") as url:
        page.goto(url)
        page.get_by_role("button", name=re.compile("^Patrol")).click()
        expect(row(page, "Hero")).to_have_count(0)
        row(page, "Enemy").first.click()
        expect(page.locator("#diagram .active")).to_have_text("Patrol")
        expect(page.locator("#levels")).to_contain_text("when fsm.owner.is_near_hero(SIGHT)")
        page.get_by_role("button", name="Full size").click()
        expect(page.locator("#diagram svg")).to_have_css("max-height", "none")
        page.select_option("#states", label="Stunned")
        page.click("#force")
        expect(page.locator("#diagram .active")).to_have_text("Stunned")


def test_names_and_values_stay_text(rig, page):
    markup = '<img src=x onerror=alert(1)><script>alert(1)</script> "守卫"'
    fsm = rig.manager.create_fsm(type(markup, (), {})(), make_state(markup)(), name=markup)
    fsm.set_data(markup, markup)
    rig.game.update(0.0)
    fsm.start()
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "script").click()
        for part in "counts", "rows", "name", "levels", "blackboard", "timeline", "diagram":
            expect(page.locator(f"#{part}")).to_contain_text(markup)
        expect(page.locator("#panes :is(img, script)")).to_have_count(0)


def test_the_page_says_what_became_of_the_game_and_comes_back_by_itself(make_rig, page):
    def start(**options):
        rig = make_rig(**{"token": "the-same-each-time"} | options)
        return rig, rig.manager.spawn(Guard(), Idle(), Walk())

    rig, fsm = start()
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Guard").click()
        expect(page.locator("#diagram .active")).to_have_text("Idle")
    expect(page.locator("#banner")).to_contain_text("running no frames")
    fsm.destroy()
    with rig.running():
        expect(page.locator("#notes")).to_have_text("destroyed")
        expect(page.locator("#force")).to_be_disabled()
    rig.game.shutdown()
    expect(page.locator("#link")).to_have_text("Ended")

    rig, fsm = start(port=rig.address.port)
    fsm.change_state(Walk)
    with rig.running():
        expect(page.locator("#diagram .active")).to_have_text("Walk")
        expect(page.locator("#banner")).to_be_hidden()
    rig.game.shutdown()

    start(port=rig.address.port, token=None)
    expect(page.locator("#banner")).to_contain_text("Another game runs here now")


def test_a_crowd_comes_by_the_page_and_says_how_it_is_recorded(rig, page):
    for _ in range(600):
        rig.manager.spawn(Guard(), Idle())
    with rig.running():
        page.goto(rig.inspector.url)
        page.get_by_role("button", name="Next page").click()
        expect(page.locator("#range")).to_contain_text("200 of 600 machines")
        row(page, "Guard.#101").click()
        expect(page.locator("#recording")).to_contain_text("only while a page is open")
        page.reload()
        expect(page.locator("#name")).to_have_text("Guard.#101")


def test_the_page_follows_the_colour_scheme(rig, page):
    page.goto(rig.inspector.url)
    for scheme, colour in ("light", "rgb(243, 245, 248)"), ("dark", "rgb(15, 19, 25)"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", colour)
