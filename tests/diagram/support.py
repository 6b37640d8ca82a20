import re
from itertools import pairwise

from gameframework import Blueprint, make_state
from gameframework.diagram import to_mermaid

AWKWARD_NAMES = [
    "two words",
    'say "hi"',
    "it's",
    "<script>document.title='ran'</script>",
    "巡逻",
    "end",
    "subgraph",
    "direction LR",
    "a --> b; c",
    "back\\N\\",
    "R&amp;D #35;",
    "`**bold**` _x_",
    "%%{init}%% [|]",
    "1. fa:fa-car",
    "Twin",
    "Twin",
]


def awkward_blueprint():
    """A chain of those names, whose last state holds a child machine, under an awkward title."""
    states = [make_state(name) for name in AWKWARD_NAMES]
    holder = make_state('<b>"end"</b>')
    blueprint = Blueprint(*states, holder)
    blueprint.nest(holder, Blueprint(make_state("graph")))
    for source, target in pairwise([*states, holder]):
        blueprint.add_transition(source, target, on='<i>"|&')
    return blueprint


def arrows(subject):
    """Each arrow but the initial ones, as in `Idle -.-> Chase: in on_update`."""
    text = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), to_mermaid(subject))
    names = dict(re.findall(r'(\w+)[(\[]+"(.*?)(?:"|<br>)', text))
    return [
        f"{names[source]} {line} {names[target]}: {label.replace('<br>', ' ')}"
        for source, line, label, target in re.findall(r'(\w+) (-\.?->)\|"(.*)"\| (\w+)', text)
    ]
