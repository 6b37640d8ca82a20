"""An open page follows a reload by itself."""

from gameframework.reloading import HotReload
from tests.reloading.project import Owner, project_in

from .browser import expect, row

ENEMY = """
    class Idle(FsmState): ...
    class Flee(FsmState): ...
    GUARD = Blueprint(Idle, Flee)
    GUARD.add_transition(Idle, Flee, when=lambda fsm: fsm.owner.hp < 5)
"""


def test_the_diagram_the_reasons_and_the_states_show_a_saved_file(rig, page, tmp_path):
    with project_in(tmp_path) as project:
        rig.manager.spawn(Owner(), project.load(ENEMY).GUARD)
        rig.game.add_module(HotReload())
        with rig.running():
            page.goto(rig.inspector.url)
            row(page, "Owner").click()
            expect(page.locator("#diagram")).to_contain_text("hp < 5")
            project.edit("Flee", "Hide", "hp < 5", "hp < 6")
            for part in "#diagram", "#levels":
                expect(page.locator(part)).to_contain_text("hp < 6")
            expect(page.locator("#states option")).to_have_text(["Idle", "Hide"])
            expect(page.locator("#diagram .active")).to_have_text("Idle")


def test_the_state_to_force_stays_chosen_when_another_is_added_before_it(rig, page, tmp_path):
    with project_in(tmp_path) as project:
        fsm = rig.manager.spawn(Owner(), project.load(ENEMY).GUARD)
        rig.game.add_module(HotReload())
        with rig.running():
            page.goto(rig.inspector.url)
            row(page, "Owner").click()
            page.select_option("#states", label="Flee")
            project.edit(
                "GUARD = Blueprint(Idle, ",
                "class Nap(FsmState): ...\nGUARD = Blueprint(Idle, Nap, ",
            )
            expect(page.locator("#states option")).to_have_text(["Idle", "Nap", "Flee"])
            page.click("#force")
            expect(page.locator("#timeline")).to_contain_text("forced")
        assert fsm.current_state_name == "Flee"
