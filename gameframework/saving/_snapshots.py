"""`snapshot` and `restore`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from .._blackboard import Blackboard
from .._definition.state import FsmState
from .._errors import SnapshotError, is_subclass, show
from .._fields import Field, Keys
from .._fsm import Fsm
from .._hosting.batches import Batch
from .._hosting.framework import GameFramework
from .._hosting.module import GameFrameworkModule
from .._pickling import FORMAT
from .._runtime.errors import annotate, check_alive, label
from .._runtime.execution import run_locked
from .._runtime.machine import Machine
from .._runtime.tree import stack_of
from .._serialization.attributes import attributes_of, warn_of_hidden_hooks
from .._serialization.format import Decode, migrate
from .._serialization.installing import install
from .._serialization.reading import Reader
from .._serialization.writing import Writer, check_at_rest
from ._advice import about_leftover
from ._checkpoints import Checkpoint
from ._codec import Codec
from ._decoding import Decoder
from ._encoding import Encoder

_NO_CODEC = Codec()
_STATE_MEMBERS = frozenset(vars(FsmState))
_OF_MACHINE = Keys("format", "machine", "requests", "posted", "blackboard")
_OF_BOARD = Keys("format", "blackboard")
_OF_BATCH = Keys("format", "batch")
_KINDS = {_OF_MACHINE: "an Fsm", _OF_BOARD: "a Blackboard", _OF_BATCH: "an FsmBatch"}


def snapshot(fsm: Fsm[Any] | Blackboard | Batch, *, codec: Codec | None = None) -> dict[str, Any]:
    """Save a machine, a batch or a blackboard as a dict that `json.dumps` accepts.

    The dict has everything that decides what the machine does next, except its owner and code. So
    it has no observers, `call_on_leave` callbacks or run-time edits.

    Args:
        fsm: A machine, an `FsmBatch`, or a `Blackboard`. A blackboard's parent is not saved.
        codec: The game's classes that the snapshot may hold.

    Raises:
        SnapshotError: A value cannot be saved, a script that is not `restartable` is running, the
            machine is changing state, or the batch is in one of its hooks.
    """
    _check_subject("snapshot", fsm)
    codec, who = _check_codec(fsm, codec), partial(_label, fsm)
    if isinstance(fsm, Fsm):
        check_at_rest(fsm)
        writer = _SnapshotWriter(Encoder(codec, fsm._chart, who))
        run_locked(fsm, writer.write_with_blackboard)
        return writer.data
    encoder = Encoder(codec, None, who)
    if isinstance(fsm, Blackboard):
        return {"format": FORMAT, "blackboard": encoder.encode_slots(fsm._values)}
    return {"format": FORMAT, "batch": fsm._dump(encoder.encode)}


class _SnapshotWriter(Writer):
    __slots__ = ("_encoder", "data")

    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self.encode = encoder, encoder.encode

    def write_with_blackboard(self, root: Machine) -> None:
        self.data = data = self.write(root)
        board = root._blackboard
        data["blackboard"] = [] if board is None else self._encoder.encode_slots(board._values)
        check_alive(root, "be saved")

    attributes_of = staticmethod(attributes_of)

    def encode_attributes(self, machine: Machine, key: str, values: dict[str, object]) -> None:
        if not _STATE_MEMBERS.isdisjoint(values):  # spares nearly every state a slower check
            warn_of_hidden_hooks(machine._chart.nodes_by_key[key].cls, FsmState, key, values)
        try:
            self._encoder.encode_attributes(key, values)
        except SnapshotError as error:
            if machine._chart.nodes_by_key[key].cls not in map(type, stack_of(machine)):
                error.args = (f"{error}{about_leftover(key)}",)
            raise

    def saved_by(self, machine: Machine, state: Any, key: str) -> object:
        try:
            value = None if machine._root._is_destroyed else state.on_save(machine)
        except BaseException as error:
            annotate(error, machine, state, "on_save")
            raise
        return None if value is None else self.encode(value, "{}.on_save()", key)


def restore(
    fsm: Fsm[Any] | Blackboard | Batch,
    data: object,
    *,
    codec: Codec | None = None,
    renamed: Mapping[str, str | None] | None = None,
) -> None:
    """Put a machine, a batch or a blackboard in the condition that `snapshot` recorded.

    It checks everything first. Then it stops a machine if it is running, and calls `on_restore`
    on each active or covered state in order of entry. `on_enter` is not replayed. A batch takes the
    saved capacity, and runs no hook. A blackboard keeps its parent.

    Args:
        fsm: A machine or `FsmBatch` with the same states as the one saved, and perhaps more; or a
            `Blackboard`.
        data: What `snapshot` returned, or the same loaded from JSON.
        codec: The classes that the data may make.
        renamed: Maps the old name of each renamed state to its new name. A new name of None drops
            the saved data of a state that was not active.

    Raises:
        SnapshotError: The data is damaged or does not fit. Nothing has changed.
    """
    _check_subject("restore", fsm)
    codec, who = _check_codec(fsm, codec), _label(fsm)
    renamed = {} if renamed is None else _check_renamed(who, renamed)
    if isinstance(fsm, Fsm):
        if fsm._is_locked:
            raise SnapshotError(
                f"{who}: cannot be restored while one of its states is being left or saved. "
                "Restore it from on_update, or between frames."
            )
        whole = _open(data, who, _OF_MACHINE)
        decode = Decoder(codec, fsm._chart, renamed, whole).decode
        slots = _load_slots(whole.at("blackboard"), decode)
        return install(fsm, Reader(fsm._chart, decode, renamed).read(whole), slots)
    whole = _open(data, who, _OF_BOARD if isinstance(fsm, Blackboard) else _OF_BATCH)
    decode = Decoder(codec, None, renamed, whole).decode
    if isinstance(fsm, Blackboard):
        fsm._replace_all(_load_slots(whole.at("blackboard"), decode))
    else:
        fsm._load(whole.at("batch"), decode, renamed)


def _open(data: object, who: str, keys: Keys) -> Field:
    """Check the format and the outermost keys."""
    whole = Field(data, "snapshot", who)
    if isinstance(data, (str, bytes, bytearray)):
        raise whole.error("is text, where a dict should be. If it is JSON, call json.loads first.")
    if type(data) is Checkpoint:
        raise whole.error("is a checkpoint. Go back to it with rewind(checkpoint).")
    entries = whole.as_dict()
    if "format" in entries:  # first, as a newer one may differ in every way
        whole = migrate(whole, entries["format"], "snapshot.format", f"{who}: ")
    elif entries and entries.keys().isdisjoint(keys.names):
        raise whole.error(
            f"has the keys {show(list(entries))}, so it is not a snapshot. "
            "Pass only the part that one call of `snapshot` returned."
        )
    try:
        whole.values(keys)
    except SnapshotError:
        for other, kind in _KINDS.items():
            if entries.keys() == set(other.names):
                raise whole.error(
                    f"is that of {kind}, not of {_KINDS[keys]}. Restore it into {kind}."
                ) from None
        raise
    return whole


def _load_slots(field: Field, decode: Decode) -> dict[str, Any]:
    slots: dict[str, Any] = {}
    for at, pair in enumerate(field.as_list()):
        is_pair = type(pair) is list and len(cast("list[object]", pair)) == 2
        key, value = cast("list[Any]", pair) if is_pair else field.at(at).as_pair()
        if not isinstance(key, str) or not key or key in slots:
            raise field.at(at).at(0).damaged("a name of its own")
        slots[key] = decode(field, (key,), value)
    return slots


def _label(subject: Machine | Blackboard | Batch) -> str:
    if isinstance(subject, Machine):
        return label(subject)
    return "Blackboard" if isinstance(subject, Blackboard) else subject._label


def _check_subject(call: str, subject: object) -> None:
    if is_subclass(type(subject), Machine):  # isinstance would believe a mock
        subject = cast("Machine", subject)
        check_alive(subject, f"take part in {call}")
        if subject._root is not subject:
            raise SnapshotError(
                f"{label(subject)}: a child is saved with its tree. Pass fsm.root to {call}."
            )
    elif isinstance(subject, Batch):
        subject._check_open(f"take part in {call}")
        if subject._is_in_hook:
            raise SnapshotError(
                f"{subject._label}: {call} was called from its own hook. Call it between frames."
            )
    elif isinstance(subject, GameFramework | GameFrameworkModule):
        raise SnapshotError(
            f"{call} takes one machine, not a whole {type(subject).__name__}. Call {call} on each "
            "machine, batch and shared blackboard. A loop over an FsmManager gives its machines, "
            "including `procedures.fsm`, and one over a BatchManager gives its batches. "
            "To go back in time without a file, use checkpoint and rewind."
        )
    elif not isinstance(subject, Blackboard):
        raise SnapshotError(
            f"{call} got {show(subject)}. Its first argument is one machine, batch or blackboard."
        )


def _check_codec(subject: Machine | Blackboard | Batch, codec: Codec | None) -> Codec:
    if codec is not None and type(codec) is not Codec:
        raise SnapshotError(
            f"{_label(subject)}: codec is {show(codec)}. "
            "Pass a Codec, such as Codec().register(...) or the result of engines.pygame.codec()."
        )
    return codec or _NO_CODEC


def _check_renamed(who: str, renamed: object) -> Mapping[str, str | None]:
    names = cast("Mapping[Any, Any]", renamed)
    if not isinstance(renamed, Mapping) or not all(
        isinstance(old, str) and isinstance(new, str | None) for old, new in names.items()
    ):
        raise SnapshotError(f'{who}: renamed is {show(names)}. Give names, as in {{"Old": "New"}}.')
    return names
