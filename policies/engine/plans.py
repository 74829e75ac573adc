"""Which rules and mutations a request meets. Worked out once for each type of request."""

from collections.abc import Iterable

from msgspec import Struct

from policies.engine.config import Config
from policies.engine.family import Policy
from policies.engine.kinds import Kind
from policies.engine.request import Request
from policies.engine.rules import Mutation, Rule


class Plan(Struct, frozen=True):
    policy: Policy
    kind: Kind | None
    limits: tuple[Rule, ...]
    rules: tuple[Rule, ...]
    mutations: tuple[Mutation, ...]


def plans_for(request: Request, policies: Iterable[Policy], config: Config) -> tuple[Plan, ...]:
    plans = []
    for policy in policies:
        kind = next((kind for kind in policy.kinds if _is_of(request, kind)), None)
        if policy.kinds and kind is None:
            continue
        # A write to a subresource cannot change what the rules of a kind read.
        judged = not (kind and request.subresource)
        rules = [rule for rule in policy.rules if judged and request.operation in rule.on]
        mutations = [
            mutation
            for mutation in policy.mutations
            if request.operation in mutation.on
            and mutation.subresource == request.subresource
            and config.mutates(mutation.id)
        ]
        active = [rule for rule in rules if config.mode(rule) != "off"]
        limits = tuple(rule for rule in active if rule.limit)
        plans.append(Plan(policy, kind, limits, tuple(rule for rule in active if not rule.limit), tuple(mutations)))
    return tuple(plans)


def _is_of(request: Request, kind: Kind) -> bool:
    return request.kind == kind.name and request.group == kind.group and request.version in kind.versions
