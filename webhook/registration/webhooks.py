"""Assembles the families' subscriptions into both webhook configurations. The chart's webhooks.yaml does the same."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from policies.engine import Family, Kind
from policies.engine.settings import Config
from policies.engine.views import Document
from policies.kube.names import NAMESPACE_NAME_LABEL
from policies.volcano.hypernode.settings import HyperNodeSettings
from webhook.registration import conditions
from webhook.registration.needs import Route, Subscription, needs_of

T = TypeVar("T")

_GROUP = "admissionregistration.k8s.io"
VALIDATING = Kind(_GROUP, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", ("v1",))
MUTATING = Kind(_GROUP, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", ("v1",))
CONFIGURATION_KINDS = (MUTATING, VALIDATING)

# Without it, AKS rewrites each namespaceSelector, and the next upgrade fails on the conflict.
ANNOTATIONS = {"admissions.enforcer/disabled": "true"}


class _Webhook(Struct, kw_only=True):
    name: str
    rules: list[Document]
    condition: str
    fails_closed: bool
    timeout_seconds: int
    any_kind: bool
    by_volcano: bool

    @property
    def precedence(self) -> tuple[bool, bool, bool, str]:
        """Of the webhooks that match a request, only the first is called. Any of them has it judged by every rule."""
        return not self.by_volcano, not self.fails_closed, self.any_kind, self.name


def configurations(
    families: Sequence[Family],
    name: str,
    url: str,
    ca_bundle: str,
    failure_policy: str,
    exempt: Sequence[str],
    config: Config | None = None,
) -> list[Document]:
    exemption = {"key": NAMESPACE_NAME_LABEL, "operator": "NotIn", "values": _distinct(exempt)}

    def documents(route: Route) -> Iterator[Document]:
        webhooks = _webhooks(families, route, config or Config(), fail_closed=failure_policy == "Fail")
        for position, webhook in enumerate(webhooks):
            match_conditions = list(_match_conditions(webhook, webhooks[:position]))
            yield {
                "name": webhook.name,
                "admissionReviewVersions": ["v1"],
                "clientConfig": {"url": f"{url}/{route}", "caBundle": ca_bundle},
                "rules": webhook.rules,
                "sideEffects": "None",
                "failurePolicy": "Fail" if webhook.fails_closed else "Ignore",
                "timeoutSeconds": webhook.timeout_seconds,
                "namespaceSelector": {"matchExpressions": [exemption]},
                **({"matchConditions": match_conditions} if match_conditions else {}),
                **({"reinvocationPolicy": "IfNeeded"} if route == "mutate" else {}),
            }

    return [
        {
            "apiVersion": kind.api_version(),
            "kind": kind.name,
            "metadata": {"name": name, "annotations": ANNOTATIONS},
            "webhooks": list(documents("mutate" if kind is MUTATING else "validate")),
        }
        for kind in CONFIGURATION_KINDS
    ]


def _webhooks(families: Iterable[Family], route: Route, config: Config, *, fail_closed: bool) -> list[_Webhook]:
    guard_keys = {f"guard.{key}" for key, _ in config.guard.limits.values()}
    by_name: dict[str, list[Subscription]] = {}
    for family in sorted(families, key=lambda family: family.name):
        for subscription in needs_of(family).subscriptions:
            if subscription.route == route and (not subscription.when or guard_keys.intersection(subscription.when)):
                by_name.setdefault(subscription.webhook, []).append(subscription)
    webhooks = (_merged(subscriptions, config, fail_closed=fail_closed) for subscriptions in by_name.values())
    return sorted(webhooks, key=lambda webhook: webhook.precedence)


def _merged(subscriptions: Sequence[Subscription], config: Config, *, fail_closed: bool) -> _Webhook:
    first = subscriptions[0]
    wanted = _distinct(subscription.condition for subscription in subscriptions)
    if first.by_volcano:
        wanted = [conditions.by_account(config.settings(HyperNodeSettings).controller_accounts)]
    return _Webhook(
        name=first.webhook,
        rules=_distinct(rule for subscription in subscriptions for rule in subscription.rules),
        condition=conditions.any_of(wanted) if all(wanted) else "",
        fails_closed=fail_closed and not all(subscription.fails_open for subscription in subscriptions),
        timeout_seconds=max(subscription.timeout_seconds for subscription in subscriptions),
        any_kind=first.any_kind,
        by_volcano=first.by_volcano,
    )


def _match_conditions(webhook: _Webhook, earlier: Iterable[_Webhook]) -> Iterator[Document]:
    if webhook.condition:
        yield {"name": "ours", "expression": webhook.condition}
    taken = [_takes(other, webhook) for other in earlier if _may_overlap(other, webhook)]
    if taken:
        yield {"name": "not-sent-already", "expression": f"!({conditions.any_of(taken)})"}


def _takes(webhook: _Webhook, later: _Webhook) -> str:
    """CEL for whether `webhook` is called for a request that the rules of `later` match."""
    parts = [] if webhook.rules == later.rules else [conditions.covered_by(webhook.rules)]
    if webhook.condition:
        parts.append(f"({webhook.condition})")
    return " && ".join(parts) or "true"


def _may_overlap(first: _Webhook, second: _Webhook) -> bool:
    if not (first.by_volcano or first.any_kind or second.any_kind):
        return False
    ours, theirs = _resources(first), _resources(second)
    return "*" in ours | theirs or not ours.isdisjoint(theirs)


def _resources(webhook: _Webhook) -> set[str]:
    return {resource.partition("/")[0] for rule in webhook.rules for resource in rule["resources"]}


def _distinct(values: Iterable[T]) -> list[T]:
    distinct: list[T] = []
    for value in values:
        if value not in distinct:
            distinct.append(value)
    return distinct
