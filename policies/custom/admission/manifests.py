"""What the API server makes of a manifest before a policy sees it.

It decodes its own kinds into Go types, which drops empty fields and respells quantities, and then fills in defaults.
Those here are the defaults of workloads, Services, Secrets and Namespaces, from Kubernetes' pkg/apis/*/v1/defaults.go.
"""

from collections.abc import Iterator
from typing import Any

from policies.custom.values import generate_name
from policies.engine import Request
from policies.engine.views import Document
from policies.kube import quantity
from policies.kube.scopes import is_built_in

# The fields that map the names of resources to quantities.
_QUANTITY_MAPS = ("limits", "requests", "hard", "capacity", "overhead", "min", "max", "default", "defaultRequest")
_DECIMAL_SUFFIXES = ("m", "", "k", "M", "G", "T", "P", "E")
_BINARY_SUFFIXES = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
# Like any empty list, these are dropped when they are empty, zero or false. Others, such as `privileged: false`, stay.
_OMITTED_IF_EMPTY = {
    *("labels", "annotations", "data", "binaryData", "nodeSelector", "matchLabels", "limits", "requests"),
    *("hostNetwork", "hostPID", "hostIPC", "hostPort", "stdin", "tty", "paused"),
}
# A Role and an EndpointSlice keep these lists even when they are empty.
_KEPT_IF_EMPTY = ("rules", "endpoints")

_CONTAINER = {"resources": {}, "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
_PROBE = {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}
_POD_SPEC = {
    "dnsPolicy": "ClusterFirst",
    "restartPolicy": "Always",
    "schedulerName": "default-scheduler",
    "securityContext": {},
    "terminationGracePeriodSeconds": 30,
}
# For each kind, the defaults directly under `spec`.
_SPEC_DEFAULTS: dict[str, Document] = {
    "Pod": {"enableServiceLinks": True},
    "Deployment": {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600},
    "StatefulSet": {"replicas": 1, "revisionHistoryLimit": 10, "podManagementPolicy": "OrderedReady"},
    "DaemonSet": {"revisionHistoryLimit": 10},
    "ReplicaSet": {"replicas": 1},
    "ReplicationController": {"replicas": 1},
    "Job": {"parallelism": 1, "suspend": False, "completionMode": "NonIndexed"},
    "CronJob": {"concurrencyPolicy": "Allow", "suspend": False},
    "Service": {"type": "ClusterIP", "sessionAffinity": "None"},
    "PersistentVolumeClaim": {"volumeMode": "Filesystem"},
}

# Fields that the API server or its admission plugins fill in, with values that usher does not work out.
_SET_ON_EVERY_OBJECT = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")
_SET_ON_BUILT_IN_KINDS = (
    *("status", "strategy", "updateStrategy", "backoffLimit", "completions", "successfulJobsHistoryLimit"),
    *("failedJobsHistoryLimit", "serviceAccountName", "priority", "preemptionPolicy", "defaultMode", "scheme"),
    *("clusterIP", "clusterIPs", "externalTrafficPolicy", "internalTrafficPolicy", "policyTypes", "protocol"),
    *("type", "volumeMode", "reclaimPolicy", "volumeBindingMode", "storageClassName", "minReplicas", "apiGroup"),
)


def is_filled_in_later(key: str, request: Request) -> bool:
    """Whether a manifest may lack a field of this name although the object has it at admission."""
    is_default = is_built_in(request.group) and key in _SET_ON_BUILT_IN_KINDS
    return request.origin == "check" and (is_default or key in _SET_ON_EVERY_OBJECT)


def as_admitted(manifest: Document, group: str, stored: Document | None = None) -> Document:
    """`stored` is the object that the manifest updates, if there is one."""
    # A CRD holds a schema, whose keys can be anything.
    is_typed = is_built_in(group) and group != "apiextensions.k8s.io"
    document: Document = _decoded(manifest, is_typed)
    generate_name(document)
    if is_typed:
        _fill_defaults(document, stored or {})
    return document


def _decoded(value: Any, is_typed: bool) -> Any:
    """A copy without null fields."""
    if isinstance(value, list):
        return [_decoded(item, is_typed) for item in value]
    if not isinstance(value, dict):
        return value
    decoded = {}
    for key, item in value.items():
        if item is None or (is_typed and _is_omitted(key, item)):
            continue
        if is_typed and key in _QUANTITY_MAPS and isinstance(item, dict):
            decoded[key] = {name: _canonical(amount) for name, amount in item.items() if amount is not None}
        else:
            decoded[key] = _decoded(item, is_typed)
    return decoded


def _is_omitted(key: str, value: object) -> bool:
    if value == []:
        return key not in _KEPT_IF_EMPTY
    return key in _OMITTED_IF_EMPTY and value in (0, False, {})


def _canonical(amount: Any) -> Any:
    """A quantity takes the largest suffix of its sort that leaves a whole number: 0.5 is 500m, and 1.5Gi is 1536Mi."""
    billionths = quantity.parse(amount) if type(amount) in (str, int, float) else None
    if billionths is None or "e" in str(amount):
        return amount
    if billionths == 0:
        return "0"
    if str(amount).endswith("i") and billionths % quantity.UNIT == 0:
        number, step, suffixes = billionths // quantity.UNIT, 1024, list(_BINARY_SUFFIXES)
    else:
        # Less than a thousandth is rounded up.
        number, step, suffixes = -(-billionths // 10**6), 1000, list(_DECIMAL_SUFFIXES)
    while number % step == 0 and len(suffixes) > 1:
        number //= step
        del suffixes[0]
    return f"{number}{suffixes[0]}"


def _fill_defaults(document: Document, stored: Document) -> None:
    kind, spec = str(document.get("kind")), _mapping(document, "spec")
    # A manifest leaves the replicas out so that an autoscaler keeps its own.
    if "replicas" in _mapping(stored, "spec"):
        spec.setdefault("replicas", stored["spec"]["replicas"])
    _fill(spec, _SPEC_DEFAULTS.get(kind, {}))
    if kind == "Pod":
        _fill_pod_spec(spec)
        _request_the_limits(spec)
    elif kind == "Service":
        for port in _mappings(spec, "ports"):
            _fill(port, {"protocol": "TCP", "targetPort": port.get("port")})
    elif kind == "Secret":
        _fill_secret(document)
    elif kind == "Namespace":
        metadata = _mapping(document, "metadata")
        metadata["labels"] = _mapping(metadata, "labels") | {"kubernetes.io/metadata.name": metadata.get("name")}
    elif kind in _SPEC_DEFAULTS:
        template = _mapping(spec, "jobTemplate", "spec", "template") or _mapping(spec, "template")
        template.setdefault("metadata", {})
        _fill_pod_spec(_mapping(template, "spec"))


def _fill_pod_spec(spec: Document) -> None:
    _fill(spec, _POD_SPEC)
    for container in _mappings(spec, "containers", "initContainers"):
        _fill(container, _CONTAINER | {"imagePullPolicy": _pull_policy(str(container.get("image", "")))})
        for port in _mappings(container, "ports"):
            port.setdefault("protocol", "TCP")
        for probe in ("livenessProbe", "readinessProbe", "startupProbe"):
            _fill(_mapping(container, probe), _PROBE)


def _pull_policy(image: str) -> str:
    name, _, digest = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"


def _request_the_limits(spec: Document) -> None:
    """A Pod requests as much as its limit unless it says otherwise. A template does not."""
    for container in _mappings(spec, "containers", "initContainers"):
        resources = _mapping(container, "resources")
        if limits := _mapping(resources, "limits"):
            resources["requests"] = limits | _mapping(resources, "requests")


def _fill_secret(secret: Document) -> None:
    from base64 import b64encode

    secret.setdefault("type", "Opaque")
    encoded = {key: b64encode(str(text).encode()).decode() for key, text in _mapping(secret, "stringData").items()}
    secret.pop("stringData", None)
    if encoded:
        secret["data"] = _mapping(secret, "data") | encoded


def _fill(fields: Document, defaults: Document) -> None:
    for key, value in defaults.items():
        fields.setdefault(key, value)


def _mapping(parent: Document, *path: str) -> Document:
    """The mapping at `path`. Where there is none it gives a new one, so that filling it changes nothing."""
    for key in path:
        child = parent.get(key)
        parent = child if isinstance(child, dict) else {}
    return parent


def _mappings(parent: Document, *keys: str) -> Iterator[Document]:
    """The items of the lists under these keys."""
    for key in keys:
        if isinstance(parent.get(key), list):
            yield from (item for item in parent[key] if isinstance(item, dict))
