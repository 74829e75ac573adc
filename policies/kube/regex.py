"""Go regular expressions, matched against names: printable ASCII, so never a newline."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import re2

from policies.engine import lazy
from policies.kube.regex_classes import with_re2_class_names

# Room for about 150,000 instructions. Finding out that a pattern needs more takes 20 ms.
_MOST_MEMORY = 2 << 20
# RE2 may fill all its memory with cached states, and a HyperNode may hold a thousand patterns. So small ones get less.
_USUAL_MEMORY = 128 << 10
_SHORT_PATTERN = 300
_SMALL_PROGRAM = 300
# From this many names, one search over all of them is quicker than one for each.
WORTH_SCANNING = 48

_WEIGHT_OF_A_CLASS = 500
_SQUARED_FORKS_PER_CHARACTER = 200
# Go and RE2 refuse a higher count in braces.
_MOST_REPEATS = 1000

_escapes = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.", re.DOTALL)
_clears_multiline = re.compile(r"\(\?[a-zA-Z]*-[a-zA-Z]*m").search
_has_wide_escape = re.compile(r"\\x\{|\\[4-7]").search
_wide_classes = re.compile(r"\\[pP]|\\x\{|[^\x00-\x7f]").findall
# A `[:` does not fork, but RE2 searches the rest of the pattern for its end, which is as slow.
_forks = re.compile(r"\(\??|[?*+]|\[:").findall
_ranges = re.compile(r"\{([0-9]{1,4}),([0-9]{1,4})\}").findall


class PatternError(ValueError):
    """Go's `regexp.Compile` refuses the pattern."""


class PatternTooLargeError(ValueError):
    """The pattern may be valid, but is more than we compile."""


@cache
def _options(by_line: bool, one_byte: bool, memory: int) -> Any:
    options = re2.Options()
    if one_byte:
        options.encoding = re2.Options.Encoding.LATIN1
    options.log_errors = False
    options.never_capture = True
    options.never_nl = by_line
    options.max_mem = memory
    return options


def _compile(text: str, *, by_line: bool = False) -> Any:
    has_classes = _has_classes(text)
    # A Unicode class compiles to a thousand instructions, and over names it means the same in one byte.
    one_byte = has_classes and text.isascii() and not _has_wide_escape(text)
    if len(text) <= _SHORT_PATTERN and not has_classes:
        with suppress(PatternTooLargeError):
            compiled = _compile_with(text, _options(by_line, one_byte, _USUAL_MEMORY))
            if compiled.programsize <= _SMALL_PROGRAM:
                return compiled
    return _compile_with(text, _options(by_line, one_byte, _MOST_MEMORY))


def _compile_with(text: str, options: Any) -> Any:
    try:
        return re2.compile(text.encode(), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise (PatternTooLargeError if reason.startswith("pattern too large") else PatternError)(reason) from None
    finally:
        # The library would keep the last 128 patterns, each of up to _MOST_MEMORY.
        re2.purge()


def _has_classes(text: str) -> bool:
    return "\\p" in text or "\\P" in text


def weight(text: str) -> int:
    """What a pattern costs to compile, as the length of plain text that takes as long."""
    classes = 0 if text.isascii() and "\\" not in text else len(_wide_classes(text))
    # RE2's time grows with the square of the places where a match may end. `a{0,1000}` has a thousand.
    forks = len(_forks(text))
    if "," in text:
        forks += sum(max(0, min(int(most), _MOST_REPEATS) - int(least)) for least, most in _ranges(text))
    return len(text) + _WEIGHT_OF_A_CLASS * classes + forks**2 // _SQUARED_FORKS_PER_CHARACTER


class Pattern:
    """A compiled pattern. Like Go's `MatchString`, it matches a name that contains a match."""

    def __init__(self, text: str) -> None:
        self.text = with_re2_class_names(text) if _has_classes(text) else text
        compiled = _compile(self.text)
        # This is the one escape that RE2 has and Go lacks.
        if "\\C" in text and "\\C" in _escapes.findall(text):
            raise PatternError("invalid escape sequence: \\C")
        if not text.isascii() and not all(name.isascii() for name in compiled.groupindex):
            raise PatternError("invalid named capture: a name takes only ASCII letters, digits and _")
        self._search = compiled.search
        # The number of instructions in the compiled program.
        self.size: int = compiled.programsize

    def matches(self, name: str) -> bool:
        return self._search(name.encode()) is not None

    def filter(self, names: Sequence[str]) -> list[str]:
        """The names that match."""
        if len(names) < WORTH_SCANNING or self._by_line is None:
            return [name for name in names if self._search(name.encode())]
        return list(self._scan("\n".join(names)))

    @lazy
    def _by_line(self) -> Any:
        """The pattern for a text with one name a line: its anchors hold at each line, and no match spans two."""
        if _clears_multiline(self.text):
            return None
        text = _escapes.sub(lambda escape: {"\\A": "^", "\\z": "$"}.get(escape[0], escape[0]), self.text)
        try:
            return _compile(f"(?m){text}", by_line=True)
        except PatternTooLargeError:
            return None

    def _scan(self, lines: str) -> Iterator[str]:
        data, start = lines.encode(), 0
        while start <= len(lines):
            match = self._by_line.search(data, start)
            if match is None:
                return
            at = match.start()
            end = lines.find("\n", at)
            if end < 0:
                end = len(lines)
            yield lines[lines.rfind("\n", 0, at) + 1 : end]
            start = end + 1
