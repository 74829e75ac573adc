"""Minimal KubeFleet objects."""

REQUIRED_KEY = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED_KEY = "preferredDuringSchedulingIgnoredDuringExecution"
REQUIRED = f"spec.policy.affinity.clusterAffinity.{REQUIRED_KEY}"
PREFERRED = f"spec.policy.affinity.clusterAffinity.{PREFERRED_KEY}"
TERM = f"{REQUIRED}.clusterSelectorTerms[0]"
EXPRESSION = f"{TERM}.propertySelector.matchExpressions[0]"
NODES = "kubernetes-fleet.io/node-count"
RESOURCES = "resources.kubernetes-fleet.io/"
BEAT = "2027-01-15T08:00:00Z"
EXTERNAL = {"type": "External"}
WEB = {"group": "apps", "version": "v1", "kind": "Deployment", "name": "web"}
READER = {"group": "rbac.authorization.k8s.io", "version": "v1", "kind": "ClusterRole", "name": "reader"}


def member(
    name, labels=None, properties=None, taints=(), joined="True", healthy="True", heartbeat=BEAT, since=BEAT, **status
):
    conditions = [
        {"type": kind, "status": value, "lastTransitionTime": since}
        for kind, value in (("Joined", joined), ("Healthy", healthy))
        if value
    ]
    agent = {"type": "MemberAgent", "lastReceivedHeartbeat": heartbeat, "conditions": conditions}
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


def patching(*patches, terms=(), **options):
    """An override in `shop` of one rule. Each patch is an op, a path and perhaps a value."""
    return override(patch_rule(*patches, terms=terms), **{"namespace": "shop", **options})


def patch_rule(*patches, terms=()):
    written = [dict(zip(("op", "path", "value"), patch, strict=False)) for patch in patches]
    return override_rule(*terms, jsonPatchOverrides=written)


def delete_rule(*terms):
    return override_rule(*terms, overrideType="Delete", jsonPatchOverrides=None)


def with_spec(document, **fields):
    return {**document, "spec": {**document["spec"], **fields}}


def with_metadata(document, **fields):
    return {**document, "metadata": {**document["metadata"], **fields}}


def in_shop(document):
    """The same policy and strategy, as a ResourcePlacement."""
    moved = with_spec(with_metadata(document, namespace="shop"), resourceSelectors=[WEB])
    return {**moved, "kind": "ResourcePlacement"}


def placed(document, *clusters, reason="SchedulingPolicyFulfilled", generation=1, scores=None):
    """A placement with the status that the hub writes. `scores` has the affinity and topology score by cluster."""
    state = {"SchedulingPolicyFulfilled": "True", "SchedulePending": "Unknown"}.get(reason, "False")
    rest = {"reason": reason, "lastTransitionTime": BEAT}
    scheduled = {
        "type": f"{document['kind']}Scheduled",
        "status": state,
        "observedGeneration": 1,
        "message": "",
        **rest,
    }
    entries = []
    for name in clusters:
        affinity_score, topology_score = (scores or {}).get(name, (0, 0))
        message = f"picked (affinity score: {affinity_score}, topology spread score: {topology_score})"
        conditions = [{"type": "Scheduled", "status": "True", "message": message, **rest}]
        entries.append({"clusterName": name, "observedResourceIndex": "0", "conditions": conditions})
    status = {"conditions": [scheduled], "placementStatuses": entries}
    return {**with_metadata(document, generation=generation), "status": status}


def _fleet_object(kind, name, namespace, spec):
    return {
        "apiVersion": "placement.kubernetes-fleet.io/v1beta1",
        "kind": kind if namespace else f"Cluster{kind}",
        "metadata": {"name": name, "namespace": namespace},
        "spec": spec,
    }


def binding(cluster, state="Bound", owner="web"):
    document = _fleet_object("ResourceBinding", f"{owner}-{cluster}", "", {"state": state, "targetCluster": cluster})
    return with_metadata(document, labels={"kubernetes-fleet.io/parent-CRP": owner})


def stage(name, *requirements, sort=None, after=(), **labels):
    sorting = {"sortingLabelKey": sort} if sort else {}
    return {"name": name, **labelled(*requirements, **labels), "afterStageTasks": list(after), **sorting}


def staged(*stages, namespace=""):
    return _fleet_object("StagedUpdateStrategy", "rings", namespace, {"stages": list(stages)})


def staged_run(namespace="", **spec):
    names = {"placementName": "web", "stagedRolloutStrategyName": "rings"}
    return _fleet_object("StagedUpdateRun", "release", namespace, {**names, **spec})


def under_way(strategy, *clusters_by_stage, conditions=("Initialized",)):
    status = {
        "conditions": [{"type": kind, "status": "True"} for kind in conditions],
        "stagedUpdateStrategySnapshot": strategy["spec"],
        "stagesStatus": [{"clusters": [{"clusterName": name} for name in names]} for names in clusters_by_stage],
    }
    return {**staged_run(), "status": status}


def namespace_object(name, **labels):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}


def deployment(**metadata):
    template = {"spec": {"containers": [{"name": "web", "image": "web"}]}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "namespace": "shop", **metadata},
        "spec": {"replicas": 2, "template": template},
    }
