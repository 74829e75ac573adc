"""Go regular expressions, matched against names: printable ASCII, so never a newline."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

# The binding under `re2.compile`, which is four times as fast to compile and keeps no cache of its own.
from re2 import _re2

from policies.engine import lazy

_ANYWHERE = _re2.RE2.Anchor.UNANCHORED
# Room for about 150,000 instructions. Finding out that a pattern needs more takes 20 ms.
_MOST_MEMORY = 2 << 20
_LONGEST_NAME = 253
# Below this, compiling the form that scans many names costs more than it saves.
_WORTH_SCANNING = 48
_MOST_ALTERNATIVES = 72

_escapes = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.", re.DOTALL)
_tokens = re.compile(
    r"(?P<literal>(?:[-a-z0-9]|\\[-.])+)"
    r"|(?P<repeat>[*+?]|\{\d+(?:,\d*)?\})"
    r"|\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]+|\\."
    r"|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]"
    r"|.",
    re.DOTALL,
).finditer
# Quoting, flags and a range that ends in `[` change what later tokens mean. Such a pattern gets no short cut.
_is_opaque = re.compile(r"\\Q|\(\?[a-zA-Z-]*\)|-\[:").search
_is_anchored = re.compile(r"(?:\^|\\A)(?![*+?{])").match
_literal_start = re.compile(r"\^((?:(?:[-a-z0-9]|\\[-.])(?![*+?{]))+)").match
# Text in which each `|` is inside a group with no escape or group in it, and each class is plain.
_PLAIN = r"[^()\[\]\\|]|\[[-a-z0-9]+\]"
_only_plain_groups_branch = re.compile(rf"(?:{_PLAIN}|\((?:{_PLAIN}|\|)*+\))*+").fullmatch
_clears_multiline = re.compile(r"\(\?[a-zA-Z]*-[a-zA-Z]*m").search
_wide_classes = re.compile(r"\\[pP]|\\x\{|[^\x00-\x7f]").findall
_class_escapes = re.compile(r"\\[pP]")
_class_or_escape = re.compile(r"(\\[pP]\{\^?)([A-Za-z _-]+)\}|" + _escapes.pattern, re.DOTALL)
# Go 1.25 added these names for classes, in any case. Each maps to a class of RE2 that takes the same ASCII.
_CLASS_ALIASES = {
    **dict.fromkeys(("ascii", "assigned"), "Any"),
    **dict.fromkeys(("letter", "casedletter", "lc"), "L"),
    **dict.fromkeys(("decimalnumber", "digit"), "Nd"),
    **dict.fromkeys(("punctuation", "punct"), "P"),
    "lowercaseletter": "Ll",
    "uppercaseletter": "Lu",
    "number": "N",
    "dashpunctuation": "Pd",
    "mark": "M",
    "symbol": "S",
    "separator": "Z",
}


class PatternError(ValueError):
    """Go's `regexp.Compile` refuses the pattern."""


class PatternTooLargeError(ValueError):
    """The pattern may be valid, but is more than we compile."""


def _options(*, never_nl: bool = False, latin_1: bool = False) -> Any:
    options = _re2.RE2.Options()
    if latin_1:
        options.encoding = _re2.RE2.Options.Encoding.LATIN1
    options.log_errors = False
    options.never_capture = True
    options.never_nl = never_nl
    options.max_mem = _MOST_MEMORY
    return options


_ONE_NAME, _MANY_NAMES, _NARROW = _options(), _options(never_nl=True), _options(latin_1=True)


def _as_re2_spells_it(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return escape[0]
    name = escape[2]
    alias = _CLASS_ALIASES.get(re.sub("[ _-]", "", name).lower())
    return f"{escape[1]}{alias or (name.title() if name.islower() or name.isupper() else name)}}}"


def weight(text: str) -> int:
    """The length of a pattern, as what it costs to parse: a Unicode class takes as long as 500 characters."""
    return len(text) if text.isascii() and "\\" not in text else len(text) + 500 * len(_wide_classes(text))


class Pattern:
    """A compiled pattern. Like Go's `MatchString`, it matches a name that contains a match."""

    def __init__(self, text: str) -> None:
        has_classes = "\\" in text and _class_escapes.search(text) is not None
        self.text = text = _class_or_escape.sub(_as_re2_spells_it, text) if has_classes else text
        # A Unicode class compiles to a thousand instructions, and over names it means the same in one byte.
        narrow = has_classes and text.isascii() and "\\x{" not in text
        self._compiled = _re2.RE2(text.encode(), _NARROW if narrow else _ONE_NAME)
        if not self._compiled.ok():
            reason = self._compiled.error().decode(errors="replace")
            raise (PatternTooLargeError if reason.startswith("pattern too large") else PatternError)(reason)
        # The one escape that RE2 has and Go lacks.
        if "\\C" in text and "\\C" in _escapes.findall(text):
            raise PatternError("invalid escape sequence: \\C")
        self.size: int = self._compiled.ProgramSize()

    def matches(self, name: str) -> bool:
        return bool(self._compiled.Match(_ANYWHERE, name.encode(), 0, len(name))[0][0] >= 0)

    def filter(self, names: Sequence[str]) -> list[str]:
        """The names that match."""
        if len(names) < _WORTH_SCANNING or self._by_line is None:
            match = self._compiled.Match
            return [name for name in names if match(_ANYWHERE, name.encode(), 0, len(name))[0][0] >= 0]
        return list(self._scan("\n".join(names)))

    def alternatives(self) -> list["Pattern"]:
        """The sides of `a|b`, each of which may have bounds or literals that the whole lacks."""
        if "|" not in self.text:
            return [self]
        cuts = [-1, *(token.start() for token in self._outer_tokens if token[0] == "|"), len(self.text)]
        if not 1 < len(cuts) - 1 <= _MOST_ALTERNATIVES:
            return [self]
        return [Pattern(self.text[cuts[i] + 1 : cuts[i + 1]]) for i in range(len(cuts) - 1)]

    @property
    def prefix(self) -> str:
        """What every matching name starts with, as far as the text shows at a glance. Far cheaper than `bounds`."""
        start = _literal_start(self.text)
        return start[1].replace("\\", "") if start and self._is_sequence else ""

    @lazy
    def bounds(self) -> tuple[str, str] | None:
        """Two strings between which every matching name sorts, if the pattern is anchored at the start."""
        text = self.text
        # RE2 works out the range after a literal prefix as if the text began there, which misplaces word boundaries.
        if not _is_anchored(text) or not self._is_sequence or "\\b" in text or "\\B" in text:
            return None
        # RE2 bounds what the pattern matches in full, which without an end anchor is only the start of a name.
        ends_anchored = text.endswith("$") and not text.endswith("\\$")
        whole = self._compiled if ends_anchored else _re2.RE2(text.encode() + b".*", _ONE_NAME)
        found, low, high = whole.PossibleMatchRange(_LONGEST_NAME)
        return (low.decode("latin-1"), high.decode("latin-1")) if found else None

    @property
    def literals(self) -> list[str]:
        """Strings that every matching name contains, longest first. There may be more."""
        runs = [""]
        for token in self._outer_tokens if self._is_sequence else ():
            if token.lastgroup == "repeat":
                runs[-1] = runs[-1][:-1]
            runs.append(token[0].replace("\\", "") if token.lastgroup == "literal" else "")
        return sorted(dict.fromkeys(filter(None, runs)), key=len, reverse=True)

    @lazy
    def _is_sequence(self) -> bool:
        """Whether a match has to pass through each of the outer tokens."""
        if _is_opaque(self.text):
            return False
        if "|" not in self.text or _only_plain_groups_branch(self.text):
            return True
        return all(token[0] != "|" for token in self._outer_tokens)

    @property
    def _outer_tokens(self) -> list[re.Match[str]]:
        """The tokens outside all groups. A group is represented by its closing bracket."""
        outer, depth = [], 0
        for token in () if _is_opaque(self.text) else _tokens(self.text):
            depth += (token[0] == "(") - (token[0] == ")")
            if depth == 0:
                outer.append(token)
        return outer

    @lazy
    def _by_line(self) -> Any:
        """The pattern for a text with one name a line: its anchors hold at each line, and no match spans two."""
        if _clears_multiline(self.text):
            return None
        text = _escapes.sub(lambda escape: {"\\A": "^", "\\z": "$"}.get(escape[0], escape[0]), self.text)
        compiled = _re2.RE2(f"(?m){text}".encode(), _MANY_NAMES)
        return compiled if compiled.ok() else None

    def _scan(self, lines: str) -> Iterator[str]:
        match, data, size = self._by_line.Match, lines.encode(), len(lines)
        start = 0
        while start <= size and (at := match(_ANYWHERE, data, start, size)[0][0]) >= 0:
            end = lines.find("\n", at)
            end = size if end < 0 else end
            yield lines[lines.rfind("\n", 0, at) + 1 : end]
            start = end + 1
