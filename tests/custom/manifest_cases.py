"""Manifests of built-in kinds, each with its collection. The live suite compares what the API server makes of them."""

_AMOUNTS = (0, 0.5, 2, 1000, "1000m", "0.0001", "1.5Gi", "1024Mi", "0.5Ki", "1000Ki", "1500M", "2000M", "1e3")
_IMAGES = ("app", "app:latest", "app:1", "host:5000/app", f"app@sha256:{'0' * 64}")
_CONTAINERS = [
    *({"name": f"image-{i}", "image": image} for i, image in enumerate(_IMAGES)),
    *({"name": f"limit-{i}", "image": "app", "resources": {"limits": {"cpu": cpu}}} for i, cpu in enumerate(_AMOUNTS)),
    {"name": "empty", "image": "app", "env": [], "tty": False, "resources": {"limits": {}}, "securityContext": {}},
    {"name": "no-host-port", "image": "app", "ports": [{"containerPort": 81, "hostPort": 0}]},
    {"name": "probed", "image": "app", "ports": [{"containerPort": 80}], "livenessProbe": {"tcpSocket": {"port": 80}}},
    {
        "name": "blank",
        "image": "app",
        "imagePullPolicy": "",
        "env": [{"name": "A", "value": ""}],
        "volumeMounts": [{"name": "bare", "mountPath": "/a", "subPath": "", "readOnly": False}],
        "readinessProbe": {"httpGet": {"port": 80, "httpHeaders": [{"name": "A", "value": ""}]}},
    },
]
_POD = {
    "containers": _CONTAINERS,
    "initContainers": [{"name": "first", "image": "app"}],
    "hostNetwork": False,
    "priorityClassName": "",
    "serviceAccount": "default",
    "nodeSelector": {"a": ""},
    "volumes": [{"name": "bare"}, {"name": "b", "hostPath": {"path": "/b"}}, {"name": "c", "configMap": {"name": "c"}}],
}
_TEMPLATE = {"metadata": {"labels": {"app": "a"}}, "spec": _POD}
_WORKLOAD = {"selector": {"matchLabels": {"app": "a"}}, "template": _TEMPLATE}
_JOB = {"template": {"spec": _POD | {"restartPolicy": "Never"}}}


def _case(api_version, kind, **fields):
    root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    namespace = "" if kind == "Namespace" else "/namespaces/default"
    manifest = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "one", "labels": {}}, **fields}
    return f"{root}{namespace}/{kind.lower()}s", manifest


MANIFESTS = {
    # The volume of the account's token is not a default: an admission plugin adds it.
    "Pod": _case("v1", "Pod", spec=_POD | {"automountServiceAccountToken": False}),
    **{
        kind: _case("apps/v1", kind, spec=_WORKLOAD)
        for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
    },
    "Job": _case("batch/v1", "Job", metadata={"name": "one"}, spec=_JOB),
    "CronJob": _case("batch/v1", "CronJob", spec={"schedule": "@daily", "jobTemplate": {"spec": _JOB}}),
    "Service": _case("v1", "Service", spec={"ports": [{"port": 80}]}),
    "NodePort": _case("v1", "Service", spec={"type": "NodePort", "ports": [{"port": 80}], "selector": {"a": ""}}),
    "Recreate": _case("apps/v1", "Deployment", spec=_WORKLOAD | {"strategy": {"type": "Recreate"}}),
    "Rolling": _case("apps/v1", "StatefulSet", spec=_WORKLOAD | {"updateStrategy": {"type": "RollingUpdate"}}),
    "Secret": _case("v1", "Secret", data={"a": "YQ==", "b": "YQ=="}, stringData={"b": "é"}),
    "ConfigMap": _case("v1", "ConfigMap", data={}),
    "Namespace": _case("v1", "Namespace"),
}
