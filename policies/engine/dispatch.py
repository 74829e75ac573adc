"""Which rules and mutations a request meets. Worked out once for each type of request."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from policies.engine.family import Policy
from policies.engine.kinds import Kind
from policies.engine.request import Request
from policies.engine.rules import Mutation, Rule
from policies.engine.settings import Config

# Rules, with the condition without which they can find nothing.
Group = tuple[Callable[[Any], object] | None, Sequence[Rule]]


class Checklist(Struct, frozen=True):
    """What one policy does with one type of request."""

    policy: Policy
    kind: Kind | None
    limits: Sequence[Group]
    rules: Sequence[Group]
    mutations: tuple[Mutation, ...]


def checklists_for(request: Request, policies: Iterable[Policy], config: Config) -> tuple[Checklist, ...]:
    checklists = []
    for policy in policies:
        kind = next((kind for kind in policy.kinds if _is_of(request, kind)), None)
        if policy.kinds and kind is None:
            continue
        # A write to a subresource cannot change what the rules of a kind read.
        judged = not (kind and request.subresource)
        active = [
            (
                rule_set.when,
                [r for r in rule_set.rules if request.operation in r.on and config.mode(r.id, r.default) != "off"],
            )
            for rule_set in (policy.rule_sets if judged else ())
        ]
        mutations = [
            mutation
            for mutation in policy.mutations
            if request.operation in mutation.on
            and mutation.subresource == request.subresource
            and config.mutates(mutation.id)
        ]
        checklists.append(
            Checklist(policy, kind, _groups(active, limit=True), _groups(active, limit=False), tuple(mutations))
        )
    return tuple(checklists)


def _is_of(request: Request, kind: Kind) -> bool:
    return request.kind == kind.name and request.group == kind.group and request.version in kind.versions


def _groups(active: Iterable[Group], *, limit: bool) -> list[Group]:
    return [(when, chosen) for when, rules in active if (chosen := [rule for rule in rules if rule.limit == limit])]
