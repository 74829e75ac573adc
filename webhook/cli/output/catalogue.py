"""Every rule and mutation that an engine has, as the reference shows them."""

from collections.abc import Iterator
from typing import NamedTuple

from policies.engine import Policy
from policies.engine.engine import Engine
from policies.engine.object_rules import OBJECT_RULES
from policies.engine.rules import Mutation, Rule


class CatalogueEntry(NamedTuple):
    id: str
    summary: str
    is_mutation: bool
    default: str
    mode: str
    # Empty for any kind.
    kinds: tuple[str, ...]
    operations: tuple[str, ...]
    upstream: str = ""
    # The kinds of which it must know every object.
    needs: tuple[str, ...] = ()
    at_admission: bool = True

    @property
    def family(self) -> str:
        return self.id.partition(".")[0]


def catalogue(engine: Engine) -> list[CatalogueEntry]:
    """Sorted by id, rules before mutations. An id that is declared for several kinds has one entry."""
    merged: dict[tuple[bool, str], CatalogueEntry] = {}
    for entry in _declarations(engine):
        first = merged.get((entry.is_mutation, entry.id), entry)
        merged[entry.is_mutation, entry.id] = first._replace(
            kinds=tuple(dict.fromkeys(first.kinds + entry.kinds)),
            operations=tuple(dict.fromkeys(first.operations + entry.operations)),
            needs=tuple(sorted({*first.needs, *entry.needs})),
            upstream=first.upstream or entry.upstream,
            at_admission=first.at_admission or entry.at_admission,
        )
    return [merged[key] for key in sorted(merged)]


def _declarations(engine: Engine) -> Iterator[CatalogueEntry]:
    yield from (_of_rule(engine, rule, None) for rule in OBJECT_RULES)
    for policy in engine.policies:
        yield from (_of_rule(engine, rule, policy) for rule in policy.rules)
        yield from (_of_mutation(engine, mutation, policy) for mutation in policy.mutations)


def _of_rule(engine: Engine, rule: Rule, policy: Policy | None) -> CatalogueEntry:
    return CatalogueEntry(
        id=rule.id,
        summary=rule.summary,
        is_mutation=False,
        default=rule.default,
        mode=engine.config.mode(rule.id, rule.default),
        kinds=tuple(kind.name for kind in policy.kinds) if policy else (),
        operations=rule.on,
        upstream=rule.upstream,
        needs=tuple(kind.name for kind in rule.needs),
        at_admission=policy is None or policy.at_admission,
    )


def _of_mutation(engine: Engine, mutation: Mutation, policy: Policy) -> CatalogueEntry:
    part = f" of /{mutation.subresource}" if mutation.subresource else ""
    return CatalogueEntry(
        id=mutation.id,
        summary=mutation.summary,
        is_mutation=True,
        default="on",
        mode="on" if engine.config.mutates(mutation.id) else "off",
        kinds=tuple(kind.name for kind in policy.kinds),
        operations=tuple(operation + part for operation in mutation.on),
        at_admission=policy.at_admission,
    )
