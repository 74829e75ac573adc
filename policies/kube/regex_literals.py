"""The text that a name must contain to match a pattern, so that most names need not be tried.

A name is written as `marked` gives it: in lower case, between `^` and `$`. A pattern's anchors are then plain text too.
"""

import re

# Stands for a stretch of the pattern that could match anything.
_GAP = "*"
_UNKNOWN = [_GAP]
_MOST_BRANCHES = 72
# A class such as [0-3] is spelt out only while it leaves the pattern with this few branches.
_MOST_BRANCHES_FROM_CLASSES = 16
_LONGEST_PATTERN = 4_000

_tokens = re.compile(
    r"(?P<literal>(?:[-a-zA-Z0-9]|\\[-.])+)"
    r"|(?P<optional>[*?]|\{0+(?:,\d*)?\})"
    r"|(?P<repeated>\+|\{\d+(?:,\d*)?\})"
    r"|(?P<flags>\(\?[a-zA-Z-]*\))"
    r"|(?P<open>\((?:\?[a-zA-Z-]*:|\?P?<[^>]*>)?)"
    r"|(?P<close>\))"
    r"|(?P<bar>\|)"
    r"|(?P<start>\^|\\A)"
    r"|(?P<end>\$|\\z)"
    r"|(?P<choice>\[(?:[0-9]-[0-9]|[a-z]-[a-z]|[a-z0-9])+\])"
    r"|\\[pPx]\{[^}]*\}|\\x..|\\[pP].|\\[0-7]+|\\."
    r"|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]"
    r"|.",
    re.DOTALL,
).finditer
# Quoting, and a range that ends in `[`, change where later tokens end.
_is_opaque = re.compile(r"\\Q|-\[:").search
_ranges = re.compile(r"(\w)(?:-(\w))?").findall
_doubled_anchor = re.compile(r"([$^])\1+")

_literal_start = re.compile(r"\^((?:(?:[-a-z0-9]|\\[-.])(?![*+?{]|\(\?))+)").match
# Text in which each `|` is inside a group with no escape or group in it, and each class is plain.
_PLAIN = r"[^()\[\]\\|]++|\[[-a-z0-9]+\]"
_only_plain_groups_branch = re.compile(rf"(?:{_PLAIN}|\((?:{_PLAIN}|\|)*+\))*+").fullmatch


def marked(name: str) -> str:
    return f"^{name.lower()}$"


def plain_prefix(pattern: str) -> str:
    """What every match starts with, in lower case, where the pattern shows it at a glance. It costs very little."""
    start = _literal_start(pattern)
    if not start or _is_opaque(pattern) or ("|" in pattern and not _only_plain_groups_branch(pattern)):
        return ""
    return start[1].replace("\\", "")


def required_literals(pattern: str) -> list[list[str]]:
    """The branches of a valid pattern. A matching name contains all the strings of at least one, longest first.

    `^(gpu|cpu)-[0-9]+-a` gives `[["^gpu-", "-a"], ["^cpu-", "-a"]]`. If nothing is known, the result is `[[]]`.
    """
    if len(pattern) > _LONGEST_PATTERN or _is_opaque(pattern):
        return [[]]
    branches = []
    for text in dict.fromkeys(_spelt_out(pattern)):
        pieces = dict.fromkeys(_doubled_anchor.sub(r"\1", text).split(_GAP))
        branches.append(sorted((piece for piece in pieces if piece.strip("^$")), key=len, reverse=True))
    return branches if all(branches) else [[]]


class _Group:
    """What has been read between one pair of brackets. Each list holds the ways in which a part can match."""

    def __init__(self) -> None:
        self._earlier_sides: list[str] = []
        self._side = [""]
        # The last item is held back, because a repetition may follow it.
        self.last = [""]

    def append(self, item: list[str]) -> None:
        last = self.last if len(self._side) * len(self.last) <= _MOST_BRANCHES else _UNKNOWN
        self._side = [start + end for start in self._side for end in last]
        self.last = item

    def append_class(self, characters: list[str]) -> None:
        self.append(_UNKNOWN)
        if 0 < len(self._side) * len(characters) <= _MOST_BRANCHES_FROM_CLASSES:
            self.last = characters

    def end_side(self) -> None:
        self.append([""])
        self._earlier_sides += self._side
        self._side = [""]

    def close(self) -> list[str]:
        self.end_side()
        return self._earlier_sides if len(self._earlier_sides) <= _MOST_BRANCHES else _UNKNOWN


def _spelt_out(pattern: str) -> list[str]:
    group = _Group()
    outer: list[_Group] = []
    for token in _tokens(pattern):
        match token.lastgroup:
            case "literal":
                text = token[0].replace("\\", "").lower()
                group.append([text[:-1]])
                group.append([text[-1]])
            case "optional":
                group.last = _UNKNOWN
            case "repeated":
                group.last = [text + _GAP for text in group.last] if len(group.last) == 1 else _UNKNOWN
            case "open":
                outer.append(group)
                group = _Group()
            case "close":
                inner, group = group, outer.pop()
                group.append(inner.close())
            case "bar":
                group.end_side()
            case "start":
                group.append(["^"])
            case "end":
                group.append(["$"])
            case "choice":
                group.append_class(_characters_of(token[0]))
            case "flags":
                # Names have one line, and case is ignored here anyway.
                pass
            case _:
                group.append(_UNKNOWN)
    return group.close()


def _characters_of(plain_class: str) -> list[str]:
    return [chr(code) for low, high in _ranges(plain_class) for code in range(ord(low), ord(high or low) + 1)]
