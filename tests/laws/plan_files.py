"""Random blueprints that are written to real files, so that they can be reloaded."""

from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from itertools import count
from types import FunctionType

from gameframework import GameFrameworkError
from gameframework.reloading import reload
from tests.reloading.project import project_in

from . import plans

VALUES = []
"""What the files refer to, where it has no literal."""

_numbers = count()


class Declarations:
    """Stands in for a `Blueprint`, and keeps the calls that declare it."""

    def __init__(self, *args, base=None, **options):
        self.base, self.calls = base, [("extend" if base else "Blueprint", args, options)]

    def extend(self, *states):
        return Declarations(*states, base=self)

    def __getattr__(self, method):
        return lambda *args, **options: self.calls.append((method, args, options))


def write_out(plan):
    """A module's source, with the plan's states, its `SIBLINGS` and its blueprint, `ROOT`."""
    blanks = [state.__base__ for state in plan.states if state.__base__ is not plans.Scene]
    states, blueprints = [*blanks, *plan.states], [plan.blueprint]
    lines = [f"from {__name__} import VALUES"]

    def name_of(blueprint):
        """By its first state, so that it has that name in any plan."""
        first = blueprint.calls[0][1][0].__name__
        return "ROOT" if blueprint is plan.blueprint else f"OF_{first}"

    def text(value):
        if isinstance(value, Declarations):
            blueprints.append(value)
            return name_of(value)
        if isinstance(value, type) and value in states:
            return value.__name__
        if repr(value).startswith("ANY.excluding"):
            return repr(value)
        VALUES.append(value)
        return f"VALUES[{len(VALUES) - 1}]"

    def keyword(name, value):
        is_function = isinstance(value, FunctionType)
        return f"{name}=" + (f"lambda *a: {text(value)}(*a)" if is_function else text(value))

    for state in states:
        lines += [f"class {state.__name__}({text(state.__base__)}):", "    pass"]
        members = [each for each in vars(state).items() if not each[0].startswith("__")]
        lines += [f"    {name} = {text(value)}" for name, value in members]
    definitions, declarations, variant = [], [], []
    for blueprint in blueprints:
        name = name_of(blueprint)
        for method, args, options in blueprint.calls:
            arguments = [*map(text, args), *map(keyword, options, options.values())]
            call = f"{method}({', '.join(arguments)})"
            if method == "Blueprint":
                definitions.append(f"{name} = {call}")
            elif method == "extend":
                variant.append(f"{name} = {text(blueprint.base)}.{call}")
            else:
                (variant if blueprint.base else declarations).append(f"{name}.{call}")
    groups = [f"[{', '.join(map(text, group))}]" for group in plan.siblings.values()]
    listing = f"SIBLINGS = dict(zip({list(plan.siblings)}, [{', '.join(groups)}]))"
    return "\n".join([*lines, *definitions, *declarations, *variant, listing])


class PlanInFile(plans.Plan):
    """Its blueprint and states are whichever its `module` has now."""

    def __init__(self, project, dice, features):
        self._project, self._dice, self._features = project, dice, features
        self.module = self._load()

    @property
    def blueprint(self):
        return self.module.ROOT

    @property
    def states(self):
        return [getattr(self.module, name) for name in self.module.SIBLINGS]

    @property
    def siblings(self):
        """A machine may still have a state that the file has lost."""
        return defaultdict(lambda: self.module.SIBLINGS["A"], self.module.SIBLINGS)

    def rewrite(self):
        """Reload the file with another random plan in it. Most of the states' names stay."""
        module = self.module
        name, listing = module.__name__.rpartition(".")[2], module.SIBLINGS
        before = self._project.path(name).read_bytes()
        self._project.write(name, self._make_source())
        try:
            reload(module)
        finally:
            if module.SIBLINGS is listing:  # it was refused
                self._project.path(name).write_bytes(before)

    def replace(self, manager):
        """The same through `replace_blueprint`, with new classes."""
        old, self.module = self.module, self._load()
        try:
            return manager.replace_blueprint(old.ROOT, self.blueprint)
        except GameFrameworkError:
            self.module = old
            raise

    def _load(self):
        return self._project.load(self._make_source(), f"plan_{next(_numbers)}")

    def _make_source(self):
        return write_out(plans.Plan(self._dice, self._features, Declarations))


@contextmanager
def plans_in(folder):
    """Yield what a world can make its plans with."""
    try:
        with project_in(folder) as project:
            yield partial(PlanInFile, project)
    finally:
        VALUES.clear()
