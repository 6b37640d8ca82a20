"""What the page can do to the game. Each command returns a notice, or raises `InputError`."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

import attrs

from .._definition.transition import CHANGE
from .._errors import GameFrameworkError
from .._fsm import Fsm
from .._runtime import changes, lifecycle, lookup, observers, view
from ._choices import events_of, form_of_state, timers_of
from ._fields import Path, find_field
from ._inputs import Input, InputError
from ._jobs import LOG, Job
from ._session import Session
from ._values import clip


@attrs.frozen
class Arguments:
    """All that a command may be given."""

    id: int = 0
    chart: int = 0
    state: int = 0
    """A place in a walk of that chart."""
    key: str = ""
    """Which event or timer."""
    path: Path = ()
    values: Mapping[str, str] = attrs.Factory(dict[str, str])
    """The text in each field of the form."""


def run_command(session: Session, name: str, given: Arguments) -> Job[str | InputError]:
    yield from ()
    try:
        return COMMANDS[name](session, given) or ""
    except InputError as error:
        return InputError(clip(str(error)), error.field)  # no traceback, so no machines


def _machine(session: Session, given: Arguments) -> Fsm[Any]:
    fsm = session.machine(given.id)
    if fsm is None:
        raise InputError("That machine has been destroyed.")
    session.choose(fsm)
    return fsm


@contextmanager
def _reporting_errors(session: Session, action: str, field: str = "") -> Generator[None]:
    try:
        yield
    except Exception as error:
        LOG.exception("%s raised.", action)
        raise InputError(f"{action} raised {session.describer.describe(error)}.", field) from None


def _force(session: Session, given: Arguments) -> None:
    """As `change_state`, or `start`. It goes by node, since one class may be in several regions."""
    fsm = _machine(session, given)
    node = next(islice(view.chart_of(fsm).walk(), given.state, None), None)
    if node is None or session.number_of(view.chart_of(fsm)) != given.chart:
        raise InputError("That machine's states have changed. Choose again.")
    args, kwargs = form_of_state(node).parse(given.values)
    try:
        domain = lookup.check_entry(fsm, node, args, kwargs)
    except GameFrameworkError as error:
        raise InputError(str(error)) from None
    cause = observers.cause_of(None)
    with (
        _reporting_errors(session, f"Forcing {node.traits.name}"),
        session.timelines.forcing(cause),
    ):
        if fsm.is_running:
            changes.change(domain, node, args, kwargs, None, CHANGE)
        else:
            lifecycle.start_in(fsm, node, args, kwargs)


def _send(session: Session, given: Arguments) -> str:
    fsm = _machine(session, given)
    choice = events_of(session, fsm).get(given.key)
    if choice is None:
        raise InputError("The machine no longer listens for that event.")
    arguments = choice.form.parse(given.values)
    with _reporting_errors(session, f"Making {choice.label}"):
        event = choice.make(*arguments)
    text = session.describer.describe_event(event)
    session.timelines.note_command(fsm, f"send {text}")
    with _reporting_errors(session, f"Sending {text}"):
        return f"{text} was taken." if fsm.send(event) else f"Nothing took {text}."


def _edit(session: Session, given: Arguments) -> None:
    fsm = _machine(session, given)
    field, name = find_field(fsm, given.path)
    editable = field.input()
    if editable is None or field.write is None:
        raise InputError("That field cannot be edited.", "value")
    value = editable[0].parse(given.values.get("value", ""), "value")
    with _reporting_errors(session, f"Setting {name}", "value"):
        field.write(value)
    old, new = map(session.describer.describe, (field.value, value))
    session.timelines.note_command(fsm, f"set {name} to {new}, from {old}")


def _start_timer(session: Session, given: Arguments) -> None:
    fsm = _machine(session, given)
    timer = timers_of(session, fsm).get(given.key)
    if timer is None:
        raise InputError("The machine has no such timer.")
    text = given.values.get("seconds")
    seconds: Any = Input("float").parse(text, "seconds") if text else timer.seconds
    try:
        fsm.timers.start(timer, seconds)
    except GameFrameworkError as error:
        raise InputError(str(error), "seconds") from None
    session.timelines.note_command(fsm, f"start the timer {timer.name}, for {seconds:g} s")


def _cancel_timer(session: Session, given: Arguments) -> None:
    fsm = _machine(session, given)
    timer = next((each for each in view.running_timers(fsm) if each.name == given.key), None)
    if timer is None:
        raise InputError("That timer is not running.")
    fsm.timers.cancel(timer)
    session.timelines.note_command(fsm, f"cancel the timer {timer.name}")


COMMANDS: Mapping[str, Callable[[Session, Arguments], str | None]] = {
    "pause": lambda session, given: session.clock.pause(),
    "resume": lambda session, given: session.clock.resume(),
    "step": lambda session, given: session.clock.step(),
    "force": _force,
    "send": _send,
    "edit": _edit,
    "start-timer": _start_timer,
    "cancel-timer": _cancel_timer,
}
