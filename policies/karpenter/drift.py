"""Edits that make Karpenter replace the nodes of a class."""

from collections.abc import Iterator

import msgspec

from policies.engine import Kind, Object, Problem, Problems, Rules
from policies.engine.decoding import decode
from policies.engine.text import counted
from policies.engine.views import Json
from policies.karpenter.classes import ClassReview, StoredClass
from policies.karpenter.defaults import with_defaults, without_nulls
from policies.karpenter.ec2 import EC2NodeClass
from policies.karpenter.holders import Holders
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS, NODE_CLAIM

RULES = Rules[ClassReview[Object]]()

# The fields of `spec` in each provider's hash: version 3 on Azure, version 6 on AWS.
_HASHED = {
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
# No schema of a class nests this deep. What lies below is compared as written.
_DEEPEST = 10

_sort_key = msgspec.json.Encoder(order="deterministic").encode


@RULES.warn("nodeclass.replaces-nodes", on=("UPDATE",))
def replaces_nodes(review: ClassReview[Object]) -> Problems:
    """An edit changes a field in the provider's hash of a NodeClass, so its nodes drift and are replaced."""
    claims = len(review.state.index(Holders).live(NODE_CLAIM, review.ref))
    # Providers look for no drift in a class that is being deleted.
    if claims and not review.is_terminating:
        for name in _changed_fields(review):
            message = (
                f"this change marks {counted(claims, 'NodeClaim')} as drifted, so Karpenter will replace "
                f"{counted(claims, 'node')} as budgets allow; to keep them, put the change in a new class"
            )
            yield Problem(f"spec.{name}", message)


def _changed_fields(review: ClassReview[Object]) -> Iterator[str]:
    kind, old, new = review.ref.kind, review.old, review.obj
    if isinstance(old, EC2NodeClass) and isinstance(new, EC2NodeClass) and old.family != new.family:
        yield "amiFamily"
    before, after = _spec(kind, review.request.old_object), _spec(kind, review.request.object)
    for name in _HASHED[kind]:
        was, now = before.get(name), after.get(name)
        ordered = kind == EC2_NODE_CLASS and name == "kubelet"
        if was != now and _canonical(was, ordered) != _canonical(now, ordered):
            yield name


def _spec(kind: Kind, text: Json | None) -> dict[str, object]:
    return with_defaults(kind, decode(text or b"{}", StoredClass)[0].spec)


def _canonical(value: object, ordered: bool, depth: int = _DEEPEST) -> object:
    if depth and isinstance(value, dict):
        return {key: _canonical(item, ordered, depth - 1) for key, item in without_nulls(value).items()}
    if depth and isinstance(value, list):
        items = [_canonical(item, ordered, depth - 1) for item in value]
        return items if ordered else sorted(items, key=_sort_key)
    return value
