"""What an expression reads, and the text that runs in its place."""

from functools import lru_cache
from typing import NamedTuple

from policies.custom.cel.rewriting import rewritten
from policies.custom.cel.tokens import Tokens


class Read(NamedTuple):
    """A variable, and the field that is selected from it. The field is empty where the whole value is used."""

    variable: str
    field: str


class ScannedExpression(NamedTuple):
    # The rewritten text, without and with the meter in its loops. The meter would hide errors of type.
    plain: str
    metered: str
    reads: frozenset[Read]
    # Every name and string in it.
    words: frozenset[str]

    def uses(self, variable: str) -> bool:
        return any(read.variable == variable for read in self.reads)

    def fields_of(self, variable: str) -> set[str]:
        return {read.field for read in self.reads if read.variable == variable}


@lru_cache(maxsize=1024)
def scan(expression: str) -> ScannedExpression:
    tokens = Tokens(expression)
    return ScannedExpression(
        plain=rewritten(tokens, metered=False),
        metered=rewritten(tokens, metered=True),
        reads=frozenset(Read(tokens[i], tokens.selected_from(i)[0]) for i in tokens.free_names()),
        words=frozenset(text.strip("`'\"") for text in tokens.texts),
    )
