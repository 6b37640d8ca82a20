"""An async or generator function behind a decorator is refused, unless the decorator may run it."""

import asyncio
import contextlib
import functools
import inspect
import logging
from types import SimpleNamespace

import pytest

from gameframework import Blueprint, Fsm, FsmState, make_state
from tests.support import Hero, refused

Idle = make_state("Idle")


def generator(*args):
    args[-1].owner.append("ran")
    yield


async def coroutine(*args):
    args[-1].owner.append("ran")


def returns(function):
    return functools.wraps(function)(lambda *args: function(*args))


def drops_without_wraps(function):
    def wrapper(*args):
        function(*args)

    return wrapper


def logs(function):
    @functools.wraps(function)
    def wrapper(*args):
        try:
            result = function(*args)
        finally:
            print(f"{function.__name__} was called")
        logging.debug("%s gave %r", function, result)
        return result

    return wrapper


class Counts:
    def __init__(self, function):
        self.function, self.calls = function, 0

    def __get__(self, instance, owner):
        return functools.partial(self, instance)

    def __call__(self, *args):
        self.calls += 1
        return self.function(*args)


PASSING_ON = [
    returns,
    drops_without_wraps,
    logs,
    Counts,
    functools.cache,
    contextlib.contextmanager(lambda: (yield))(),
    lambda function: returns(logs(functools.partial(function))),
]
USES = {
    "hook": lambda function: type("Intro", (FsmState,), {"on_enter": function}),
    "callback": lambda function: make_state("Intro", on_enter=function),
    "guard": lambda function: Blueprint(Idle).add_transition(Idle, Idle, when=function),
    "delay": lambda function: Blueprint(Idle).add_transition(Idle, Idle, after=function),
    "observer": lambda function: Fsm(Hero(), Idle()).observe(function),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("decorate", PASSING_ON)
@pytest.mark.parametrize(("function", "kind"), [(generator, "generator"), (coroutine, "async")])
def test_a_decorator_that_only_passes_the_call_on_hides_nothing(use, decorate, function, kind):
    with refused(kind, "would never run"):
        USES[use](decorate(function))


@pytest.mark.parametrize("descriptor", [functools.partialmethod, functools.singledispatchmethod])
def test_a_descriptor_hides_nothing(descriptor):
    with refused("Intro.on_enter is a generator"):
        USES["hook"](descriptor(generator))


def test_an_object_with_an_async_call_is_refused():
    class Listener:
        async def __call__(self, change): ...

    with refused("observer is async"):
        USES["observer"](Listener())


def exhausts(function):
    return functools.wraps(function)(lambda *args: list(function(*args)))


def exhausts_if_needed(function):
    @functools.wraps(function)
    def wrapper(*args):
        result = function(*args)
        if inspect.isgenerator(result):
            for _ in result:
                pass
        return result

    return wrapper


def has_a_helper(function):
    is_generator = inspect.isgeneratorfunction(function)

    def exhaust(*args):
        return list(function(*args))

    return lambda *args: exhaust(*args) if is_generator else function(*args)


def awaits(function):
    return functools.wraps(function)(lambda *args: asyncio.run(function(*args)))


@pytest.mark.parametrize(
    "hook",
    [
        exhausts(generator),
        exhausts_if_needed(generator),
        has_a_helper(generator),
        returns(exhausts(generator)),
        exhausts(returns(generator)),
        Counts(exhausts(generator)),
        awaits(coroutine),
        eval("lambda f: lambda *args: next(f(*args))")(generator),
    ],
)
def test_a_decorator_that_runs_the_body_is_allowed(hook):
    fsm = Fsm([], USES["hook"](hook)())
    fsm.start()
    assert fsm.owner == ["ran"]


def test_a_decorator_may_keep_the_generator_to_run_later():
    tasks = []

    def schedules(function):
        @functools.wraps(function)
        def wrapper(*args):
            task = function(*args)
            tasks.append(task)
            return task

        return wrapper

    fsm = Fsm([], USES["hook"](schedules(generator))())
    fsm.start()
    next(tasks.pop())
    assert fsm.owner == ["ran"]


def test_a_method_named_like_a_builtin_or_a_log_level_may_run_a_generator():
    typed = []
    box = dialog = SimpleNamespace(type=typed.extend, info=typed.extend)
    info = typed.extend

    def lines():
        yield "Hello."

    for hook in [
        lambda fsm: box.type(lines()),
        lambda fsm: box.info(lines()),
        lambda fsm: dialog.info(lines()),
        lambda fsm: info(lines()),
    ]:
        Fsm(Hero(), make_state("Intro", on_enter=hook)()).start()
    assert typed == ["Hello."] * 4


@pytest.mark.parametrize("slots", [(), ("__dict__",)])
def test_a_guard_may_use_an_object_whose_getattr_raises_another_error(slots):
    class Keys:
        __slots__ = slots

        def __getattr__(self, name):
            return {"jump": True}[name]

        def __call__(self, name):
            return getattr(self, name)

    keys, stand, jump = Keys(), make_state("Stand"), make_state("Jump")
    plan = Blueprint(stand, jump)
    plan.add_transition(stand, jump, when=lambda fsm: keys("jump"))
    (fsm := Fsm(Hero(), plan)).start()
    fsm.update(0.25)
    assert fsm.is_in(jump)
