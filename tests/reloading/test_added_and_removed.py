"""States and children that an edit adds, renames or removes."""

import copy

import pytest

from gameframework import Fsm, FsmManager
from gameframework.saving import restore, snapshot
from tests.support import Boom, refused, stack_of

from .project import Owner

STATES = "".join(
    f"class {name}(Recorded): pass\n"
    for name in ("Idle", "Chase", "Stun", "Combat", "Melee", "Ranged", "Shout")
)
FLAT = STATES + "GUARD = Blueprint(Idle, Chase, Stun)\n"
NEST = "GUARD.nest(Combat, Blueprint(Melee, Ranged), history=True)\n"
NESTED = STATES + "GUARD = Blueprint(Idle, Combat, Stun)\n" + NEST


def active(fsm):
    return " ".join(type(state).__name__ for state in fsm.active_states())


def test_an_added_state_is_initialised_and_can_be_entered(project, host):
    enemy = project.load(FLAT)
    host.start(enemy.GUARD)
    project.reload("(Idle, C", "(Shout, Idle, C", "", "GUARD.add_transition(Idle, Shout, after=0)")
    assert host.take() == ["Shout.init"]
    assert host.run() == ["Idle.leave", "Shout.enter"]


def test_a_removed_state_that_is_not_in_use_is_only_destroyed(project, host):
    enemy = project.load(FLAT)
    fsm = host.start(enemy.GUARD)
    fsm.add_transition(enemy.Idle, enemy.Chase, on="go")
    project.reload("Idle, Chase,", "Idle,")
    assert host.take() == ["Chase.destroy"]
    assert not fsm.has_state(enemy.Chase)
    assert not fsm.send("go")


@pytest.mark.parametrize("is_covered", [False, True])
def test_a_machine_leaves_a_removed_state_for_its_default(project, host, is_covered):
    enemy = project.load(FLAT)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Chase)
    if is_covered:
        fsm.push_state(enemy.Stun)
    host.run(30)
    changes = []
    fsm.observe(changes.append)
    project.reload("Idle, Chase,", "Idle,", "class Chase(Recorded): pass", "")
    left = ["Stun.leave"] * is_covered
    assert host.take() == [*left, "Chase.leave", "Idle.enter", "Chase.destroy"]
    assert (stack_of(fsm), [each.target for each in changes]) == ("Idle", [enemy.Idle])


def test_an_active_default_state_is_renamed(project, host):
    fsm = host.start(project.load(FLAT).GUARD)
    project.reload("Idle", "Wait")
    assert host.take() == ["Wait.init", "Idle.leave", "Wait.enter", "Idle.destroy"]
    assert fsm.state_count == 3


def test_a_renamed_class_that_keeps_its_state_name_is_the_same_state(project, host):
    fsm = host.start(project.load(FLAT).GUARD)
    state = fsm.current_state
    project.reload("Idle", "Wait", "Wait(Recorded): pass", "Wait(Recorded): state_name = 'Idle'")
    assert host.take() == []
    assert (fsm.current_state, type(state)) == (state, project.module("enemy").Wait)


RENAME = "class Chase(Recorded): pass", "class Hunt(Recorded): state_name = 'Chase'\nChase = Hunt"


@pytest.mark.parametrize("decorator", ["", "@dataclass\n", "@dataclass(slots=True)\n"])
def test_such_a_class_stays_the_same_for_instances_and_importers(project, host, decorator):
    enemy = project.load(FLAT.replace("class Chase", f"{decorator}class Chase"))
    hud = project.load("from .enemy import Chase", "hud")
    fsm = host.start(enemy.Idle(), enemy.Chase())
    project.reload(*RENAME)
    fsm.change_state(enemy.Hunt)
    assert host.take() == ["Idle.leave", "Hunt.enter"]
    assert (hud.Chase, fsm.current_state_name) == (enemy.Hunt, "Chase")


def test_a_failed_reload_gives_a_renamed_class_its_name_back(project):
    chase = project.load(FLAT).Chase
    with pytest.raises(ZeroDivisionError):
        project.reload(*RENAME, "", "1 / 0")
    assert (chase.__name__, chase.__qualname__) == ("Chase", "Chase")


def test_a_new_class_with_the_state_name_of_one_that_remains_is_another_class(project):
    chase = (enemy := project.load(FLAT)).Chase
    project.reload("class Idle", "class Hunt(Recorded): state_name = 'Chase'\nclass Idle")
    assert (enemy.Chase is chase, enemy.Hunt is chase) == (True, False)


@pytest.mark.parametrize("binding", ["Chase = make_state('Chase')", "from .common import Chase"])
def test_a_state_whose_name_is_bound_in_another_way_is_not_taken_as_renamed(project, binding):
    project.load("class Chase(Recorded): pass", "common")
    chase = (enemy := project.load(FLAT)).Chase
    project.reload(RENAME[0], f"class Hunt(Recorded): state_name = 'Chase'\n{binding}")
    assert enemy.Hunt not in (chase, enemy.Chase)


def test_a_class_that_is_no_state_is_not_taken_as_renamed(project):
    row = (enemy := project.load("class Row: state_name = 'x'")).Row
    project.reload("Row", "Label")
    assert enemy.Label is not row


def test_a_renamed_batch_state_keeps_its_methods_and_inner_classes(project):
    pytest.importorskip("numpy")
    enemy = project.load("""
        from gameframework.batch import BatchState
        class Rest(BatchState):
            class Mood(Enum): CALM = 1
            def speed(self): return 1
    """)
    speed, calm = (state := enemy.Rest()).speed, enemy.Rest.Mood.CALM
    project.reload("Rest(BatchState):", "Nap(BatchState):\n    state_name = 'Rest'", "n 1", "n 2")
    assert (type(state), speed(), calm) == (enemy.Nap, 2, enemy.Nap.Mood.CALM)


def test_requests_and_fades_forget_a_removed_state(project, host):
    lock = "class Stun(Recorded):\n    def can_leave(self, fsm): return fsm.owner.hp < 5"
    enemy = project.load(FLAT.replace("class Stun(Recorded): pass", lock))
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Chase)
    fsm.fade_time = 1
    fsm.change_state(enemy.Stun)
    fsm.request_state(enemy.Chase)
    host.run(2)
    project.reload("Idle, Chase,", "Idle,")
    assert (fsm.pending_state, fsm.weight(enemy.Stun)) == (None, 1.0)
    restore(fsm, snapshot(fsm))


@pytest.mark.parametrize(
    ("edit", "resumed"), [(("Melee, Ranged", "Melee"), "Melee"), ((), "Ranged")]
)
def test_history_forgets_only_a_removed_state(project, host, edit, resumed):
    enemy = project.load(NESTED)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Ranged)
    fsm.change_state(enemy.Idle)
    project.reload(*edit)
    fsm.change_state(enemy.Combat)
    assert active(fsm) == f"Combat {resumed}"


NEEDY = "Ranged(Recorded): pass", "Ranged(Recorded):\n    def on_enter(self, fsm, prey): pass"


@pytest.mark.parametrize("is_restored", [False, True])
@pytest.mark.parametrize("gained", ["history", "parameter"])
def test_history_skips_a_state_whose_arguments_it_never_had(project, host, gained, is_restored):
    source, arguments, edit = NESTED, (), NEEDY
    if gained == "history":
        source = NESTED.replace(*NEEDY).replace("=True", "=False")
        arguments, edit = ("deer",), ("=False", "=True")
    enemy = project.load(source)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Ranged, *arguments)
    data = snapshot(fsm)
    project.reload(*edit)
    if is_restored:
        restore(fsm, data)
    fsm.change_state(enemy.Idle)
    fsm.change_state(enemy.Combat)
    assert active(fsm) == "Combat Melee"


def test_a_child_leaves_a_removed_state_and_its_parent_stays(project, host):
    enemy = project.load(NESTED)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Ranged)
    children = fsm.children
    host.run(30)
    project.reload("Melee, Ranged", "Melee")
    assert host.take() == ["Ranged.leave", "Melee.enter", "Ranged.destroy"]
    assert (fsm.children, fsm.current_state_time) == (children, 3.0)


def test_a_child_under_a_covered_state_starts_again_at_the_pop(project, host):
    enemy = project.load(NESTED)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Ranged)
    fsm.push_state(enemy.Stun)
    host.take()
    project.reload("Melee, Ranged", "Melee")
    assert host.run(30) == ["Ranged.leave", "Ranged.destroy"]
    fsm.pop_state()
    assert host.take() == ["Stun.leave", "Melee.enter"]


def test_children_that_an_active_state_gains_start_at_its_next_update(project, host):
    enemy = project.load(NESTED.replace(NEST, ""))
    host.start(enemy.GUARD).change_state(enemy.Combat)
    host.run(30)
    project.reload("", NEST)
    assert host.take() == ["Melee.init", "Ranged.init"]
    assert host.run() == ["Melee.enter"]


def test_children_that_a_state_loses_are_left_and_destroyed(project, host):
    enemy = project.load(NESTED)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Combat)
    (child,) = fsm.children
    host.run(30)
    project.reload(NEST, "")
    assert host.run() == ["Melee.leave", "Melee.destroy", "Ranged.destroy"]
    assert (child.is_destroyed, active(fsm)) == (True, "Combat")


def test_a_parallel_child_keeps_its_place_when_another_is_put_before_it(project, host):
    enemy = project.load(NESTED)
    fsm = host.start(enemy.GUARD)
    fsm.change_state(enemy.Ranged)
    host.take()
    edit = "Combat, Blueprint(M", "Combat, Blueprint(Shout), Blueprint(M"
    project.reload(*edit)
    assert host.run() == ["Shout.init", "Shout.enter"]
    project.reload(*edit[::-1])
    assert host.run() == ["Shout.leave", "Shout.destroy"]
    assert active(fsm) == "Combat Ranged"


def test_a_removed_parent_takes_its_children_along(project, host):
    enemy = project.load(NESTED)
    host.start(enemy.GUARD).change_state(enemy.Ranged)
    host.take()
    project.reload(NEST, "", "Idle, Combat", "Idle")
    assert host.take() == [
        *("Ranged.leave", "Combat.leave", "Idle.enter"),
        *("Combat.destroy", "Melee.destroy", "Ranged.destroy"),
    ]


def test_a_state_that_is_named_by_its_base_class_is_renamed(project, host):
    family = "class Move(Recorded): pass\nclass Chase(Move): pass"
    source = FLAT.replace("class Chase(Recorded): pass", family)
    enemy = project.load(source + "GUARD.add_transition(Idle, Move, after=0)")
    host.start(enemy.GUARD)
    host.run()
    project.reload("Chase", "Hunt")
    assert host.take() == ["Hunt.init", "Chase.leave", "Idle.enter", "Chase.destroy"]
    assert host.run() == ["Idle.leave", "Hunt.enter"]


def test_an_edit_that_a_new_states_on_init_makes_is_kept(project, host):
    enemy = project.load(FLAT)
    fsm = host.start(enemy.GUARD)
    hook = "\n    def on_init(self, fsm): fsm.add_transition(Wait, Chase, on='go')"
    project.reload("Idle", "Wait", "Wait(Recorded): pass", f"Wait(Recorded):{hook}")
    assert fsm.send("go")
    assert host.take() == ["Idle.leave", "Wait.enter", "Idle.destroy", "Wait.leave", "Chase.enter"]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("destroy()", ["Idle.leave", "Idle.destroy", "Chase.destroy", "Stun.destroy"]),
        ("remove_state(Shout)", []),
    ],
)
def test_a_new_state_that_is_lost_before_its_on_init_gets_no_hook(project, call, expected):
    enemy, manager = project.load(FLAT), FsmManager()
    first, second = (manager.spawn(Owner(), enemy.GUARD) for _ in range(2))
    first.owner.other, owner = second, second.owner
    owner.take()
    hook = f"""
    def on_init(self, fsm):
        fsm.owner.log.append("Shout.init")
        fsm.owner.other.{call}"""
    project.reload("Stun)", "Stun, Shout)", "Shout(Recorded): pass", f"Shout(Recorded):{hook}")
    assert owner.take() == expected


@pytest.mark.parametrize("is_managed", [False, True])
def test_a_new_state_that_another_machine_enters_gets_its_on_init_first(project, is_managed):
    enemy, manager = project.load(FLAT), FsmManager()
    first, second = (Fsm(Owner(), enemy.GUARD) for _ in range(2))
    for fsm in first, second:
        (manager.adopt(fsm) if is_managed else fsm).start()
    first.owner.other, second.owner.other = second, None
    second.owner.take()
    hook = """
    def on_init(self, fsm):
        fsm.owner.log.append("Shout.init")
        if fsm.owner.other:
            fsm.owner.other.change_state(Shout)"""
    project.reload("Stun)", "Stun, Shout)", "Shout(Recorded): pass", f"Shout(Recorded):{hook}")
    assert second.owner.take() == ["Idle.leave", "Shout.init", "Shout.enter"]


@pytest.mark.parametrize("call", [copy.deepcopy, snapshot, "reload"])
def test_a_machine_that_has_yet_to_lose_a_state_is_not_saved_or_reloaded(project, call):
    enemy, manager = project.load(FLAT), FsmManager()
    first, second = (manager.spawn(Owner(), enemy.GUARD) for _ in range(2))
    first.change_state(enemy.Chase)
    first.observe(lambda change: 1 / 0)
    tries = []

    def try_it(fsm, error):
        with refused("reload"):
            project.reload() if call == "reload" else call(second)
        tries.append(fsm)

    manager.error_handler = try_it
    project.reload("Idle, Chase,", "Idle,")
    assert (tries, copy.deepcopy(second).state_count) == ([first], 2)


BROKEN_DEFAULT = (
    *("Idle", "Wait", "Wait(Recorded): pass"),
    "Wait(Recorded):\n    def on_enter(self, fsm): raise fsm.owner.error",
)


def test_a_hooks_error_comes_after_every_machine_has_moved(project):
    enemy, manager = project.load(FLAT), FsmManager()
    machines = [manager.spawn(Owner(), enemy.GUARD) for _ in range(2)]
    for fsm in machines:
        fsm.owner.error = Boom()
    with pytest.RaisesGroup(Boom, Boom):
        project.reload(*BROKEN_DEFAULT)
    assert [(fsm.current_state_name, fsm.state_count) for fsm in machines] == [("Wait", 3)] * 2


def test_a_hooks_error_goes_to_the_error_handler(project):
    enemy, manager, handled = project.load(FLAT), FsmManager(), []
    manager.error_handler = lambda fsm, error: handled.append((fsm, error))
    fsm = manager.spawn(Owner(), enemy.GUARD)
    fsm.owner.error = Boom()
    project.reload(*BROKEN_DEFAULT)
    assert handled == [(fsm, fsm.owner.error)]


def test_a_removed_states_hook_may_destroy_its_machine(project, host):
    hook = "class Chase(Recorded):\n    def on_leave(self, fsm, is_shutdown): fsm.destroy()"
    enemy = project.load(FLAT.replace("class Chase(Recorded): pass", hook))
    host.start(enemy.GUARD).change_state(enemy.Chase)
    host.take()
    project.reload("Idle, Chase,", "Idle,")
    assert host.take() == ["Idle.destroy", "Stun.destroy", "Chase.destroy"]


def test_a_machine_that_goes_straight_back_keeps_the_state_until_the_next_reload(project):
    hook = "class Idle(Recorded):\n    def on_enter(self, fsm): fsm.change_state(Chase)"
    enemy = project.load(FLAT.replace("class Idle(Recorded): pass", hook))
    fsm = Fsm(Owner(), enemy.GUARD)
    fsm.start()
    with refused("went back to a state that has been removed"):
        project.reload("Idle, Chase,", "Idle,")
    assert active(fsm) == "Chase"
    project.reload("change_state(Chase)", "change_state(Stun)")
    assert (active(fsm), fsm.state_count) == ("Stun", 2)
