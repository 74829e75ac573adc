"""Rules that try an override policy on the objects that it selects."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.text import did_you_mean, printable, quoted
from policies.karmada import kinds, tables
from policies.karmada.model.overriders import OverriderError, containers_of, metadata_map
from policies.karmada.model.overriding import AppliedStep, FailedStep
from policies.karmada.model.selectors import is_skipped_namespace, is_usable
from policies.karmada.model.templates import Template
from policies.karmada.review import OverrideReview
from policies.karmada.rules.fleet import has_fleet
from policies.karmada.rules.overriders import is_malformed
from policies.karmada.views.override import (
    ContainerOverrider,
    ImageOverrider,
    MetadataOverrider,
    PlaintextOverrider,
    Step,
)
from policies.karmada.views.policy import SELECTORS
from policies.kube.deployments import DEPLOYMENT
from policies.kube.json_patch import PatchFailure, segments
from policies.kube.scopes import is_built_in

RULES = Rules[OverrideReview](when=has_fleet)

_WATCHED_KINDS = {table.kind.name.lower(): table.kind for table in tables.WORKLOADS.values()}


@RULES.warn("karmada.override-no-object", needs=[kinds.CLUSTER, DEPLOYMENT])
def unmatched_selectors(review: OverrideReview) -> Problems:
    """An override's selector for Deployments, StatefulSets, DaemonSets or Jobs matches none."""
    plane, namespace = review.plane, review.key[0]
    for i, written in enumerate(review.selectors if review.members else ()):
        selector, kind = written.within(namespace), _WATCHED_KINDS.get(written.kind.lower())
        is_meant = is_built_in(selector.group) or selector.group == "extensions"
        if kind is None or not is_meant or not is_usable(selector, namespace):
            continue
        if selector.api != (kind.api_version(), kind.name):
            advice = f"write apiVersion: {kind.api_version()} and kind: {kind.name}"
            yield Problem(f"{SELECTORS}[{i}]", f"never matches, so the override is not applied; {advice}")
        elif is_skipped_namespace(selector.namespace):
            continue
        elif review.state.knows(tables.WORKLOADS[kind.group, kind.name]) and not plane.selected_by(selector):
            within = f" in {quoted(selector.namespace)}" if selector.namespace else ""
            check = "the name" if selector.name else f"the labels of the {kind.name} itself, not those of its pods"
            message = f"matches no {kind.name}{within}, so the override is not applied; check {check}"
            yield Problem(f"{SELECTORS}[{i}]", message)


@RULES.warn("karmada.override-fails", needs=[kinds.CLUSTER])
def failing_overriders(review: OverrideReview) -> Iterator[Problem | Unchecked]:
    """With all overrides in order, an overrider fails on a selected object. That cluster gets no Work, or keeps the
    one that it has, while the binding still reports success."""
    if not review.members:
        return
    reported: set[str] = set()
    for template, copies in review.trial.copies:
        failed = [(copy.failure, copy.clusters) for copy in copies if copy.failure]
        for failure, _ in failed:
            step = failure.step
            if failure.policy.key != review.key or step.path in reported or is_malformed(step):
                continue
            if not failure.is_certain:
                yield Unchecked("a patch depends on the API server's defaults, which a manifest lacks")
                continue
            reported.add(step.path)
            clusters = sorted(name for other, names in failed if other[:2] == failure[:2] for name in names)
            message = (
                f"fails on {template}, where {failure.error}, so Karmada writes no Work for "
                f"{review.listed(clusters, 3)}{_and_beyond(failure)}; {_advice(failure)}"
            )
            yield Problem(step.path, printable(message))
    yield from review.trial.gaps


def _and_beyond(failure: FailedStep) -> str:
    """An image predicate with an index past the end makes the controller panic."""
    error = failure.error
    is_past_the_end = not isinstance(error, OverriderError) and error.failure == PatchFailure.BAD_INDEX
    if is_past_the_end and isinstance(failure.step.overrider, ImageOverrider):
        return ", nor for the clusters after it"
    return ""


def _advice(failure: FailedStep) -> str:
    error, overrider = failure.error, failure.step.overrider
    if isinstance(error, OverriderError):
        return error.advice
    if not isinstance(overrider, PlaintextOverrider):
        return "correct the path"
    reached = segments(error.path)
    is_below_a_key = len(reached) < len(segments(overrider.path)) and len(reached) > 1
    if is_below_a_key and reached[-2] in ("labels", "annotations", "nodeSelector"):
        return "write a slash inside a key as ~1"
    if error.failure == PatchFailure.NO_PARENT and overrider.operator == "add":
        return f"add {error.path} first"
    if error.failure == PatchFailure.NO_TARGET and overrider.operator == "replace":
        return "use add, which also overwrites"
    return "correct the path, or select only the objects that have it"


@RULES.warn("karmada.override-no-effect", needs=[kinds.CLUSTER])
def overriders_without_effect(review: OverrideReview) -> Iterator[Problem | Unchecked]:
    """A `containerName`, or a label or annotation to `replace`, is in none of the selected objects, so Karmada skips
    the overrider."""
    if not review.members or not any(map(_wanted_names, review.steps)):
        return
    if review.trial.gaps:
        yield from review.trial.gaps
        return
    present: dict[str, set[str]] = {}
    for template, copies in review.trial.copies:
        for applied in (each for copy in copies for each in copy.steps if each.policy.key == review.key):
            present.setdefault(applied.step.path, set()).update(_present_names(template, applied))
    for step in review.steps:
        if step.path not in present or is_malformed(step):
            continue
        existing = sorted(present[step.path])
        absent = [name for name in _wanted_names(step) if name not in existing and "karmada.io/" not in name]
        if absent and isinstance(step.overrider, ContainerOverrider):
            yield Problem(f"{step.path}.containerName", _no_container(review, absent[0], existing))
        elif absent:
            message = (
                f"no selected object has {review.listed([quoted(name) for name in absent], 3)} among its {step.key}, "
                "and replace skips what is absent; use add"
            )
            yield Problem(f"{step.path}.value", message)


def _wanted_names(step: Step) -> list[str]:
    overrider = step.overrider
    if isinstance(overrider, ContainerOverrider):
        return [overrider.container_name]
    if isinstance(overrider, MetadataOverrider) and overrider.operator == "replace":
        return list(overrider.value or ())
    return []


def _present_names(template: Template, applied: AppliedStep) -> list[str]:
    if isinstance(applied.step.overrider, MetadataOverrider):
        return list(metadata_map(applied.before, applied.step.key))
    return [str(container.get("name")) for container in containers_of(template.id, applied.before).values()]


def _no_container(review: OverrideReview, name: str, existing: list[str]) -> str:
    skipped = f"no selected object has a container {quoted(name)}, so the overrider is skipped"
    if not existing:
        return f"{skipped}; Karmada looks only in Pods, Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs"
    choices = f"; init containers do not count, so use one of {review.listed([quoted(each) for each in existing])}"
    return skipped + (did_you_mean(name, existing) or choices)
