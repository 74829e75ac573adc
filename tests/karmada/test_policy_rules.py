import pytest

from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    ENGINE,
    WEB,
    by,
    expression,
    fields,
    findings,
    judge,
    named,
    policy,
    static,
    table,
    term,
)
from tests.support import UPSTREAM, documents_in, needs_upstream, request_for

ANY = {"apiVersion": "apps/v1", "kind": "Deployment"}
BAD_LABELS = {"labelSelector": expression("env", "In")}
OTHER = {"schedulerName": "other"}
BY_LABEL = {"spreadByLabel": "rack", "maxGroups": 2}
SERVICE_IMPORT = {"apiVersion": "multicluster.x-k8s.io/v1alpha1", "kind": "ServiceImport"}
ENTRY = "replicaScheduling.weightPreference.staticWeightList[0]"
FIELD = "fieldSelector.matchExpressions[0]"
APPLICATION = "spec.failover.application"
ID = "propagationpolicy.karmada.io/permanent-id"


def selecting(*selectors, kind="PropagationPolicy", **spec):
    return policy({"resourceSelectors": list(selectors), **spec}, kind)


def spreading(*constraints, spec=None, **placement):
    return policy(spec, spreadConstraints=list(constraints), **placement)


def overflowing(primary, *groups, scheduling=DYNAMIC, **placement):
    terms = [{**primary, "overflowAffinities": list(groups)}]
    return policy(clusterAffinities=terms, replicaScheduling=scheduling, **placement)


def weighing(target, weight=1):
    return policy(replicaScheduling=static({"targetCluster": target, "weight": weight}))


def failing_over(**application):
    return policy({"propagateDeps": True, "failover": {"application": application}})


def grouping(together, apart):
    return policy(
        workloadAffinity={"affinity": {"groupByLabelKey": together}, "antiAffinity": {"groupByLabelKey": apart}}
    )


CASES = {
    "no selectors": (selecting(), "deny resource-selector spec.resourceSelectors"),
    "no kind": (selecting({"apiVersion": "v1"}), "deny resource-selector spec.resourceSelectors[0].kind"),
    "no apiVersion": (selecting({"kind": "Pod"}), "deny resource-selector spec.resourceSelectors[0].apiVersion"),
    "other namespace": (
        selecting({**WEB, "namespace": "x"}),
        "deny foreign-namespace spec.resourceSelectors[0].namespace",
    ),
    "own namespace": (selecting({**WEB, "namespace": "default"}),),
    "cluster scope": (selecting({**WEB, "namespace": "x"}, kind="ClusterPropagationPolicy"),),
    "preempts unnamed": (
        selecting(WEB, ANY, preemption="Always"),
        "deny preemption-without-name spec.resourceSelectors[1].name",
    ),
    "unnamed without preemption": (selecting(ANY, preemption="Never"),),
    "bad object labels": (
        selecting(ANY | BAD_LABELS),
        "deny label-selector spec.resourceSelectors[0].labelSelector.matchExpressions[0].values",
    ),
    "bad labels beside a name": (
        selecting(WEB | BAD_LABELS),
        "warn label-selector spec.resourceSelectors[0].labelSelector.matchExpressions[0].values",
    ),
    "bad target labels": (
        weighing(BAD_LABELS),
        f"deny label-selector {ENTRY}.targetCluster.labelSelector.matchExpressions[0].values",
    ),
    "empty affinity beside terms": (
        policy(clusterAffinity={}, clusterAffinities=[term("t", "a")]),
        "deny affinity-conflict spec.placement",
    ),
    "name of 32": (policy(clusterAffinities=[term("x" * 32), term("example.com/x")]),),
    "name of 33": (policy(clusterAffinities=[term("x" * 33)]), "deny affinity-name clusterAffinities[0].affinityName"),
    "no name": (policy(clusterAffinities=[named("a")]), "deny affinity-name clusterAffinities[0].affinityName"),
    "name repeats": (
        policy(clusterAffinities=[term("t"), term("t")]),
        "deny affinity-name clusterAffinities[1].affinityName",
    ),
    "overflow": (overflowing(term("t", "a"), term("u", "b"), scheduling=AGGREGATED),),
    "empty overflow": (overflowing(term("t"), scheduling=None),),
    "overflow after exclude": (overflowing(term("t", exclude=["b"]), term("u", "b")),),
    "overflow when duplicated": (
        overflowing(term("t", "a"), term("u"), scheduling=None),
        "deny overflow clusterAffinities[0].overflowAffinities",
    ),
    "overflow without criteria": (
        overflowing(term("t"), term("u")),
        "deny overflow clusterAffinities[0].overflowAffinities",
    ),
    "overflow named as its term": (
        overflowing(term("t", "a"), term("t")),
        "deny overflow clusterAffinities[0].overflowAffinities[0].affinityName",
    ),
    "field operator": (
        policy(clusterAffinity=fields("region", "Exists")),
        f"deny field-selector clusterAffinity.{FIELD}.operator",
    ),
    "field key in overflow": (
        overflowing(term("t", "a"), term("u", **fields("city", "In", "x"))),
        f"deny field-selector clusterAffinities[0].overflowAffinities[0].{FIELD}.key",
    ),
    "field key in target": (
        weighing(fields("city", "In", "x")),
        f"warn field-selector {ENTRY}.targetCluster.{FIELD}.key",
    ),
    "bad region": (
        policy(clusterAffinity=fields("region", "NotIn", "a b")),
        f"deny field-values clusterAffinity.{FIELD}.values",
    ),
    "zone in nothing": (
        policy(clusterAffinity=fields("zone", "In")),
        f"deny field-values clusterAffinity.{FIELD}.values",
    ),
    "zone not in nothing": (policy(clusterAffinity=fields("zone", "NotIn")),),
    "odd zone": (policy(clusterAffinity=fields("zone", "In", "a b")),),
    "all excluded": (policy(clusterAffinity=named("a", exclude=["a", "b"])), "deny all-excluded clusterAffinity"),
    "some excluded": (policy(clusterAffinity=named("a", "b", exclude=["a"])),),
    "toleration operator": (
        policy(clusterTolerations=[{"operator": "exists"}]),
        "deny toleration-operator clusterTolerations[0].operator",
    ),
    "toleration effect": (
        policy(clusterTolerations=[{"effect": "PreferNoSchedule"}]),
        "warn toleration-effect clusterTolerations[0].effect",
    ),
    "plain tolerations": (policy(clusterTolerations=[{}, {"operator": "Exists", "effect": "NoExecute"}]),),
    "field and label": (spreading(by("cluster", 1, 2) | BY_LABEL), "deny spread-constraint spreadConstraints[0]"),
    "negative min": (spreading(by("cluster", -1, 2)), "deny spread-constraint spreadConstraints[0].minGroups"),
    "negative max": (spreading(by("cluster", 1, -2)), "deny spread-constraint spreadConstraints[0].maxGroups"),
    "min equals max": (spreading(by("cluster", 2, 2)),),
    "defaulted field repeats": (
        spreading(by("cluster", 1, 2), {"maxGroups": 2}),
        "deny spread-fields spreadConstraints[1]",
    ),
    "zone alone": (spreading(by("zone", 1, 2)), "deny spread-fields spreadConstraints"),
    "region without max": (
        spreading(by("cluster", 1, 0), by("region", 1, 0)),
        "deny spread-max-groups spreadConstraints[1].maxGroups",
    ),
    "no max under another scheduler": (spreading(by("cluster", 1, 0), spec=OTHER),),
    "no max under empty weights": (
        spreading({}, replicaScheduling={"weightPreference": {}}),
        "deny spread-max-groups spreadConstraints[0].maxGroups",
    ),
    "label alone": (spreading(BY_LABEL), "deny spread-by-label spreadConstraints"),
    "label under static weights": (
        spreading(BY_LABEL, replicaScheduling=static(a=1)),
        "warn spread-ignored spreadConstraints",
    ),
    "label beside cluster": (spreading(by("cluster", 1, 2), BY_LABEL), "warn spread-ignored spreadConstraints[1]"),
    "zone beside cluster": (
        spreading(by("zone", 2, 0), by("cluster", 1, 2)),
        "warn spread-ignored spreadConstraints[0]",
    ),
    "equal weights under another scheduler": (spreading({}, spec=OTHER, replicaScheduling={}),),
    "too few distinct names": (
        spreading(by("cluster", 2, 2), clusterAffinity=named("a", "a", "b", exclude=["b"])),
        "deny spread-exceeds-names spreadConstraints[0].minGroups",
    ),
    "too few names for regions": (
        spreading(by("cluster", 1, 3), by("region", 2, 2), clusterAffinities=[term("t", "a"), term("u", "b")]),
        "deny spread-exceeds-names spreadConstraints[1].minGroups",
    ),
    "one term has enough names": (
        spreading(by("cluster", 2, 2), clusterAffinities=[term("t", "a"), term("u", "a", "b")]),
    ),
    "one term has no names": (spreading(by("cluster", 2, 2), clusterAffinities=[term("t", "a"), term("u")]),),
    "overflow adds names": (overflowing(term("t", "a"), term("u", "b"), spreadConstraints=[by("cluster", 2, 2)]),),
    "no weight": (weighing({}, None), f"deny static-weight {ENTRY}.weight"),
    "no target": (weighing(None), f"deny static-weight {ENTRY}.targetCluster"),
    "weight for all": (weighing({}),),
    "preference when duplicated": (
        policy(replicaScheduling={"replicaSchedulingType": "Duplicated", **AGGREGATED}),
        "warn unused-setting replicaScheduling.replicaDivisionPreference",
    ),
    "weights when aggregated": (
        policy(replicaScheduling=AGGREGATED | static(a=1)),
        "warn unused-setting replicaScheduling.weightPreference",
    ),
    "weights under another scheduler": (policy(OTHER, replicaScheduling=AGGREGATED | static(a=1)),),
    "both kinds of weight": (
        policy(replicaScheduling={"weightPreference": DYNAMIC["weightPreference"] | static(a=1)["weightPreference"]}),
        "warn unused-setting replicaScheduling.weightPreference.staticWeightList",
    ),
    "unknown type": (
        policy(replicaScheduling={"replicaSchedulingType": "divided"}),
        "deny unknown-value replicaScheduling.replicaSchedulingType",
    ),
    "unknown spread field": (
        spreading(by("cluster", 1, 1), by("rack", 1, 1)),
        "deny unknown-value spreadConstraints[1].spreadByField",
    ),
    "unknown resolution": (policy({"conflictResolution": "Merge"}), "deny unknown-value spec.conflictResolution"),
    "never purged cluster": (
        policy({"failover": {"cluster": {"purgeMode": "Never"}}}),
        "deny unknown-value spec.failover.cluster.purgeMode",
    ),
    "former purge mode": (failing_over(purgeMode="Graciously"), f"warn former-purge-mode {APPLICATION}.purgeMode"),
    "unknown purge mode": (failing_over(purgeMode="Soon"), f"deny unknown-value {APPLICATION}.purgeMode"),
    "two group keys": (grouping("a", "b"),),
    "one group key": (grouping("a", "a"), "deny workload-affinity workloadAffinity"),
    "bad group key": (grouping("a", "b c"), "deny workload-affinity workloadAffinity.antiAffinity.groupByLabelKey"),
    "failover": (failing_over(gracePeriodSeconds=1, decisionConditions={"tolerationSeconds": 0}),),
    "failover without deps": (policy({"failover": {"application": {}}}), "deny failover spec.propagateDeps"),
    "deps forced on": (selecting(SERVICE_IMPORT, propagateDeps=False, failover={"application": {}}),),
    "negative toleration": (
        failing_over(decisionConditions={"tolerationSeconds": -1}),
        f"deny failover {APPLICATION}.decisionConditions.tolerationSeconds",
    ),
    "no grace": (failing_over(gracePeriodSeconds=0), f"deny failover {APPLICATION}.gracePeriodSeconds"),
    "needless grace": (
        failing_over(purgeMode="Never", gracePeriodSeconds=5),
        f"deny failover {APPLICATION}.gracePeriodSeconds",
    ),
    "bad alias": (
        failing_over(statePreservation={"rules": [{"aliasLabelName": "a b"}]}),
        f"deny failover {APPLICATION}.statePreservation.rules[0].aliasLabelName",
    ),
    "suspended twice": (
        policy({"suspension": {"dispatching": True, "dispatchingOnClusters": named("a")}}),
        "deny suspension spec.suspension",
    ),
    "suspended once": (policy({"suspension": {"dispatching": False, "dispatchingOnClusters": named("a")}}),),
}


@pytest.mark.parametrize("name", CASES)
def test_policy_alone(name):
    document, *expected = CASES[name]
    assert findings(judge(document)) == expected


def admit(document, old=None):
    return ENGINE.validate(request_for(document, old, engine=ENGINE), ENGINE.new_state())


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (policy({"schedulerName": "default-scheduler"}), policy(), []),
        (policy(OTHER), policy(), ["deny immutable spec.schedulerName"]),
        (policy(labels={ID: "1"}), policy(labels={ID: "2"}), [f"deny immutable metadata.labels[{ID}]"]),
        (policy(labels={ID: "1"}), policy(), []),
        (policy(), policy(labels={ID: "1"}), [f"warn immutable metadata.labels[{ID}]"]),
        (
            policy(kind="ClusterPropagationPolicy", labels={f"cluster{ID}": "1"}),
            policy(kind="ClusterPropagationPolicy", labels={f"cluster{ID}": "2"}),
            [f"deny immutable metadata.labels[cluster{ID}]"],
        ),
        (
            spreading(by("cluster", 1, 0)),
            spreading({"minGroups": 2}),
            ["warn spread-max-groups spreadConstraints[0].maxGroups"],
        ),
        (
            policy(replicaScheduling=static(a=0)),
            policy(replicaScheduling=static(b=-1, a=0)),
            [f"deny static-weight {ENTRY}.weight", f"warn static-weight {ENTRY.replace('0', '1')}.weight"],
        ),
    ],
    ids=[
        "default scheduler",
        "other scheduler",
        "other id",
        "id omitted",
        "id added",
        "cluster-wide id",
        "old fault",
        "one more fault",
    ],
)
def test_update(old, new, expected):
    assert findings(judge(new, old=old)) == expected


def test_a_write_may_not_drop_the_permanent_id():
    assert findings(admit(policy(), policy(labels={ID: "1"}))) == [f"deny immutable metadata.labels[{ID}]"]


def test_an_earlier_release_may_default_to_its_own_purge_mode():
    assert findings(admit(failing_over(purgeMode="Graciously", gracePeriodSeconds=600))) == []


@table(
    "scheduling, stored, patched",
    {
        "empty": ({}, None, True),
        "divided": ({"replicaSchedulingType": "Divided"}, None, True),
        "absent": (None, None, False),
        "written": (AGGREGATED, None, False),
        "duplicated": ({"replicaSchedulingType": "Duplicated"}, None, False),
        "an update gets the default again": ({}, {"replicaDivisionPreference": "Weighted"}, True),
        "an update of a policy without it": ({}, {}, False),
        "an update that drops another value": ({}, AGGREGATED, False),
    },
)
def test_the_division_preference_is_filled(scheduling, stored, patched):
    old = None if stored is None else policy(replicaScheduling=stored)
    request = request_for(policy(replicaScheduling=scheduling), old, engine=ENGINE)
    added = {"op": "add", "path": "/spec/placement/replicaScheduling/replicaDivisionPreference", "value": "Weighted"}
    assert ENGINE.mutate(request, ENGINE.new_state()).patch == ([added] if patched else [])


@needs_upstream
def test_upstream_examples_have_no_fault_of_their_own():
    documents = [each for path in (UPSTREAM / "karmada" / "examples").iterdir() for each in documents_in(path)]
    assert [finding for document in documents for finding in judge(document).findings] == []
    # Several examples share a name, so the other policies would pass for earlier versions.
    state = [document for document in documents if not document["kind"].endswith("Policy")]
    assert not any(judge(document, state).denied for document in documents)
