"""The copy of an object that one cluster gets, after `controllers/workgenerator/override.go`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from policies.engine.budget import Budget
from policies.engine.text import quoted
from policies.engine.views import Document, mapping_at
from policies.fleet.model.members import Member
from policies.fleet.model.overrides import ParsedPatch, ParsedRule, clusters_by_rule
from policies.fleet.views import OverridePatch
from policies.kube.json_patch import OPERATORS, PatchError, PatchFailure, patched, segments, value_at
from policies.kube.names import NAMESPACE_NAME_LABEL

_DROPPED_ANNOTATIONS = ("kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/revision")
# The API server fills these in, in workloads, Services and Secrets. The hub's copy has them, and a manifest may not.
_DEFAULTED_KEYS = (
    "backoffLimit completionMode completions concurrencyPolicy defaultMode dnsPolicy externalTrafficPolicy "
    "failedJobsHistoryLimit failureThreshold imagePullPolicy internalTrafficPolicy ipFamilies ipFamilyPolicy "
    "maxSurge maxUnavailable minReplicas parallelism partition pathType periodSeconds "
    "persistentVolumeClaimRetentionPolicy podManagementPolicy podReplacementPolicy policyTypes "
    "progressDeadlineSeconds protocol replicas resources restartPolicy revisionHistoryLimit rollingUpdate "
    "schedulerName scheme securityContext serviceAccount sessionAffinity storageClassName strategy successThreshold "
    "successfulJobsHistoryLimit suspend targetPort terminationGracePeriodSeconds terminationMessagePath "
    "terminationMessagePolicy timeoutSeconds type updateStrategy volumeMode"
)
_DEFAULTED_TO_EMPTY = ("resources", "securityContext")


class FailedPatch(NamedTuple):
    rule: ParsedRule
    patch: ParsedPatch
    reason: str
    # False if the fault is in the patch's value, or if the API server may fill in what the manifest lacks.
    blames_object: bool = False
    lacks_only_the_key: bool = False


def as_placed(document: Document) -> Document:
    """What overrides start from (`generateRawContent` in `utils/controller/resource_selector_resolver.go`)."""
    metadata = dict(mapping_at(document, "metadata"))
    annotations = _without(metadata.pop("annotations", None), _DROPPED_ANNOTATIONS)
    labels = _without(metadata.pop("labels", None), ())
    core_kind = document.get("kind") if document.get("apiVersion") == "v1" else None
    if core_kind == "Namespace":
        labels[NAMESPACE_NAME_LABEL] = metadata.get("name")
    metadata |= {key: value for key, value in (("annotations", annotations), ("labels", labels)) if value}
    placed = _without(document, ("status",)) | {"metadata": metadata}
    if core_kind == "Service":
        placed["spec"] = _without_allocations(mapping_at(document, "spec"))
    if core_kind == "Secret" and "stringData" in placed:
        placed["data"] = mapping_at(placed, "data") | mapping_at(placed.pop("stringData"))
    if document.get("apiVersion") == "batch/v1":
        return _as_stored_job(placed) if document.get("kind") == "Job" else _as_stored_cron_job(placed)
    return placed


def _as_stored_job(job: Document) -> Document:
    """The API server labels the pod template with the Job's name, and gives a Job without labels the template's."""
    if mapping_at(job, "spec").get("manualSelector"):
        return job
    names = dict.fromkeys(("job-name", "batch.kubernetes.io/job-name"), job["metadata"].get("name"))
    job = _with_defaults(job, ("spec", "template", "metadata", "labels"), names)
    return _with_defaults(job, ("metadata",), {"labels": job["spec"]["template"]["metadata"]["labels"]})


def _as_stored_cron_job(cron_job: Document) -> Document:
    """A stored template always has metadata."""
    for path in (("spec", "jobTemplate"), ("spec", "jobTemplate", "spec", "template")):
        cron_job = _with_defaults(cron_job, (*path, "metadata"), {})
    return cron_job


def _with_defaults(value: Any, path: Sequence[str], defaults: Document) -> Document:
    """A copy in which the mapping at `path` exists and has these keys."""
    parent = mapping_at(value)
    return parent | {path[0]: _with_defaults(parent.get(path[0]), path[1:], defaults)} if path else defaults | parent


def _without_allocations(spec: Document) -> Document:
    headless = spec.get("clusterIP") == "None"
    spec = _without(spec, ("healthCheckNodePort",) if headless else ("healthCheckNodePort", "clusterIP", "clusterIPs"))
    if isinstance(spec.get("ports"), list):
        spec["ports"] = [_without(port, ("nodePort",)) for port in spec["ports"]]
    return spec


def _without(value: Any, keys: Sequence[str]) -> Document:
    return {key: inner for key, inner in mapping_at(value).items() if key not in keys}


def alike_clusters(
    rules: Iterable[ParsedRule], members: Sequence[Member], budget: Budget
) -> Iterator[tuple[tuple[ParsedRule, ...], list[Member]]]:
    """Groups of clusters on which the same rules act and the same labels are missing, each with those rules."""
    acting: dict[str, list[ParsedRule]] = {member.name: [] for member in members}
    for rule, selected in clusters_by_rule(rules, members, budget):
        for member in selected:
            acting[member.name].append(rule)
    groups: dict[tuple[tuple[ParsedRule, ...], tuple[str | None, ...]], list[Member]] = {}
    for member in members:
        values = (patch.value for rule in acting[member.name] for patch in rule.patches if patch.value.has_variables)
        missing = tuple(value.missing_label(member) for value in values)
        groups.setdefault((tuple(acting[member.name]), missing), []).append(member)
    return ((rules, group) for (rules, _), group in groups.items())


def first_failure(placed: Document, rules: Iterable[ParsedRule], member: Member | None) -> FailedPatch | None:
    """Apply the rules in order to the result of `as_placed`. Without a cluster, variables stay as they are."""
    copy = placed
    for rule in rules:
        for patch in rule.patches:
            written, value = patch.written, patch.value
            if written.op not in OPERATORS or value.is_unclosed or value.impossible_keys:
                return FailedPatch(rule, patch, "the patch is malformed")
            missing = value.missing_label(member) if member else None
            if missing is not None:
                return FailedPatch(rule, patch, f"the cluster has no label {quoted(missing)}")
            try:
                copy = patched(copy, written.op, written.path, value.on(member) if member else written.value)
            except PatchError as error:
                blames_object = not _may_be_defaulted(placed, written, error.path)
                return FailedPatch(rule, patch, str(error), blames_object, error.failure is PatchFailure.NO_TARGET)
    return None


def _may_be_defaulted(placed: Document, patch: OverridePatch, path: str) -> bool:
    """Whether the patch may work on the hub's copy, although it fails on this one at `path`."""
    parts = segments(path)
    if placed["metadata"].get("resourceVersion") or not parts or parts[-1] not in _DEFAULTED_KEYS.split():
        return False
    levels_below = len(segments(patch.path)) - len(parts)
    if parts[-1] in _DEFAULTED_TO_EMPTY and levels_below > (1 if patch.op == "add" else 0):
        return False
    try:
        value_at(placed, path)
    except PatchError:
        return True
    # The object has the key, so an earlier patch must have taken it away.
    return False
