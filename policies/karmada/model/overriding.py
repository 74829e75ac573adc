"""The copy of an object that one cluster gets (`controllers/binding/common.go`, `util/overridemanager/`)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from policies.engine import Key, ObjectId
from policies.engine.budget import Budget
from policies.engine.views import Document
from policies.karmada.kinds import override_id
from policies.karmada.model import filters
from policies.karmada.model.members import Member
from policies.karmada.model.overriders import OverriderError, applied
from policies.karmada.model.selectors import Match, SelectorSet
from policies.karmada.model.server_defaults import as_claimed, may_be_default
from policies.karmada.model.templates import Template
from policies.karmada.views.override import OverrideRule, OverrideSpec, Step
from policies.kube.filters import passing
from policies.kube.json_patch import PatchError, PatchFailure


class StoredOverride(Struct, frozen=True):
    """An OverridePolicy or, without a namespace, a ClusterOverridePolicy."""

    key: Key
    spec: OverrideSpec
    selectors: SelectorSet

    @classmethod
    def of(cls, key: Key, spec: OverrideSpec) -> "StoredOverride":
        return cls(key, spec, SelectorSet(spec.resource_selectors, key[0]))

    def match(self, template: Template, budget: Budget) -> Match:
        if self.spec.resource_selectors:
            return self.selectors.match(template, budget)
        return Match.KIND if self.key[0] in ("", template.id.namespace) else Match.NONE

    def __str__(self) -> str:
        return str(override_id(self.key))


class MatchedRule(NamedTuple):
    policy: StoredOverride
    path: str
    rule: OverrideRule


class AppliedStep(NamedTuple):
    policy: StoredOverride
    step: Step
    before: Document
    after: Document


class FailedStep(NamedTuple):
    policy: StoredOverride
    step: Step
    error: PatchError | OverriderError
    # False if the manifest may only lack a default that the stored object has.
    is_certain: bool


class MemberCopy(NamedTuple):
    """What overrides make of an object for some clusters. After a failure, those get no Work."""

    clusters: list[str]
    steps: list[AppliedStep]
    failure: FailedStep | None


def rules_for(template: Template, policies: Iterable[StoredOverride], budget: Budget) -> list[MatchedRule]:
    """In order: cluster-wide policies first, and within a kind the closer match last, so that it wins."""
    matches = [(policy, policy.match(template, budget)) for policy in policies]
    matches.sort(key=lambda entry: (bool(entry[0].key[0]), entry[1], entry[0].key))
    return [MatchedRule(policy, path, rule) for policy, match in matches if match for path, rule in policy.spec.rules()]


def copies(
    identity: ObjectId, manifest: Document, rules: Sequence[MatchedRule], members: Sequence[Member], budget: Budget
) -> list[MemberCopy]:
    """One for each group of these clusters that the same rules match."""
    matched: dict[str, list[int]] = {member.name: [] for member in members}
    for index, each in enumerate(rules):
        target = each.rule.target_cluster
        budget.spend(filters.affinity_cost(target, len(members)) if target else 4 * len(members))
        for member in passing(filters.affinity_filters(target) if target else (), members):
            matched[member.name].append(index)
    groups: dict[tuple[int, ...], list[str]] = {}
    for name, indexes in matched.items():
        groups.setdefault(tuple(indexes), []).append(name)
    return [
        _copy(identity, manifest, [rules[index] for index in indexes], names, budget)
        for indexes, names in groups.items()
    ]


def _copy(
    identity: ObjectId, manifest: Document, rules: Iterable[MatchedRule], clusters: list[str], budget: Budget
) -> MemberCopy:
    document = as_claimed(identity, manifest)
    steps: list[AppliedStep] = []
    for policy, path, rule in rules:
        for step in rule.steps(path):
            budget.spend(2000)
            try:
                changed = applied(step, identity, document)
            except OverriderError as error:
                return MemberCopy(clusters, steps, FailedStep(policy, step, error, True))
            except PatchError as error:
                is_absent = error.failure in (PatchFailure.NO_PARENT, PatchFailure.NO_TARGET)
                is_certain = not (is_absent and may_be_default(identity, manifest, error.path))
                return MemberCopy(clusters, steps, FailedStep(policy, step, error, is_certain))
            steps.append(AppliedStep(policy, step, document, changed))
            document = changed
    return MemberCopy(clusters, steps, None)
