"""The DOT format, which Graphviz lays out."""

from __future__ import annotations

from collections.abc import Iterator

from .._definition.chart import Chart, Node
from . import _picture as picture
from ._labels import printable
from ._model import Model, Subject, model_of
from ._picture import Arrow, End, Pseudostate, arrows_of, classes_of, id_of, pseudostates_in

_FONT = "Helvetica,Arial,sans-serif"


def to_dot(subject: Subject, /) -> str:
    """Draw a machine in the DOT language of Graphviz."""
    return write_dot(model_of(subject))


def write_dot(model: Model) -> str:
    arrows = arrows_of(model)
    graph = _list(compound="true", newrank="true", nodesep=0.4, ranksep=0.3, pad=0.2)
    node = _list(
        shape="box", style="rounded,filled", margin="0.2,0.08", height=0.45, fontname=_FONT,
        fontsize=13, color=picture.LINE, fillcolor=picture.STATE_FILL, fontcolor=picture.INK,
    )  # fmt: skip
    edge = _list(
        fontname=_FONT, fontsize=10, arrowsize=0.7, color=picture.LINE, fontcolor=picture.MUTED
    )
    body = [f"graph {graph}", f"node {node}", f"edge {edge}"]
    body += _chart(model.chart, model, arrows)
    body += map(_arrow, arrows)
    return "\n".join(_block("digraph machine", body)) + "\n"


def _chart(chart: Chart, model: Model, arrows: list[Arrow]) -> Iterator[str]:
    yield from map(_pseudostate, pseudostates_in(chart, arrows))
    for node in chart.nodes.values():
        yield from _composite(node, model, arrows) if node.regions else [_state(node, model)]


def _pseudostate(shape: Pseudostate) -> str:
    look: dict[str, object]
    if shape.kind == "start":
        look = {"shape": "point", "width": 0.13, "height": 0.13, "fillcolor": picture.LINE}
    else:
        look = {"shape": "ellipse", "style": "dashed", "height": 0.3, "width": 0.5, "margin": 0.03}
        look |= {"label": shape.kind.upper(), "fontsize": 10, "fontcolor": picture.MUTED}
    return f"{id_of(shape)} {_list(id=id_of(shape), class_=f'mark {shape.kind}', **look)}"


def _state(node: Node, model: Model) -> str:
    look = _look(node, model, picture.ACTIVE_FILL)
    if node.traits.is_final:
        look["peripheries"] = 2
    return f"{id_of(node)} {_list(label=_label(node), **look)}"


def _label(node: Node) -> str:
    return r"\n".join(map(_text, picture.lines_in(node)))


def _look(node: Node, model: Model, active_fill: str) -> dict[str, object]:
    look: dict[str, object] = {"id": id_of(node), "class": " ".join(classes_of(node, model))}
    if node in model.active:
        look |= {"fillcolor": active_fill, "color": picture.ACTIVE_LINE, "penwidth": 2}
    elif node in model.covered:
        look |= {"style": "rounded,filled,dashed", "color": picture.ACTIVE_LINE, "penwidth": 1.5}
    return look


def _composite(node: Node, model: Model, arrows: list[Arrow]) -> list[str]:
    """A cluster. Graphviz joins only nodes, so arrows meet its title or an unseen foot."""
    name = id_of(node)
    plain = {"fillcolor": picture.GROUP_FILL, "color": picture.GROUP_LINE, "penwidth": 1}
    look = {"style": "rounded,filled", **plain, **_look(node, model, picture.ACTIVE_GROUP_FILL)}
    heading = _list(
        label=_label(node), id=f"{name}_title", class_="title", shape="plaintext", style="",
        height=0.25, margin="0.05,0.02", fontsize=14,
    )  # fmt: skip
    body = [f"graph {_list(margin=12, **look)}", f"{name} {heading}"]
    body.append(f"{_foot(node)} {_list(shape='point', style='invis', width=0, height=0)}")
    for region in node.regions:
        inside = list(_chart(region, model, arrows))
        if len(node.regions) > 1:
            frame = _list(id=id_of(region), class_="region", style="rounded,dashed", **plain)
            inside = _block(f"subgraph cluster_{id_of(region)}", [f"graph {frame}", *inside])
        body += inside
        for pseudostate in pseudostates_in(region, arrows):
            body.append(f"{name} -> {id_of(pseudostate)} [style=invis]")
        upper_ends = {
            _upper_and_lower(arrow)[0]
            for arrow in arrows
            if arrow.source.chart is region is arrow.target.chart and arrow.source != arrow.target
        }
        for end in (*pseudostates_in(region, arrows), *region.nodes.values()):
            if end not in upper_ends:
                body.append(f"{_foot(end)} -> {_foot(node)} [style=invis]")
    return _block(f"subgraph cluster_{name}", body)


def _arrow(arrow: Arrow) -> str:
    look: dict[str, object] = {"class": arrow.kind}
    if arrow.lines:
        look["label"] = r"\n".join(f"  {_text(line)}  " for line in arrow.lines)
    if arrow.kind == "call":
        look |= {"style": "dashed", "color": picture.CALL_LINE, "fontcolor": picture.CALL_LINE}
    upper, lower = _upper_and_lower(arrow)
    if upper is not arrow.source:
        look["dir"] = "back"
    for side, end, other in ("ltail", upper, lower), ("lhead", lower, upper):
        if isinstance(end, Node) and end.regions and not _is_inside(other, end):
            look[side] = f"cluster_{id_of(end)}"
    tail = _foot(upper) if "ltail" in look else id_of(upper)
    return f"{tail} -> {id_of(lower)} {_list(**look)}"


def _upper_and_lower(arrow: Arrow) -> tuple[End, End]:
    """Clusters come out tangled if arrows form cycles, so with nesting all run in one order."""
    source, target = arrow.source, arrow.target
    if isinstance(source, Node) and isinstance(target, Node) and source.chart.root.has_regions:
        is_upward = _order(target) < _order(source)
        return (target, source) if is_upward else (source, target)
    return source, target


def _order(node: Node) -> list[tuple[int, bool, int]]:
    return [(step.chart.slot, step is not step.chart.default, step.index) for step in node.path]


def _foot(end: End) -> str:
    return f"{id_of(end)}_foot" if isinstance(end, Node) and end.regions else id_of(end)


def _is_inside(end: End, composite: Node) -> bool:
    node = end.chart.parent if isinstance(end, Pseudostate) else end
    return node is not None and composite in node.path


def _block(head: str, body: list[str]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for line in body), "}"]


def _list(**attributes: object) -> str:
    pairs = (f'{name.rstrip("_")}="{value}"' for name, value in attributes.items())
    return f"[{', '.join(pairs)}]"


def _text(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
