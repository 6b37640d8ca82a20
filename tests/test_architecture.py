"""Rules about the source itself, which docs/architecture.md gives."""

import ast
from collections import defaultdict

from tests.support import CHECKOUT

PACKAGE = CHECKOUT / "gameframework"
HOLDERS = {
    "_runtime/machine.py": {"Machine", "Features"},
    "_features/visit.py": {"Visit"},
    "_features/script.py": {"Script"},
}
# These touch no machine, and have classes of their own with fields of the same names.
NO_MACHINES = "batch/", "_serialization/reading.py"
# A machine has one host at a time, and each kind of host keeps its own kind of time there.
SHARED = {"_next_review": {"_hosting/scheduler.py", "_runtime/parking.py"}}


def stores_in(tree):
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)
    ]


def fields():
    return {
        store.attr
        for file, classes in HOLDERS.items()
        for cls in ast.parse((PACKAGE / file).read_text()).body
        if isinstance(cls, ast.ClassDef) and cls.name in classes
        for store in stores_in(cls)
    }


def test_each_field_is_written_by_one_module():
    known, writers = fields(), defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        if name.startswith(NO_MACHINES) or name in HOLDERS:
            continue
        for store in stores_in(ast.parse(path.read_text())):
            is_own = isinstance(store.value, ast.Name) and store.value.id == "self"
            if store.attr in known and (not is_own or name == "_fsm.py"):
                writers[store.attr].add(name)
    assert writers["_state"] == writers["_epoch"] == {"_runtime/core.py"}
    assert writers["_depth"] == writers["queue"] == {"_runtime/execution.py"}
    assert {field: names for field, names in writers.items() if len(names) > 1} == SHARED
