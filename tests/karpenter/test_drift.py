"""Which nodes an edit replaces, what the warnings say of it, and what the guard refuses."""

import pytest

from policies.engine.request import User
from tests.changes import moves, plan_of
from tests.karpenter.builders import (
    GONE,
    TAGS,
    aks,
    auto_class,
    auto_reference,
    condition,
    ec2,
    hashed,
    named,
    node_of,
    pool_with,
    reference,
    requirement,
    stored,
    warn,
)
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with

POOL, CLASS = pool_with(), stored(ec2())
RELABELLED = pool_with(labels={"team": "ml"})
NODES = [node_of(POOL, name) for name in "abc"]
CLUSTER = [CLASS, stored(POOL), *NODES]
GUARDED = engine_with({"guard": {"nodesReplaced": 2}})
TAINT = {"key": "gpu", "effect": "NoSchedule"}
GPUS = "karpenter.k8s.aws/instance-gpu-count"


def disk(size, **more):
    return {"blockDeviceMappings": [{"deviceName": "/dev/xvda", "ebs": {"volumeSize": size}, **more}]}


def grace(period):
    return {"evictionSoft": {"pid.available": "1%"}, "evictionSoftGracePeriod": {"pid.available": period}}


TEMPLATE_EDITS = {
    "a label": ({}, {"labels": {"a": "b"}}, "metadata.labels"),
    "empty labels": ({}, {"labels": {}}, "metadata.labels"),
    "a longer expiry": ({}, {"expireAfter": "Never"}, "spec.expireAfter"),
    "the default expiry in minutes": ({}, {"expireAfter": "43200m"}, None),
    "a grace period of zero": ({}, {"terminationGracePeriod": "0s"}, "spec.terminationGracePeriod"),
    "a null": ({}, {"taints": None}, None),
    "a taint's empty value": ({"taints": [TAINT]}, {"taints": [TAINT | {"value": ""}]}, None),
    "an identical class": ({}, {"ref": reference("EC2NodeClass", "twin")}, "spec.nodeClassRef"),
    "a group that usher fills": ({}, {"ref": reference("EC2NodeClass", group="")}, None),
    "a field that the API server prunes": ({}, {"kubelet": {"maxPods": 5}}, None),
    "lower limits": ({}, {"spec": {"limits": {"cpu": 1}}}, None),
}


@pytest.mark.parametrize(("old", "new", "field"), named(TEMPLATE_EDITS))
def test_edit_of_a_template(old, new, field):
    decision = judge(pool_with(**new), [CLASS, stored(ec2("twin")), *NODES], old=stored(pool_with(**old)))
    assert found(decision) == (warn("pool-replaces-nodes", f"spec.template.{field}") if field else [])
    assert [name for effect in decision.effects for name in effect.lost] == (["a", "b", "c"] if field else [])


CLASS_EDITS = {
    "two fields": (aks(), aks(imageFamily="AzureLinux", maxPods=30), "v3", ["imageFamily", "maxPods"]),
    "defaults and Azure's tags": (aks(), aks(imageFamily="Ubuntu", osDiskSizeGB=128, **TAGS), "v3", []),
    "defaults inside a section": (aks(gpu={}), aks(gpu={"mode": "Driver"}), "v3", []),
    "an empty section": (aks(), aks(kubelet={}), "v3", ["kubelet"]),
    "a respelt DNS duration": (
        *(aks(localDNS={"vnetDNSOverrides": [{"cacheDuration": each}]}) for each in ("1h", "60m")),
        "v3",
        [],
    ),
    "the family written out": (ec2(), ec2(amiFamily="AL2023", metadataOptions={}, ipPrefixCount=1), "v5", []),
    "another family": (ec2(), ec2(alias="al2@latest"), "v5", ["amiFamily"]),
    "a respelt size": (ec2(**disk("1Ti")), ec2(**disk("1024Gi", rootVolume=False)), "v5", []),
    "tags that look like durations": (
        ec2(tags={"expireAfter": "1h"}),
        ec2(tags={"expireAfter": "60m"}),
        "v5",
        ["tags"],
    ),
    "DNS order in v5": (*(ec2(kubelet={"clusterDNS": list(each)}) for each in ("ab", "ba")), "v5", []),
    "DNS order in v6": (*(ec2(kubelet={"clusterDNS": list(each)}) for each in ("ab", "ba")), "v6", ["kubelet"]),
    "a respelt grace period in v5": (ec2(kubelet=grace("1m")), ec2(kubelet=grace("60s")), "v5", []),
    "a respelt grace period in v6": (ec2(kubelet=grace("1m")), ec2(kubelet=grace("60s")), "v6", ["kubelet"]),
    "an empty kubelet in v6": (ec2(), ec2(kubelet={}), "v6", []),
}


@pytest.mark.parametrize(("old", "new", "version", "fields"), named(CLASS_EDITS))
def test_edit_of_a_class(old, new, version, fields):
    pool = pool_with(ref=reference(old["kind"]))
    decision = judge(new, [stored(pool), node_of(pool, version=version)], old=stored(old, version))
    assert found(decision) == [warn("replaces-nodes", f"spec.{field}")[0] for field in fields]


CLAIMS = {
    "up to date": (node_of(POOL), True),
    "terminating": (node_of(POOL, **GONE), False),
    "of no pool": (node_of(pool_with(name="kaito")), False),
    "drifted already": (node_of(POOL, annotations=hashed("EC2NodeClass", "2")), False),
    "with another version of the hash": (node_of(POOL, version="v2"), False),
    "drifted in the cloud": (node_of(POOL, status=condition("Drifted", "True")), False),
}


@pytest.mark.parametrize(("claim", "is_lost"), named(CLAIMS))
def test_only_a_claim_that_drifts_anew_counts(claim, is_lost):
    decision = judge(ec2(tags={"a": "b"}), [stored(POOL), claim], old=CLASS)
    assert found(decision) == warn("replaces-nodes", "spec.tags") * is_lost


REQUIREMENTS = {
    "Lt on an absent label": ([requirement(GPUS, "Lt", "2")], {}, True),
    "Exists on an absent label": ([requirement(GPUS, "Exists")], {}, True),
    "NotIn on an absent label": ([requirement(GPUS, "NotIn", "8")], {}, False),
    "NotIn within a bound": ([requirement(GPUS, "NotIn", "8"), requirement(GPUS, "Gt", "1")], {}, False),
    "NotIn outside a bound": ([requirement(GPUS, "NotIn", "8"), requirement(GPUS, "Lt", "2")], {}, True),
    "DoesNotExist on a present label": ([requirement(GPUS, "DoesNotExist")], {GPUS: "1"}, True),
    "Gte at its bound": ([requirement(GPUS, "Gte", "4")], {GPUS: "4"}, False),
    "Gt at its bound": ([requirement(GPUS, "Gt", "4")], {GPUS: "4"}, True),
    "a bound on a word": ([requirement(GPUS, "Lte", "4")], {GPUS: "many"}, True),
    "an old key in the label": ([requirement("kubernetes.io/os", "Exists")], {"beta.kubernetes.io/os": "linux"}, False),
    "the zone by its CSI key": (
        [requirement("topology.ebs.csi.aws.com/zone", "In", "a")],
        {"topology.kubernetes.io/zone": "a"},
        False,
    ),
}


@pytest.mark.parametrize(("requirements", "labels", "is_lost"), named(REQUIREMENTS))
def test_requirements_replace_the_nodes_that_fail_them_and_widening_spares_those(requirements, labels, is_lost):
    narrow, state = pool_with(*requirements), [CLASS, node_of(POOL, labels=labels)]
    expected = warn("pool-replaces-nodes", "spec.template.spec.requirements") * is_lost
    assert found(judge(narrow, state, old=stored(POOL))) == expected
    assert moves(plan_of([*state, stored(narrow)], [POOL])) == ({"NodePool/pool": ([], ["a"])} if is_lost else {})


def ids(*names):
    return [{"id": name} for name in names]


IMAGES, SUBNETS, GROUPS = "amiSelectorTerms", "subnetSelectorTerms", "securityGroupSelectorTerms"
RESERVATIONS = "capacityReservationSelectorTerms"
# The node `a` runs ami-1 on a reservation, and `b` runs ami-2.
SELECTOR_EDITS = {
    "another pinned alias": (IMAGES, [{"alias": "al2023@v1"}], [{"alias": "al2023@v2"}], "ab", 2),
    "Bottlerocket without its v": (IMAGES, [{"alias": "bottlerocket@v1.3"}], [{"alias": "bottlerocket@1.3"}], "", 0),
    "pinning the latest": (IMAGES, [{"alias": "al2023@latest"}], [{"alias": "al2023@v2"}], "ab", 0),
    "pinning one node's image": (IMAGES, [TAGS], ids("ami-1"), "b", 1),
    "listing both images": (IMAGES, [TAGS], ids("ami-1", "ami-2"), "ab", 0),
    "terms in another order": (IMAGES, ids("ami-1", "ami-2"), ids("ami-2", "ami-1"), "", 0),
    "one more subnet": (SUBNETS, ids("subnet-1"), ids("subnet-1", "subnet-2"), "", 0),
    "another subnet": (SUBNETS, ids("subnet-1"), ids("subnet-2"), "ab", 0),
    "one more group by id": (GROUPS, ids("sg-1"), ids("sg-1", "sg-2"), "ab", 2),
    "groups by tag": (GROUPS, ids("sg-1"), [TAGS], "ab", 0),
    "another reservation": (RESERVATIONS, ids("cr-1"), ids("cr-2"), "a", 0),
}


@pytest.mark.parametrize(("name", "old", "new", "lost", "near_certain"), named(SELECTOR_EDITS))
def test_edit_of_a_selector_is_uncertain(name, old, new, lost, near_certain):
    state = [
        stored(POOL),
        node_of(POOL, "a", {"karpenter.sh/capacity-type": "reserved"}, status={"imageID": "ami-1"}),
        node_of(POOL, "b", status={"imageID": "ami-2"}),
    ]
    decision = judge(ec2(amiFamily="Custom", **{name: new}), state, old=stored(ec2(amiFamily="Custom", **{name: old})))
    assert found(decision) == warn("likely-replaces-nodes", f"spec.{name}") * bool(near_certain)
    effects = [(effect.lost, bool(effect.doubt), effect.latest.surely_lost) for effect in decision.effects]
    assert effects == [(tuple(lost), True, near_certain)] * bool(lost)


FREEZE = {"nodes": "0", "schedule": "0 9 * * mon-fri", "duration": "8h"}
PACES = {
    "the default": ({}, "10% at a time"),
    "the smallest of each unit": (
        {"budgets": [{"nodes": each} for each in ("5", "30%", "20%", "7")]},
        "20%, at most 5, at a time",
    ),
    "an empty list": ({"budgets": []}, "no budget limits it"),
    "another reason only": ({"budgets": [{"nodes": "0", "reasons": ["Empty"]}]}, "no budget limits it"),
    "zero": ({"budgets": [{"nodes": "0%"}]}, "never: the budget is 0"),
    "a bad schedule": ({"budgets": [{"schedule": "0 0 * * 7", "duration": "1h"}]}, "never: the budget is 0"),
    "a freeze that never ends": ({"budgets": [FREEZE | {"schedule": "0 0 30 2 *"}]}, "never: the budget is 0"),
    "a freeze": ({"budgets": [{"nodes": "2"}, FREEZE]}, "2 at a time, paused for 8h from `0 9 * * mon-fri`"),
    "only a window": ({"budgets": [FREEZE]}, "no budget limits it, paused for 8h"),
    "windows that cover the week": (
        {"budgets": [{"nodes": "1", "schedule": f"0 {hour} * * *", "duration": "12h"} for hour in (0, 12)]},
        "replaced, at most 1 for 12h from `0 0 * * *`",
    ),
    "a missing class": ({"ref": reference("EC2NodeClass", "absent")}, "not until that is fixed"),
    "a static pool at its limit": ({"spec": {"replicas": 3, "limits": {"nodes": "3"}}}, "not until that is fixed"),
    "a static pool with room": ({"spec": {"replicas": 3, "limits": {"nodes": 4}}}, "10% at a time"),
}


@pytest.mark.parametrize(("fields", "pace"), named(PACES))
def test_warning_and_preview_give_the_number_and_the_pace(fields, pace):
    decision = judge(pool_with(labels={"team": "ml"}, **fields), [CLASS, *NODES], old=stored(POOL))
    warning = next(finding for finding in decision.findings if finding.rule == "nodeclass.pool-replaces-nodes")
    for text in (warning.message, decision.preview):
        assert "3 of 3 nodes" in text
        assert pace in text


def test_kaito_lifts_the_zero_of_an_inference_set():
    edited = pool_with(labels={"team": "ml"}, budgets=[{"nodes": "0"}])
    edited["metadata"]["labels"] = {"karpenter.kaito.sh/inferenceset": "chat"}
    assert "KAITO" in judge(edited, [CLASS, *NODES], old=stored(POOL)).preview


def test_an_edit_that_may_restore_old_content_says_so():
    state = [CLASS, node_of(POOL, annotations=hashed("NodePool", "2"))]
    decision = judge(RELABELLED, state, old=stored(POOL))
    assert (found(decision), "1 node drifted earlier" in decision.preview) == ([], True)


def test_the_advice_for_a_class_keeps_every_node_and_a_copy_of_the_class_does_not():
    (finding,) = judge(ec2(tags={"a": "b"}), CLUSTER[1:], old=CLASS).findings
    assert "a new class with a new pool" in finding.message
    successor, named = ec2("next", tags={"a": "b"}), reference("EC2NodeClass", "next")
    assert moves(plan_of(CLUSTER, [successor, pool_with(ref=named, name="next")])) == {}
    assert moves(plan_of(CLUSTER, [successor, pool_with(ref=named)])) == {"NodePool/pool": (["a", "b", "c"], [])}


def test_a_claim_that_is_exempt_from_the_pools_hash_follows_the_new_class():
    state = [CLASS, stored(POOL), node_of(POOL, annotations=hashed("NodePool", version="v2"))]
    moved = pool_with(ref=reference("EC2NodeClass", "next"))
    assert moves(plan_of(state, [moved, ec2("next")])) == {}
    assert moves(plan_of(state, [moved, ec2("next", role="other")])) == {"NodePool/pool": (["a"], [])}


def test_causes_are_the_writes_that_move_something():
    (effect,) = plan_of(CLUSTER, [pool_with(budgets=[{"nodes": "1"}]), ec2(role="other")]).effects
    assert [cause.path for cause in effect.causes] == ["EC2NodeClass/gpu"]
    assert "1 at a time" in effect.latest.note


def test_an_edit_of_an_auto_mode_class_is_uncertain():
    pool = pool_with(ref=auto_reference())
    decision = judge(auto_class(role="b"), [stored(pool), node_of(pool)], old=auto_class(role="a"))
    assert (found(decision), [(effect.lost, bool(effect.doubt)) for effect in decision.effects]) == (
        [],
        [(("a",), True)],
    )


def static(replicas):
    return pool_with(spec={"replicas": replicas})


GUARDED_EDITS = {
    "a label": (RELABELLED, POOL, "deny"),
    "a class's tags": (ec2(tags={"a": "b"}), ec2(), "deny"),
    "another pinned image": (ec2(alias="al2023@v2"), ec2(alias="al2023@v1"), "deny"),
    "another subnet": (ec2(subnetSelectorTerms=ids("subnet-1")), ec2(), "warn"),
    "no replicas": (static(0), static(3), "deny"),
    "one replica fewer": (static(2), static(3), None),
    "a budget": (pool_with(budgets=[]), POOL, None),
}


@pytest.mark.parametrize(("new", "old", "severity"), named(GUARDED_EDITS))
def test_guard(new, old, severity):
    others = [each for each in CLUSTER if each["kind"] != new["kind"]]
    findings = judge(new, others, old=stored(old), engine=GUARDED).findings
    assert [each.severity for each in findings if each.rule == "change.too-wide"] == [severity] * bool(severity)


@pytest.mark.parametrize(
    ("username", "denied"),
    named({"a person": ("ada", True), "KAITO": ("system:serviceaccount:kaito-workspace:kaito-workspace-sa", False)}),
)
def test_the_guard_lets_kaito_delete_its_pools(username, denied):
    request = request_for(stored(POOL), operation="DELETE", engine=GUARDED, user=User(username=username))
    assert GUARDED.validate(request, state_with(CLUSTER, GUARDED)).denied == denied


def test_karpenter_writing_the_new_hash_replaces_nothing():
    rehashed = stored(POOL)
    rehashed["metadata"]["annotations"] = hashed("NodePool", "2")
    request = request_for(rehashed, stored(POOL), engine=GUARDED)
    assert GUARDED.validate(request, state_with(CLUSTER, GUARDED)).findings == ()


def test_an_edit_without_the_clusters_claims_is_not_checked():
    assert "nodeclass.pool-replaces-nodes" in dict(judge(RELABELLED, [CLASS], old=POOL, complete=False).unchecked)
    assert judge(pool_with(budgets=[]), [CLASS], old=POOL, complete=False).unchecked == ()


def test_like_claims_cost_little_and_a_review_stops_at_its_budget():
    state = state_with([CLASS, stored(POOL), *(node_of(POOL, f"n{i}") for i in range(1000))])
    request = request_for(RELABELLED, stored(POOL))
    assert "1000 of 1000 nodes" in ENGINE.validate(request, state, details=()).findings[0].message
    assert request.budget.spent < 25_000
    request.budget.limit = 10_000
    assert "nodeclass.pool-replaces-nodes" in dict(ENGINE.validate(request, state, details=()).unchecked)


def test_explanations_say_which_claims_are_due_and_why():
    outdated = node_of(POOL, "old", annotations=hashed("EC2NodeClass", "2"))
    due, *_ = judge(stored(POOL), [CLASS, *NODES, outdated]).explanation
    assert due.rows == [("it was made from another version of the class", "1", "old")]
    assert judge(CLASS, [stored(POOL), *NODES, outdated]).explanation[1].rows == [("pool", "3", "10% at a time")]
    assert "another version of the class" in judge(outdated, CLUSTER).explanation[0]
    assert "up to date" in judge(NODES[0], CLUSTER[:2]).explanation[0]
    assert "never drifts" in judge(NODES[0], [CLASS]).explanation[0]
