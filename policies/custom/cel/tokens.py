"""An expression as a list of tokens. The CEL package shows no syntax tree, so these stand in for one."""

import re
from collections.abc import Iterator

_scan = re.compile(
    r"""(?P<skipped>\s+|//[^\n]*)
    | [bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')
    | [bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    | `[^`]*` | \w+ | .""",
    re.VERBOSE | re.DOTALL,
).finditer

# The macros that loop, each with the most names that it declares.
LOOPS = {
    **dict.fromkeys(("all", "exists", "existsOne", "exists_one"), 2),
    **dict.fromkeys(("transformList", "transformMap", "transformMapEntry"), 2),
    **dict.fromkeys(("filter", "map", "sortBy"), 1),
}
_DECLARING_MACROS = LOOPS | {"bind": 1, "optMap": 1, "optFlatMap": 1}
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")


class Tokens:
    def __init__(self, expression: str) -> None:
        self.expression = expression
        matches = [match for match in _scan(expression) if not match["skipped"]]
        self.texts = [match[0] for match in matches]
        self.spans = [match.span() for match in matches]

    def __getitem__(self, i: int) -> str:
        """Beyond either end, tokens are empty."""
        return self.texts[i] if 0 <= i < len(self.texts) else ""

    def spell(self, start: int, *texts: str) -> bool:
        """Whether these texts stand in a row from `start` on."""
        return all(self[start + offset] == text for offset, text in enumerate(texts))

    def is_method_call(self, i: int) -> bool:
        return self[i - 1] == "." and self[i + 1] == "("

    def separators(self, opener: int) -> list[int]:
        """The commas between the arguments of a call, and then its closing bracket. Empty if it has none."""
        found: list[int] = []
        depth = 0
        for i in range(opener, len(self.texts)):
            depth += (self[i] in _OPENERS) - (self[i] in _CLOSERS)
            if depth == 0:
                return [*found, i]
            if depth == 1 and self[i] == ",":
                found.append(i)
        return []

    def declared_by(self, i: int) -> list[str]:
        """The names that the macro at `i` declares, if it is one."""
        names = []
        if self[i] in _DECLARING_MACROS and self.is_method_call(i):
            for at in range(i + 2, i + 2 + 2 * _DECLARING_MACROS[self[i]], 2):
                if not self[at].isidentifier() or self[at + 1] != ",":
                    break
                names.append(self[at])
        return names

    def free_names(self) -> Iterator[int]:
        """Where a name is neither a field, nor a function, nor declared by a macro around it."""
        scopes: list[list[str]] = []
        for i, text in enumerate(self.texts):
            if text == "(":
                scopes.append(self.declared_by(i - 1))
            elif text == ")":
                del scopes[-1:]
            elif text.isidentifier():
                is_field = self[i - 1] == "." or self.spell(i - 2, ".", "?")
                if not is_field and self[i + 1] != "(" and not any(text in scope for scope in scopes):
                    yield i

    def selected_from(self, i: int) -> tuple[str, int]:
        """The field in `.f`, `.?f`, `['f']` or `[?'f']` after the name at `i`, and the last token of that."""
        at = i + 3 if self[i + 2] == "?" else i + 2
        if self[i + 1] == "." and self[at + 1] != "(":
            return self[at].strip("`"), at
        if self[i + 1] == "[" and self[at + 1] == "]" and self[at][:1] in ("'", '"'):
            return self[at][1:-1], at + 1
        return "", i
