"""Run the Python examples in the README and in docs/ as tests.

The blocks of a page run in order in one module. A `text` block directly after a `python` block is
exactly what that block must print.

A block under `<!-- program: pygame -->` is a whole program, run in a process of its own. The
comment lists the modules it needs, and `display` if it opens a window. A game that waits for a
player is under `<!-- played by ... -->`, which names the test that runs it.
"""

import io
import re
import sys
from contextlib import redirect_stdout
from difflib import unified_diff
from itertools import count
from pathlib import Path
from types import ModuleType

from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser

from tests.programs import run_python

PROGRAM_MARK = re.compile(r"<!-- program:([\w ]*)-->\s*\Z")
PLAYED_MARK = re.compile(r"<!-- played by (\S+) -->\s*\Z")
OUTPUT_BLOCK = re.compile(r"\s*^```text\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGE_NUMBERS = count()


def open_page(namespace):
    # Dataclasses and pickle look a class's module up in sys.modules, so a dict is not enough.
    module = ModuleType(f"docs_page_{next(PAGE_NUMBERS)}")
    namespace["module"] = sys.modules[module.__name__] = module


def close_page(namespace):
    del sys.modules[namespace["module"].__name__]


def run_example(example):
    """Run one block, and return a description of the mismatch if it printed the wrong text."""
    if played := PLAYED_MARK.search(example.document.text, 0, example.start):
        return None if Path(__file__).parent.joinpath(played[1]).is_file() else "no test plays it"
    # The padding makes line numbers in tracebacks those of the page.
    source = "\n" * example.line + example.parsed
    output = io.StringIO()
    if mark := PROGRAM_MARK.search(example.document.text, 0, example.start):
        output.write(run_python("-c", source, needs=mark[1].split()))
    else:
        with redirect_stdout(output):
            exec(compile(source, example.path, "exec"), vars(example.namespace["module"]))

    shown = OUTPUT_BLOCK.match(example.document.text, example.end)
    if shown is None or shown[1] == output.getvalue():
        return None
    expected, printed = shown[1].splitlines(True), output.getvalue().splitlines(True)
    return "".join(unified_diff(expected, printed, "the page shows", "the example printed"))


pytest_collect_file = Sybil(
    parsers=[CodeBlockParser("python", run_example)],
    patterns=["README.md", "docs/*.md"],
    setup=open_page,
    teardown=close_page,
).pytest()
