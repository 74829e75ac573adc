"""Rules on what a placement selects. One selector that fails stops the whole placement."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import listed, quoted
from policies.fleet.model.selection import is_skipped, is_skipped_kind
from policies.fleet.review import PlacementReview
from policies.fleet.rules import checks
from policies.fleet.views import WITH_SELECTORS
from policies.kube.namespaces import NAMESPACE

RULES = Rules[PlacementReview]()
NAMESPACE_RULES = Rules[PlacementReview](
    when=lambda review: review.will_be_scheduled and review.selection.namespace_selectors
)

_FAILS = "so the whole placement would fail"
_MOST_SUGGESTIONS = 5


@RULES.deny("fleet.reserved-namespace")
def namespaces_are_not_reserved(review: PlacementReview) -> Problems:
    """A ClusterResourcePlacement selects the contents of `default` or of a namespace that starts with `kube-` or
    `fleet-`, by name or by selecting every namespace. KubeFleet admits it and then places nothing. It is a warning
    if labels match such a namespace today."""
    for i, selector in review.selection.always_reserved.items():
        if selector.name:
            message = (
                f"KubeFleet reserves the namespace {quoted(selector.name)}, {_FAILS}; "
                "use another namespace, or selectionScope NamespaceOnly"
            )
            yield Problem(f"{_path(i)}.name", message, selector.name)
        else:
            message = (
                f'it takes every namespace, and KubeFleet reserves "default", {_FAILS}; name or label the namespaces'
            )
            yield Problem(_path(i), message, "every namespace")
    for i, reserved in review.selection.reserved_by_labels.items():
        message = (
            f"the labels match {listed([quoted(name) for name in reserved], 3)}, which KubeFleet reserves, {_FAILS}; "
            "select by a label that only your own namespaces have"
        )
        yield Problem(_path(i), message, warn_only=True)


@RULES.deny("fleet.selector-scope", upstream=checks.PLACEMENT_WEBHOOK)
def selectors_fit_the_scope(review: PlacementReview) -> Problems:
    """A ResourcePlacement selects a built-in kind that is cluster-scoped, or a ClusterResourcePlacement selects a
    namespaced one without NamespaceWithResourceSelectors."""
    for i, selector in review.selection.wrongly_scoped.items():
        if review.is_namespaced:
            message = f"a {selector.kind} is cluster-scoped, {_FAILS}; move the selector to a ClusterResourcePlacement"
        else:
            remedy = f"use a ResourcePlacement, or select its Namespace with selectionScope {WITH_SELECTORS}"
            message = f"a {selector.kind} is namespaced, {_FAILS}; {remedy}"
        yield Problem(_path(i), message, (selector.group, selector.kind))


@RULES.deny("fleet.selector-overlap")
def selectors_do_not_overlap(review: PlacementReview) -> Problems:
    """Two resource selectors reach the same object, which fails the placement as soon as that object exists. It is
    denied if all selectors name that one object, and is a warning otherwise."""
    overlaps = review.selection.overlaps
    if not overlaps:
        return
    selectors = review.obj.spec.resource_selectors
    named = {(each.group, each.version, each.kind, each.name) for each in selectors}
    never_works = len(named) == 1 and bool(selectors[0].name)
    for overlap in overlaps:
        later = selectors[overlap.later]
        name = overlap.existing or later.name or selectors[overlap.earlier].name
        shared = f"the {later.kind} {quoted(name)}" if name else f"these {later.kind} objects"
        consequence = _FAILS if overlap.existing else "so the whole placement fails once one such object exists"
        message = f"resourceSelectors[{overlap.earlier}] selects {shared} too, {consequence}; remove one of the two"
        yield Problem(_path(overlap.later), message, (later.kind, later.name), warn_only=not never_works)


@RULES.warn("fleet.selector-skipped")
def selectors_are_not_skipped(review: PlacementReview) -> Problems:
    """A selector names what KubeFleet never places, such as a Pod, a Lease or the ServiceAccount `default`."""
    for i, selector in enumerate(review.obj.spec.resource_selectors):
        if is_skipped(selector.group, selector.kind, selector.name) and i not in review.selection.wrongly_scoped:
            whole_kind = is_skipped_kind(selector.group, selector.kind)
            what = f"every {quoted(selector.kind)}" if whole_kind else f"the {selector.kind} {quoted(selector.name)}"
            message = f"KubeFleet skips {what}, so this selects nothing; select its owner, or wrap it in an envelope"
            yield Problem(_path(i), message)


@NAMESPACE_RULES.warn("fleet.namespace-missing", needs=[NAMESPACE])
def namespaces_exist(review: PlacementReview) -> Problems:
    """A Namespace selector of a ClusterResourcePlacement matches no namespace."""
    selection = review.selection
    for number, (i, selector) in enumerate(selection.missing_namespaces.items()):
        consequence = _FAILS if selector.scope == WITH_SELECTORS else "so this selects nothing"
        if selector.name:
            known = (selection.known_objects(selector) or {}) if number < _MOST_SUGGESTIONS else {}
            remedy = (
                checks.suggestion(selector.name, known, review.request.budget) or "; create it, or correct the name"
            )
            yield Problem(_path(i), f"there is no namespace {quoted(selector.name)}, {consequence}{remedy}")
        else:
            yield Problem(_path(i), f"the labels match no namespace, {consequence}; label one, or correct the selector")


def _path(index: int) -> str:
    return f"spec.resourceSelectors[{index}]"
