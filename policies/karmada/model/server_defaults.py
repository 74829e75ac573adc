"""What the API server adds to a manifest. Overrides apply to the stored object, so a patch may rely on it."""

from fnmatch import fnmatchcase
from typing import Any

from policies.engine import ObjectId
from policies.engine.views import Document
from policies.karmada.model.templates import WITH_POD_TEMPLATE
from policies.kube.scopes import is_built_in

_DEPLOYMENT_SPEC = {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}
_ROLLING_UPDATE = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}
_POD_SPEC = {
    "restartPolicy": "Always",
    "dnsPolicy": "ClusterFirst",
    "schedulerName": "default-scheduler",
    "securityContext": {},
    "terminationGracePeriodSeconds": 30,
}
_CONTAINER = {
    "imagePullPolicy": "IfNotPresent",
    "resources": {},
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
}

# Paths at which a stored object may have a value that usher does not fill in. A `*` also matches slashes.
_IN_ANY_KIND = (
    "/status",
    "*/metadata/creationTimestamp",
    "/metadata/annotations/*kubernetes.io~1*",
    *(f"/metadata/{key}" for key in ("uid", "resourceVersion", "generation", "managedFields", "namespace")),
)
_IN_PODS = (
    "*/ports/*/protocol",
    "*/httpGet/scheme",
    "*/httpGet/path",
    "*/grpc/service",
    *(f"*Probe/{key}" for key in ("timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")),
    *(f"*/volumes/*/{key}" for key in ("defaultMode", "type", "expirationSeconds", "volumeMode", "emptyDir")),
    "*/fieldRef/apiVersion",
    "*/resourceFieldRef/divisor",
    "*/spec/serviceAccount",
    "*/spec/serviceAccountName",
)
_IN_JOBS = ("parallelism", "completions", "backoffLimit", "completionMode", "suspend", "manualSelector", "selector")
# For the built-in kinds that are not listed, any part of `spec` may be a default.
_IN_SPEC = {
    "Deployment": (),
    "ReplicaSet": ("replicas",),
    "DaemonSet": ("updateStrategy*", "revisionHistoryLimit"),
    "StatefulSet": (
        "replicas",
        "updateStrategy*",
        "revisionHistoryLimit",
        "podManagementPolicy",
        "persistentVolumeClaimRetentionPolicy*",
        "volumeClaimTemplates/*",
        "serviceName",
    ),
    "Job": (*_IN_JOBS, "podReplacementPolicy", "template/metadata", "template/metadata/labels*"),
    "CronJob": ("concurrencyPolicy", "suspend", "*JobsHistoryLimit", "*/metadata"),
    "Service": (
        "type",
        "clusterIP*",
        "ipFamil*",
        "sessionAffinity*",
        "*TrafficPolicy",
        "allocateLoadBalancerNodePorts",
        "healthCheckNodePort",
        "ports/*/protocol",
        "ports/*/targetPort",
        "ports/*/nodePort",
    ),
    "Ingress": ("ingressClassName",),
}
_OUTSIDE_SPEC = {
    "Secret": ("/type",),
    "RoleBinding": ("*/apiGroup",),
    "ClusterRoleBinding": ("*/apiGroup",),
    "StorageClass": ("/reclaimPolicy", "/volumeBindingMode"),
    "PriorityClass": ("/preemptionPolicy",),
    "MutatingWebhookConfiguration": ("/webhooks/*",),
    "ValidatingWebhookConfiguration": ("/webhooks/*",),
}


def as_claimed(identity: ObjectId, manifest: Document) -> Document:
    """With the defaults that are certain, and with the two maps that a claim writes to."""
    document: Document = _filled(manifest, ["metadata"], {"labels": {}, "annotations": {}})
    kind = identity.group, identity.kind
    if kind == ("apps", "Deployment"):
        document = _filled(document, ["spec"], _DEPLOYMENT_SPEC | {"strategy": _ROLLING_UPDATE})
    if kind in WITH_POD_TEMPLATE:
        return _with_pod_defaults(document, ["spec", "template", "spec"])
    if kind == ("batch", "CronJob"):
        return _with_pod_defaults(document, ["spec", "jobTemplate", "spec", "template", "spec"])
    return _with_pod_defaults(document, ["spec"]) if kind == ("", "Pod") else document


def may_be_default(identity: ObjectId, manifest: Document, path: str) -> bool:
    """Whether the stored object may have a value at a JSON pointer where this manifest has none."""
    # Karmada adds its own labels and annotations when it claims an object, even one that is already stored.
    if fnmatchcase(path, "/metadata/*karmada.io~1*"):
        return True
    if "resourceVersion" in manifest.get("metadata", {}):
        return False
    patterns = [*_IN_ANY_KIND]
    if not is_built_in(identity.group):
        # Its CRD may have defaults anywhere.
        return not path.startswith("/metadata/") or any(fnmatchcase(path, pattern) for pattern in patterns)
    patterns += _IN_PODS
    patterns += (f"/spec/{key}" for key in _IN_SPEC.get(identity.kind, ("*",)))
    patterns += _OUTSIDE_SPEC.get(identity.kind, ())
    if identity.kind == "Deployment":
        patterns += ("/spec/strategy/type", "/spec/strategy/rollingUpdate*")
    if identity.kind == "Job" and not manifest.get("metadata", {}).get("labels"):
        patterns.append("/metadata/labels/*")
    if "stringData" in manifest:
        patterns.append("/data*")
    return any(fnmatchcase(path, pattern) for pattern in patterns)


def _with_pod_defaults(document: Document, path: list[str]) -> Document:
    filled: Document = _filled(document, path, _POD_SPEC)
    for key in ("containers", "initContainers"):
        filled = _filled(filled, [*path, key], _CONTAINER)
    return filled


def _filled(value: Any, path: list[str], defaults: Document) -> Any:
    """A copy with defaults for what is absent in the mapping at `path`, or in each mapping of the list there."""
    if isinstance(value, list):
        return [_filled(item, path, defaults) for item in value]
    if not isinstance(value, dict):
        return value
    if not path:
        return value | {key: default for key, default in defaults.items() if value.get(key) is None}
    return value | {path[0]: _filled(value[path[0]], path[1:], defaults)} if path[0] in value else value
