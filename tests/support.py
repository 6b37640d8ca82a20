"""A small kit for tests that compare the whole ordered trace of hooks.

>>> trace = Trace()
>>> A, B = trace.states("A B")
>>> trace.once("A.enter", go(B))
>>> Fsm(Hero(), A(), B()).start()
>>> trace.take()
['A.init', 'B.init', 'A.enter', 'A.leave(False)', 'B.enter']
"""

import os
from collections import defaultdict, deque
from pathlib import Path
from types import new_class

import pytest

import gameframework
from gameframework import Blueprint, Fsm, FsmState, GameFrameworkError

ROOT = Path(__file__).resolve().parent.parent
# Where the package's source and history are. `.ci/compiled` runs a copy of the tests elsewhere.
CHECKOUT = Path(os.environ.get("GAMEFRAMEWORK_CHECKOUT", ROOT))
# The folder that the package under test is imported from.
IMPORT_PATH = Path(gameframework.__file__).parent.parent
HOOKS = "on_init on_enter on_update on_leave on_destroy"
VISIT = "on_enter on_update on_leave"
STACKED = f"{VISIT} on_pause on_resume"
BAD_TIMES = [-1, -0.001, float("nan"), float("inf"), "1", True]


class Hero:
    """An owner."""


class Monster:
    """An owner of another type."""


class Boom(Exception):
    """An error of the game's own."""


class Trace:
    """Makes state classes that record their hooks as lines such as `A.update(0.5, 0.5)`.

    With `label`, each line opens with `label(fsm)`, which tells machines apart:
    `boss A.enter`. Reactions are then keyed with the label too.
    """

    def __init__(self, label=None):
        self._label = label
        self._lines = []
        self._once = defaultdict(deque)
        self._always = {}

    def state(self, name, hooks=HOOKS, base=FsmState, **attributes):
        """Make a state class that defines and records just the named `hooks`."""
        methods = {hook: self._recorder(hook) for hook in hooks.split()}
        return new_class(name, (base,), exec_body=lambda body: body.update(methods | attributes))

    def states(self, names, hooks=HOOKS):
        """Make one state class for each word in `names`."""
        return [self.state(name, hooks) for name in names.split()]

    def scripted(self, name, body, hooks=VISIT, **attributes):
        """Make a state whose script awaits `body(fsm)` between `name.run` and `name.finally`."""

        async def on_run(state, fsm):
            self.add(f"{name}.run")
            try:
                await body(fsm)
                self.add(f"{name}.end")
            finally:
                self.add(f"{name}.finally")

        return self.state(name, hooks, on_run=on_run, **attributes)

    def started(self, *classes, **options):
        """Start a lone machine with one instance of each class, and clear the trace."""
        fsm = Fsm(Hero(), *(cls() for cls in classes), **options)
        fsm.start()
        self.take()
        return fsm

    def run(self, blueprint):
        """Start a lone machine of `blueprint`, and clear the trace."""
        fsm = Fsm(Hero(), blueprint)
        fsm.start()
        self.take()
        return fsm

    def guard(self, name, answer):
        """Make a polled guard that records `name?` and returns `answer`."""

        def ask(fsm):
            self.add(f"{name}?")
            return answer

        return ask

    def event_guard(self, name, answer):
        """Like `guard`, for a transition on an event."""
        ask = self.guard(name, answer)
        return lambda fsm, event: ask(fsm)

    def once(self, key, reaction):
        """Have the next call of a hook, such as `A.enter`, return `reaction(fsm)`.

        Several reactions for one key serve successive calls.
        """
        self._once[key].append(reaction)

    def always(self, key, reaction):
        """Like `once`, for every call that has no one-off reaction."""
        self._always[key] = reaction

    def add(self, line):
        """Record a line of the test's own."""
        self._lines.append(line)

    def take(self):
        """Return the lines recorded since the last `take`."""
        lines, self._lines = self._lines, []
        return lines

    def _recorder(self, hook):
        def record(state, fsm, /, *args, **kwargs):
            key = f"{type(state).__name__}.{hook.removeprefix('on_')}"
            if self._label:
                key = f"{self._label(fsm)} {key}"
            shown = [*map(_show, args), *(f"{k}={_show(v)}" for k, v in kwargs.items())]
            self.add(f"{key}({', '.join(shown)})" if shown else key)
            reaction = self._once[key].popleft() if self._once[key] else self._always.get(key)
            return reaction(fsm) if reaction else None

        record.__name__ = hook
        return record


class Stage:
    """Runs one machine, alone or in `manager`, so that one test serves for both."""

    def __init__(self, trace, manager=None):
        self._trace = trace
        self._manager = manager

    def make(self, *states):
        """Make the machine, unstarted, from a blueprint or from state classes."""
        parts = states if isinstance(states[0], Blueprint) else [cls() for cls in states]
        create = Fsm if self._manager is None else self._manager.create_fsm
        self._fsm = create(Hero(), *parts)
        return self._fsm

    def run(self, *states):
        """Make and start the machine, and clear the trace."""
        self.make(*states).start()
        self._trace.take()
        return self._fsm

    def update(self, *deltas):
        """Run a frame for each delta, a `dt` or a `(dt, real_dt)`, and take the trace."""
        for delta in deltas:
            (self._manager or self._fsm).update(*delta if isinstance(delta, tuple) else [delta])
        return self._trace.take()


def stack_of(fsm):
    """The names on the stack, from the bottom: `"A B"`."""
    return " ".join(type(state).__name__ for state in fsm.stack)


def _show(value):
    return f"{value:g}" if isinstance(value, float) else repr(value)


def go(target, *args, **kwargs):
    """A reaction that changes state."""
    return lambda fsm: fsm.change_state(target, *args, **kwargs)


def push(target):
    """A reaction that pushes a state."""
    return lambda fsm: fsm.push_state(target)


def pause(fsm):
    """A reaction that pauses the machine."""
    fsm.paused = True


def wake(fsm):
    """Make the machine's next turn an ordinary one. Only a setting that changes does that."""
    for _ in range(2):
        fsm.paused = not fsm.paused


def never(fsm, *_):
    """A guard that fails, or a `can_leave` reaction that refuses."""
    return False


def send(event):
    """A reaction that sends an event and returns None."""

    def reaction(fsm):
        fsm.send(event)

    return reaction


def destroy(fsm, *_):
    """A reaction or guard that destroys the machine and then says yes."""
    fsm.destroy()
    return True


def always(fsm, *_):
    """A guard that passes, or an `on_event` reaction that consumes."""
    return True


def fail(error=Boom):
    """A reaction or callback that raises `error`."""

    def reaction(*_):
        raise error

    return reaction


def refused(*words, error=GameFrameworkError):
    """Like `pytest.raises`, for an error whose own message holds all of `words`."""
    return pytest.raises(error, check=lambda caught: all(word in str(caught) for word in words))
