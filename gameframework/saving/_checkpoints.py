"""`checkpoint` and `rewind`."""

from __future__ import annotations

from functools import partial
from operator import attrgetter
from typing import Any, NoReturn, final

from .._definition.hooks import name_of
from .._errors import SnapshotError, call_collecting, raise_collected, show
from .._fsm import Fsm
from .._hosting.manager import adopter_of
from .._reloads import reload_count
from .._runtime.assembly import blackboard_of
from .._runtime.errors import label
from .._runtime.machine import NO_FEATURES, RELEASED, Machine, class_of
from .._runtime.rewinding import (
    close_scripts,
    discard,
    discard_children,
    renew_post_notice,
    scripts_under_way,
    set_tools,
    tools_of,
)
from .._runtime.tracing import report_rewind
from .._runtime.tree import all_machines
from ._contents import Step, flatten
from ._modules import capture_modules
from ._reaching import Search, tell
from ._scope import Scope, Subject, check_subject, missing_from, modules_of

_MAX_ROUNDS = 100  # of closing the scripts that other scripts start as they close


@final
class Checkpoint:
    """A moment that `rewind` can return to. `checkpoint` makes it, and it lives only in memory."""

    __slots__ = (
        "__weakref__", "_answers", "_edited", "_inner", "_machines", "_reloads", "_scope",
        "_steps", "_subject", "_who",
    )  # fmt: skip

    _subject: Subject
    _who: str
    _reloads: int
    _scope: Scope
    _machines: list[Machine]
    _edited: dict[Machine, list[Machine]]  # the trees that may have lost child machines
    _steps: list[Step]
    _answers: list[tuple[Any, object]]
    _inner: list[Checkpoint]  # taken in an on_checkpoint, for its on_rewind

    def __init__(self) -> None:
        raise SnapshotError("A Checkpoint is not made directly. Call checkpoint(game).")

    def __repr__(self) -> str:
        return f"<Checkpoint of {self._who}>"

    def __reduce__(self) -> NoReturn:
        raise SnapshotError(
            "A Checkpoint refers to the game's live objects, so it cannot be copied or pickled. "
            "Use snapshot for what must go into a file."
        )


def checkpoint(subject: Subject, /) -> Checkpoint:
    """Record the present moment in memory, so that `rewind` can return to it exactly.

    It covers machines, batches, and the values in their states, blackboards, enter arguments and
    waiting events. To include an owner, a module or another entity that these refer to, give it the
    methods `on_checkpoint(self)` and `on_rewind(self, data)`.

    Args:
        subject: A `GameFramework`, an `FsmManager` or `BatchManager`, or an `Fsm` or `FsmBatch`
            that has no manager.

    Raises:
        SnapshotError: A frame, a hook or a script is running, the subject has a manager, or a value
            cannot be rewound.
    """
    who = check_subject(subject)
    scope = Scope(subject, modules_of(subject))
    scope.check_between_frames(who, "checkpoint")
    _check_no_script(_with_features(scope.roots))
    for manager in scope.managers:
        # It must list no dead machine, whose fields are not recorded.
        manager._fsm_scheduler.compact()
    for root in scope.roots:
        if root._blackboard is None:  # one made later would part from its machine in a rewind
            blackboard_of(root)
    point = Checkpoint.__new__(Checkpoint)
    point._subject, point._who, point._reloads, point._scope = subject, who, reload_count(), scope
    point._machines = machines = list(flatten(map(all_machines, scope.roots)))
    point._edited = {it: all_machines(it) for it in scope.roots if it._chart.is_edited}
    point._steps = [*(batch._capture() for batch in scope.batches), *capture_modules(scope)]

    search = Search(who)
    search.take_records(machines)
    search.take_records([manager._fsm_scheduler for manager in scope.managers])
    entities: list[object] = [scope.game, *scope.modules, *map(attrgetter("owner"), machines)]
    states = list(flatten(map(attrgetter("_states"), machines)))
    for batch in scope.batches:
        entities.append(batch._owner)
        states += batch._state_instances
    values: list[object] = [root._chart for root in point._edited]
    values += map(attrgetter("paused"), (*scope.managers, *scope.batch_hosts))  # it may be a set
    search.run(entities, states, values)
    point._steps += search.steps()
    point._answers, point._inner = search.answers, search.inner
    search.report(point)
    return point


def _with_features(roots: list[Machine]) -> list[Machine]:
    return [root for root in roots if root._features is not NO_FEATURES]


def _check_no_script(roots: list[Machine]) -> None:
    for machine, script in flatten(map(scripts_under_way, roots)):
        name = name_of(class_of(script.state))
        raise SnapshotError(
            f"{label(machine)}: cannot take a checkpoint while the script {name}.on_run is under "
            "way, as Python cannot rewind a coroutine. Write timed steps as cues, with @at and "
            "@every, and handle events in on_event. Or take the checkpoint at another moment.",
            name,
        )


def rewind(point: Checkpoint, /) -> None:
    """Put everything that a checkpoint covers back as it was, even after an earlier rewind.

    Scripts that started after the checkpoint are closed first. No state hook or observer is called.
    A machine that was destroyed after the checkpoint is restored, and one that was made after it is
    destroyed. Last, each `on_rewind` gets its data. If one of them raises an error, the others
    still run.

    Raises:
        SnapshotError: A frame or a hook is running, the code was reloaded after the checkpoint, or
            another manager has taken one of its machines or batches. Nothing has changed.
    """
    if type(point) is not Checkpoint:
        raise SnapshotError(f"rewind got {show(point)}. Pass what checkpoint returned.")
    errors: list[BaseException] = []
    for _ in range(_MAX_ROUNDS):
        # In each round, as a `finally` may have done anything.
        now, *inner = map(_check_can_rewind, [point, *point._inner])
        roots = [*now.roots, *flatten(each.roots for each in inner)]
        busy = list(filter(scripts_under_way, _with_features(roots)))
        if not busy:
            break
        call_collecting([partial(close_scripts, root) for root in busy], errors)
    else:
        raise SnapshotError(
            f"{point._who}: cannot rewind, as scripts keep starting other scripts when they are "
            "closed. Do not change another machine's state in a script's `finally`."
        )
    _put_back(point, now, errors)
    tell(point._answers, errors)
    if errors:
        raise_collected(errors)


def _check_can_rewind(point: Checkpoint) -> Scope:
    """Return what there is now, in the modules of then and of now."""
    then, who = point._scope, point._who
    if point._reloads != reload_count():
        raise SnapshotError(
            f"{who}: cannot rewind to a checkpoint from before a reload or any manager's "
            "replace_blueprint, since it may hold old states and transitions. "
            "Drop such checkpoints, and take a new one."
        )
    added = missing_from(then.modules, modules_of(point._subject))
    now = Scope(point._subject, then.modules + added)
    now.check_between_frames(who, "rewind")
    then.check_between_frames(who, "rewind")
    covered = set(map(id, now.managers))
    for root in [each for each in then.roots if id(each._manager) not in covered]:
        manager = adopter_of(root) if root._is_destroyed else root._manager
        if manager is not None and id(manager) not in covered:
            # It lets go of a destroyed machine between its frames.
            if not root._is_destroyed or manager._fsm_scheduler.is_busy:
                raise _taken_error(label(root))
            manager._fsm_scheduler.compact()
    for batch in then.batches:
        if batch._manager is not None and missing_from(now.batch_hosts, [batch._manager]):
            raise _taken_error(batch._label)
    return now


def _taken_error(name: str) -> SnapshotError:
    return SnapshotError(
        f"{name}: cannot be rewound, as it has since joined a manager. Add it to the manager "
        "before the checkpoint, and take that of the manager or of the whole game."
    )


def _put_back(point: Checkpoint, now: Scope, errors: list[BaseException]) -> None:
    then = point._scope
    hosts = [manager._fsm_scheduler for manager in then.managers]
    if now.roots != then.roots:
        for root in missing_from(then.roots, now.roots):
            discard(root)
    for root, machines in point._edited.items():
        discard_children(missing_from(machines, all_machines(root)))
    for batch in missing_from(then.batches, now.batches):
        batch._discard()
    for host in missing_from(then.batch_hosts, now.batch_hosts):
        host._batches = ()
    featured = _with_features(then.roots)
    tools = {each: tools_of(each) for each in (*hosts, *featured)}
    edited = [(root, root._features.edited_charts) for root in featured]

    for machine in point._machines:
        if machine._root is RELEASED:
            machine.__class__ = Fsm
    call_collecting(point._steps, errors)

    for each in {*tools, *_with_features(then.roots)}:
        set_tools(each, tools.get(each, ((), None)))
    for root, charts in edited:
        if charts is not None and charts is not root._features.edited_charts:
            for chart in charts:  # the machine no longer knows of them, to do this when it ends
                chart.drop_transitions()
    for root in then.roots:
        if root._inbox:
            renew_post_notice(root)
    report_rewind(then.roots)
