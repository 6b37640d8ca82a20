"""The recent changes of each machine, as text and numbers that keep nothing alive."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from itertools import takewhile
from typing import Any
from weakref import ref

from .._definition.cause import Cause
from .._definition.hooks import name_of
from .._features.state_change import StateChange
from .._fsm import Fsm
from .._reloads import unfinished
from .._runtime import view
from ._clock import Clock
from ._values import Describer, clip

MAX_TIMELINES, _MAX_ENTRIES = 5_000, 40

_FROM_THE_PAGE = "from the inspector"
_REWIND = "rewind"
# An entry is a plain tuple of these, which is much quicker to make than a named one.
_KEYS = "frame", "seconds", "within", "source", "target", "stack", "kind", "cause"
_Entries = deque[tuple[object, ...] | None]  # None marks a period that was not recorded


class Timelines:
    _outlives_rewind = True  # as an observer

    def __init__(self, clock: Clock, describer: Describer) -> None:
        self._describer = describer
        self._clock = clock
        self._by_machine: OrderedDict[ref[Fsm[Any]], _Entries] = OrderedDict()
        self._forcing: Cause | None = None

    def note(self, change: StateChange) -> None:
        fsm, source, target, cause = change.fsm, change.source, change.target, change.cause
        kind, text = cause.kind, cause._text
        event = None
        if kind == "event":
            event = self._describer.capture_event(cause.event)
        elif self._forcing is not None and cause == self._forcing:
            kind, text = "forced", _FROM_THE_PAGE
        root, within, stack = view.place_of_change(fsm, target)
        if not stack and source and target and (cause._is_replace or text[:14] == "replace_state "):
            stack = "swap"
        if root in unfinished:  # or HotReload's change would look like the game loop's own
            text += ", during a reload"
        clock = self._clock
        names = source and name_of(source), target and name_of(target)
        self._entries_of(root).append(
            (clock.frame, clock.seconds, within, names[0], names[1], stack, kind, event or text)
        )

    def note_command(self, root: Fsm[Any], text: str) -> None:
        clock = self._clock
        entry = clock.frame, clock.seconds, "", None, None, "", "command", clip(text)
        self._entries_of(root).append(entry)

    def note_rewind(self, root: Fsm[Any]) -> None:
        entries = self._by_machine.get(ref(root))
        if entries:
            if _is_rewind(entries[-1]):  # a rollback game rewinds in most frames
                entries.pop()
            clock = self._clock
            entries.append((clock.frame, clock.seconds, "", None, None, "", _REWIND, ""))

    def _entries_of(self, root: Fsm[Any]) -> _Entries:
        key = ref(root)
        entries = self._by_machine.get(key)
        if entries is None:
            entries = self._by_machine[key] = deque(maxlen=_MAX_ENTRIES)
            if len(self._by_machine) > MAX_TIMELINES:
                self._by_machine.popitem(last=False)
        else:
            self._by_machine.move_to_end(key)
        return entries

    @contextmanager
    def forcing(self, cause: Cause) -> Generator[None]:
        """While the page forces a state. `cause` is the one that the library will give for it."""
        self._forcing = cause
        try:
            yield
        finally:
            self._forcing = None

    def mark_gap(self, machines: Iterable[ref[Fsm[Any]]] | None = None) -> None:
        """Note that recording stops here: for those machines, or for all."""
        for key in self._by_machine if machines is None else machines:
            entries = self._by_machine.get(key)
            if entries and entries[-1] is not None:
                entries.append(None)

    def read(self, machine: ref[Fsm[Any]]) -> list[dict[str, object] | None]:
        """Newest first."""
        entries = reversed(self._by_machine.get(machine, ()))
        return [None if each is None else _for_page(each) for each in entries]

    def cause_of_restarts(self, root: Fsm[Any], within: str, state: str) -> str | None:
        """What left a state, if it was left and entered again in each of the last two frames."""
        now = self._clock.frame
        changes = self._changes_since(now - 1, root, within)
        entered = {it["frame"] for it in changes if it["target"] == state and it["stack"] != "pop"}
        left = {
            it["frame"]: it["cause"] for it in changes if it["source"] == state and it["target"]
        }
        return str(left[now]) if len(entered & left.keys()) == 2 else None

    def causes_of_leaving(self, root: Fsm[Any], within: str, state: str, frame: int) -> list[str]:
        """What ended each visit to a state from that frame on, newest first."""
        return [
            str(each["cause"])
            for each in self._changes_since(frame, root, within)
            if each["source"] == state and each["stack"] != "push"
        ]

    def _changes_since(self, frame: int, root: Fsm[Any], within: str) -> list[dict[str, Any]]:
        """Those of one machine of a tree that no rewind has undone, newest first."""
        newest_first = filter(None, reversed(self._by_machine.get(ref(root), ())))
        entries = map(_for_page, takewhile(lambda each: not _is_rewind(each), newest_first))
        recent = takewhile(lambda each: each["frame"] >= frame, entries)
        return [each for each in recent if each["within"] == within]

    def clear(self) -> None:
        self._by_machine.clear()


def _is_rewind(entry: tuple[object, ...] | None) -> bool:
    return entry is not None and entry[_KEYS.index("kind")] == _REWIND


def _for_page(entry: tuple[object, ...]) -> dict[str, Any]:
    named: dict[str, Any] = dict(zip(_KEYS, entry, strict=True))
    if named["kind"] == "event":
        event = named["cause"]
        named["cause"] = f"on {event() if callable(event) else event}"
    return named
