"""The names of Unicode classes, as Go reads them. It follows `unicodeTable` in `regexp/syntax/parse.go`.

Unlike RE2, Go from 1.25 ignores case, spaces, `-` and `_` in a name, and knows the long names of the categories.
"""

import re

# Each of Go's names, with a class of RE2 that takes the same printable ASCII characters.
_ALIASES = {
    "ascii": "Any",
    "assigned": "Any",
    "casedletter": "L",
    "closepunctuation": "Pe",
    "cn": "Co",
    "cntrl": "Cc",
    "combiningmark": "M",
    "connectorpunctuation": "Pc",
    "control": "Cc",
    "currencysymbol": "Sc",
    "dashpunctuation": "Pd",
    "decimalnumber": "Nd",
    "digit": "Nd",
    "enclosingmark": "Me",
    "finalpunctuation": "Pf",
    "format": "Cf",
    "initialpunctuation": "Pi",
    "lc": "L",
    "letter": "L",
    "letternumber": "Nl",
    "lineseparator": "Zl",
    "lowercaseletter": "Ll",
    "mark": "M",
    "mathsymbol": "Sm",
    "modifierletter": "Lm",
    "modifiersymbol": "Sk",
    "nonspacingmark": "Mn",
    "number": "N",
    "openpunctuation": "Ps",
    "other": "C",
    "otherletter": "Lo",
    "othernumber": "No",
    "otherpunctuation": "Po",
    "othersymbol": "So",
    "paragraphseparator": "Zp",
    "privateuse": "Co",
    "punct": "P",
    "punctuation": "P",
    "separator": "Z",
    "signwriting": "SignWriting",
    "spaceseparator": "Zs",
    "spacingmark": "Mc",
    "surrogate": "Cs",
    "symbol": "S",
    "titlecaseletter": "Lt",
    "unassigned": "Co",
    "uppercaseletter": "Lu",
}

# Quoted text and other escapes are matched too, so that a `\p` inside them is passed over.
_escape = re.compile(
    r"\\(?P<sign>[pP])(?:\{(?P<negation>\^?)(?P<name>[A-Za-z _-]+)\}|(?P<letter>[a-z]))|\\Q.*?(?:\\E|\Z)|\\.", re.DOTALL
)
# Scripts such as Old_Italic and Ol_Chiki, which RE2 spells with the underscores.
_is_several_words = re.compile(r"[A-Za-z]{2,}(?:_[A-Za-z]{2,})+").fullmatch


def with_re2_class_names(pattern: str) -> str:
    return _escape.sub(_respelt, pattern)


def _respelt(escape: re.Match[str]) -> str:
    name = escape["name"] or escape["letter"]
    if not name:
        return escape[0]
    folded = re.sub("[ _-]", "", name).lower()
    spelling = name.title() if _is_several_words(name) else folded.capitalize()
    return f"\\{escape['sign']}{{{escape['negation'] or ''}{_ALIASES.get(folded, spelling)}}}"
