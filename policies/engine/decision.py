"""What the engine answers."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec import Struct

from policies.engine.explanation import Block
from policies.engine.findings import Finding
from policies.engine.kinds import Kind, Ref
from policies.engine.predictions import Effect, Prediction
from policies.engine.review import Facts
from policies.engine.views import Document

Verdict = Literal["allow", "warn", "deny"]
# The parts of a decision that are worked out only on request, each named after its field.
Detail = Literal["facts", "preview", "effects", "explanation"]


class Crash(NamedTuple):
    """A bug in a policy. The other policies still ran."""

    where: str
    error: Exception


class Decision(Struct, frozen=True, kw_only=True):
    """A value: it stays the same whatever happens to the state afterwards."""

    # Whether any policy applies to the object.
    judged: bool = False
    # From the object itself, because the request of a collection delete or a generated name has none.
    name: str = ""
    # Denials come first.
    findings: tuple[Finding, ...] = ()
    denied: bool = False
    # Ids of the rules whose denials the override annotation lowered.
    overridden: tuple[str, ...] = ()
    # Ids of the rules that would have denied, but for a mode or an exception in the configuration.
    would_deny: tuple[str, ...] = ()
    # Rule id and reason, for each rule that reached no verdict.
    unchecked: tuple[tuple[str, str], ...] = ()
    # The cached objects that the denials rest on, and those that a rule needs and the cache lacks.
    rests_on: tuple[Ref, ...] = ()
    # The kinds from whose objects, or their absence, the rules concluded or would have. It is empty at admission.
    needed_kinds: frozenset[Kind] = frozenset()
    crashes: tuple[Crash, ...] = ()
    # A rule crashed, and might have denied. A crash in a detail below leaves the verdict standing.
    undecided: bool = False
    # An object past a size limit gets no details.
    oversized: bool = False
    audit_annotations: Mapping[str, str] = {}

    facts: Facts = {}
    preview: str = ""
    # The subjects that the write reaches, also those that stay where they are.
    effects: tuple[Effect, ...] = ()
    explanation: tuple[Block, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return "deny" if self.denied else "warn" if self.findings else "allow"

    @property
    def predictions(self) -> list[Prediction]:
        """Where the subjects of `effects` are after the write."""
        return [effect.after for effect in self.effects if effect.after]


class Mutated(Struct, kw_only=True):
    patch: list[Document] = []
    # The object after the patch, if there is one.
    document: Document | None = None
    # Ids of the mutations that changed something.
    applied: list[str] = []
    crashes: list[Crash] = []
