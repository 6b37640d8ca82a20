"""Files that use libraries whose classes or functions are not what they seem."""

import pytest

from gameframework import Fsm

from .project import Owner


def test_a_pydantic_model_goes_on_making_and_accepting_the_class_that_the_game_has(project):
    pytest.importorskip("pydantic")
    enemy = project.load("""
        from pydantic import BaseModel

        class Stats(BaseModel):
            last: "Hit | None" = None

        class Hit(BaseModel):
            damage: int = 1

        class Idle(Recorded): ...
        class Hurt(Recorded): ...
        ENEMY = Blueprint(Idle, Hurt)
        ENEMY.add_transition(Idle, Hurt, on=Hit)
    """)
    (fsm := Fsm(Owner(), enemy.ENEMY)).start()
    fsm.owner.take()
    project.reload("= 1", "= 2")
    fsm.send(hit := enemy.Hit.model_validate_json("{}"))
    assert fsm.owner.take() == ["Idle.leave", "Hurt.enter"]
    assert enemy.Stats(last=hit).last == enemy.Hit(damage=2)


def test_a_hook_with_a_wrapt_decorator_is_reloaded(project):
    pytest.importorskip("wrapt")
    enemy = project.load("""
        import wrapt

        @wrapt.decorator
        def traced(wrapped, instance, args, kwargs):
            return wrapped(*args, **kwargs)

        class Idle(FsmState):
            @traced
            def on_update(self, fsm, dt, real_dt):
                fsm.owner.log.append("old")
    """)
    (fsm := Fsm(Owner(), enemy.Idle())).start()
    project.reload('"old"', '"new"')
    fsm.update(1.0)
    assert fsm.owner.take() == ["new"]


@pytest.mark.parametrize(
    ("before", "after"), [("@traced", "@traced"), ("@traced", "# bare"), ("# bare", "@traced")]
)
@pytest.mark.parametrize("base", ["FsmState", "Base"])
def test_a_class_with_a_wrapt_decorator_is_reloaded(project, before, after, base):
    pytest.importorskip("wrapt")
    source = """
        import wrapt

        @wrapt.decorator
        def traced(wrapped, instance, args, kwargs):
            return wrapped(*args, **kwargs)

        class Base(FsmState): ...

        {}
        class Idle({}):
            def on_update(self, fsm, dt, real_dt): fsm.owner.log.append("{}")
    """
    enemy = project.load(source.format(before, "FsmState", "old"))
    (fsm := Fsm(Owner(), enemy.Idle())).start()
    project.edit(before, after)
    project.edit("Idle(FsmState)", f"Idle({base})")
    project.reload('"old"', '"new"')
    (later := Fsm(fsm.owner, enemy.Idle())).start()
    fsm.update(1.0)
    later.update(1.0)
    assert fsm.owner.take() == ["new", "new"]
    assert fsm.is_in(enemy.Idle)
