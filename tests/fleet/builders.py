"""Minimal KubeFleet objects."""

REQUIRED_KEY = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED_KEY = "preferredDuringSchedulingIgnoredDuringExecution"
REQUIRED = f"spec.policy.affinity.clusterAffinity.{REQUIRED_KEY}"
PREFERRED = f"spec.policy.affinity.clusterAffinity.{PREFERRED_KEY}"
TERM = f"{REQUIRED}.clusterSelectorTerms[0]"
EXPRESSION = f"{TERM}.propertySelector.matchExpressions[0]"
NODES = "kubernetes-fleet.io/node-count"
RESOURCES = "resources.kubernetes-fleet.io/"
WEB = {"group": "apps", "version": "v1", "kind": "Deployment", "name": "web"}
READER = {"group": "rbac.authorization.k8s.io", "version": "v1", "kind": "ClusterRole", "name": "reader"}


def member(name, labels=None, properties=None, taints=(), joined="True", healthy="True", **status):
    conditions = [
        {"type": kind, "status": value} for kind, value in (("Joined", joined), ("Healthy", healthy)) if value
    ]
    agent = {"type": "MemberAgent", "lastReceivedHeartbeat": "2027-01-15T08:00:00Z", "conditions": conditions}
    return {
        "apiVersion": "cluster.kubernetes-fleet.io/v1beta1",
        "kind": "MemberCluster",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {"taints": [{"effect": "NoSchedule", **taint} for taint in taints]},
        "status": {
            "agentStatus": [agent],
            "properties": {key: {"value": str(value)} for key, value in (properties or {}).items()},
            **status,
        },
    }


def placement(policy=None, name="web", namespace=None, version="v1beta1", **spec):
    return {
        "apiVersion": f"placement.kubernetes-fleet.io/{version}",
        "kind": "ResourcePlacement" if namespace else "ClusterResourcePlacement",
        "metadata": {"name": name, "namespace": namespace or ""},
        "spec": {
            "resourceSelectors": [WEB if namespace else selector()],
            **({} if policy is None else {"policy": policy}),
            **spec,
        },
    }


def selector(name="shop", kind="Namespace", **fields):
    return {"group": "", "version": "v1", "kind": kind, "name": name, **fields}


def affinity(required=None, preferred=None):
    parts = {}
    if required is not None:
        parts[REQUIRED_KEY] = {"clusterSelectorTerms": list(required)}
    if preferred is not None:
        parts[PREFERRED_KEY] = list(preferred)
    return {"affinity": {"clusterAffinity": parts}}


def requiring(*terms):
    return placement(affinity(terms))


def pick_n(count, *preferred, required=None, spread=None):
    policy = {"placementType": "PickN", "numberOfClusters": count, **affinity(required, preferred)}
    return placement({**policy, "topologySpreadConstraints": spread} if spread else policy)


def pick_fixed(*names, **policy):
    return placement({"placementType": "PickFixed", "clusterNames": list(names), **policy})


def tolerating(*tolerations):
    return placement({"tolerations": list(tolerations)})


def where(*expressions):
    """A term of property expressions, each a name, an operator and its values."""
    items = [{"name": name, "operator": operator, "values": values} for name, operator, *values in expressions]
    return {"propertySelector": {"matchExpressions": items}}


def nodes(*comparisons):
    """A term such as `nodes("Gt 3", "Lt 9")`."""
    return where(*((NODES, *comparison.split()) for comparison in comparisons))


def labelled(*requirements, **labels):
    items = [{"key": key, "operator": operator, "values": values} for key, operator, *values in requirements]
    return {"labelSelector": {"matchLabels": labels, "matchExpressions": items}}


def sorter(name=NODES, order="Descending"):
    return {"propertySorter": {"name": name, "sortOrder": order}}


def prefer(term, weight=10):
    return {"weight": weight, "preference": term}


def override(*rules, name="tune", namespace=None, selectors=None, version="v1beta1"):
    key = "resourceSelectors" if namespace else "clusterResourceSelectors"
    return {
        "apiVersion": f"placement.kubernetes-fleet.io/{version}",
        "kind": "ResourceOverride" if namespace else "ClusterResourceOverride",
        "metadata": {"name": name, "namespace": namespace or ""},
        "spec": {
            key: [WEB if namespace else READER] if selectors is None else selectors,
            "policy": {"overrideRules": list(rules) or [override_rule()]},
        },
    }


def override_rule(*terms, path="/spec/replicas", op="replace", value=3, **fields):
    patches = [{"op": op, "path": path, "value": value}]
    return {"clusterSelector": {"clusterSelectorTerms": list(terms)}, "jsonPatchOverrides": patches, **fields}
