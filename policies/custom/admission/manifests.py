"""What the API server makes of a manifest before a policy sees it.

It decodes its own kinds into Go types, which drops empty fields and respells quantities, and then fills in defaults.
Those here are the defaults of workloads, Services, Secrets and Namespaces, from Kubernetes' pkg/apis/*/v1/defaults.go.
"""

from collections.abc import Collection, Iterator
from typing import Any

from policies.custom.values import generate_name
from policies.engine import Request
from policies.engine.views import Document, mapping_at
from policies.kube import quantity
from policies.kube.names import NAMESPACE_NAME_LABEL
from policies.kube.scopes import is_built_in

# The fields that map the names of resources to quantities.
_QUANTITY_MAPS = ("limits", "requests", "hard", "capacity", "overhead", "min", "max", "default", "defaultRequest")
_DECIMAL_SUFFIXES = ("m", "", "k", "M", "G", "T", "P", "E")
_BINARY_SUFFIXES = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
# Like any empty list, these are dropped when they are empty, zero or false. Others, such as `privileged: false`, stay.
_OMITTED_IF_EMPTY = {
    *("labels", "annotations", "data", "binaryData", "nodeSelector", "matchLabels", "limits", "requests"),
    *("hostNetwork", "hostPID", "hostIPC", "hostPort", "stdin", "stdinOnce", "tty", "paused"),
    *("readOnly", "nodePort", "minReadySeconds", "initialDelaySeconds", "publishNotReadyAddresses"),
}
# An empty string is dropped too, but not from these maps of the user's own keys.
_STRING_MAPS = {
    *("labels", "annotations", "data", "binaryData", "stringData", "nodeSelector", "matchLabels", "selector"),
    *("parameters", "volumeAttributes", "options"),
}
# These fields are pointers or are required, so they keep an empty value: by name, or by parent and name.
_KEPT_IF_BLANK = {
    *("storageClassName", "volumeAttributesClassName", "runtimeClassName", "ingressClassName"),
    *(("hostPath", "type"), ("httpHeaders", "value"), ("sysctls", "value"), ("csi", "readOnly"), ("csi", "fsType")),
    *(("dataSource", "apiGroup"), ("dataSourceRef", "apiGroup")),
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
    "CronJob": {
        "concurrencyPolicy": "Allow",
        "suspend": False,
        "successfulJobsHistoryLimit": 3,
        "failedJobsHistoryLimit": 1,
    },
    "Service": {"type": "ClusterIP", "sessionAffinity": "None"},
    "PersistentVolumeClaim": {"volumeMode": "Filesystem"},
}
# For each kind, the field of its update strategy and the defaults of a rolling update.
_STRATEGIES: dict[str, tuple[str, Document]] = {
    "Deployment": ("strategy", {"maxSurge": "25%", "maxUnavailable": "25%"}),
    "StatefulSet": ("updateStrategy", {"partition": 0}),
    "DaemonSet": ("updateStrategy", {"maxSurge": 0, "maxUnavailable": 1}),
}

# Fields that the API server or its admission plugins fill in, with values that usher does not work out.
_SET_ON_EVERY_OBJECT = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")
_SET_ON_BUILT_IN_KINDS = (
    *("status", "backoffLimit", "serviceAccountName", "priority", "preemptionPolicy", "defaultMode", "scheme"),
    *("clusterIP", "clusterIPs", "externalTrafficPolicy", "internalTrafficPolicy", "policyTypes", "protocol"),
    *("type", "volumeMode", "reclaimPolicy", "volumeBindingMode", "storageClassName", "minReplicas", "apiGroup"),
)
# Those whose place is known, for an expression that only asks whether they are there.
_SET_ON_KIND = {
    "Pod": ("spec.serviceAccountName", "spec.serviceAccount", "spec.priority", "spec.preemptionPolicy"),
    "Service": ("spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"),
    "Job": ("spec.selector", "spec.podReplacementPolicy"),
    "PersistentVolumeClaim": ("spec.storageClassName",),
    "PersistentVolume": ("spec.volumeMode", "spec.persistentVolumeReclaimPolicy"),
    "StatefulSet": ("spec.persistentVolumeClaimRetentionPolicy",),
    "HorizontalPodAutoscaler": ("spec.minReplicas",),
    "NetworkPolicy": ("spec.policyTypes",),
    "StorageClass": ("reclaimPolicy", "volumeBindingMode"),
}


def is_filled_in_later(key: str, request: Request) -> bool:
    """Whether a manifest may lack a field of this name although the object has it at admission."""
    is_default = is_built_in(request.group) and key in _SET_ON_BUILT_IN_KINDS
    return request.origin == "check" and (is_default or key in _SET_ON_EVERY_OBJECT)


def absent_until_admission(words: Collection[str], document: Document, request: Request) -> str | None:
    """A field that these words spell out and the manifest lacks, although the object has it at admission."""
    keys = (key for key in _SET_ON_EVERY_OBJECT if key != "resourceVersion" or request.operation != "CREATE")
    fields = [f"metadata.{key}" for key in keys]
    if is_built_in(request.group):
        fields += _SET_ON_KIND.get(request.kind, ())
        # A label may be called "status" too.
        fields += ["status"] if "spec" in document and "metadata" not in words else []
    for field in fields:
        *parents, key = field.split(".")
        if all(step in words for step in (*parents, key)) and key not in mapping_at(document, *parents):
            return field
    return None


def as_admitted(manifest: Document, group: str, stored: Document | None = None) -> Document:
    """`stored` is the object that the manifest updates, if there is one."""
    # A CRD holds a schema, whose keys can be anything.
    is_typed = is_built_in(group) and group != "apiextensions.k8s.io"
    document: Document = _decoded(manifest, is_typed)
    generate_name(document)
    if is_typed:
        _fill_defaults(document, stored or {})
    return document


def _decoded(value: Any, is_typed: bool, parent: str = "") -> Any:
    """A copy without null fields. `parent` is the key that the value stands under."""
    if isinstance(value, list):
        return [_decoded(item, is_typed, parent) for item in value]
    if not isinstance(value, dict):
        return value
    decoded = {}
    for key, item in value.items():
        if item is None or (is_typed and _is_omitted(parent, key, item)):
            continue
        if is_typed and key in _QUANTITY_MAPS and isinstance(item, dict):
            decoded[key] = {name: _canonical(amount) for name, amount in item.items() if amount is not None}
        else:
            decoded[key] = _decoded(item, is_typed, key)
    return decoded


def _is_omitted(parent: str, key: str, value: object) -> bool:
    if value == []:
        return key not in _KEPT_IF_EMPTY
    if key in _KEPT_IF_BLANK or (parent, key) in _KEPT_IF_BLANK:
        return False
    if value == "":
        return parent not in _STRING_MAPS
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
    kind, spec = str(document.get("kind")), mapping_at(document, "spec")
    # A manifest leaves the replicas out so that an autoscaler keeps its own.
    if "replicas" in mapping_at(stored, "spec"):
        spec.setdefault("replicas", stored["spec"]["replicas"])
    if kind == "Job":
        _fill_job(document)
    elif kind in _STRATEGIES:
        _fill_strategy(spec, kind)
    _fill(spec, _SPEC_DEFAULTS.get(kind, {}))
    if kind == "Pod":
        _fill_pod_spec(spec)
        _request_the_limits(spec)
    elif kind == "Service":
        _fill_service(spec)
    elif kind == "Secret":
        _fill_secret(document)
    elif kind == "Namespace":
        metadata = mapping_at(document, "metadata")
        metadata["labels"] = mapping_at(metadata, "labels") | {NAMESPACE_NAME_LABEL: metadata.get("name")}
    elif kind in _SPEC_DEFAULTS:
        template = mapping_at(spec, "jobTemplate", "spec", "template") or mapping_at(spec, "template")
        template.setdefault("metadata", {})
        _fill_pod_spec(mapping_at(template, "spec"))


def _fill_job(job: Document) -> None:
    spec = mapping_at(job, "spec")
    if "parallelism" not in spec:
        spec.setdefault("completions", 1)
    if "backoffLimitPerIndex" not in spec:
        spec.setdefault("backoffLimit", 6)
    if labels := mapping_at(spec, "template", "metadata", "labels"):
        mapping_at(job, "metadata").setdefault("labels", labels)


def _fill_strategy(spec: Document, kind: str) -> None:
    field, rolling = _STRATEGIES[kind]
    spec.setdefault(field, {})
    strategy = mapping_at(spec, field)
    # A StatefulSet that names the type gets no settings for it.
    if "type" not in strategy or (strategy["type"] == "RollingUpdate" and kind != "StatefulSet"):
        _fill(strategy, {"type": "RollingUpdate", "rollingUpdate": {}})
    _fill(mapping_at(strategy, "rollingUpdate"), rolling)


def _fill_service(spec: Document) -> None:
    for port in _mappings(spec, "ports"):
        _fill(port, {"protocol": "TCP", "targetPort": port.get("port")})
    if spec["type"] != "ExternalName":
        spec.setdefault("internalTrafficPolicy", "Cluster")
    if spec["type"] in ("NodePort", "LoadBalancer"):
        spec.setdefault("externalTrafficPolicy", "Cluster")


def _fill_pod_spec(spec: Document) -> None:
    _fill(spec, _POD_SPEC)
    if account := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = account
    for volume in _mappings(spec, "volumes"):
        if volume.keys() == {"name"}:
            volume["emptyDir"] = {}
        mapping_at(volume, "hostPath").setdefault("type", "")
        for source in ("secret", "configMap", "downwardAPI", "projected"):
            mapping_at(volume, source).setdefault("defaultMode", 0o644)
    for container in _mappings(spec, "containers", "initContainers"):
        _fill(container, _CONTAINER | {"imagePullPolicy": _pull_policy(str(container.get("image", "")))})
        for port in _mappings(container, "ports"):
            port.setdefault("protocol", "TCP")
        for probe in ("livenessProbe", "readinessProbe", "startupProbe"):
            _fill(mapping_at(container, probe), _PROBE)
            _fill(mapping_at(container, probe, "httpGet"), {"path": "/", "scheme": "HTTP"})


def _pull_policy(image: str) -> str:
    name, _, digest = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"


def _request_the_limits(spec: Document) -> None:
    """A Pod requests as much as its limit unless it says otherwise. A template does not."""
    for container in _mappings(spec, "containers", "initContainers"):
        resources = mapping_at(container, "resources")
        if limits := mapping_at(resources, "limits"):
            resources["requests"] = limits | mapping_at(resources, "requests")


def _fill_secret(secret: Document) -> None:
    from base64 import b64encode

    secret.setdefault("type", "Opaque")
    encoded = {key: b64encode(str(text).encode()).decode() for key, text in mapping_at(secret, "stringData").items()}
    secret.pop("stringData", None)
    if encoded:
        secret["data"] = mapping_at(secret, "data") | encoded


def _fill(fields: Document, defaults: Document) -> None:
    for key, value in defaults.items():
        fields.setdefault(key, value)


def _mappings(parent: Document, *keys: str) -> Iterator[Document]:
    """The items of the lists under these keys."""
    for key in keys:
        if isinstance(parent.get(key), list):
            yield from (item for item in parent[key] if isinstance(item, dict))
