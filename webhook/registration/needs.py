"""What each family needs of the API server, as data that holds for every configuration."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from policies.engine import Family, Kind, Policy, Table
from policies.engine.settings import Config, Guard
from policies.engine.views import Document
from policies.volcano.hypernode.kinds import HYPERNODE
from webhook.registration.conditions import NOT_VITAL, VITAL_RESOURCES

Route = Literal["mutate", "validate"]

TIMEOUT_SECONDS = 5
# For kinds that mostly belong to others.
SHARED_TIMEOUT_SECONDS = 2
# Volcano's controller writes one HyperNode after another, and each write waits for two webhooks.
VOLCANO_TIMEOUT_SECONDS = 1

_OPERATIONS = ("CREATE", "UPDATE", "DELETE", "CONNECT")
# A cluster cannot repair usher without these, whichever family judges them.
_NEVER_CLOSED = {"deployments", "replicasets", "pods", "configmaps", *VITAL_RESOURCES}


class Subscription(Struct, rename="camel", omit_defaults=True, kw_only=True):
    """Requests that a family wants to be sent. All subscriptions with one route and webhook name share a webhook."""

    webhook: str
    route: Route
    rules: list[Document]
    timeout_seconds: int
    # CEL that narrows the rules.
    condition: str = ""
    # True if the family's failure policy cannot close the webhook. Another subscription to it still can.
    fails_open: bool = False
    # The rules are not those of one kind, so other webhooks may match the same requests.
    any_kind: bool = False
    # It is only for the writes of Volcano's controller, whose accounts the configuration names.
    by_volcano: bool = False
    # Keys of the configuration, one of which must be set. Empty means always.
    when: list[str] = []


class WatchedResource(Struct, omit_defaults=True):
    resource: str
    # As in Subscription.
    when: list[str] = []


class Needs(Struct):
    subscriptions: list[Subscription]
    watched: list[WatchedResource]
    audited: list[str]


def needs_of(family: Family) -> Needs:
    subscriptions = [*_judged(family), *_guarded(family), *_for_any_kind(family)]
    subscriptions += list(_volcanos_share(subscriptions))
    audited = {kind.resource for policy in family.policies if policy.audited for kind in policy.kinds}
    return Needs(subscriptions, list(_watched(family)), sorted(audited))


def as_plain(value: object) -> Any:
    """Plain lists and mappings. It goes through JSON, so that YAML writes no anchors for shared values."""
    return msgspec.json.decode(msgspec.json.encode(value))


def for_named_resources(family_name: str, rules: Sequence[Document]) -> Subscription:
    return Subscription(
        webhook=_webhook_name(family_name, "custom"),
        route="validate",
        rules=list(rules),
        timeout_seconds=TIMEOUT_SECONDS,
        any_kind=True,
    )


def for_wildcards(family_name: str, rules: Sequence[Document]) -> Subscription:
    return Subscription(
        webhook=_webhook_name(family_name, "wildcard"),
        route="validate",
        rules=list(rules),
        timeout_seconds=SHARED_TIMEOUT_SECONDS,
        condition=NOT_VITAL,
        fails_open=True,
        any_kind=True,
    )


def for_volcano(subscription: Subscription, rules: Sequence[Document]) -> Subscription:
    """Volcano never retries a refused write, so one outage that fails closed would leave its topology stale."""
    return msgspec.structs.replace(
        subscription,
        webhook=f"by-volcano.{subscription.webhook}",
        rules=list(rules),
        timeout_seconds=VOLCANO_TIMEOUT_SECONDS,
        fails_open=True,
        by_volcano=True,
    )


def _judged(family: Family) -> Iterator[Subscription]:
    for policy in family.policies:
        for kind in policy.kinds if policy.at_admission else ():
            operations = _validated_operations(policy)
            if operations:
                yield _for_kind(kind, "validate", [_rule(kind, "", operations)], policy.match_condition)
            by_subresource: dict[str, list[str]] = {}
            for mutation in policy.mutations:
                by_subresource.setdefault(mutation.subresource, []).extend(mutation.on)
            rules = [_rule(kind, subresource, on) for subresource, on in by_subresource.items() if on]
            if rules:
                yield _for_kind(kind, "mutate", rules, policy.match_condition)


def _guarded(family: Family) -> Iterator[Subscription]:
    """The updates and deletions that only the guard has to see."""
    keys = {about: key for config in _guard_probes().values() for about, (key, _) in config.guard.limits.items()}
    for predictor in family.predictors:
        for kind in predictor.guarded if predictor.about in keys else ():
            # Kubernetes' own groups have no dot. They hold Nodes and workloads, which never wait for the guard.
            if "." not in kind.group:
                continue
            judging = [policy for policy in family.policies if policy.at_admission and kind in policy.kinds]
            missing = {"UPDATE", "DELETE"}.difference(*map(_validated_operations, judging))
            if missing:
                subscription = _for_kind(kind, "validate", [_rule(kind, "", missing)], "")
                yield msgspec.structs.replace(subscription, when=[f"guard.{keys[predictor.about]}"])


def _for_any_kind(family: Family) -> Iterator[Subscription]:
    rules = [rule for policy in family.policies for rule in policy.resource_rules]
    wildcards = [rule for rule in rules if any(resource.startswith("*") for resource in rule["resources"])]
    named = [rule for rule in rules if rule not in wildcards]
    if named:
        yield for_named_resources(family.name, named)
    if wildcards:
        yield for_wildcards(family.name, wildcards)


def _volcanos_share(subscriptions: Iterable[Subscription]) -> Iterator[Subscription]:
    """For each subscription that could close HyperNodes, the one that takes Volcano's own writes from it."""
    for subscription in subscriptions:
        rules = []
        for rule in subscription.rules:
            resources = [name for name in rule["resources"] if name.partition("/")[0] == HYPERNODE.plural]
            if resources:
                rules.append(rule | {"resources": resources})
        if rules and not subscription.fails_open:
            yield for_volcano(subscription, rules)


def _watched(family: Family) -> Iterator[WatchedResource]:
    by_resource: dict[str, list[list[str]]] = {}
    for table in family.tables:
        keys = _keys_that_turn_on(table, family)
        if keys is not None:
            by_resource.setdefault(table.kind.resource, []).append(keys)
    for resource, alternatives in sorted(by_resource.items()):
        always = not all(alternatives)
        yield WatchedResource(resource, [] if always else sorted({key for keys in alternatives for key in keys}))


def _keys_that_turn_on(table: Table[Any], family: Family) -> list[str] | None:
    """The keys that each make the server watch a table. It is empty for always, and None for never.

    The chart cannot call the table's function, so the function is tried with each switch and each limit of the guard.
    If it depends on something else, the permission is always given.
    """
    if table.is_watched(Config()):
        return []
    if not table.depends_on_config:
        return None
    probes = _guard_probes()
    for field in msgspec.structs.fields(family.settings):
        if field.default is False:
            settings = msgspec.structs.replace(family.settings(), **{field.name: True})
            probes[f"families.{family.name}.{field.encode_name}"] = Config(families={family.name: settings})
    return [key for key, config in probes.items() if table.is_watched(config)]


def _guard_probes() -> dict[str, Config]:
    """For each limit of the guard, its key and a configuration that sets only that."""
    return {
        f"guard.{field.encode_name}": Config(guard=Guard(**{field.name: 1})) for field in msgspec.structs.fields(Guard)
    }


def _validated_operations(policy: Policy) -> set[str]:
    operations: set[str] = {operation for rule in policy.rules for operation in rule.on}
    return operations & {"CREATE"} if policy.advisory else operations


def _for_kind(kind: Kind, route: Route, rules: list[Document], condition: str) -> Subscription:
    is_shared = bool(condition) or kind.plural in _NEVER_CLOSED
    return Subscription(
        webhook=_webhook_name(kind.plural, kind.group or "core"),
        route=route,
        rules=rules,
        timeout_seconds=SHARED_TIMEOUT_SECONDS if is_shared else TIMEOUT_SECONDS,
        condition=condition,
        fails_open=is_shared,
    )


def _webhook_name(first: str, second: str) -> str:
    """It must be a DNS name, which the name of a plugin's family need not be."""
    label = re.sub("[^a-z0-9]+", "-", first.lower()).strip("-")
    return f"{label}.{second}.kube-usher"


def _rule(kind: Kind, subresource: str, operations: Iterable[str]) -> Document:
    wanted = set(operations)
    return {
        "apiGroups": [kind.group],
        "apiVersions": list(kind.versions),
        "resources": [f"{kind.plural}/{subresource}" if subresource else kind.plural],
        "operations": [operation for operation in _OPERATIONS if operation in wanted],
    }
