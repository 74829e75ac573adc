"""Small Karmada objects for tests."""

import json

import pytest

from policies.engine.manifest import Manifest
from policies.karmada import FAMILY
from tests import changes, support

ENGINE = support.engine_with(families=[FAMILY])

WEB = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
DYNAMIC = {"replicaDivisionPreference": "Weighted", "weightPreference": {"dynamicWeight": "AvailableReplicas"}}
AGGREGATED = {"replicaDivisionPreference": "Aggregated"}
MAX = "9223372036854775807"


def judge(document, state=(), engine=ENGINE, **options):
    return support.judge(document, state, engine=engine, **options)


def admit(document, state=(), old=None, engine=ENGINE, **options):
    """As the server judges it: with only the watched kinds, and within the budget."""
    cached = engine.new_state(watched_only=True)
    for each in [*state, *([old] if old else [])]:
        Manifest(each, engine).store(cached)
    cached.complete.update(cached.tables)
    decision = engine.validate(support.request_for(document, old, engine=engine), cached, **options)
    assert not decision.crashes
    return decision


def table(names, cases):
    """Parametrize a test by a mapping from each case's name to its values."""
    return pytest.mark.parametrize(names, cases.values(), ids=cases)


def engine_with(**settings):
    return support.engine_with({"families": {"karmada": settings}}, [FAMILY])


def plan(state=(), apply=(), delete=(), engine=ENGINE, **options):
    return changes.plan_of(state, apply, delete, engine=engine, **options)


def policy(spec=None, kind="PropagationPolicy", labels=None, name="web", **placement):
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "default", "labels": labels or {}},
        "spec": {"resourceSelectors": [WEB], "placement": placement, **(spec or {})},
    }


def named(*names, **more):
    return {"clusterNames": list(names), **more}


def term(name, *names, **more):
    return {"affinityName": name, **named(*names), **more}


def expression(key, operator, *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


def fields(key, operator, *values):
    return {"fieldSelector": expression(key, operator, *values)}


def by(field, least, most):
    return {"spreadByField": field, "minGroups": least, "maxGroups": most}


def static(*entries, **weights):
    listed = [{"targetCluster": named(name), "weight": weight} for name, weight in weights.items()]
    return {"weightPreference": {"staticWeightList": [*entries, *listed]}}


def models(**minimums):
    """Contiguous grades from each resource's minimums."""
    columns = [
        [{"name": name, "min": low, "max": high} for low, high in zip(lows, [*lows[1:], MAX], strict=True)]
        for name, lows in minimums.items()
    ]
    return [{"grade": grade, "ranges": list(ranges)} for grade, ranges in enumerate(zip(*columns, strict=True))]


STOCK_MODELS = models(
    cpu=["0", "1", "2", "4", "8", "16", "32", "64", "128"],
    memory=["0", "4Gi", "16Gi", "32Gi", "64Gi", "128Gi", "256Gi", "512Gi", "1Ti"],
)


def cluster(name="a", cpu=100, labels=None, summary=None, **spec):
    """By default it has room for `cpu` replicas of `deployment()`."""
    return {
        "apiVersion": "cluster.karmada.io/v1alpha1",
        "kind": "Cluster",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {"syncMode": "Pull", **spec},
        "status": {
            "apiEnablements": [
                {"groupVersion": "apps/v1", "resources": [{"kind": "Deployment"}, {"kind": "DaemonSet"}]},
                {"groupVersion": "batch/v1", "resources": [{"kind": "Job"}]},
                {"groupVersion": "v1", "resources": [{"kind": "Service"}, {"kind": "ConfigMap"}]},
            ],
            "resourceSummary": {"allocatable": {"cpu": cpu, "pods": "1G"}, **(summary or {})},
        },
    }


def graded(name, nodes, resource_models=STOCK_MODELS, **spec):
    counts = [{"grade": grade, "count": count} for grade, count in nodes.items()]
    return cluster(name, summary={"allocatableModelings": counts}, resourceModels=resource_models, **spec)


def fleet(**room):
    return [cluster(name, cpu) for name, cpu in room.items()]


def container(requests=None, limits=None):
    return {"resources": {"requests": requests or {}, "limits": limits or {}}}


def deployment(replicas=1, requests=None, pod=None, **metadata):
    pod = {"containers": [container(requests or {"cpu": 1})]} if pod is None else pod
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "namespace": "default", **metadata},
        "spec": {"replicas": replicas, "template": {"spec": pod}},
    }


def binding(held, name="web-deployment", status=None, **spec):
    return {
        "apiVersion": "work.karmada.io/v1alpha2",
        "kind": "ResourceBinding",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"clusters": [{"name": where, "replicas": count} for where, count in held.items()], **spec},
        "status": status or {},
    }


def config_map(name="settings", **metadata):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": "default", **metadata}}


def attached(dependency, **clusters):
    """The binding of a dependency, which follows each named Deployment to its clusters."""
    kind, name = dependency["kind"], dependency["metadata"]["name"]
    resource = {"apiVersion": "v1", "kind": kind, "namespace": "default", "name": name}
    required_by = [
        {"name": f"{workload}-deployment", "clusters": [{"name": each} for each in names]}
        for workload, names in clusters.items()
    ]
    return binding({}, f"{name}-{kind.lower()}", resource=resource, requiredBy=required_by)


def running(holder, held, template=None, term="", **spec):
    """A stored object that a policy has claimed, and its binding after a successful scheduling."""
    template = template or deployment(max(held.values()) if _duplicates(holder) else sum(held.values()))
    metadata, placement = template["metadata"], holder["spec"]["placement"]
    claim = {f"{holder['kind'].lower()}.karmada.io/name": holder["metadata"]["name"]}
    resource = {key: template[key] for key in ("apiVersion", "kind")} | {
        "namespace": "default",
        "name": metadata["name"],
        "uid": "a",
    }
    if template["kind"] == "Deployment":
        spec |= {"replicas": template["spec"]["replicas"], "replicaRequirements": {"resourceRequest": {"cpu": 1}}}
    spec["propagateDeps"] = holder["spec"].get("propagateDeps", False)
    name, status = f"{metadata['name']}-{template['kind'].lower()}", {"schedulerObservingAffinityName": term}
    bound = binding(held, name, status, resource=resource, placement=placement, **spec)
    bound["metadata"]["annotations"] = claim | {"policy.karmada.io/applied-placement": json.dumps(placement)}
    return [template | {"metadata": metadata | {"uid": "a", "annotations": claim}}, bound]


def _duplicates(holder):
    return holder["spec"]["placement"].get("replicaScheduling") is None


def override(*rules, kind="OverridePolicy", name="web", selectors=(WEB,), **spec):
    """Each rule is its overriders, or a pair of a target and its overriders."""
    pairs = [rule if isinstance(rule, tuple) else (None, rule) for rule in rules]
    written = [{"targetCluster": target, "overriders": overriders} for target, overriders in pairs]
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"resourceSelectors": list(selectors), "overrideRules": written, **spec},
    }


def findings(decision):
    """Each as `severity rule field`, without the prefixes that nearly all share."""
    return [
        f"{severity} {rule.removeprefix('karmada.')} {field.removeprefix('spec.placement.')}"
        for severity, rule, field in support.found(decision)
    ]
