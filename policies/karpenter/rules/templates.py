"""Templates that the NodePool schema admits, and from which no node is launched.

The rules follow Karpenter's `pkg/apis/v1/nodeclaim_validation.go` and `nodepool_validation.go`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.assumptions import placeholder_fields
from policies.engine.text import listed, quoted
from policies.karpenter.kinds import CLASS_KINDS
from policies.karpenter.model import requirements
from policies.karpenter.model.drift import REQUIREMENTS
from policies.karpenter.model.known_values import CLASS_LABELS, KNOWN_VALUES
from policies.karpenter.model.requirements import CAPACITY_TYPE
from policies.karpenter.review import PoolReview
from policies.kube import names

RULES = Rules[PoolReview]()

_LABELS = "spec.template.metadata.labels"
# Every instance has these labels, so none fits if one of them may have no value.
_ALWAYS_SET = (CAPACITY_TYPE, requirements.INSTANCE_TYPE, requirements.ARCHITECTURE, requirements.OPERATING_SYSTEM)
_STEPS_PER_VALUE = 30
_STEPS_PER_KEY = 60

_entry_of = re.compile(rf"{re.escape(REQUIREMENTS)}\.([0-9]+)\.").match


class _ListedValues(NamedTuple):
    """An `In` on a key whose values the provider knows."""

    field: str
    key: str
    known: tuple[str, ...]
    unknown: list[str]
    known_count: int
    min_values: int

    def described(self) -> str:
        verb = "is not a known value" if len(self.unknown) == 1 else "are not known values"
        return f"{listed([quoted(value) for value in self.unknown[:4]], 3)} {verb} of {self.key}"


@RULES.deny("nodeclass.pool-invalid", upstream="controller")
def invalid_template(review: PoolReview) -> Problems:
    """A NodePool has a malformed key or value in a requirement, label or taint, a repeated taint, the provider's own
    class label, or no known capacity type, so it is never Ready."""
    yield from _invalid_keys(review)
    yield from _invalid_values(review)
    yield from _invalid_taints(review)
    for values in _listed_values(review):
        if values.key == CAPACITY_TYPE and not values.known_count:
            # The same finding for each value, so that an update may drop some of them.
            for value in values.unknown:
                yield _invalid(values.field, values.described(), f"use one of {', '.join(values.known)}", value)


@RULES.warn("nodeclass.pool-value", upstream="controller, in newer releases")
def unknown_values(review: PoolReview) -> Problems:
    """A requirement lists an unknown capacity type, or too few of the values that the provider knows for its key."""
    for values in _listed_values(review):
        if values.key == CAPACITY_TYPE and not values.known_count:
            continue
        if not values.known_count:
            consequence = "no node would be launched"
        elif values.known_count < values.min_values:
            consequence = f"fewer than minValues ({values.min_values}) are left, and no node would be launched"
        elif values.key == CAPACITY_TYPE:
            consequence = "only the other types would be launched"
        else:
            continue
        message = f"{values.described()}, so {consequence}; the known ones are {', '.join(values.known)}"
        yield Problem(values.field, message, (values.key, values.unknown))


@RULES.deny("nodeclass.pool-contradiction")
def contradiction(review: PoolReview) -> Iterator[Problem | Unchecked]:
    """The requirements of a NodePool leave no value for a key, or exclude a label of its own template.
    It denies only for the capacity type, instance type, architecture and OS on AWS and Azure, and otherwise warns."""
    template, class_kind = review.obj.spec.template, review.obj.spec.class_kind
    written = template.spec.requirements
    review.request.budget.spend(sum(_STEPS_PER_KEY + len(each.values) * _STEPS_PER_VALUE // 4 for each in written))
    aliases = requirements.key_aliases(class_kind)
    label_keys = {aliases.get(key, key): key for key in template.metadata.labels}
    placeholders = _placeholders_by_entry(review)
    for key, required in requirements.by_key(written, class_kind).items():
        placeholder = next(filter(None, map(placeholders.get, required.positions)), None)
        if placeholder and (len(required.positions) > 1 or key in label_keys):
            yield Unchecked(f"the placeholder {placeholder} is filled in later")
            continue
        is_always_set = key in _ALWAYS_SET
        warn_only = not (is_always_set and class_kind in CLASS_KINDS)
        wants_a_value = is_always_set or not required.operators <= {"DoesNotExist", "NotIn"}
        if wants_a_value and required.allows_no_value():
            entries = listed([str(position) for position in required.positions])
            consequence = "no instance would fit" if is_always_set else "only instances without that label would fit"
            remedy = (
                f"entries {entries} are joined by AND, so merge them into one that lists every value you want"
                if len(required.positions) > 1
                else "list the values you want with In, or remove the entry"
            )
            message = f"no value of {quoted(key)} is allowed, so {consequence}; {remedy}"
            yield Problem(f"{REQUIREMENTS}[{required.positions[-1]}]", message, key, warn_only=warn_only)
        elif key in label_keys and not required.allows(template.metadata.labels[label_keys[key]]):
            consequence = "no instance would fit" if is_always_set else "nodes would fail to launch, or drift at once"
            message = (
                f"the pool's own requirements on this key exclude {quoted(template.metadata.labels[label_keys[key]])}, "
                f"so {consequence}; the label and the requirements are joined by AND, so keep one of them"
            )
            yield Problem(f"{_LABELS}[{label_keys[key]}]", message, key, warn_only=warn_only)


def _placeholders_by_entry(review: PoolReview) -> dict[int, str]:
    """The placeholder in each requirement that has one, by position.

    The text that stands in for a placeholder equals no other value, so it would look like a contradiction.
    """
    fields = placeholder_fields(review.request).items()
    return {int(match[1]): text for field, text in fields if (match := _entry_of(field))}


def _invalid(field: str, fault: str, remedy: str, value: object) -> Problem:
    return Problem(field, f"{fault}, so the pool would never be Ready; {remedy}", value)


def _invalid_keys(review: PoolReview) -> Problems:
    template = review.obj.spec.template
    review.request.budget.spend((len(template.spec.requirements) + len(template.metadata.labels)) * _STEPS_PER_KEY)
    class_label = CLASS_LABELS.get(review.obj.spec.class_kind)
    keys = [
        *((f"{REQUIREMENTS}[{i}].key", each.key) for i, each in enumerate(template.spec.requirements)),
        *((f"{_LABELS}[{key}]", key) for key in template.metadata.labels),
    ]
    for field, key in keys:
        if key == class_label:
            yield _invalid(field, f"the provider sets {key} itself", "remove it; nodeClassRef names the class", key)
        elif not names.is_qualified_name(key):
            yield _invalid(field, f"{quoted(key)} is not a valid label key", f"write {names.QUALIFIED_FORM}", key)


def _invalid_values(review: PoolReview) -> Problems:
    for i, requirement in enumerate(review.obj.spec.template.spec.requirements):
        review.request.budget.spend(len(requirement.values) * _STEPS_PER_VALUE)
        for j, value in enumerate(requirement.values):
            if not names.is_label_value(value):
                remedy = f"list each value in full, as {names.SEGMENT_FORM}"
                field = f"{REQUIREMENTS}[{i}].values[{j}]"
                yield _invalid(field, f"{quoted(value)} is not a valid label value", remedy, ("value", value))


def _invalid_taints(review: PoolReview) -> Problems:
    spec = review.obj.spec.template.spec
    review.request.budget.spend((len(spec.taints) + len(spec.startup_taints)) * 2 * _STEPS_PER_KEY)
    first_with: dict[tuple[str, str], str] = {}
    for list_name, taints in (("taints", spec.taints), ("startupTaints", spec.startup_taints)):
        for i, taint in enumerate(taints):
            place = f"{list_name}[{i}]"
            field = f"spec.template.spec.{place}"
            for part, text in (("key", taint.key), ("value", taint.value)):
                if (text or part == "key") and not names.is_qualified_name(text):
                    fault = f"{quoted(text)} is not a valid taint {part}"
                    yield _invalid(f"{field}.{part}", fault, f"write {names.QUALIFIED_FORM}", ("taint", part, text))
            first = first_with.setdefault((taint.key, taint.effect), place)
            if first != place:
                yield _invalid(field, f"{first} has the same key and effect", "keep one", [taint.key, taint.effect])


def _listed_values(review: PoolReview) -> Iterator[_ListedValues]:
    """The `In` requirements that list a value unknown to the provider. Another check reports malformed values."""
    class_kind = review.obj.spec.class_kind
    aliases, known_values = requirements.key_aliases(class_kind), KNOWN_VALUES.get(class_kind, {})
    for i, requirement in enumerate(review.obj.spec.template.spec.requirements):
        key = aliases.get(requirement.key, requirement.key)
        known = known_values.get(key)
        if known and requirement.operator == "In":
            review.request.budget.spend(len(requirement.values) * _STEPS_PER_VALUE)
            unknown = [value for value in requirement.values if value not in known and names.is_label_value(value)]
            known_count = sum(value in known for value in requirement.values)
            if unknown:
                field = f"{REQUIREMENTS}[{i}].values"
                yield _ListedValues(field, key, known, unknown, known_count, requirement.min_values or 0)
