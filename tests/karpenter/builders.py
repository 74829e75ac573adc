"""Minimal valid objects. A field of a class that is given as None is left out."""

from policies.engine import Ref
from policies.karpenter.kinds import PROVIDERS

GONE = {"deletionTimestamp": "2027-01-15T07:00:00Z"}
TAGS = {"tags": {"tier": "gpu"}}


def aks(name="gpu", metadata=None, status=None, **spec):
    return _object("karpenter.azure.com/v1beta1", "AKSNodeClass", name, metadata, spec) | {"status": status}


def ec2(name="gpu", metadata=None, alias="al2023@latest", **spec):
    spec = {
        "role": "nodes",
        "amiSelectorTerms": [{"alias": alias}],
        "subnetSelectorTerms": [TAGS],
        "securityGroupSelectorTerms": [TAGS],
    } | spec
    return _object("karpenter.k8s.aws/v1", "EC2NodeClass", name, metadata, spec)


def reference(kind="AKSNodeClass", name="gpu", group=None):
    return {"group": PROVIDERS[kind].kind.group if group is None else group, "kind": kind, "name": name}


def pool(ref=None, name="pool", metadata=None, **spec):
    template = {"spec": {"nodeClassRef": ref or reference()}}
    return _object("karpenter.sh/v1", "NodePool", name, metadata, {"template": template, **spec})


def claim(ref=None, name="claim", metadata=None):
    return _object("karpenter.sh/v1", "NodeClaim", name, metadata, {"nodeClassRef": ref or reference()})


def condition(name, status):
    return {"conditions": [{"type": name, "status": status, "reason": "Because"}]}


def class_ref(name="gpu", kind="AKSNodeClass"):
    return Ref(PROVIDERS[kind].kind, ("", name))


def deny(rule, field):
    return [("deny", f"nodeclass.{rule}", field)]


def warn(rule, field):
    return [("warn", f"nodeclass.{rule}", field)]


def _object(api_version, kind, name, metadata, spec):
    spec = {key: value for key, value in spec.items() if value is not None}
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, "spec": spec}
