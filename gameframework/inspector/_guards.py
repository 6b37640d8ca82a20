"""Puts a lambda's own words in place of `<lambda>`, which tells a reader nothing."""

import linecache
from functools import lru_cache
from pathlib import PurePath
from types import CodeType


def code_of(guard: object) -> CodeType | None:
    code = getattr(guard, "__code__", None)
    return code if isinstance(code, CodeType) else None


def with_source(condition: str, guard: CodeType | None) -> str:
    if guard is None or not condition.endswith("when <lambda>"):
        return condition
    return condition.removesuffix("<lambda>") + _words_of(guard, guard.co_filename)


@lru_cache(maxsize=1024)
def _words_of(code: CodeType, file: str) -> str:
    """Its body if that is on one line, and otherwise where it is."""
    spans = [span for span in code.co_positions() if span[2] and span[3]]
    lines = {line for span in spans for line in span[:2]}
    if len(lines) == 1:
        line = linecache.getline(file, lines.pop() or 0).encode()
        start, end = min(span[2] or 0 for span in spans), max(span[3] or 0 for span in spans)
        if words := line[start:end].decode(errors="replace"):
            return words
    return f"the lambda at {PurePath(file).name}:{code.co_firstlineno}"
