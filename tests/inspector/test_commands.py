from gameframework import Blueprint, FsmState, GameFrameworkModule

from .rig import Guard, Idle, Walk


class Counter(GameFrameworkModule):
    priority = 1_000_000
    frames = 0

    def update(self, dt, real_dt):
        self.frames += 1


def test_a_pause_holds_every_other_module_and_a_step_gives_each_one_frame(rig):
    counter, fsm = rig.game.get_module(Counter), rig.manager.spawn(Guard(), Idle())
    rig.command("pause")
    before = counter.frames
    rig.game.update(1.0)
    assert (counter.frames, fsm.current_state_time) == (before, 0.0)
    rig.command("step")
    rig.command("step")
    rig.game.update(1.0)
    assert (counter.frames, fsm.current_state_time) == (before + 2, 0.0)
    rig.command("resume")
    rig.game.update(1.0)
    assert fsm.current_state_time == 1.0


def test_a_paused_game_goes_on_once_its_page_has_gone(rig):
    counter = rig.game.get_module(Counter)
    rig.command("pause")
    before = counter.frames
    rig.run_until(lambda: counter.frames > before)
    assert rig.get("machine")["paused"] is False


def test_forcing_reaches_a_nested_state_even_while_paused_and_is_named_in_the_timeline(rig):
    class Combat(FsmState[Guard]): ...

    plan = Blueprint(Idle, Combat)
    plan.nest(Combat, Blueprint(Idle, Walk), Blueprint(Idle, Walk))
    fsm = rig.manager.spawn(Guard(), plan)
    rig.command("pause")
    assert rig.force(fsm, "Combat/Walk").status == 200
    assert [child.current_state_name for child in fsm.children] == ["Walk", "Idle"]
    assert {entry["kind"] for entry in rig.read(fsm)["timeline"]} == {"forced"}


def test_forcing_starts_a_stopped_machine(rig):
    fsm = rig.manager.spawn(Guard(), Idle(), Walk(), start=False)
    rig.force(fsm, "Walk")
    assert fsm.is_in(Walk)


def test_a_state_that_needs_arguments_cannot_be_forced(rig):
    class Chase(FsmState[Guard]):
        def on_enter(self, fsm, target): ...

    fsm = rig.manager.spawn(Guard(), Idle(), Chase())
    assert "cannot enter Chase" in rig.force(fsm, "Chase").text
    assert fsm.is_in(Idle)


def test_a_hook_that_raises_when_forced_is_reported_and_the_game_goes_on(rig, caplog):
    class Faulty(FsmState[Guard]):
        def on_enter(self, fsm):
            raise ValueError("no sword")

    response = rig.force(rig.manager.spawn(Guard(), Idle(), Faulty()), "Faulty")
    assert (response.status, response.text) == (
        409,
        "Forcing Faulty raised ValueError('no sword').",
    )
    assert "ValueError: no sword" in caplog.text


def test_a_choice_made_before_an_edit_is_refused(rig):
    fsm = rig.manager.spawn(Guard(), Idle())
    seen = rig.read(fsm)
    fsm.add_state(Walk())
    assert rig.command("force", id=seen["id"], chart=seen["chart"], state=1).status == 409
    assert fsm.is_in(Idle)
