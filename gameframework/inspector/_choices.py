"""What the page offers for a machine: the states to force, the events to send, and the timers."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from inspect import Parameter, Signature, getattr_static, unwrap
from itertools import islice
from types import FunctionType
from typing import Any, cast

import attrs

from .._definition.chart import Node
from .._definition.event_patterns import EventPattern, classes_in
from .._definition.names import is_library_module
from .._definition.signatures import is_variadic, signature_of
from .._definition.source import syntax_of
from .._definition.timer import Timer
from .._definition.transition import NO_EVENT
from .._errors import GameFrameworkError
from .._fsm import Fsm
from .._integers import is_integer
from .._runtime import view
from ..diagram._annotations import classes_named_by
from ..diagram._scan import names_around
from ..diagram._scope import UNKNOWN, Scope
from ..engines.pygame import event_of, key_down, key_up
from ._inputs import Form, input_for_class
from ._session import Session

_NO_FIELDS = Form(Signature(), {})
_COLLECTIONS = tuple, list, set, frozenset, dict
_MAX_ITEMS = 50  # of one collection, which may be a whole map; all are described in one frame
_MAKERS = set(map(id, (event_of, key_down, key_up)))  # ids, so that no `==` of the game's is run


@attrs.frozen
class EventChoice:
    label: str
    pattern: Any
    """A class to call with the form's arguments, or else the event itself."""
    form: Form

    def make(self, args: tuple[object, ...], kwargs: Mapping[str, object]) -> object:
        if issubclass(type(self.pattern), EventPattern):
            return self.pattern._example()
        return self.pattern(*args, **kwargs) if isinstance(self.pattern, type) else self.pattern


def form_of_state(node: Node) -> Form:
    hook = unwrap(getattr_static(node.cls, "on_enter"))
    namespace = _namespace_of(node.cls) if _is_ours(hook) else _names_of(hook)
    signature = node.traits.enter.signature
    if signature.parameters and all(map(is_variadic, signature.parameters.values())):
        # Most likely a decorator's, which passes on all that it gets.
        own = list(signature_of(hook).parameters.values())[2:] if type(hook) is FunctionType else []
        signature = Signature(own) if own else signature
    return Form.of(signature, namespace)


def events_of(session: Session, fsm: Fsm[Any]) -> dict[str, EventChoice]:
    """What its active states listen for, each under a key that no other event can take over."""
    found: dict[str, EventChoice] = {}
    for machine in view.active_machines(fsm):
        for pattern in _patterns_of(machine):
            for each in _alternatives_in(pattern):
                label = each.__name__ if isinstance(each, type) else None
                label = label or session.describer.describe_event(each)
                key = " ".join([label, *(f"{id(it):x}" for it in _identity_of(each))])
                if key not in found:
                    found[key] = EventChoice(label, each, _form_of_event(each))
    return found


def _identity_of(event: object) -> list[object]:
    """The objects that tell it from others with its label, and that last while it is on offer."""
    if issubclass(type(event), EventPattern):
        values = cast("EventPattern[object]", event)._values()
        return [each for each in values if type(each) is not tuple and not _is_plain(each)]
    return [type(event) if _is_plain(event) else event]


def timers_of(session: Session, fsm: Fsm[Any]) -> dict[str, Timer]:
    """Those that have run, or that its transitions or its active states name."""
    named: list[object] = []
    for node in view.chart_of(fsm).walk():
        for edge in node.polled_edges + node.event_edges:
            named += edge.cooldown, edge.on, edge.transition.when, edge.transition.action
    for machine in view.active_machines(fsm):
        named += _patterns_of(machine)
        for base in type(machine.current_state).__mro__:
            named += vars(base).values()
    for function in [each for each in named if type(each) is FunctionType]:
        named += map(function.__globals__.get, function.__code__.co_names)
    named += *view.running_timers(fsm), *session.traces.of(fsm).timers  # a reload outdates these
    timers = [each for each in named if type(each) is Timer]
    return dict(sorted({timer.name: timer for timer in reversed(timers)}.items()))


def _patterns_of(machine: Fsm[Any]) -> Iterator[object]:
    node, script = view.node_of(machine), view.script_of(machine)
    if script is not None and script.wait is not None and script.wait.event is not NO_EVENT:
        yield script.wait.event
    if node is not None:
        yield from (edge.on for edge in node.event_edges)
        if node.has_event:
            for hook in _event_hooks_of(node.cls):
                yield from _patterns_in(hook)


def _event_hooks_of(cls: type) -> Iterator[FunctionType]:
    """Its `on_event`, and those of its bases that each passes the event on to."""
    named: set[str] = set()
    is_called = True
    for base in cls.__mro__:
        is_called |= base.__name__ in named
        if is_called and "on_event" in vars(base):
            names: tuple[str, ...] = ()
            if not _is_ours(hook := unwrap(vars(base)["on_event"])):
                yield hook
                code = hook.__code__
                names = code.co_names + code.co_freevars if "on_event" in code.co_names else ()
            named.update(names)
            is_called = "super" in names


def _patterns_in(hook: FunctionType) -> Iterator[object]:
    """What an `on_event` compares its event with: by `isinstance`, `==`, `is`, `in` or `match`."""
    body = syntax_of(hook)
    if body is None or len(parameters := [*body.args.posonlyargs, *body.args.args]) < 3:
        return
    event, names = parameters[2], _names_of(hook)
    if event.annotation is not None:
        yield from classes_named_by(ast.unparse(event.annotation), names)
    scope = Scope(body, names, {})
    for node in ast.walk(body):
        match node:
            case ast.Call(ast.Name("isinstance"), [ast.Name(event.arg), others]):
                yield from _classes_tested(others, scope)
            case ast.Compare(ast.Name(event.arg), [ast.In() | ast.NotIn()], [others]):
                yield from list(islice(_items_in(others, scope), _MAX_ITEMS))
            case ast.Compare(ast.Name(event.arg), _, [other]) | ast.Compare(
                other, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [ast.Name(event.arg)]
            ):
                yield from _values_in(other, scope)
            case ast.Match(ast.Name(event.arg), cases):
                for case in cases:
                    yield from _values_in(case.pattern, scope)
            case _:
                pass


def _items_in(node: ast.expr, scope: Scope) -> Iterator[object]:
    """The items of a collection, written out or named. Anything else stands for itself."""
    match node:
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            for part in parts:
                yield from _values_in(part, scope)
        case ast.BinOp(left, _, right):
            yield from (*_items_in(left, scope), *_items_in(right, scope))
        case _:
            for value in _values_in(node, scope):
                is_collection = type(value) in _COLLECTIONS
                yield from cast("Iterable[object]", value if is_collection else [value])


def _classes_tested(node: ast.expr, scope: Scope) -> Iterator[object]:
    """What `isinstance` is given, where tuples may be nested."""
    match node:
        case ast.Tuple(parts):
            for part in parts:
                yield from _classes_tested(part, scope)
        case ast.BinOp(left, _, right):
            yield from (*_classes_tested(left, scope), *_classes_tested(right, scope))
        case _:
            yield from _leaves_of(_values_in(node, scope))


def _leaves_of(values: Iterable[Any]) -> Iterator[object]:
    for each in values:
        yield from _leaves_of(cast("Iterable[object]", each)) if type(each) is tuple else [each]


def _values_in(node: ast.AST, scope: Scope) -> Iterator[object]:
    """What an expression or a `case` pattern may stand for."""
    match node:
        case ast.MatchOr(parts):
            for part in parts:
                yield from _values_in(part, scope)
        case ast.BinOp(left, _, right):
            yield from (*_values_in(left, scope), *_values_in(right, scope))
        case ast.MatchValue(inner) | ast.MatchClass(inner) | ast.MatchAs(ast.AST() as inner):
            yield from _values_in(inner, scope)
        case ast.Tuple():
            with suppress(ValueError, TypeError):  # it is not all constants
                yield ast.literal_eval(node)
        case ast.Call(function) if not _MAKERS.isdisjoint(map(id, scope.values_of(function)[:1])):
            yield from _pattern_made_by(node, scope)
        case ast.expr():
            yield from (each for each in scope.values_of(node) if each is not UNKNOWN)
        case _:
            pass


def _pattern_made_by(call: ast.Call, scope: Scope) -> Iterator[object]:
    """What a call such as `key_down(K_F5)` returns, if all its arguments are plain values."""
    make: Any = scope.values_of(call.func)[0]
    args = [value for each in call.args for value in scope.values_of(each)]
    kwargs = {
        str(each.arg): value for each in call.keywords for value in scope.values_of(each.value)
    }
    if all(is_integer(each) or _is_plain(each) for each in (*args, *kwargs.values())):
        with suppress(GameFrameworkError, TypeError):  # the game will raise it
            yield make(*args, **kwargs)


def _alternatives_in(pattern: object) -> Iterator[object]:
    for each in classes_in(pattern) or [pattern]:
        if isinstance(each, type) and issubclass(each, Enum):
            yield from each
        elif not any(each is vague for vague in (object, Any, Timer, UNKNOWN, None)):
            yield each


def _form_of_event(pattern: object) -> Form:
    if not isinstance(pattern, type):
        return _NO_FIELDS
    signature = signature_of(pattern)
    if input_for_class(pattern):
        signature = Signature([Parameter("value", Parameter.POSITIONAL_ONLY, annotation=pattern)])
    return Form.of(signature, _namespace_of(pattern))


def _is_plain(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_plain, cast("tuple[object, ...]", value)))
    return type(value) in (str, int, float, bool, Timer)


def _is_ours(hook: object) -> bool:
    return type(hook) is not FunctionType or is_library_module(hook.__module__)


def _names_of(function: object) -> Mapping[str, object]:
    return names_around(cast("FunctionType", function))


def _namespace_of(cls: type) -> Mapping[str, object]:
    """The names that a class's annotations may use, inherited ones too."""
    modules = [sys.modules.get(base.__module__) for base in reversed(cls.__mro__)]
    return {name: value for each in modules if each for name, value in vars(each).items()}
