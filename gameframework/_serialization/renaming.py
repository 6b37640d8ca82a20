"""What `renamed` does to saved states: it renames them, drops them, or merges several into one."""

from __future__ import annotations

from collections.abc import Mapping

from .._errors import SnapshotError
from .._fields import Field
from .format import MACHINE_KEYS, STATE_KEYS, VISIT_KEYS

Renamed = Mapping[str, str | None]


class Merges:
    """The states of one saved machine that get the same name as another of its states."""

    __slots__ = ("names", "replaced", "without_children")

    def __init__(self, machine: Field, renamed: Renamed) -> None:
        # All hold saved names. With renamed={"Fish": "Town"}, if the save has both:
        self.names: set[str] = set()  # Fish and Town
        self.replaced: set[str] = set()  # Fish, as its new name was already another state's
        self.without_children: set[str] = set()  # if both are parents, the one that loses its own
        groups: dict[str | None, dict[str, Field]] = {}
        for name, entry in machine.at("states").entries().items():
            groups.setdefault(renamed.get(name, name), {})[name] = entry
        for now, group in groups.items():
            if now is not None and len(group) > 1:
                self.names.update(group)
                if now in group:
                    self.replaced.update(group.keys() - {now})
                self._choose_children(now, group, names_on_stack(machine), renamed)

    def _choose_children(
        self, now: str, group: dict[str, Field], active: list[str], renamed: Renamed
    ) -> None:
        """Keep those that run, else those with attributes, else the remaining state's own."""
        parents = [name for name, entry in group.items() if entry.values(STATE_KEYS)[1] != []]
        full = [name for name in parents if _children_have_attributes(group[name], renamed)]
        parents.sort(key=lambda name: (name in active, name in full, name == now), reverse=True)
        for name in parents[1:]:
            if name in full:
                raise merge_error(group[name], now)
            self.without_children.add(name)


def is_dropped(name: str, renamed: Renamed) -> bool:
    return renamed.get(name, name) is None


def names_on_stack(machine: Field) -> list[str]:
    return [visit.record(*VISIT_KEYS.names)[0].text() for visit in machine.at("stack")]


def _children_have_attributes(entry: Field, renamed: Renamed) -> bool:
    machines = list(entry.at("children"))
    while machines:
        states = machines.pop().record(*MACHINE_KEYS.names)[-1]
        for name, state in states.entries().items():
            if not is_dropped(name, renamed):
                attributes, children = state.record(*STATE_KEYS.names)
                if attributes.as_dict():
                    return True
                machines += children
    return False


def merge_error(entry: Field, now: str) -> SnapshotError:
    return entry.error(
        f"has saved attributes, but `renamed` makes it and another state both {now}, so some would "
        "be lost. Delete the attributes that you do not need from the data."
    )


def explain_absence(
    name: str, renamed: Renamed, holder: str, known: str, is_pickle: bool = False
) -> str:
    """The rest of a message about a saved state that is not among the `known` ones."""
    if is_dropped(name, renamed):
        return (
            f"names the state {name!r}, which `renamed` drops. A state that is in use cannot be "
            f"dropped. Map it to another: {holder} has {known}."
        )
    if name in renamed:
        return (
            f"names the state {name!r}, and `renamed` gives it the name {renamed[name]!r}, but "
            f"{holder} has only {known}. Give one of those names instead."
        )
    if is_pickle:
        fix = f'If it was renamed, give its class state_name = "{name}".'
    else:
        fix = f'If it was renamed, pass renamed={{"{name}": "NewName"}}.'
    return f"names the state {name!r}, but {holder} has only {known}. {fix}"
