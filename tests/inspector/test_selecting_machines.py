"""The page opens the machine that was meant, in a real browser."""

import re

from gameframework import FsmManager

from .browser import expect, row
from .rig import Guard, Idle, Walk


class World(FsmManager): ...


def test_enter_waits_for_the_list_and_opens_the_exact_name(rig, page):
    idle = Idle()
    for number in reversed(range(50_000)):
        rig.manager.create_fsm(rig, idle, name=f"orc{number}")
    rig.manager.paused = True
    with rig.running():
        page.goto(rig.inspector.url)
        expect(page.locator("#range")).to_contain_text("50,000 machines")
        page.keyboard.press("/")
        page.keyboard.type("orc12")
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_have_text("Rig.orc12")


def test_after_a_restart_or_a_reload_it_waits_for_the_machine_in_the_same_manager(make_rig, page):
    def start(**options):
        rig = make_rig(token="the-same-each-time", **options)
        rig.manager.create_fsm(Guard(), Idle(), name="boss").start()
        return rig, rig.game.get_module(World)

    rig, world = start()
    world.create_fsm(Guard(), Walk(), name="boss").start()
    with rig.running():
        page.goto(rig.inspector.url)
        row(page, "World").click()
        expect(page.locator("#manager")).to_have_text("World")
    rig.game.shutdown()

    rig, world = start(port=rig.address.port)
    with rig.running():
        expect(page.locator("#welcome")).to_contain_text("Waiting for Guard.boss (World).")
        page.reload()
        expect(row(page, "Guard.boss")).to_have_count(1)
        expect(page.locator("#welcome")).to_be_visible()
        expect(page.locator("#machine")).to_be_hidden()
    world.create_fsm(Guard(), Walk(), name="boss").start()
    with rig.running():
        expect(page.locator("#levels")).to_contain_text("Walk")
        expect(page.locator("#welcome")).to_be_hidden()


def test_the_arrows_go_on_from_a_machine_that_has_died_or_left_the_filter(rig, page):
    machines = [rig.manager.spawn(Guard(), Idle(), Walk()) for _ in range(8)]
    with rig.running():
        page.goto(rig.inspector.url)
        page.fill("#filter", "idle")
        row(page, "Guard.#4").click()
        expect(page.locator("#name")).to_have_text("Guard.#4")
    for leave, count, key, name in [
        (lambda: [machines[at].destroy() for at in (0, 3, 4)], 5, "ArrowDown", "Guard.#6"),
        (lambda: machines[5].change_state(Walk), 4, "ArrowDown", "Guard.#7"),
        (machines[6].destroy, 3, "ArrowUp", "Guard.#3"),
    ]:
        leave()
        with rig.running():
            expect(row(page, "Guard")).to_have_count(count)
            page.keyboard.press(key)
            expect(page.locator("#name")).to_have_text(name)


def test_the_page_keys_move_by_a_screen_and_then_to_the_next_page(rig, page):
    for _ in range(130):
        rig.manager.spawn(Guard(), Idle())
    with rig.running():
        page.goto(rig.inspector.url)
        first = page.locator("#rows [role=option]").first
        first.click()
        visible = int(
            page.locator("#rows").bounding_box()["height"] / first.bounding_box()["height"]
        )
        for key, number in ("PageDown", 1 + visible), ("PageUp", 1), ("End", 100):
            page.keyboard.press(key)
            expect(page.locator("#name")).to_have_text(f"Guard.#{number}")
        page.keyboard.press("PageDown")
        expect(page.locator("#range")).to_have_text(re.compile("^101.130 of 130"))
        for key, number in ("Home", 101), ("PageUp", 101), ("PageUp", 101 - visible):
            page.keyboard.press(key)
            expect(page.locator("#name")).to_have_text(f"Guard.#{number}")
