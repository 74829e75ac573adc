"""Small Karmada objects for tests."""

from policies.karmada import FAMILY
from tests import support

ENGINE = support.engine_with(families=[FAMILY])

WEB = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}
DYNAMIC = {"replicaDivisionPreference": "Weighted", "weightPreference": {"dynamicWeight": "AvailableReplicas"}}
AGGREGATED = {"replicaDivisionPreference": "Aggregated"}
MAX = "9223372036854775807"


def judge(document, state=(), **options):
    return support.judge(document, state, engine=ENGINE, **options)


def policy(spec=None, kind="PropagationPolicy", labels=None, **placement):
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": "web", "namespace": "default", "labels": labels or {}},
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
                {"groupVersion": "apps/v1", "resources": [{"kind": "Deployment"}]},
                {"groupVersion": "v1", "resources": [{"kind": "Service"}]},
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


def findings(decision):
    """Each as `severity rule field`, without the prefixes that nearly all share."""
    return [
        f"{severity} {rule.removeprefix('karmada.')} {field.removeprefix('spec.placement.')}"
        for severity, rule, field in support.found(decision)
    ]
