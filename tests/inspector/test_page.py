"""The page, in a real browser."""

import os
import re
import signal
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest

from gameframework import ANY, Blueprint, FsmState, Timer, make_state
from tests.programs import HEADLESS
from tests.requirements import need_module, need_program
from tests.support import ROOT

from .browser import expect, row, run_in_firefox
from .rig import Guard, Idle, Walk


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
        expect(page.locator("#states option")).to_have_count(4)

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
        expect(page.locator("#levels")).to_contain_text("when is_near_hero(SIGHT)")
        page.get_by_role("button", name="Fit").click()
        expect(page.locator("#diagram svg")).not_to_have_css("max-height", "none")
        page.select_option("#states", label="Stunned")
        page.click("#force")
        expect(page.locator("#diagram .active")).to_have_text("Stunned")


def test_names_and_values_stay_text(rig, page):
    markup = '<img src=x onerror=alert(1)><script>alert(1)</script> "守卫"'
    fsm = rig.manager.create_fsm(type(markup, (), {})(), make_state(markup)(), name=markup)
    fsm.set_data(markup, markup)
    fsm.add_transition(ANY, fsm.default_state, on=make_state(markup))
    fsm.timers.start(Timer(markup, 99.0))
    rig.game.update(0.0)
    fsm.start()
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "script").click()
        for part in "counts", "rows", "name", "levels", "objects", "timeline", "diagram", "timers":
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


@dataclass
class Knight:
    is_swinging: bool = True
    hp: int = 3
    bag: list = field(default_factory=lambda: ["rope"])


@dataclass
class Hit:
    damage: int


class Swing(FsmState[Knight]):
    def can_leave(self, fsm):
        return not fsm.owner.is_swinging

    def on_update(self, fsm, dt, real_dt):
        if fsm.owner.hp <= 0:
            fsm.change_state(Idle)


class Flee(FsmState[Knight]):
    def on_enter(self, fsm, speed: float):
        self.speed = speed


RELOAD = Timer("reload", 99.0)
KNIGHT = Blueprint(Swing, Idle, Walk, Flee)
KNIGHT.add_transition(Swing, Walk, on=Hit, defer=True, cooldown=RELOAD)


def test_a_stuck_machine_is_explained_and_freed(rig, page):
    fsm = rig.manager.spawn(knight := Knight(), KNIGHT)
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Knight").click()
        expect(page.locator(".calls")).to_contain_text(
            "Idle if hp <= 0In on_update, at test_page.py:"
        )

        damage = page.get_by_label("damage")
        damage.fill("1 + 1")
        damage.press("Enter")
        expect(page.locator("label", has=damage)).to_contain_text("Give a whole number")
        damage.fill("2")
        damage.press("Enter")
        expect(page.locator(".reasons")).to_contain_text(
            re.compile(
                r"Hit\(damage=2\) came in frame .*, but Swing.can_leave refused, so it is def"
            )
        )
        expect(page.locator("#machine .wrong:visible")).to_have_count(0)

        page.get_by_title("Edit is_swinging").click()
        page.get_by_label("New value of is_swinging").select_option("False")
        page.get_by_role("button", name="Set", exact=True).click()
        expect(page.locator("#diagram .active")).to_have_text("Walk")
        expect(page.locator("#timeline")).to_contain_text("set Knight.is_swinging to False")

        page.locator("#timers").get_by_role("button", name="Cancel").click()
        expect(page.locator("#timers")).to_contain_text("not running")
        page.get_by_label("Seconds for reload").fill("50")
        page.locator("#timers").get_by_role("button", name="Start").click()
        expect(page.locator("#timeline")).to_contain_text("start the timer reload, for 50 s")
        expect(page.locator("#timers")).to_contain_text("to go")
        expect(page.get_by_label("Seconds for reload")).to_have_attribute("placeholder", "99 s")

        page.select_option("#states", label="Flee")
        page.get_by_label("speed").fill("2.5")
        page.click("#force")
        expect(page.locator("#objects")).to_contain_text("speed2.5")
    assert (fsm.current_state, knight) == (fsm.get_state(Flee), Knight(is_swinging=False))


def test_an_editor_keeps_what_is_typed_while_the_game_runs_and_closes_for_another_machine(
    rig, page
):
    first, second = (rig.manager.spawn(Knight(), KNIGHT) for _ in range(2))
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Knight.#1").click()
        page.get_by_role("button", name="bag").click()
        page.get_by_title("Edit 0").click()
        page.keyboard.type("ladder")
        first.blackboard["above"] = "it moves the rows down"
        expect(page.locator("#objects")).to_contain_text("it moves the rows down")
        page.keyboard.press("Enter")
        expect(page.get_by_title("Edit 0")).to_have_text("'ladder'")

        page.get_by_title("Edit hp").click()
        page.keyboard.type("many")
        page.keyboard.press("Enter")
        expect(page.locator(".editor")).to_contain_text("Give a whole number")
        row(page, "Knight.#2").click()
        expect(page.locator("#name")).to_have_text("Knight.#2")
        expect(page.locator(".editor")).to_have_count(0)
    assert (first.owner, second.owner) == (Knight(bag=["ladder"]), Knight())


def test_an_event_that_is_being_filled_in_is_not_swapped_for_another(rig, page):
    fsm = rig.manager.spawn(Knight(), KNIGHT)
    fsm.add_transition(Idle, Flee, on="panic", pass_event=True)
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Knight").click()
        page.get_by_label("damage").fill("2")
    fsm.change_state(Idle)
    with rig.running():
        expect(page.locator("#events option")).to_have_text(["'panic'", "Hit"])
        page.click("#send")
        expect(page.locator("#send-form")).to_contain_text("no longer listens")
    assert fsm.is_in(Idle)


def test_a_read_only_page_offers_no_command(make_rig, page):
    rig = make_rig(read_only=True)
    rig.manager.spawn(Knight(), KNIGHT)
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Knight").click()
        expect(page.locator("#objects")).to_contain_text("is_swingingTrue")
        expect(page.locator("#read-only")).to_be_visible()
        buttons = page.locator(":is(header, main) button:visible")
        expect(buttons).to_have_text(["bag", "Fit"])


def test_an_error_goes_with_the_next_command(rig, page):
    page.goto(rig.inspector.url)
    with rig.running():
        expect(page.locator("#link")).to_have_text("Live")
    page.keyboard.press("p")
    expect(page.locator("#problem")).to_contain_text("ran no frame in time")
    with rig.running():
        page.click("#pause")
        expect(page.locator("#link")).to_have_text("Paused")
        assert page.locator("#problem").is_hidden()


def test_a_game_with_only_a_batch_says_so(rig, page):
    from gameframework.batch import BatchManager, BatchState, FsmBatch

    class Graze(BatchState): ...

    rig.game.get_module(BatchManager).add(FsmBatch(Guard(), Graze(), capacity=9)).spawn(5)
    with rig.running():
        page.goto(rig.inspector.url)
        expect(page.locator("#rows")).to_contain_text("only batches")


LINES = """element => {
  const lines = new Map(), range = new Range();
  for (const text of element.childNodes) {
    for (let at = 0; at < text.length; at++) {
      range.setStart(text, at);
      range.setEnd(text, at + 1);
      const { top } = range.getBoundingClientRect();
      lines.set(top, (lines.get(top) ?? "") + text.data[at]);
    }
  }
  return [...lines.values()];
}"""


@pytest.mark.parametrize("width", [600, 1280, 1600])
def test_labels_stay_readable_and_long_names_push_nothing_out_of_view(rig, page, width):
    from samples.boss import BOSS, Boss

    long = [make_state(f"WaitingForThe{name}ToFinishItsVeryLongAnimation") for name in ("A", "B")]
    fsm = rig.manager.spawn(Guard(), Blueprint(*long, fade_time=99.0))
    rig.manager.spawn(Boss(), BOSS)
    rig.game.update(0.0)
    fsm.change_state(long[1])
    page.set_viewport_size({"width": width, "height": 800})
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Boss").click()
        label = page.locator("#diagram .edge text").first
        assert label.evaluate("text => text.getAttribute('font-size') * text.getCTM().a") >= 11
        row(page, "Guard").click()
        for part in page.locator("td.cause"), page.locator(".weight").first:
            box = part.bounding_box()
            assert box["x"] + box["width"] <= width
        for part in ".current h3", ".weight span", "#counts .chip span:has-text('TheB')":
            lines = page.locator(part).first.evaluate(LINES)
            assert {line[0].isupper() for line in lines} == {True}, lines
        bar = page.locator("#pause").bounding_box(), page.locator("#step").bounding_box()
        assert bar[0]["y"] == bar[1]["y"]
        for part in "html", "main", "#timeline", "#counts", ".weight span >> nth=0":
            assert page.locator(part).evaluate("each => each.scrollWidth <= each.clientWidth")


WINDOW = """
import sys, pygame
from gameframework import FsmManager, FsmState, GameFramework
from gameframework.engines.pygame import frames
from gameframework.inspector import Inspector

class Roll(FsmState[object]):
    x = 0
    def on_update(self, fsm, dt, real_dt):
        self.x += 1

pygame.display.init()
screen = pygame.display.set_mode((200, 100))
with GameFramework() as game:
    game.add_module(Inspector())
    fsm = game.get_module(FsmManager).spawn(screen, Roll())
    fsm.set_data("driver", pygame.display.get_driver())
    for drawn, _ in enumerate(frames(game, read_input=pygame.event.pump)):
        screen.fill("black")
        pygame.draw.circle(screen, "white", (fsm.current_state.x % 200, 50), 9)
        pygame.display.flip()
        fsm.set_data("drawn", drawn)
        if fsm.current_state.x < 0:
            break
"""


def test_a_pause_stops_a_real_pygame_game_while_its_window_goes_on_drawing(page):
    need_module("pygame")
    command = [need_program("xvfb-run"), "--auto-servernum", sys.executable, "-c", WINDOW]
    environment = os.environ | HEADLESS | {"SDL_VIDEODRIVER": "x11"}
    options = {"cwd": ROOT, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            page.goto(process.stdout.readline().removeprefix("Inspector: ").strip())
            row(page, "Surface").click()
            expect(page.get_by_title("Edit driver")).to_have_text("'x11'")
            page.keyboard.press("p")
            expect(page.locator("#link")).to_have_text("Paused")
            x, drawn = page.get_by_title("Edit x"), page.get_by_title("Edit drawn")
            for _ in range(2):
                expect(drawn).not_to_have_text(drawn.inner_text())
            held = int(x.inner_text())
            page.keyboard.press(".")
            expect(x).to_have_text(str(held + 1))
            expect(drawn).not_to_have_text(drawn.inner_text())
            assert x.inner_text() == str(held + 1)
            x.click()
            page.keyboard.type("-9")
            page.keyboard.press("Enter")
            assert process.wait(30) == 0
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)


IN_FIREFOX = """(async () => {
  const find = async (selector, text = "") => {
    for (;;) {
      const all = [...document.querySelectorAll(selector)];
      const found = all.find((each) => each.textContent.includes(text));
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  };
  (await find("[role=option]")).dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  (await find("#send-form input")).value = "2";
  (await find("#send")).click();
  const reason = (await find(".reason", "refused")).textContent;
  (await find("button.value", "True")).click();
  (await find(".editor select")).value = "False";
  (await find(".editor button", "Set")).click();
  await find("#diagram .active", "Walk");
  await find("#states option", "Flee");
  return reason;
})()"""


def test_the_page_works_in_firefox(rig, tmp_path):
    need_module("pygraphviz")
    fsm = rig.manager.spawn(Knight(), KNIGHT)
    with rig.running():
        reason, picture = run_in_firefox(tmp_path, rig.inspector.url, IN_FIREFOX)
    (tmp_path / "page.png").write_bytes(b64decode(picture))
    assert (reason, fsm.current_state_name) == ("Swing.can_leave refused.", "Walk")


def test_the_owners_repr_and_long_names_and_values_can_be_read(rig, page):
    class Miller:
        def __init__(self):
            self.where_the_player_was_last_seen_on_the_x_axis = "beyond the river, " * 4
            self.all_the_places_where_the_player_has_ever_been_seen = [1]

        def __repr__(self):
            return "<Miller of Oakford>"

    rig.manager.spawn(Miller(), Idle())
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "Miller").click()
        expect(page.locator("#objects h4")).to_contain_text("<Miller of Oakford>")
        expect(page.get_by_title("beyond the river, " * 4)).to_be_visible()
        for name in ".leaf", "#objects .open":
            assert page.locator(name).evaluate("name => name.scrollWidth <= name.clientWidth")
