"""An update may reorder or partly repair a faulty object, but not bring another bad value or one more."""

import pytest

from policies.engine.batch import judge_together
from policies.engine.manifest import Manifest
from tests.karmada.build import WEB, by, cluster, deployment, fields, fleet, judge, models, named, policy, static, term
from tests.support import ENGINE, NOW

ANY = {"apiVersion": "apps/v1", "kind": "Deployment"}


def selecting(*selectors, **spec):
    return policy({"resourceSelectors": list(selectors), **spec})


def weighing(weight, *names):
    return policy(replicaScheduling=static({"targetCluster": named(*names), "weight": weight}))


def overflowing(*names):
    return policy(clusterAffinities=[term(name, "a", overflowAffinities=[term("more", "b")]) for name in names])


def tainted(*taints):
    return cluster(taints=[{"key": key, "value": value, "effect": effect} for key, value, effect in taints])


# The stored object, an update that passes, and one that does not.
UPDATES = [
    (weighing(0, "a", "b"), weighing(0, "b", "a"), weighing(-1, "a", "b")),
    tuple(selecting(*each, preemption="Always") for each in ([ANY | {"namespace": "default"}], [ANY], [ANY, ANY])),
    tuple(selecting(WEB | {"namespace": where, "name": name}) for where, name in ("xa", "xb", "ya")),
    (selecting({"name": "a"}), selecting({"name": "a", "kind": "Service"}), selecting({"name": "a"}, {"name": "b"})),
    (overflowing("x y"), overflowing("x"), overflowing("x", "z")),
    tuple(policy(clusterAffinities=[term("x", "a")] * count) for count in (3, 2, 4)),
    tuple(policy(spreadConstraints=[by("cluster", 1, 1)] * count) for count in (3, 2, 4)),
    tuple(policy(spreadConstraints=[by(*each)]) for each in (("clustr", 3, 2), ("cluster", 3, 2), ("cluster", 4, 2))),
    tuple(policy(clusterAffinity=fields(*each)) for each in (("regoin", "Gt"), ("region", "Gt"), ("region", "Lt"))),
    tuple(policy(clusterTolerations=[{"key": k, "operator": o}]) for k, o in (("a", "Gt"), ("b", "Gt"), ("a", "Lt"))),
    (tainted(("k k", "a b", "No")), tainted(("k", "a b", "No")), tainted(("k", "a b", "Never"))),
    tuple(tainted(*[("k", "", "NoSchedule")] * count) for count in (3, 2, 4)),
    (cluster(zone="a b", zones=["c"]), cluster(zones=["a b", "c"]), cluster(zones=["c d"])),
    (
        cluster(resourceModels=models(cpus=["0", "x"])),
        cluster(resourceModels=models(cpu=["0", "x"])),
        cluster(resourceModels=models(cpu=["0", "z"])),
    ),
    tuple(cluster(resourceModels=models(cpu=["0"]) * count) for count in (3, 2, 4)),
]


@pytest.mark.parametrize(
    ("old", "repaired", "worse"),
    UPDATES,
    ids=[
        "weight",
        "preemption",
        "namespace",
        "selector",
        "overflow",
        "term name",
        "spread field",
        "groups",
        "field selector",
        "toleration",
        "taint",
        "taint twice",
        "zone",
        "bound",
        "grade",
    ],
)
def test_only_another_fault_is_denied(old, repaired, worse):
    assert judge(repaired).denied
    assert not judge(repaired, old=old).denied
    assert judge(worse, old=old).denied


@pytest.mark.parametrize(("claimant", "facts"), [("web", True), ("other", False)], ids=["its own", "another policy"])
def test_applying_a_deployment_keeps_its_claim(claimant, facts):
    claimed = deployment(uid="abc", annotations={"propagationpolicy.karmada.io/name": claimant})
    written = [Manifest(each, ENGINE) for each in (policy(), deployment(2))]
    stored = [Manifest(each, ENGINE) for each in (claimed, *fleet(a=4))]
    decision = next(judge_together(ENGINE, written, [], stored, complete=True, now=NOW)).decision
    assert decision.facts.get("assignment") == ({"a": 2} if facts else None)
