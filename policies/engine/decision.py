"""What the engine answers."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

from policies.engine.findings import Finding
from policies.engine.kinds import Ref
from policies.engine.review import Facts, Review
from policies.engine.views import Document

Verdict = Literal["allow", "warn", "deny"]


class Crash(NamedTuple):
    """A bug in a policy. The other policies still ran."""

    where: str
    error: Exception


class Decision(Struct, kw_only=True):
    # One for each policy that applies. With none, the object was not judged.
    reviews: tuple[Review[Any], ...] = ()
    findings: list[Finding] = []
    denied: bool = False
    # Ids of the rules whose denials the override annotation lowered.
    overridden: list[str] = []
    # Rule id and reason, for each rule that reached no verdict.
    unchecked: list[tuple[str, str]] = []
    # The cached objects that the denials rest on.
    rests_on: list[Ref] = []
    crashes: list[Crash] = []
    # An object past a size limit is not described.
    oversized: bool = False

    @property
    def verdict(self) -> Verdict:
        return "deny" if self.denied else "warn" if self.findings else "allow"

    def facts(self) -> Facts:
        return {name: value for facts in self._describe("facts") for name, value in facts.items()}

    def preview(self) -> str:
        return "; ".join(self._describe("preview"))

    def _describe(self, method: str) -> list[Any]:
        parts = []
        for review in () if self.oversized else self.reviews:
            try:
                parts.append(getattr(review, method)())
            except Exception as error:
                self.crashes.append(Crash(f"{type(review).__name__}.{method}", error))
        return [part for part in parts if part]


class Mutated(Struct, kw_only=True):
    patch: list[Document] = []
    # The object after the patch, if there is one.
    document: Document | None = None
    # Ids of the mutations that changed something.
    applied: list[str] = []
    crashes: list[Crash] = []
