"""`snapshot` and `restore`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from .._definition.state import FsmState
from .._errors import SnapshotError, show
from .._hosting.framework import GameFramework
from .._hosting.module import GameFrameworkModule
from .._machine.calls import LOCKED, settle
from .._machine.faults import blame, check_alive, label
from .._machine.fsm import Fsm
from .._machine.records.attributes import attributes_of
from .._machine.records.fields import Field
from .._machine.records.installing import install
from .._machine.records.reading import Reader
from .._machine.records.writing import Writer, check_at_rest
from .._machine.tree import stack_of
from .._pickling import check_format
from ._advice import about_leftover
from ._codec import Codec
from ._values import Decoder, Encoder


def snapshot(fsm: Fsm[object], *, codec: Codec | None = None) -> dict[str, Any]:
    """Return all that decides what the machine does next, as a dict that `json.dumps` takes.

    It holds no owner and no code: no observers, `call_on_leave` callbacks or run-time edits.

    Raises:
        SnapshotError: A value cannot be saved, a script that is not `restartable` is under way,
            or the machine is in the middle of a change of state.
    """
    codec = _check_arguments("snapshot", fsm, codec)
    check_at_rest(fsm)
    encode = Encoder(codec, fsm._chart, label(fsm)).encode

    def attributes(machine: Fsm[Any], state: FsmState[Any], key: str) -> dict[str, object]:
        if machine._chart.nodes[type(state)].traits.has_save:
            return {}
        values = attributes_of(state)
        try:
            return {name: encode(each, f"{key}.{name}") for name, each in values.items()}
        except SnapshotError as error:
            if not any(state is each for each in stack_of(machine)):
                error.args = (f"{error}{about_leftover(key)}",)
            raise

    def saved(machine: Fsm[Any], state: FsmState[Any], key: str) -> object:
        try:
            value = None if fsm._is_destroyed else state.on_save(machine)
        except BaseException as error:
            blame(error, machine, state, "on_save")
            raise
        return encode(value, f"{key}.on_save()")

    fsm._depth = LOCKED
    try:
        data = Writer(encode, attributes, saved).write(fsm)
        slots = {} if fsm._blackboard is None else fsm._blackboard._values
        data["blackboard"] = [
            [str.__str__(key), encode(each, f"blackboard[{key!r}]")]  # a key may be a StrEnum
            for key, each in slots.items()
        ]
        check_alive(fsm, "be saved")
    finally:
        settle(fsm, 0, [])
    return data


def restore(
    fsm: Fsm[object],
    data: object,
    *,
    codec: Codec | None = None,
    renamed: Mapping[str, str | None] | None = None,
) -> None:
    """Put a machine in the condition that `snapshot` recorded.

    It checks everything first. Then it stops the machine if it is running, and calls `on_restore`
    on each active or covered state in order of entry. `on_enter` is not replayed.

    Args:
        fsm: A machine with the same states as the one saved; it may have more.
        data: What `snapshot` returned, perhaps by way of JSON.
        codec: The classes that the data may make.
        renamed: States' new names by their old ones. None drops what is saved of an inactive one.

    Raises:
        SnapshotError: The data is damaged or does not fit. The machine is untouched.
    """
    codec = _check_arguments("restore", fsm, codec)
    renamed = _check_renamed(fsm, renamed)
    if fsm._depth >= LOCKED:
        raise SnapshotError(
            f"{label(fsm)}: cannot be restored while one of its states is being left or saved. "
            "Restore it from on_update, or between frames."
        )
    whole = Field(data, "snapshot", label(fsm))
    if isinstance(data, str | bytes | bytearray):
        raise whole.error("is text, where a dict should be. If it is JSON, call json.loads first.")
    if "format" in (entries := whole.entries()):  # first, as a newer one may differ in every way
        check_format(entries["format"].value, "snapshot.format", f"{label(fsm)}: ")
    _, *fields, blackboard = whole.record("format", "machine", "requests", "posted", "blackboard")
    decode = Decoder(codec, fsm._chart, renamed, fields[0]).decode
    slots: dict[str, Any] = {}
    for key, value in map(Field.pair, blackboard):
        if not key.text() or key.value in slots:
            raise key.damaged("a name of its own")
        slots[key.value] = decode(blackboard.child(f"[{key.value!r}]", value.value))
    install(fsm, Reader(fsm._chart, decode, renamed).read(*fields), slots)


def _check_arguments(call: str, fsm: Fsm[object], codec: Codec | None) -> Codec:
    if isinstance(cast("object", fsm), GameFramework | GameFrameworkModule):
        raise SnapshotError(
            f"{call} takes one machine, not a whole {type(fsm).__name__}. Call {call} on each "
            "machine: `for fsm in manager` lists them, and the procedures' is ProcedureManager.fsm."
        )
    if not isinstance(cast("object", fsm), Fsm):
        raise SnapshotError(f"{call} got {show(fsm)}. Its first argument is one machine.")
    check_alive(fsm, f"take part in {call}")
    if fsm._root is not fsm:
        raise SnapshotError(
            f"{label(fsm)}: a child is saved with its tree. Pass fsm.root to {call}."
        )
    if codec is not None and type(codec) is not Codec:
        raise SnapshotError(f"{label(fsm)}: codec is {show(codec)}. Pass Codec().register(...).")
    return codec or Codec()


def _check_renamed(fsm: Fsm[object], renamed: object) -> Mapping[str, str | None]:
    if renamed is None:
        return {}
    names = cast("Mapping[Any, Any]", renamed)
    if not isinstance(renamed, Mapping) or not all(
        isinstance(old, str) and isinstance(new, str | None) for old, new in names.items()
    ):
        raise SnapshotError(
            f'{label(fsm)}: renamed is {show(names)}. Give names, as in {{"Old": "New"}}.'
        )
    return names
