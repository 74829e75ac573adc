"""Rules on patches that KubeFleet admits and then cannot apply. No message repeats a patch's value."""

from collections.abc import Iterator, Sequence

from policies.engine import ObjectId, Problem, Problems, Rules, Unchecked
from policies.engine.state import StoredObject
from policies.engine.text import printable, quoted
from policies.fleet.hub import labels_of, version_of
from policies.fleet.kinds import MEMBER_CLUSTER
from policies.fleet.model.copies import FailedPatch, alike_clusters, as_placed, first_failure
from policies.fleet.model.overrides import OverrideTarget, ParsedPatch, ParsedRule, clusters_by_rule
from policies.fleet.model.scopes import has_other_scope
from policies.fleet.model.variables import LABEL_VARIABLE, NAME_VARIABLE, lookalike_in
from policies.fleet.review import OverrideReview
from policies.kube.json_patch import pointer

RULES = Rules[OverrideReview]()
VARIABLE_RULES = Rules[OverrideReview](when=lambda review: any(patch.value.label_keys("") for patch in review.patches))

_LABEL_SYNTAX = f"{LABEL_VARIABLE}<key>}}"
_STEPS_PER_LOOKUP = 40


@RULES.deny("fleet.override-path")
def paths_stop_at_a_label(review: OverrideReview) -> Problems:
    """A patch's path goes below a label or an annotation, as with an unescaped `/` in its key. It is denied for the
    object's own metadata, and is a warning for metadata deeper in the object, such as that of a pod template."""
    for patch in _well_formed(review):
        parts, depth = patch.segments, patch.label_depth
        if depth and patch.goes_below_a_label:
            meant = pointer([*parts[:depth], "/".join(parts[depth:])])
            message = (
                f"{quoted(patch.written.path)} goes below the key {quoted(parts[depth])}, so the patch fails; "
                f"write a '/' in a key as ~1: {quoted(meant)}"
            )
            yield Problem(f"{patch.field}.path", message, patch.written.path, warn_only=depth > 2)


@RULES.deny("fleet.override-variable")
def label_variables_are_well_formed(review: OverrideReview) -> Problems:
    """A label variable in a patch's value is not closed, or names a key that no label can have."""
    for patch in review.patches:
        # Where the brace is missing, the key runs on into the rest of the value.
        if patch.value.is_unclosed or any('"' in key for key in patch.value.impossible_keys):
            fault = "is not closed"
        elif patch.value.impossible_keys:
            fault = "names a key that no label can have"
        else:
            continue
        message = (
            f"a label variable {fault}, so the patch fails on every cluster; write {_LABEL_SYNTAX}, without a default"
        )
        yield Problem(f"{patch.field}.value", message, patch.value.impossible_keys)


@RULES.warn("fleet.override-literal")
def variables_are_replaced(review: OverrideReview) -> Problems:
    """A patch holds text that looks like a variable and is none, or has a variable in its path."""
    for patch in review.patches:
        in_path = lookalike_in(patch.written.path)
        if in_path:
            message = (
                f"variables are replaced in values only, so {quoted(in_path)} stays as it is; patch the parent instead"
            )
            yield Problem(f"{patch.field}.path", message)
        if patch.value.lookalike:
            message = f"{quoted(patch.value.lookalike)} is not a variable, so it is placed as it is"
            yield Problem(f"{patch.field}.value", f"{message}; write {NAME_VARIABLE} or {_LABEL_SYNTAX}")


@RULES.warn("fleet.override-no-value")
def patches_have_a_value(review: OverrideReview) -> Problems:
    """An `add` or `replace` has no value, so it writes null."""
    for patch in review.patches:
        if patch.written.op in ("add", "replace") and patch.written.value is None:
            yield Problem(patch.field, f"{patch.written.op} has no value, so it writes null; give one, or use remove")


@RULES.deny("fleet.override-type")
def values_have_the_right_type(review: OverrideReview) -> Problems:
    """A patch makes a label or an annotation something other than a string. It is a warning for metadata deeper in
    the object, and for a string at `/spec/replicas`."""
    for patch in _well_formed(review):
        path, value, field = patch.written.path, patch.written.value, f"{patch.field}.value"
        if patch.written.op == "remove":
            continue
        if path == "/spec/replicas" and isinstance(value, str):
            remedy = "variables give only strings, so write a rule for each number"
            remedy = remedy if patch.value.has_variables else "write the number without quotes"
            yield Problem(field, f"replicas would be a string, which the cluster refuses; {remedy}", warn_only=True)
        parts, depth = patch.segments, patch.label_depth
        if depth is None:
            continue
        for key in _keys_of_other_types(parts[depth:], value):
            message = (
                f"{quoted(key)} in {parts[depth - 1]} would not be a string, so the object is refused; quote the value"
            )
            yield Problem(field, message, (parts[:depth], key), warn_only=depth > 2)


@RULES.warn("fleet.override-namespace-wide")
def namespace_patches_fit_every_object(review: OverrideReview) -> Problems:
    """A ClusterResourceOverride names a Namespace and patches outside `/metadata`. It is applied to the Namespace and
    to every placed object in it."""
    for patch in filter(_is_outside_metadata, _well_formed(review)) if _names_a_namespace(review) else ():
        message = (
            f"{quoted(patch.written.path)} is patched in the Namespace and in every object that is placed in it, "
            "and fails where it does not fit; use a ResourceOverride for the objects that you mean"
        )
        yield Problem(patch.field, message)


@VARIABLE_RULES.warn("fleet.override-label", needs=[MEMBER_CLUSTER])
def clusters_have_the_labels(review: OverrideReview) -> Problems:
    """A cluster that a rule selects lacks the label that a variable names, so the placement is not updated there."""
    budget = review.request.budget
    rules = review.parsed.rules
    # An override of its Namespace comes before a ResourceOverride, and may delete all of its targets from a cluster.
    if review.ref.kind.namespaced and (target := next(_targets(review), None)):
        rules = _rules_up_to_own(review, *target)
    for rule, members in clusters_by_rule(rules, review.clusters, budget):
        for patch in rule.patches if rule.override == review.ref else ():
            if not patch.value.has_variables or patch.value.is_unclosed or patch.value.impossible_keys:
                continue
            budget.spend(len(members) * (_STEPS_PER_LOOKUP + len(patch.value) // 2))
            lacking: dict[str | None, list[str]] = {}
            for member in members:
                lacking.setdefault(patch.value.missing_label(member), []).append(member.name)
            lacking.pop(None, None)
            for key, names in lacking.items():
                message = (
                    f"the label {quoted(key)} is missing on {review.listed(names)}, so the placement is not updated "
                    "there; set the label, or require it with Exists in the rule's clusterSelector"
                )
                yield Problem(f"{patch.field}.value", message)


@RULES.warn("fleet.override-patch-fails")
def patches_apply(review: OverrideReview) -> Iterator[Problem | Unchecked]:
    """A patch fails on its target for some cluster. It is checked where the inputs or the state hold the target."""
    if not review.patches or review.obj.metadata.deletion_timestamp:
        return
    objects = review.state.objects or {}
    reported: set[str] = set()
    for identity, version in _targets(review):
        if review.hub.skips(identity):
            continue
        stored = objects.get(identity)
        if stored is None or not stored.whole or version_of(stored.document) != version:
            yield Unchecked("needs the whole object that the override patches; give it among the inputs or the state")
            continue
        for failure, names in _failures(review, identity, stored):
            if failure.patch.field not in reported:
                reported.add(failure.patch.field)
                yield _failed_patch(review, identity, failure, names)


def _targets(review: OverrideReview) -> Iterator[tuple[ObjectId, str]]:
    """Each object that the override can patch, with its API version."""
    namespace = review.request.namespace
    for target in review.parsed.targets:
        if target.name and not has_other_scope(target.group, target.kind, namespace):
            yield ObjectId(target.group, target.kind, namespace, target.name), target.version
            if target.is_namespace:
                yield from _placed_in(review, target)


def _placed_in(review: OverrideReview, namespace: OverrideTarget) -> Iterator[tuple[ObjectId, str]]:
    for identity, stored in (review.state.objects or {}).items():
        if identity.namespace == namespace.name:
            version = version_of(stored.document)
            carriers = review.hub.carriers(identity, version, labels_of(stored.document))
            if any(review.parsed.applies_under(key, row.spec.is_external) for key, row in carriers):
                yield identity, version


def _failures(review: OverrideReview, identity: ObjectId, stored: StoredObject) -> list[tuple[FailedPatch, list[str]]]:
    """Each patch of this override that fails on the object, with the clusters on which it does."""
    rules = _rules_up_to_own(review, identity, version_of(stored.document))
    placed = as_placed(stored.document)
    outcomes: list[tuple[FailedPatch | None, list[str]]] = []
    if review.hub.fleet:
        for acting, members in alike_clusters(rules, review.clusters, review.request.budget):
            outcomes.append((first_failure(placed, acting, members[0]), [member.name for member in members]))
    else:
        outcomes.append((first_failure(placed, _rules_for_any_fleet(rules), None), []))
    by_field: dict[str, tuple[FailedPatch, list[str]]] = {}
    for failure, names in outcomes:
        is_own = failure is not None and failure.rule.override == review.ref
        if failure and is_own and failure.blames_object and not _has_another_finding(review, failure.patch):
            by_field.setdefault(failure.patch.field, (failure, []))[1].extend(names)
    return list(by_field.values())


def _rules_up_to_own(review: OverrideReview, identity: ObjectId, version: str) -> list[ParsedRule]:
    """The rules of the overrides that come first, whose result this one sees, and then its own."""
    earlier = [ref for ref in review.hub.override_refs(identity, version) if ref.key < review.ref.key]
    own = review.obj.spec.placement
    overrides = [
        override
        for override in review.hub.overrides(earlier)
        if own is None or override.spec.placement is None or override.spec.placement.name == own.name
    ]
    return [rule for override in (*overrides, review.parsed) for rule in override.rules]


def _rules_for_any_fleet(rules: Sequence[ParsedRule]) -> Iterator[ParsedRule]:
    """The rules whose input is the same on any fleet: those up to the first that deletes or selects only some."""
    for rule in rules:
        if rule.written.cluster_selector:
            yield rule
            if rule.written.deletes or not rule.selects_every_cluster:
                return


def _failed_patch(review: OverrideReview, identity: ObjectId, failure: FailedPatch, names: list[str]) -> Problem:
    written = failure.patch.written
    where = f" for {review.listed(sorted(names))}" if names else ""
    remedy = "correct the path, or add the parent first"
    if failure.lacks_only_the_key:
        remedy = "use add, which also overwrites" if written.op == "replace" else "remove only what is there"
    message = (
        f"{written.op} fails on {identity}{where}, because {printable(failure.reason)}, so the placement is not updated"
    )
    return Problem(failure.patch.field, f"{message}; {remedy}")


def _has_another_finding(review: OverrideReview, patch: ParsedPatch) -> bool:
    return bool(
        patch.path_fault
        or lookalike_in(patch.written.path)
        or patch.goes_below_a_label
        or (_names_a_namespace(review) and _is_outside_metadata(patch))
    )


def _well_formed(review: OverrideReview) -> Iterator[ParsedPatch]:
    """The patches whose path `fleet.override-shape` lets pass."""
    return (patch for patch in review.patches if not patch.path_fault)


def _names_a_namespace(review: OverrideReview) -> bool:
    return not review.ref.kind.namespaced and bool(review.parsed.namespaces)


def _is_outside_metadata(patch: ParsedPatch) -> bool:
    return not patch.written.path.startswith("/metadata/")


def _keys_of_other_types(below: Sequence[str], value: object) -> list[str]:
    """The labels that do not get a string, for a patch whose path goes `below` the map of labels."""
    if len(below) == 1:
        value = {below[0]: value}
    if len(below) > 1 or not isinstance(value, dict):
        return []
    return [key for key, inner in value.items() if not isinstance(inner, str | None)]
