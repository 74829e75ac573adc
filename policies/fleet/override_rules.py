"""Rules on ClusterResourceOverride and ResourceOverride."""

from collections.abc import Sized

from policies.engine import Kind, Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet import checks
from policies.fleet.overrides import RULES_PATH, Holders, OverrideReview
from policies.fleet.views import Patch
from policies.kube.golang import trim_space

RULES = Rules[OverrideReview]()

_MOST_ENTRIES = 20
_MOST_OVERRIDES = 100


@RULES.deny("fleet.label-selector", upstream="webhook")
def label_selectors_parse(review: OverrideReview) -> Problems:
    yield from checks.label_selectors(review.terms, "so the override cannot be applied")


@RULES.deny("fleet.dead-term")
def terms_can_match(review: OverrideReview) -> Problems:
    yield from checks.dead_terms(review.terms, "so the term selects no cluster")


@RULES.deny("fleet.override-term", upstream="webhook")
def terms_select_by_labels(review: OverrideReview) -> Problems:
    """A term of an override has a property selector, a sorter or no label selector, or its list of terms is missing
    or longer than 10."""
    for path, rule in review.override_rules:
        yield from checks.term_list(f"{path}.clusterSelector", rule.cluster_selector)
    for term in review.terms:
        written = term.written
        for name, part, properties in (
            ("propertySelector", written.property_selector, term.property_names),
            ("propertySorter", term.sorter, {term.sorter.name} if term.sorter else set()),
        ):
            if part:
                message = f"an override selects clusters by labels only; replace the {name} with a labelSelector"
                yield from checks.misplaced(f"{term.path}.{name}", message, properties)
        if not (written.label_selector or written.property_selector or written.property_sorter):
            message = "the term has no labelSelector, so it selects nothing; write labelSelector: {} for all clusters"
            yield Problem(term.path, message, "labelSelector")


@RULES.warn("fleet.override-selects-none")
def rules_select_clusters(review: OverrideReview) -> Problems:
    """An override rule has no `clusterSelector`, which selects no cluster rather than all."""
    for path, rule in review.override_rules:
        if rule.cluster_selector is None:
            message = (
                "without a clusterSelector the rule applies nowhere; for all clusters write clusterSelectorTerms: []"
            )
            yield Problem(path, message)


@RULES.deny("fleet.override-shape", upstream="webhook")
def selectors_name_distinct_resources(review: OverrideReview) -> Problems:
    """An override does not select distinct resources by name, selects one that another override has, has a patch
    that KubeFleet refuses, or is one more than the 100 that may exist."""
    path = review.selectors_path
    yield from _length_faults(path, review.selectors)
    for i, selector in enumerate(review.selectors):
        if selector.label_selector and not review.ref.kind.namespaced:
            message = "an override cannot select resources by labels; name each resource"
            asked = [(each.key, each.operator, sorted(each.values)) for each in selector.label_selector.requirements]
            yield from checks.misplaced(f"{path}[{i}].labelSelector", message, asked)
        elif not selector.name:
            message = "an override selects resources by name only; name the resource"
            yield Problem(f"{path}[{i}].name", message, "unnamed")
    for i, target in checks.repeats(review.targets):
        if target.name:
            yield Problem(f"{path}[{i}]", f"{quoted(target)} is selected twice; remove one", ("twice", target))


@RULES.deny("fleet.override-shape", upstream="webhook")
def resources_have_one_override(review: OverrideReview) -> Problems:
    holders = review.state.index(Holders)
    for i, target in enumerate(review.targets):
        if target.name and (rival := holders.rival(review.ref, target)):
            message = (
                f"{rival} already selects {quoted(target)}, and a resource takes one override; add the rules there"
            )
            yield Problem(f"{review.selectors_path}[{i}]", message, ("taken", target), rests_on=(rival,))


@RULES.deny("fleet.override-shape", upstream="webhook")
def patches_fit_the_type(review: OverrideReview) -> Problems:
    yield from _length_faults(RULES_PATH, review.override_rules)
    for path, rule in review.override_rules:
        patches, patches_path = rule.json_patch_overrides, f"{path}.jsonPatchOverrides"
        override_type = rule.override_type or "JSONPatch"
        yield from checks.one_of(f"{path}.overrideType", override_type, ("JSONPatch", "Delete"))
        if override_type == "Delete" and patches:
            message = "a Delete rule takes no patches; remove them, or use overrideType JSONPatch"
            yield from checks.misplaced(patches_path, message, patches)
        elif override_type == "JSONPatch" and not patches:
            message = "a JSONPatch rule needs a patch; add one, or use overrideType Delete"
            yield Problem(patches_path, message, "no patches")
        elif override_type == "JSONPatch":
            yield from checks.at_most(patches_path, patches, _MOST_ENTRIES)
            for i, patch in enumerate(patches):
                yield from _patch_faults(f"{patches_path}[{i}]", patch)


def count_rule(kind: Kind) -> Rules[OverrideReview]:
    """Declared for each kind, so that a stale watch of the one does not soften the limit of the other."""
    rules = Rules[OverrideReview]()

    @rules.deny("fleet.override-shape", upstream="webhook", on=("CREATE",), needs=[kind])
    def there_is_room(review: OverrideReview) -> Problems:
        others = review.state.index(Holders).count_besides(review.ref)
        if others >= _MOST_OVERRIDES:
            where = "this namespace" if kind.namespaced else "the hub"
            message = f"{where} has {others} other {kind.name}s, and KubeFleet allows {_MOST_OVERRIDES}; merge some"
            yield Problem("metadata.name", message)

    return rules


def _length_faults(field: str, items: Sized) -> Problems:
    if not items:
        yield Problem(field, "is empty, so the override would do nothing; add an entry", ("empty", field))
    yield from checks.at_most(field, items, _MOST_ENTRIES)


def _patch_faults(path: str, patch: Patch) -> Problems:
    yield from checks.one_of(f"{path}.op", patch.op, ("add", "remove", "replace"))
    if patch.op == "remove" and patch.value is not None:
        yield Problem(f"{path}.value", "remove takes no value; drop it, or use replace", ("remove", patch.value))
    if fault := _pointer_fault(patch.path):
        yield Problem(f"{path}.path", f"{quoted(patch.path)} {fault}", ("path", patch.path))


def _pointer_fault(pointer: str) -> str | None:
    if not pointer.startswith("/"):
        return "is no JSON pointer; start it with '/', as in /spec/replicas"
    first, *rest = pointer[1:].split("/")
    if not all(map(trim_space, (first, *rest))):
        return "has a blank segment; remove the extra '/', and write a '/' inside a key as ~1"
    if first in ("kind", "apiVersion", "status"):
        return f"patches {first}, which an override may not change; remove the patch"
    if first == "metadata" and rest[:1] not in (["labels"], ["annotations"]):
        return "patches metadata, of which an override may change only labels and annotations"
    return None
