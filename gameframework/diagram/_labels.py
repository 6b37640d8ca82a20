"""The words on an arrow or in a state."""

import textwrap

from .._definition.callables import label_of_function
from .._definition.chart import Chart, Node
from .._definition.hooks import name_of
from .._definition.source import label_of_code
from .._definition.transition import Transition
from ._scan import Call

_LINE_WIDTH = 32


def label_of_transition(transition: Transition) -> str:
    flags = "immediate", "push", "replace", "force", "defer"
    notes = [name for name in flags if getattr(transition, name)]
    if transition.priority:
        notes.append(f"priority {transition.priority}")
    if transition.excluded:
        notes.append(f"not from {' or '.join(map(name_of, transition.excluded))}")
    action = "" if transition.action is None else f", do {label_of_function(transition.action)}"
    return transition.condition + action + (f" ({', '.join(notes)})" if notes else "")


def label_of_start(chart: Chart) -> str:
    """The blueprint's options that change the order of a frame."""
    options = {
        "transitions first": chart.spec.transitions_first,
        "carries time": chart.spec.carry_time,
    }
    return ", ".join(name for name, is_set in options.items() if is_set)


def labels_of_cues(node: Node) -> list[str]:
    cues = sorted(node.traits.cues, key=lambda cue: (cue.repeats, cue.seconds))
    return [
        f"{'every' if cue.repeats else 'at'} {round(cue.seconds, 4):g} s: {cue.method}"
        for cue in cues
    ]


def label_of_call(call: Call) -> str:
    where = f"in {call.hook}" if call.condition is None else f"if {label_of_code(call.condition)}"
    is_plain = call.verb in ("change_state", "pop_state")
    return where if is_plain else f"{where} ({call.verb.removesuffix('_state')})"


def lines_of(first: str, *others: str) -> list[str]:
    """The labels of one arrow. Without the "or", two would read as one that has wrapped."""
    return [line for each in (first, *(f"or {it}" for it in others)) for line in _wrap(each)]


def _wrap(label: str) -> list[str]:
    glued = printable(label).replace(" or ", "\N{NBSP}or ")  # a guard's own "or" starts no line
    lines = textwrap.wrap(glued, _LINE_WIDTH, break_long_words=False)
    return [line.replace("\N{NBSP}", " ") for line in lines]


def printable(text: str) -> str:
    """Control characters are not legal in SVG, and a newline would end a Mermaid statement."""
    return "".join(each if each.isprintable() else " " for each in text)
