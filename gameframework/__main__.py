"""The command line: `gameframework diagram` and `gameframework check`."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from difflib import get_close_matches
from importlib import import_module
from inspect import getattr_static
from pathlib import Path
from traceback import walk_tb
from typing import Any, cast

from . import Blueprint, Fsm, FsmState
from ._errors import GameFrameworkError, is_subclass
from ._module_files import make_importable
from .diagram import check, to_dot, to_mermaid, to_svg

_WRITERS = {"mermaid": to_mermaid, "dot": to_dot, "svg": to_svg}
_SUFFIXES = {".mmd": "mermaid", ".mermaid": "mermaid", ".dot": "dot", ".gv": "dot", ".svg": "svg"}
_NOT_THE_GAME = {"gameframework", *sys.stdlib_module_names}
_MACHINE_HELP = (
    "a Blueprint, an Fsm, a list of states or the first state's class; MODULE is a file, as in "
    "src/game/guard.py:GUARD, or is imported from the current folder, as in game.guard:GUARD"
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Return 0 if all is well, 1 for findings, and 2 if it could not be run."""
    options = _make_parser().parse_args(arguments)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        # Every format expects UTF-8, even on Windows. A file's name goes out as it came in.
        reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        if options.command == "check":
            return _check(options.machines)
        _draw(options.machine, options.output, options.format)
    except GameFrameworkError as error:
        print("gameframework:", *str(error).splitlines(), file=sys.stderr)
        return 2
    return 0


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("gameframework", description="Draw or check a state machine.")
    commands = parser.add_subparsers(dest="command", required=True)

    about = "Draw a machine as Mermaid, DOT or SVG."
    drawing = commands.add_parser("diagram", help=about, description=about)
    drawing.add_argument("machine", metavar="MODULE:NAME", help=_MACHINE_HELP)
    drawing.add_argument("-o", "--output", metavar="FILE", type=Path, help="write to this file")
    drawing.add_argument(
        "-f", "--format", choices=_WRITERS, help="by default that of FILE's suffix, else mermaid"
    )

    about = "List a machine's mistakes, and exit with 1 if there are any."
    checking = commands.add_parser("check", help=about, description=about)
    checking.add_argument("machines", metavar="MODULE:NAME", nargs="+", help=_MACHINE_HELP)
    return parser


def _check(addresses: list[str]) -> int:
    machines = {address: _load(address) for address in addresses}
    status = 0
    for address, machine in machines.items():
        findings = check(machine)
        for line in [f"{each.kind}: {each}" for each in findings] or ["no findings"]:
            print(f"{address}: {line}")
        status |= bool(findings)
    return status


def _draw(address: str, output: Path | None, format_name: str | None) -> None:
    format_name = format_name or (_SUFFIXES.get(output.suffix.lower()) if output else "mermaid")
    if format_name is None:
        raise GameFrameworkError(
            f"cannot tell a format from {output}. End it in .svg, .dot or .mmd, or give --format."
        )
    machine = _load(address)
    try:
        text = _WRITERS[format_name](machine)
    except ModuleNotFoundError as error:
        raise GameFrameworkError(str(error)) from error
    if output is None:
        sys.stdout.write(text)
        return
    try:
        output.write_text(text, encoding="utf-8")
    except OSError as error:
        raise GameFrameworkError(f"cannot write {output}: {error.strerror}.") from error


def _load(address: str) -> Any:
    place, _, name = address.rpartition(":")
    if not place or not name or {"/", "\\"} & {*name}:
        raise GameFrameworkError(
            f"{address} is not MODULE:NAME. "
            "For GUARD in game/guard.py, write game/guard.py:GUARD or game.guard:GUARD."
        )
    if os.getcwd() not in sys.path:  # `python -m` puts it there, and a console script does not
        sys.path.insert(0, os.getcwd())
    is_file = place.endswith(".py") or {"/", "\\"} & {*place}
    module_name = make_importable(Path(place)) if is_file else place
    try:
        with redirect_stdout(sys.stderr):  # what a module prints must not end up in a diagram
            found: Any = import_module(module_name)
    except (SystemExit, KeyboardInterrupt) as error:
        raise GameFrameworkError(
            f"cannot import {place}: it was stopped by {error!r}{_place_of(error)}. If importing "
            'it starts the game, put that code under `if __name__ == "__main__":`.'
        ) from error
    except Exception as error:
        raise GameFrameworkError(
            f"cannot import {place}: {type(error).__name__}: {error}{_place_of(error)}"
        ) from error
    holder = found
    for part in name.split("."):
        if not hasattr(found, part):
            hint = _suggest(found, part, _is_machine, _is_state, lambda _: True)
            raise GameFrameworkError(f"{place} has no {name}.{hint}")
        holder, found = found, getattr(found, part)
    is_usable = _is_machine(found) or _is_state(found)
    if not is_usable and (hint := _suggest(holder, name.rpartition(".")[2], _is_machine)):
        raise GameFrameworkError(f"{address} is not a machine.{hint}")
    return found


def _suggest(holder: object, wrong: str, *kinds: Callable[[object], bool]) -> str:
    """Offer the closest name, whatever its case, of the first kind that has a close one."""
    values = {name: getattr_static(holder, name, None) for name in dir(holder)}
    for is_of_kind in kinds:
        names = {name.lower(): name for name, value in values.items() if is_of_kind(value)}
        if close := get_close_matches(wrong.lower(), names, 1):
            return f" Did you mean {names[close[0]]}?"
    return ""


def _is_machine(value: object) -> bool:
    if isinstance(value, list | tuple):
        states = cast("Sequence[object]", value)
        return bool(states) and all(_is_state(each) or _is_state(type(each)) for each in states)
    return isinstance(value, Blueprint | Fsm)


def _is_state(value: object) -> bool:
    return is_subclass(value, FsmState)


def _place_of(error: BaseException) -> str:
    """The last line of the game's own that the error passed through, if any."""
    places = [
        f" ({Path(frame.f_code.co_filename).name}:{line})"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals is not globals()
        and frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_GAME
    ]
    return places[-1] if places else ""


if __name__ == "__main__":
    sys.exit(main())
