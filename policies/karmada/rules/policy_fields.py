"""Rules for the rest of a policy: enumerations, what cannot change, failover and suspension."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karmada.review import PropagationReview
from policies.karmada.views.placement import PLACEMENT, SCHEDULING, SPREAD, WEIGHTS
from policies.karmada.views.policy import ApplicationFailover, PolicySpec
from policies.kube import names

RULES = Rules[PropagationReview]()

_SPREAD_FIELDS = ("cluster", "region", "zone", "provider")
_PURGE_MODES = {"application": ("Directly", "Gracefully", "Never"), "cluster": ("Directly", "Gracefully")}
# Every release up to v1.18 accepts these names for two modes of application failover, and v1.14 knows no others.
_FORMER_PURGE_MODES = {"Immediately": "Directly", "Graciously": "Gracefully"}
_APPLICATION = "spec.failover.application"


@RULES.deny("karmada.unknown-value", upstream="schema")
def unknown_values(review: PropagationReview) -> Problems:
    """A field such as `spreadByField`, `replicaSchedulingType` or `purgeMode` has a value outside its enumeration."""
    spec = review.spec
    for path, value, allowed in _enumerated(spec):
        if value and value not in allowed:
            yield _unknown(path, value, allowed)
    for i, each in enumerate(spec.placement.spread_constraints):
        if each.spread_by_field and each.spread_by_field not in _SPREAD_FIELDS:
            yield _unknown(f"{SPREAD}[{i}].spreadByField", each.spread_by_field, _SPREAD_FIELDS)
    for key, behaviour in spec.failover.behaviours if spec.failover else ():
        mode = behaviour.purge_mode
        is_former = key == "application" and mode in _FORMER_PURGE_MODES
        if mode and mode not in _PURGE_MODES[key] and not is_former:
            yield _unknown(f"spec.failover.{key}.purgeMode", mode, _PURGE_MODES[key])


@RULES.warn("karmada.former-purge-mode", upstream="schema, from v1.19")
def former_purge_mode(review: PropagationReview) -> Problems:
    """A manifest has the `purgeMode` `Graciously` or `Immediately`, which Karmada refuses from v1.19 on."""
    application = review.spec.failover.application if review.spec.failover else None
    # What an API server hands over has passed its schema, so that release accepts it.
    if application and application.purge_mode in _FORMER_PURGE_MODES and review.request.origin == "check":
        successor = _FORMER_PURGE_MODES[application.purge_mode]
        message = f"{quoted(application.purge_mode)} is refused from Karmada v1.19 on; after v1.14, write {successor}"
        yield Problem(f"{_APPLICATION}.purgeMode", message)


_TYPE = f"{SCHEDULING}.replicaSchedulingType"
_PREFERENCE = f"{SCHEDULING}.replicaDivisionPreference"
_DYNAMIC_WEIGHT = f"{WEIGHTS}.dynamicWeight"


def _enumerated(spec: PolicySpec) -> list[tuple[str, str | None, tuple[str, ...]]]:
    fields: list[tuple[str, str | None, tuple[str, ...]]] = [
        ("spec.preemption", spec.preemption, ("Always", "Never")),
        ("spec.conflictResolution", spec.conflict_resolution, ("Abort", "Overwrite")),
        ("spec.activationPreference", spec.activation_preference, ("Lazy",)),
    ]
    if spec.schedule_priority:
        source = spec.schedule_priority.priority_class_source
        fields.append(("spec.schedulePriority.priorityClassSource", source, ("KubePriorityClass",)))
    scheduling = spec.placement.replica_scheduling
    if scheduling:
        fields.append((_TYPE, scheduling.replica_scheduling_type, ("Duplicated", "Divided")))
        fields.append((_PREFERENCE, scheduling.replica_division_preference, ("Aggregated", "Weighted")))
        if scheduling.weight_preference:
            fields.append((_DYNAMIC_WEIGHT, scheduling.weight_preference.dynamic_weight, ("AvailableReplicas",)))
    return fields


def _unknown(path: str, value: str, allowed: tuple[str, ...]) -> Problem:
    message = f"{quoted(value)} is not a value that Karmada knows here; use {' or '.join(allowed)}"
    return Problem(path, message, (path.rpartition("]")[2], value))


@RULES.deny("karmada.immutable", upstream="webhook", on=("UPDATE",))
def immutable_fields(review: PropagationReview) -> Problems:
    """An update changes `schedulerName` or the label that holds the policy's permanent id. Adding that label to a
    policy that lacks it is a warning."""
    old, new = review.old, review.obj
    if old is None:
        return
    if new.spec.scheduler != old.spec.scheduler:
        message = f"cannot change from {quoted(old.spec.scheduler)}; keep it, or delete the policy and create it anew"
        yield Problem("spec.schedulerName", message, new.spec.scheduler)
    label = f"{review.request.kind.lower()}.karmada.io/permanent-id"
    before, after = old.metadata.labels.get(label), new.metadata.labels.get(label)
    # Karmada adds the label, so a manifest lacks it, and applying that manifest leaves it in place.
    omitted = after is None and review.request.origin == "check"
    if before and after != before and not omitted:
        message = f"cannot change, as Karmada finds the policy's objects by it; keep {quoted(before)}"
        yield Problem(f"metadata.labels[{label}]", message, (label, after))
    elif after and not before:
        # This only warns: either it repairs a policy that Karmada cannot use, or the old copy is only a manifest.
        message = "Karmada sets this on creation, and refuses a later one; remove it, or recreate the policy"
        yield Problem(f"metadata.labels[{label}]", message, warn_only=True)


@RULES.deny("karmada.workload-affinity", upstream="webhook")
def workload_affinity(review: PropagationReview) -> Problems:
    """A `groupByLabelKey` is not a valid label key, or is the same for affinity and anti-affinity."""
    groups = review.placement.workload_affinity
    if groups is None:
        return
    path = f"{PLACEMENT}.workloadAffinity"
    for key, group in (("affinity", groups.affinity), ("antiAffinity", groups.anti_affinity)):
        if group and not names.is_qualified_name(group.group_by_label_key):
            yield _invalid_label_key(f"{path}.{key}.groupByLabelKey", group.group_by_label_key)
    if groups.affinity and groups.affinity == groups.anti_affinity:
        label = groups.affinity.group_by_label_key
        message = f"{quoted(label)} would keep the same workloads both together and apart; use two different keys"
        yield Problem(path, message, ("same", label))


@RULES.deny("karmada.failover", upstream="webhook")
def failover(review: PropagationReview) -> Problems:
    """Application failover lacks `propagateDeps: true` or has an invalid period, or an `aliasLabelName` is not a valid
    label key."""
    spec = review.spec
    if spec.failover is None:
        return
    if spec.failover.application:
        yield from _application_problems(spec, spec.failover.application)
    for key, behaviour in spec.failover.behaviours:
        for i, rule in enumerate(behaviour.state_preservation.rules if behaviour.state_preservation else ()):
            if not names.is_qualified_name(rule.alias_label_name):
                path = f"spec.failover.{key}.statePreservation.rules[{i}].aliasLabelName"
                yield _invalid_label_key(path, rule.alias_label_name)


def _application_problems(spec: PolicySpec, application: ApplicationFailover) -> Problems:
    if not spec.propagates_dependencies:
        message = "must be true with application failover, or the workload would move without what it depends on"
        yield Problem("spec.propagateDeps", message)
    toleration, grace = application.decision_conditions.toleration_seconds, application.grace_period_seconds
    if toleration < 0:
        message = "is negative, which Karmada refuses; write 0 or more"
        yield Problem(f"{_APPLICATION}.decisionConditions.tolerationSeconds", message, ("toleration", toleration))
    if grace is None:
        return
    mode = _FORMER_PURGE_MODES.get(application.purge_mode, application.purge_mode or "Gracefully")
    if mode != "Gracefully":
        message = f"has no meaning with purgeMode {quoted(application.purge_mode)}; remove it or use Gracefully"
        yield Problem(f"{_APPLICATION}.gracePeriodSeconds", message, ("mode", None))
    if grace <= 0:
        message = "is not positive, which Karmada refuses; write 1 or more, or remove it to get 600"
        yield Problem(f"{_APPLICATION}.gracePeriodSeconds", message, ("grace", grace))


def _invalid_label_key(path: str, key: str) -> Problem:
    return Problem(
        path, f"{quoted(key)} is not a valid label key, which Karmada refuses; write {names.QUALIFIED_FORM}", key
    )


@RULES.deny("karmada.suspension", upstream="webhook")
def suspension(review: PropagationReview) -> Problems:
    """Dispatching is suspended both everywhere and on named clusters."""
    suspended = review.spec.suspension
    if suspended and suspended.dispatching and suspended.dispatching_on_clusters.cluster_names:
        message = (
            "dispatching: true covers every cluster, and Karmada refuses dispatchingOnClusters beside it; keep one"
        )
        yield Problem("spec.suspension", message)
