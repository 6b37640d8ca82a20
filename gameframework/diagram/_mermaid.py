"""The Mermaid format. It is a flowchart, as a state diagram has only one style of arrow."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._definition.chart import Chart, Node
from . import _picture as picture
from ._labels import printable
from ._model import Subject, model_of
from ._picture import Arrow, arrows_of, classes_of, id_of, pseudostates_in

_STYLES = {
    "state": f"fill:{picture.STATE_FILL},stroke:{picture.LINE},color:{picture.INK}",
    "composite": f"fill:{picture.GROUP_FILL},stroke:{picture.GROUP_LINE},color:{picture.INK}",
    "final": "stroke-width:3px",
    "active": f"fill:{picture.ACTIVE_FILL},stroke:{picture.ACTIVE_LINE},stroke-width:2px",
    "activeComposite": f"fill:{picture.ACTIVE_GROUP_FILL},stroke:{picture.ACTIVE_LINE}",
    "covered": f"stroke:{picture.ACTIVE_LINE},stroke-dasharray:5 3",
    "region": f"fill:none,stroke:{picture.GROUP_LINE},stroke-dasharray:5 3",
    "mark": f"fill:{picture.GROUP_FILL},stroke:{picture.LINE},color:{picture.MUTED}",
    "start": f"fill:{picture.LINE},stroke:{picture.LINE}",
}


def to_mermaid(subject: Subject, /) -> str:
    """Draw a machine in Mermaid, which many Markdown viewers show as a picture."""
    model = model_of(subject)
    arrows = arrows_of(model)
    members: dict[str, list[str]] = {name: [] for name in _STYLES}
    for node in model.chart.walk():
        for name in classes_of(node, model):
            members[name].append(id_of(node))
        if node.regions and node in model.active:
            members["activeComposite"].append(id_of(node))
        if len(node.regions) > 1:
            members["region"] += map(id_of, node.regions)
    body = [*_chart(model.chart, arrows), *map(_arrow, arrows)]
    body += (f"classDef {name} {style}" for name, style in _STYLES.items())
    body += (f"class {','.join(ids)} {name}" for name, ids in members.items() if ids)
    if calls := [str(index) for index, arrow in enumerate(arrows) if arrow.kind == "call"]:
        body.append(f"linkStyle {','.join(calls)} stroke:{picture.CALL_LINE}")
    return "\n".join(["flowchart TB", *_indent(body)]) + "\n"


def _chart(chart: Chart, arrows: list[Arrow]) -> Iterator[str]:
    for pseudostate in pseudostates_in(chart, arrows):
        is_start = pseudostate.kind == "start"
        shape = '((" ")):::start' if is_start else f'(["{pseudostate.kind.upper()}"]):::mark'
        yield id_of(pseudostate) + shape
    for node in chart.nodes.values():
        if node.regions:
            yield from _composite(node, arrows)
        elif node.traits.is_final:
            yield f'{id_of(node)}((("{_label(node)}")))'
        else:
            yield f'{id_of(node)}("{_label(node)}")'


def _composite(node: Node, arrows: list[Arrow]) -> list[str]:
    body: list[str] = []
    for region in node.regions:
        inside = list(_chart(region, arrows))
        body += _subgraph(id_of(region), " ", inside) if len(node.regions) > 1 else inside
    title, *cues = map(_text, picture.lines_in(node))
    if cues:  # Mermaid leaves room for only one line of a title
        body.insert(0, f'cues{id_of(node).removeprefix("state")}["{"<br>".join(cues)}"]:::mark')
    return _subgraph(id_of(node), title, body)


def _label(node: Node) -> str:
    return "<br>".join(map(_text, picture.lines_in(node)))


def _subgraph(name: str, title: str, body: list[str]) -> list[str]:
    return [f'subgraph {name}["{title}"]', *_indent(["direction TB", *body]), "end"]


def _arrow(arrow: Arrow) -> str:
    line = "-.->" if arrow.kind == "call" else "-->"
    label = f'|"{"<br>".join(map(_text, arrow.lines))}"|' if arrow.lines else ""
    return f"{id_of(arrow.source)} {line}{label} {id_of(arrow.target)}"


def _indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _text(text: str) -> str:
    """Mermaid reads markup of several kinds in a label, so all but the safest signs are coded."""
    coded = "".join(
        each if each.isalnum() or each in " ,.()='_" else f"#{ord(each)};"
        for each in printable(text)
    )
    coded = re.sub(r"(?<![^\W_])_|_(?![^\W_])", "#95;", coded)  # only these could start emphasis
    return re.sub(r"(?<=direction) ", "#32;", coded)  # a statement, even inside quotes
