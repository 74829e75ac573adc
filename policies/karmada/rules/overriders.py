"""Rules for an override policy by itself."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karmada.model import images
from policies.karmada.review import OverrideReview
from policies.karmada.views.override import (
    ContainerOverrider,
    FieldOverrider,
    ImageOverrider,
    MetadataOverrider,
    PlaintextOverrider,
    Step,
)
from policies.kube import names
from policies.kube.json_patch import OPERATORS, segments

RULES = Rules[OverrideReview]()


@RULES.deny("karmada.override-forms", upstream="webhook")
def both_forms(review: OverrideReview) -> Problems:
    """An override policy has `overrideRules` beside the older `targetCluster` or `overriders` in `spec`."""
    spec = review.spec
    if not spec.override_rules:
        return
    message = "cannot stand beside overrideRules, so Karmada refuses the policy; move it into a rule"
    if spec.target_cluster:
        yield Problem("spec.targetCluster", message, "targetCluster")
    older = list(spec.steps("spec"))
    if older:
        # Karmada's check overlooks `fieldOverrider`. It admits that one, and never applies it.
        is_admitted = all(isinstance(step.overrider, FieldOverrider) for step in older)
        message = "is ignored beside overrideRules; move it into a rule" if is_admitted else message
        yield Problem("spec.overriders", message, "overriders", warn_only=is_admitted)


@RULES.deny("karmada.overrider", upstream="schema and webhook")
def malformed_overriders(review: OverrideReview) -> Problems:
    """An overrider has an unknown operator or component, an invalid label or annotation, a path without a leading
    slash, or a `fieldOverrider` whose formats or values are wrong. Where Karmada checks only `overrideRules`, the
    older form gets a warning."""
    is_older_form = not review.spec.override_rules
    for step in review.steps:
        yield from _against_schema(step)
        for problem in _against_webhook(step):
            yield Problem(problem.field, problem.message, problem.value, warn_only=is_older_form)


def is_malformed(step: Step) -> bool:
    """Whether one of the rules here reports the overrider, so that trying it would add nothing."""
    return any(next(check(step), None) for check in (_against_schema, _against_webhook, _misspelt))


def _against_schema(step: Step) -> Problems:
    path, overrider = step.path, step.overrider
    if isinstance(overrider, FieldOverrider):
        for key, patches in (("json", overrider.json), ("yaml", overrider.yaml)):
            for i, patch in enumerate(patches):
                yield from _one_of(f"{path}.{key}[{i}].operator", patch.operator, OPERATORS)
        return
    operators = ("add", "remove") if isinstance(overrider, ContainerOverrider) else OPERATORS
    yield from _one_of(f"{path}.operator", overrider.operator, operators)
    if isinstance(overrider, ImageOverrider):
        yield from _one_of(f"{path}.component", overrider.component, images.COMPONENTS)
    if isinstance(overrider, MetadataOverrider) and overrider.value is None:
        yield Problem(f"{path}.value", f"is missing, which Karmada refuses; list the {step.key}", "value")


def _one_of(path: str, value: str, allowed: tuple[str, ...]) -> Problems:
    if value not in allowed:
        fault = f"{quoted(value)} is not a value that Karmada knows here" if value else "is missing"
        yield Problem(path, f"{fault}; use {' or '.join(allowed)}", (path.rpartition(".")[2], value))


def _against_webhook(step: Step) -> Problems:
    path, overrider = step.path, step.overrider
    if isinstance(overrider, ImageOverrider) and overrider.predicate:
        yield from _pointer(f"{path}.predicate.path", overrider.predicate.path)
    elif isinstance(overrider, MetadataOverrider):
        yield from _metadata_problems(step, overrider.value or {})
    elif isinstance(overrider, FieldOverrider):
        yield from _field_problems(path, overrider)


def _pointer(path: str, pointer: str) -> Problems:
    """The empty pointer is valid, and names the whole document."""
    if pointer and not pointer.startswith("/"):
        yield Problem(path, f"{quoted(pointer)} is not a JSON pointer; write {_as_pointer(pointer)}", pointer)


def _as_pointer(path: str) -> str:
    """What the author most likely meant."""
    if not path:
        return "a path such as /spec/replicas"
    if "/" not in path:
        path = path.lstrip("$.").replace("[", ".").replace("]", "").replace(".", "/")
    return quoted(f"/{path}")


def _metadata_problems(step: Step, values: dict[str, str]) -> Problems:
    is_label = step.key == "labels"
    for key, value in values.items():
        path = f"{step.path}.value[{key}]"
        # An annotation's key is checked in lower case.
        if not names.is_qualified_name(key if is_label else key.lower()):
            yield Problem(path, f"{quoted(key)} is not a valid key; write {names.QUALIFIED_FORM}", key)
        if is_label and not names.is_label_value(value):
            message = f"{quoted(value)} is not a valid label value; write {names.SEGMENT_FORM}"
            yield Problem(path, message, ("value", value))


def _field_problems(path: str, overrider: FieldOverrider) -> Problems:
    yield from _pointer(f"{path}.fieldPath", overrider.field_path)
    if overrider.json and overrider.yaml:
        yield Problem(path, "has both json and yaml; keep the one that the field is written in", "both")
    elif not (overrider.json or overrider.yaml):
        yield Problem(path, "has neither json nor yaml, so there is nothing to apply; list the patches", "neither")
    for key, patches in (("json", overrider.json), ("yaml", overrider.yaml)):
        for i, patch in enumerate(patches):
            yield from _pointer(f"{path}.{key}[{i}].subPath", patch.sub_path)
            if patch.operator == "remove" and patch.value is not None:
                yield Problem(f"{path}.{key}[{i}].value", "remove takes no value; leave it out", patch.sub_path)
            elif patch.operator in ("add", "replace") and patch.value is None:
                message = f"is missing, and {patch.operator} needs one; write it, or use remove"
                yield Problem(f"{path}.{key}[{i}].value", message, patch.sub_path)


@RULES.warn("karmada.override-spelling")
def misspelt_overriders(review: OverrideReview) -> Problems:
    """A `plaintext` path lacks its leading slash, or an image's new tag is not a valid tag or digest."""
    for step in review.steps:
        yield from _misspelt(step)


def _misspelt(step: Step) -> Iterator[Problem]:
    overrider = step.overrider
    if isinstance(overrider, PlaintextOverrider) and not overrider.path.startswith("/"):
        result = "drops all before the first slash" if "/" in overrider.path else "cannot apply it and writes no Work"
        message = f"{quoted(overrider.path)} is not a JSON pointer, so Karmada {result}"
        yield Problem(f"{step.path}.path", f"{message}; write {_as_pointer(overrider.path)}")
    elif isinstance(overrider, ImageOverrider):
        replaces_tag = (overrider.component, overrider.operator) == ("Tag", "replace")
        if replaces_tag and not images.is_tag_or_digest(overrider.value):
            bare = overrider.value.rpartition("@" if "@" in overrider.value else ":")[2]
            advice = quoted(bare) if images.is_tag_or_digest(bare) else "a tag such as v2, or sha256: and its digits"
            message = f"{quoted(overrider.value)} is not a valid tag or digest, so Karmada ignores it; write {advice}"
            yield Problem(f"{step.path}.value", message)


@RULES.warn("karmada.override-identity")
def changed_identity(review: OverrideReview) -> Problems:
    """A patch changes an object's name or namespace, so Karmada no longer finds the copy and its status."""
    for step in review.steps:
        overrider = step.overrider
        if not isinstance(overrider, PlaintextOverrider):
            continue
        parts = segments(overrider.path)
        if parts in (["metadata", "name"], ["metadata", "namespace"]) and not _keeps(review, parts[1], overrider):
            message = (
                f"changes the object's {parts[1]}, so Karmada loses track of the copy and of its status; "
                f"create a second object with that {parts[1]} instead"
            )
            yield Problem(f"{step.path}.path", message)


def _keeps(review: OverrideReview, key: str, overrider: PlaintextOverrider) -> bool:
    """Whether the patch writes the value that every selected object has already."""
    own = review.key[0]
    present = {(each.name if key == "name" else each.namespace or own) for each in review.selectors}
    return overrider.operator != "remove" and list(present or {own if key == "namespace" else ""}) == [overrider.value]
