"""Which edits change the hash of a NodePool or a NodeClass.

It follows the `Hash` methods in Karpenter's `pkg/apis/v1/nodepool.go`, AWS's `pkg/apis/v1/ec2nodeclass.go` and Azure's
`pkg/apis/v1beta1/aksnodeclass.go`. They hash decoded Go values, so the order of a list and the spelling of a duration
do not count, while an empty value differs from an absent one. usher compares content and never computes a hash.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from policies.engine import Kind
from policies.engine.decoding import decode
from policies.engine.views import Document, mapping_at
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS, NODE_POOL
from policies.karpenter.model.defaults import with_defaults, without_nulls
from policies.karpenter.views import ClassReference, EC2Spec
from policies.kube import quantity
from policies.kube.golang import parse_duration

_HASH_ANNOTATIONS = {
    NODE_POOL: "karpenter.sh/nodepool-hash",
    EC2_NODE_CLASS: "karpenter.k8s.aws/ec2nodeclass-hash",
    AKS_NODE_CLASS: "karpenter.azure.com/aksnodeclass-hash",
}

# The hashed fields of a pool's template, and of a class's `spec`.
_TEMPLATE_FIELDS = {
    "metadata": ("labels", "annotations"),
    "spec": ("nodeClassRef", "taints", "startupTaints", "expireAfter", "terminationGracePeriod"),
}
_CLASS_FIELDS = {
    AKS_NODE_CLASS: (
        "artifactStreaming",
        "fipsMode",
        "gpu",
        "imageFamily",
        "kubelet",
        "linuxOSConfig",
        "localDNS",
        "maxPods",
        "osDiskSizeGB",
        "security",
        "vnetSubnetID",
    ),
    EC2_NODE_CLASS: (
        "amiFamily",
        "associatePublicIPAddress",
        "blockDeviceMappings",
        "connectionTracking",
        "context",
        "cpuOptions",
        "detailedMonitoring",
        "instanceProfile",
        "instanceStorePolicy",
        "kubelet",
        "metadataOptions",
        "networkInterfaces",
        "placementGroupSelector",
        "role",
        "tags",
        "userData",
    ),
}
# In these versions the EC2 `kubelet` is a typed struct. From v6 it is an open map, which is hashed as JSON text.
_TYPED_KUBELET_VERSIONS = ("", "v1", "v2", "v3", "v4", "v5")
_DEFAULT_EXPIRY = "720h"
# No schema nests this deep. What lies below is compared as written.
_DEEPEST = 10

_encode = msgspec.json.Encoder(order="deterministic").encode


class StoredHash(NamedTuple):
    """The annotations that Karpenter puts on a pool or a class, and copies to each claim."""

    value: str
    version: str


NO_HASH = StoredHash("", "")


def stored_hash(kind: Kind, annotations: Mapping[str, str]) -> StoredHash:
    key = _HASH_ANNOTATIONS.get(kind)
    return StoredHash(annotations.get(key, ""), annotations.get(f"{key}-version", "")) if key else NO_HASH


def changed_template_fields(old_spec: Document, new_spec: Document) -> list[str]:
    """The paths of the hashed fields in which two versions of a pool's `spec` differ."""
    old, new = _hashed_template(old_spec), _hashed_template(new_spec)
    return [
        f"spec.template.{section}.{name}"
        for section, names in _TEMPLATE_FIELDS.items()
        for name in names
        if _differ(old[name], new[name], name)
    ]


def changed_class_fields(kind: Kind, old_spec: Document | None, new_spec: Document | None, version: str) -> list[str]:
    """The paths of the hashed fields in which two versions of a class's `spec` differ, in that version of the hash."""
    old, new = _hashed_class(kind, old_spec, version), _hashed_class(kind, new_spec, version)
    return [f"spec.{name}" for name in _CLASS_FIELDS[kind] if _differ(old.get(name), new.get(name), name)]


def _hashed_template(spec: Document) -> Document:
    template = mapping_at(spec, "template")
    fields = {
        name: mapping_at(template, section).get(name) for section, names in _TEMPLATE_FIELDS.items() for name in names
    }
    if fields["expireAfter"] is None:
        fields["expireAfter"] = _DEFAULT_EXPIRY
    # usher fills in an empty group, so an empty one must equal the group of its kind.
    reference = decode(_encode(fields["nodeClassRef"]), ClassReference)[0]
    fields["nodeClassRef"] = reference.target or reference
    return fields


def _hashed_class(kind: Kind, spec: Document | None, version: str) -> Document:
    fields = with_defaults(kind, spec)
    if kind == EC2_NODE_CLASS:
        # The hash covers the family that results, however it is written.
        naming = {name: fields.get(name) for name in ("amiFamily", "amiSelectorTerms")}
        fields["amiFamily"] = decode(_encode(without_nulls(naming)), EC2Spec)[0].family
        if version not in _TYPED_KUBELET_VERSIONS:
            fields["kubelet"] = _encode(without_nulls(mapping_at(fields, "kubelet")))
    return fields


def _duration(text: Any) -> object:
    nanoseconds = parse_duration(text) if isinstance(text, str) else None
    return text if nanoseconds is None else nanoseconds


def _size(text: Any) -> object:
    amount = quantity.parse(text) if isinstance(text, str) else None
    return text if amount is None else str(amount)


def _zero_as_absent(value: Any) -> object:
    """For a field that is a plain string or boolean in Go. Only a pointer can tell an empty value from none."""
    return value or None


# How Go decodes a value, by the key of the mapping or list around it and its own key. "*" stands for any key.
_DECODED: dict[tuple[str, str], Callable[[Any], object]] = {
    ("", "expireAfter"): _duration,
    ("", "terminationGracePeriod"): _duration,
    ("taints", "value"): _zero_as_absent,
    ("startupTaints", "value"): _zero_as_absent,
    ("blockDeviceMappings", "rootVolume"): _zero_as_absent,
    ("ebs", "volumeSize"): _size,
    ("evictionSoftGracePeriod", "*"): _duration,
    ("kubelet", "cpuCFSQuotaPeriod"): _duration,
    ("kubeDNSOverrides", "cacheDuration"): _duration,
    ("kubeDNSOverrides", "serveStaleDuration"): _duration,
    ("vnetDNSOverrides", "cacheDuration"): _duration,
    ("vnetDNSOverrides", "serveStaleDuration"): _duration,
}


def _differ(old: object, new: object, key: str) -> bool:
    return old != new and _canonical(old, "", key) != _canonical(new, "", key)


def _canonical(value: object, parent: str, key: str, depth: int = _DEEPEST) -> object:
    """A form of the value in which what hashes alike is equal."""
    if depth and isinstance(value, dict):
        return without_nulls({name: _canonical(item, key, name, depth - 1) for name, item in value.items()})
    if depth and isinstance(value, list):
        return sorted((_canonical(item, parent, key, depth - 1) for item in value), key=_encode)
    decoded = _DECODED.get((parent, key)) or _DECODED.get((parent, "*"))
    return decoded(value) if decoded else value
