"""Follows what states, blackboards and events hold, and asks the game's objects for their data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextvars import ContextVar
from itertools import chain
from types import FunctionType
from typing import Any

from .._blackboard import Blackboard
from .._definition.callables import is_plain_function, problem_with_method
from .._errors import SnapshotError, add_note
from .._serialization.attributes import attributes_of
from ._contents import Capture, Step
from ._kinds import HASHING, INERT, attribute_captures, captures_for
from ._records import of_records

# The search that is in an on_checkpoint now, which may take a checkpoint of a lone machine.
_asking: ContextVar[Search | None] = ContextVar("asking", default=None)

_MAX_DEPTH = 10_000  # of objects that are each in the data of the one before


class Search:
    """Meets each object once, level by level, so that neither cycles nor depth trouble it."""

    __slots__ = (
        "_asked", "_captures", "_copies", "_hashing_steps", "_held", "_outer", "_seen",
        "_steps", "_to_ask", "_who", "answers", "inner",
    )  # fmt: skip

    def __init__(self, who: str) -> None:
        self._steps: list[Step] = []
        self._hashing_steps: list[Step] = []
        self.answers: list[tuple[Any, object]] = []  # what each on_rewind is to get
        self._who = who
        self._seen: dict[int, object] = {}  # which keeps them alive, so that no id is used again
        self._captures: dict[type, list[Capture]] = {}
        self._held: list[Iterable[object]] = []
        self._to_ask: list[Any] = []
        self._copies: list[object] = []  # the answers that are copies of their holders
        self._outer = outer = _asking.get()
        # Shared with the searches inside it, which do not ask an object again.
        self._asked: dict[int, object] = {} if outer is None else outer._asked
        self.inner: list[Any] = []  # the checkpoints that were taken while it asked

    def report(self, point: object) -> None:
        """Give the search that this one ran inside, if any, the checkpoint that it was for."""
        if self._outer is not None:
            self._outer.inner += point, *self.inner

    def steps(self) -> list[Step]:
        """What rewinds all that it has met, from the inside out."""
        return [*reversed(self._steps), *reversed(self._hashing_steps)]

    def take_records(self, records: list[Any]) -> None:
        """Rewind these objects. Any other machine that is reached is an entity."""
        for cls in set(map(type, records)):  # a game may have a subclass
            self._capture([of_records], [each for each in records if type(each) is cls])

    def run(self, entities: list[object], states: list[object], values: list[object]) -> None:
        """`entities` are known to be such, whatever their class, unless they are blackboards."""
        groups = self._group(states)
        others = {id(each): each for each in entities if id(each) not in self._seen}
        self._seen |= others
        classes = set(map(type, others.values()))
        if Blackboard in classes:
            self.take_records([each for each in others.values() if type(each) is Blackboard])
        if hooked := set(filter(self._has_hooks, classes)):
            self._to_ask += [each for each in others.values() if type(each) in hooked]
        # By capture, so that a game of many state classes does not pay for a step for each.
        pools = defaultdict[Capture, list[object]](list)
        for cls, group in groups.items():
            if self._has_hooks(cls):
                self._to_ask += group
                if _has_hook(cls, "on_checkpoint"):
                    continue
            for capture in attribute_captures(cls):
                pools[capture] += group
        for capture, pool in pools.items():
            self._capture([capture], pool)
        self._held.append(values)
        # All records come before any hook: one that saves or copies a machine also wakes it.
        self._meet_held()
        depth = 0
        while self._to_ask:
            if (depth := depth + 1) > _MAX_DEPTH:
                raise _endless_error(self._to_ask[0])
            self._ask()
            self._meet_held()
        # An on_rewind may keep a copy's `__dict__`. The entities in a copy are not asked.
        for cls, copies in self._group(self._copies).items():
            self._capture(attribute_captures(cls), copies)
        self._meet_held()

    def _meet_held(self) -> None:
        while self._held:
            held, self._held = self._held, []
            for cls, group in self._group(chain.from_iterable(held)).items():
                self._meet(cls, group)

    def _group(self, objects: Iterable[object]) -> dict[type, list[object]]:
        """Those that are new, by class."""
        seen, groups = self._seen, defaultdict[type, list[object]](list)
        for each in objects:
            if type(each) not in INERT and (key := id(each)) not in seen:
                seen[key] = each
                groups[type(each)].append(each)
        return groups

    def _meet(self, cls: type, group: list[object]) -> None:
        if self._has_hooks(cls):
            self._to_ask += group
            if _has_hook(cls, "on_checkpoint"):
                return
        if cls not in self._captures:
            self._captures[cls] = captures_for(group[0], self._who)
        self._capture(self._captures[cls], group)

    def _capture(self, captures: list[Capture], group: list[object]) -> None:
        steps = self._hashing_steps if issubclass(type(group[0]), HASHING) else self._steps
        for capture in captures:
            try:
                step, held = capture(group)
            except Exception as error:  # from a class's own code, which may not say much
                name = type(group[0]).__name__
                add_note(error, f"Raised while copying a {name} for a checkpoint of {self._who}.")
                raise
            self._held.append(held)
            if step is not None:
                steps.append(step)

    def _ask(self) -> None:
        # The outermost asks all that it reaches, as the game may never rewind an inner checkpoint.
        known = () if self._outer is None else self._asked
        new = {id(each): each for each in self._to_ask if id(each) not in known}
        self._to_ask.clear()
        self._asked |= new
        answers: list[object] = []
        token = _asking.set(self)
        try:
            for holder in new.values():
                answer = _answer_of(holder)
                self.answers.append((holder, answer))
                if type(answer) is type(holder) and _is_copy(answer, holder):
                    answers += _originals_of(answer, holder)  # to ask the copy would make another
                    self._copies.append(answer)
                else:
                    answers.append(answer)
        finally:
            _asking.reset(token)
        if answers:
            self._held.append(answers)

    def _has_hooks(self, cls: type) -> bool:
        """Raise if they cannot work. They are checked here, as a game may use the names too."""
        can_save, can_rewind = _has_hook(cls, "on_checkpoint"), _has_hook(cls, "on_rewind")
        if can_save and not can_rewind:
            raise SnapshotError(
                f"{self._who}: {cls.__name__} has on_checkpoint, but no on_rewind to take what it "
                "returns. Add `def on_rewind(self, data)`, or rename on_checkpoint."
            )
        if can_save:
            self._check_hook(cls, "on_checkpoint", "self")
        if can_rewind:
            self._check_hook(cls, "on_rewind", "self", "data")
        return can_rewind

    def _check_hook(self, cls: type, name: str, *parameters: str) -> None:
        hook = getattr(cls, name)
        if type(hook) is FunctionType and is_plain_function(hook, len(parameters)):
            return  # the usual case, without the cost of reading a signature
        if problem := problem_with_method(hook, cls, name, len(parameters) - 1):
            raise SnapshotError(
                f"{self._who}: {cls.__name__}.{name} {problem} "
                f"Write `def {name}({', '.join(parameters)})`, or rename the method."
            )


def _has_hook(cls: type, name: str) -> bool:
    return callable(getattr(cls, name, None))


def _answer_of(holder: Any) -> object:
    cls: type = type(holder)  # pyright: ignore[reportUnknownVariableType]
    if not _has_hook(cls, "on_checkpoint"):
        return None
    try:
        answer = holder.on_checkpoint()
    except BaseException as error:
        add_note(error, f"Raised in {cls.__name__}.on_checkpoint.")
        raise
    if answer is holder:
        raise SnapshotError(
            f"{cls.__name__}.on_checkpoint returned self, which would not keep its old values. "
            "Return the values that on_rewind needs."
        )
    return answer


def _endless_error(holder: object) -> SnapshotError:
    return SnapshotError(
        f"{type(holder).__name__}.on_checkpoint returns data that holds another object with "
        f"on_checkpoint, and so on, more than {_MAX_DEPTH:,} deep. If it is a copy of self, or a "
        "deep copy that refers back to self, return only the values that on_rewind needs. If it "
        "is a real chain, return all its links in one list."
    )


def _is_copy(answer: object, holder: object) -> bool:
    """Whether an answer of its holder's class is not one of the holder's attributes."""
    return all(answer is not each for each in attributes_of(holder).values())


def _originals_of(copy: object, holder: object) -> list[object]:
    """What the holder has in the attributes that its copy has kept."""
    kept = attributes_of(copy)
    return [it for name, it in attributes_of(holder).items() if type(kept.get(name)) is type(it)]


def tell(answers: list[tuple[Any, object]], errors: list[BaseException]) -> None:
    """Call every `on_rewind`, whatever any of them raises."""
    for holder, data in answers:
        try:
            holder.on_rewind(data)
        except BaseException as error:
            add_note(error, f"Raised in {holder.__class__.__name__}.on_rewind.")
            errors.append(error)
