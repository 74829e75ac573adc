"""Minimal valid objects. A field of a class that is given as None is left out."""

import pytest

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


def auto_class(name="gpu", metadata=None, **spec):
    return _object("eks.amazonaws.com/v1", "NodeClass", name, metadata, spec)


def auto_reference(name="gpu"):
    return {"group": "eks.amazonaws.com", "kind": "NodeClass", "name": name}


def requirement(key, operator, *values, **more):
    return {"key": key, "operator": operator, "values": list(values), **more}


def pool_with(*requirements, ref=None, name="pool", labels=None, budgets=None, spec=None, **template_spec):
    """A pool of the EC2NodeClass `gpu`, unless `ref` says otherwise."""
    document = pool(ref or reference("EC2NodeClass"), name, **(spec or {}))
    template = document["spec"]["template"]
    template["spec"] |= {"requirements": list(requirements), **template_spec}
    if labels is not None:
        template["metadata"] = {"labels": labels}
    if budgets is not None:
        document["spec"]["disruption"] = {"budgets": budgets}
    return document


def hashed(kind, value="1", version="v3"):
    """The annotations with the hash of a NodePool, an EC2NodeClass or an AKSNodeClass."""
    group = "karpenter.sh" if kind == "NodePool" else PROVIDERS[kind].kind.group
    return {f"{group}/{kind.lower()}-hash": value, f"{group}/{kind.lower()}-hash-version": version}


def stored(document, version="v3"):
    """A pool or a class as the cluster holds it, with a uid and a hash."""
    metadata = document["metadata"]
    added = {"uid": f"uid-{metadata['name']}", "annotations": hashed(document["kind"], version=version)}
    return document | {"metadata": metadata | added}


def node_of(owner, name="a", labels=None, annotations=None, status=None, version="v3", **metadata):
    """A launched claim that is up to date with `stored(owner)` and with its stored class."""
    ref, pool_name = owner["spec"]["template"]["spec"]["nodeClassRef"], owner["metadata"]["name"]
    hashes = hashed("NodePool") | (hashed(ref["kind"], version=version) if ref["kind"] in PROVIDERS else {})
    metadata = {
        "labels": {"karpenter.sh/nodepool": pool_name, **(labels or {})},
        "annotations": hashes | (annotations or {}),
        "ownerReferences": [
            {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "name": pool_name, "uid": f"uid-{pool_name}"}
        ],
    } | metadata
    return claim(ref, name, metadata) | {"status": condition("Launched", "True") | (status or {})}


def condition(name, status):
    return {"conditions": [{"type": name, "status": status, "reason": "Because"}]}


def class_ref(name="gpu", kind="AKSNodeClass"):
    return Ref(PROVIDERS[kind].kind, ("", name))


def named(table):
    """Parameters for a test, from a mapping of names to cases."""
    return [pytest.param(*(case if isinstance(case, tuple) else (case,)), id=name) for name, case in table.items()]


def deny(rule, field):
    return [("deny", f"nodeclass.{rule}", field)]


def warn(rule, field):
    return [("warn", f"nodeclass.{rule}", field)]


def _object(api_version, kind, name, metadata, spec):
    spec = {key: value for key, value in spec.items() if value is not None}
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, "spec": spec}
