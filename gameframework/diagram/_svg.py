"""SVG, laid out by the Graphviz that comes with pygraphviz."""

import re
from html import escape

from .._definition.chart import place_of
from .._optional import require
from ._dot import write_dot
from ._labels import printable
from ._model import Subject, model_of
from ._picture import id_of


def to_svg(subject: Subject, /) -> str:
    """Draw a machine as an `<svg>` element, for a file or a page.

    Each state is a group with the class `state`, and `active`, `covered`, `final` or `composite`
    where they apply. Its `data-state` is its path, as in `Combat/Melee`. Its `id` depends only on
    its position: `state_2` is the third state, and `state_2_0_1` is the second state in that one's
    first child machine. Arrows have the class `edge`, and `initial`, `declared` or `call`. Colours
    are plain attributes, so any CSS rule overrides them.

    Raises:
        ModuleNotFoundError: The `diagram` extra is not installed.
    """
    model = model_of(subject)
    graph = require("pygraphviz", "diagram").AGraph(string=write_dot(model))
    svg: str = graph.draw(format="svg", prog="dot").decode()
    # Graphviz repeats our ids in comments, and in titles that a browser would show as tooltips.
    svg = re.sub(r"<!--.*?-->\s*|<title>.*?</title>\s*", "", svg[svg.index("<svg") :], flags=re.S)
    paths = {id_of(node): escape(printable(place_of(node))) for node in model.chart.walk()}
    return re.sub(
        r'<g id="(state[\d_]+)" class="[^"]*"',
        lambda group: f'{group[0]} data-state="{paths[group[1]]}"',
        svg,
    )
