"""Rules on ClusterResourceOverride and ResourceOverride."""

from collections.abc import Sized

from policies.engine import Kind, Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet.kinds import PLACEMENT_KINDS
from policies.fleet.model.overrides import RULES_PATH, ParsedPatch
from policies.fleet.model.scopes import has_other_scope
from policies.fleet.model.terms import Term
from policies.fleet.review import OverrideReview
from policies.fleet.rules import checks
from policies.fleet.tables import PLACEMENTS, OverridesByTarget
from policies.kube import json_patch

RULES = Rules[OverrideReview]()
REFERENCE_RULES = Rules[OverrideReview](when=lambda review: review.obj.spec.placement)

_MOST_ENTRIES = 20
_MOST_OVERRIDES = 100


@RULES.deny("fleet.label-selector", upstream="webhook")
def label_selectors_parse(review: OverrideReview) -> Problems:
    yield from checks.label_selectors(_terms(review), "so the override cannot be applied")


@RULES.deny("fleet.dead-term")
def terms_can_match(review: OverrideReview) -> Problems:
    yield from checks.dead_terms(_terms(review), "so the term selects no cluster")


@RULES.deny("fleet.override-term", upstream="webhook")
def terms_select_by_labels(review: OverrideReview) -> Problems:
    """A term of an override has a property selector, a sorter or no label selector, or its list of terms is missing
    or longer than 10."""
    for rule in review.parsed.rules:
        yield from checks.term_list(f"{rule.path}.clusterSelector", rule.written.cluster_selector)
    for term in _terms(review):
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
    for rule in review.parsed.rules:
        if rule.written.cluster_selector is None:
            message = (
                "without a clusterSelector the rule applies nowhere; for all clusters write clusterSelectorTerms: []"
            )
            yield Problem(rule.path, message)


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
    for i, target in checks.repeats(review.parsed.targets):
        if target.name:
            yield Problem(f"{path}[{i}]", f"{quoted(target)} is selected twice; remove one", ("twice", target))


@RULES.deny("fleet.override-shape", upstream="webhook")
def resources_have_one_override(review: OverrideReview) -> Problems:
    index = review.state.index(OverridesByTarget)
    for i, target in enumerate(review.parsed.targets):
        rival = index.rival(review.ref, target) if target.name else None
        if rival:
            message = (
                f"{rival} already selects {quoted(target)}, and a resource takes one override; add the rules there"
            )
            yield Problem(f"{review.selectors_path}[{i}]", message, ("taken", target), rests_on=(rival,))


@RULES.deny("fleet.override-shape", upstream="webhook")
def patches_fit_the_type(review: OverrideReview) -> Problems:
    yield from _length_faults(RULES_PATH, review.parsed.rules)
    for parsed in review.parsed.rules:
        path, rule = parsed.path, parsed.written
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
            for patch in parsed.patches:
                yield from _patch_faults(patch)


@RULES.deny("fleet.override-scope")
def selectors_fit_the_scope(review: OverrideReview) -> Problems:
    """A ClusterResourceOverride selects a built-in kind that is namespaced, or a ResourceOverride one that is not.
    Such a selector never matches. It is denied if that holds for every selector, and is a warning otherwise."""
    namespace, targets = review.request.namespace, review.parsed.targets
    if namespace:
        fault, remedy = "cluster-scoped", "use a ClusterResourceOverride"
    else:
        fault, remedy = "namespaced", "use a ResourceOverride in its namespace"
    wrong = {i: target for i, target in enumerate(targets) if has_other_scope(target.group, target.kind, namespace)}
    others_work = len(wrong) < len(targets)
    for i, target in wrong.items():
        message = f"a {target.kind} is {fault}, so this override never reaches it; {remedy}"
        yield Problem(f"{review.selectors_path}[{i}]", message, target, warn_only=others_work)


@REFERENCE_RULES.warn("fleet.override-placement", needs=PLACEMENT_KINDS)
def reference_reaches_a_placement(review: OverrideReview) -> Problems:
    """`spec.placement` reaches no placement, by its name or by its scope, so the override is never applied."""
    reference = review.obj.spec.placement
    if reference is None or review.named_placements or review.obj.metadata.deletion_timestamp:
        return
    namespace, name = review.request.namespace, reference.name
    beside = review.hub.placement((namespace, name)) if namespace else None
    if beside and beside.spec.is_external:
        fault, remedy = "a staged update run skips a reference with scope Namespaced", "without spec.placement"
    elif beside:
        fault, remedy = f"the scope is Cluster, but {quoted(name)} is a ResourcePlacement", "with scope: Namespaced"
    elif namespace and reference.is_namespaced and review.hub.placement(("", name)):
        fault, remedy = (
            f"the scope is Namespaced, but {quoted(name)} is a ClusterResourcePlacement",
            "with scope: Cluster",
        )
    else:
        yield Problem("spec.placement", _no_such_placement(review, name, namespace if reference.is_namespaced else ""))
        return
    yield Problem("spec.placement", f"{fault}, so the override is never applied; create it anew {remedy}")


def _no_such_placement(review: OverrideReview, name: str, namespace: str) -> str:
    kind = PLACEMENT_KINDS.of(namespace)
    keys = review.state.rows(PLACEMENTS[kind]) if review.request.may_quote(namespace) else {}
    hint = checks.suggestion(name, [key[1] for key in keys if key[0] == namespace], review.request.budget)
    message = f"there is no {kind.name} {quoted(name)}{' in this namespace' if namespace else ''}"
    return f"{message}, so the override is not applied{hint or '; create the placement, or correct the name'}"


def _terms(review: OverrideReview) -> list[Term]:
    return [term for rule in review.parsed.rules for term in rule.terms]


def count_rule(kind: Kind) -> Rules[OverrideReview]:
    """Declared for each kind, so that a stale watch of the one does not soften the limit of the other."""
    rules = Rules[OverrideReview]()

    @rules.deny("fleet.override-shape", upstream="webhook", on=("CREATE",), needs=[kind])
    def there_is_room(review: OverrideReview) -> Problems:
        others = review.state.index(OverridesByTarget).count_besides(review.ref)
        if others >= _MOST_OVERRIDES:
            where = "this namespace" if kind.namespaced else "the hub"
            message = f"{where} has {others} other {kind.name}s, and KubeFleet allows {_MOST_OVERRIDES}; merge some"
            yield Problem("metadata.name", message)

    return rules


def _length_faults(field: str, items: Sized) -> Problems:
    if not items:
        yield Problem(field, "is empty, so the override would do nothing; add an entry", ("empty", field))
    yield from checks.at_most(field, items, _MOST_ENTRIES)


def _patch_faults(patch: ParsedPatch) -> Problems:
    field, written = patch.field, patch.written
    yield from checks.one_of(f"{field}.op", written.op, json_patch.OPERATORS)
    if written.op == "remove" and written.value is not None:
        yield Problem(f"{field}.value", "remove takes no value; drop it, or use replace", ("remove", written.value))
    if patch.path_fault:
        yield Problem(f"{field}.path", f"{quoted(written.path)} {patch.path_fault}", ("path", written.path))
