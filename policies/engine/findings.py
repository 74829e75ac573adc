"""What rules report, and what the engine makes of it."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from policies.engine.kinds import Ref

Severity = Literal["deny", "warn"]
Ratcheting = Literal["always", "in-a-repair", "never"]


class Problem(Struct):
    """One fault that a rule found.

    `message` says what is wrong, what would follow and what to write instead. `value` is the offending value,
    without list indexes: an UPDATE is not denied for a rule and value that the old object has as often.
    `rests_on` names the other objects behind a denial, which the server reads live before it refuses.
    `warn_only` marks an instance that must not deny, whatever the rule's mode.
    `ratchets` can narrow what is forgiven on UPDATE: to an update that also mends some other fault, or to none.
    """

    field: str
    message: str
    value: object = None
    rests_on: tuple[Ref, ...] = ()
    warn_only: bool = False
    ratchets: Ratcheting = "always"


class Unchecked(Struct, frozen=True):
    """Yielded by a rule that cannot reach a verdict, so that its silence is not taken for a pass."""

    reason: str
    # Objects that the cache lacks. The server reads them live, and judges again.
    missing: tuple[Ref, ...] = ()


Problems = Iterator[Problem]


class Finding(Struct, frozen=True):
    rule: str
    severity: Severity
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message} [{self.rule}]" if self.field else f"{self.message} [{self.rule}]"


def is_within(field: str, ancestor: str) -> bool:
    """Whether the path `field` is `ancestor` or lies below it."""
    return field.startswith(ancestor) and (not ancestor or field[len(ancestor) : len(ancestor) + 1] in ("", ".", "["))


def overlap(first: str, second: str) -> bool:
    return is_within(first, second) or is_within(second, first)
