"""What a change moves: the recorded answers of Karmada's controllers, and what the recordings do not cover."""

import json
import lzma

import pytest

from policies.engine import planning
from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.phrasing import effect_as_json
from tests import changes, support
from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    ENGINE,
    FAMILY,
    WEB,
    admit,
    attached,
    by,
    cluster,
    config_map,
    deployment,
    engine_with,
    findings,
    fleet,
    judge,
    named,
    override,
    plan,
    policy,
    running,
    table,
    term,
)


@pytest.mark.parametrize("case", changes.recorded_cases("karmada"))
def test_a_recorded_change_is_predicted_with_certainty(case):
    assert not changes.replay("karmada", case)


def test_recorded_schedulings_give_the_same_assignment():
    for case in json.loads(lzma.decompress((support.ROOT / "tests/vectors/karmada-recorded.json.xz").read_bytes())):
        decision = judge(case["object"], case["state"], old=case.get("oldObject"))
        assert decision.facts["assignment"] == case["expect"]["facts"]["assignment"], case["name"]


def as_manifests(state):
    """The same objects as a repository holds them: without bindings, UIDs and claims."""
    kept = [each for each in state if each["kind"] != "ResourceBinding"]
    return [each | {"metadata": each["metadata"] | {"uid": "", "annotations": {}}} for each in kept]


@table("shape", {"stored": list, "manifests": as_manifests})
def test_planning_only_what_a_change_reaches_misses_nothing(shape):
    for case in changes.recorded("karmada"):
        state = shape(case["state"])
        plain, full = (plan(state, case["apply"], case["delete"], exhaustive=each) for each in (False, True))
        assert plain.effects == full.effects, case["id"]
        assert [(each.manifest.identity, each.new, each.resolved) for each in plain.dependents] == [
            (each.manifest.identity, each.new, each.resolved) for each in full.dependents
        ], case["id"]


def test_no_change_plans_nothing():
    for case in changes.recorded("karmada")[::5]:
        planned = plan(case["state"], case["state"], exhaustive=True)
        assert (planned.effects, planned.dependents) == ((), ()), case["id"]


def shares(planned, when="now"):
    """The shares after the change, by the name of each object that moves."""
    effects = [effect for effect in planned.effects if effect.when == when]
    return {
        effect.subject.name: {name: each.amount for name, each in effect.after.targets.items()} if effect.after else {}
        for effect in effects
    }


def labelled(name, env="prod", **options):
    return cluster(name, labels={"env": env}, **options)


PROD = {"labelSelector": {"matchLabels": {"env": "prod"}}}
FLEET = [labelled("a"), labelled("b"), labelled("c", "dev")]
ON_A, ON_B = policy(clusterAffinity=named("a")), policy(clusterAffinity=named("b"))
EQUAL = policy(clusterAffinity=PROD, replicaScheduling={})
BY_ROOM = policy(clusterAffinity=PROD, replicaScheduling=DYNAMIC)
BACKUP = policy(clusterAffinities=[term("backup", "b")])
LAZY = {"activationPreference": "Lazy"}


@table(
    "state, written, event, expected",
    {
        "static weights drop a cluster that stops matching": (
            [EQUAL, *running(EQUAL, {"a": 2, "b": 2})],
            labelled("b", "dev"),
            "its next scheduling",
            {"a": 4},
        ),
        "static weights take in a cluster that starts to match": (
            [EQUAL, *running(EQUAL, {"a": 3, "b": 3})],
            labelled("c"),
            "its next scheduling",
            {"a": 2, "b": 2, "c": 2},
        ),
        "dynamic weights wait for a rebalancing": (
            [BY_ROOM, *running(BY_ROOM, {"a": 3, "b": 3})],
            labelled("c"),
            "a WorkloadRebalancer",
            {"a": 2, "b": 2, "c": 2},
        ),
        "an earlier term waits for a rebalancing": (
            [BACKUP, *running(BACKUP, {"b": 1}, term="backup")],
            policy(clusterAffinities=[term("primary", "a"), term("backup", "b")]),
            "a WorkloadRebalancer",
            {"a": 1},
        ),
        "a Lazy edit waits for the object's": (
            [ON_A, *running(ON_A, {"a": 1})],
            policy(LAZY, clusterAffinity=named("b")),
            "its next edit",
            {"b": 1},
        ),
        "a new Lazy policy waits too": (
            [deployment(uid="a")],
            policy(LAZY, clusterAffinity=named("b")),
            "its next edit",
            {"b": 1},
        ),
    },
)
def test_what_moves_only_later(state, written, event, expected):
    planned = plan([*FLEET, *state], [written])
    assert (shares(planned), shares(planned, "later")) == ({}, {"web": expected})
    assert planned.effects[0].after.note == event


def test_drift_that_was_there_before_is_not_blamed_on_the_change():
    state = [labelled("a"), labelled("b", "dev"), EQUAL, *running(EQUAL, {"a": 2, "b": 2})]
    assert plan(state, [labelled("a", region="east")]).effects == ()


def rebalancer(*names):
    workloads = [WEB | {"namespace": "default", "name": name} for name in names]
    header = {"apiVersion": "apps.karmada.io/v1alpha1", "kind": "WorkloadRebalancer"}
    return header | {"metadata": {"name": "again"}, "spec": {"workloads": workloads}}


def test_a_workload_rebalancer_divides_afresh():
    state = [*FLEET, BY_ROOM, *running(BY_ROOM, {"a": 2})]
    assert shares(plan(state, [rebalancer("web")])) == {"web": {"a": 1, "b": 1}}


def test_aggregated_shrinks_in_the_order_of_the_binding():
    holder = policy(replicaScheduling=AGGREGATED)
    assert shares(plan([*FLEET, holder, *running(holder, {"b": 3, "a": 3})], [deployment(2)])) == {"web": {"b": 2}}


def preempting(kind="PropagationPolicy", priority=0):
    return policy({"preemption": "Always", "priority": priority}, kind, name="rival", clusterAffinity=named("b"))


def holding(kind="PropagationPolicy", priority=0):
    return policy({"priority": priority}, kind, clusterAffinity=named("a"))


CLUSTER_WIDE = "ClusterPropagationPolicy"


@table(
    "holder, stored, written, moves",
    {
        "a higher priority": (holding(), [], preempting(priority=1), True),
        "an equal priority": (holding(), [], preempting(), False),
        "from a cluster-wide policy": (holding(CLUSTER_WIDE, 9), [], preempting(), True),
        "by a cluster-wide policy": (holding(), [], preempting(CLUSTER_WIDE, 9), False),
        "the holder's priority is lowered": (holding(priority=5), [preempting(priority=1)], holding(), True),
    },
)
def test_preemption_needs_its_gate(holder, stored, written, moves):
    state = [*FLEET, holder, *stored, *running(holder, {"a": 1})]
    gated = engine_with(featureGates={"PropagationPolicyPreemption": True})
    assert shares(plan(state, [written], engine=gated)) == ({"web": {"b": 1}} if moves else {})
    assert shares(plan(state, [written])) == {}


SITE = override({"labelsOverrider": [{"operator": "add", "value": {"a": "b"}}]}, name="site")
URGENT = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "urgent"}}
NEEDS_SITE = {"dependentOverrides": ["site"]}
NEEDS_URGENT = {"schedulePriority": {"priorityClassSource": "KubePriorityClass", "priorityClassName": "urgent"}}


@table("spec, awaited", {"an override": (NEEDS_SITE, SITE), "a priority class": (NEEDS_URGENT, URGENT)})
def test_a_policy_waits_for_what_it_depends_on(spec, awaited):
    waiting, runner_up = policy(spec | {"priority": 1}, clusterAffinity=named("b")), policy(name="other")
    assert shares(plan([*FLEET, deployment(uid="a")], [waiting, runner_up])) == {}
    assert shares(plan([*FLEET, ON_A, *running(ON_A, {"a": 1})], [waiting])) == {}
    assert shares(plan([*FLEET, waiting, *running(ON_A, {"a": 1})], [awaited])) == {"web": {"b": 1}}


def test_a_missing_priority_class_is_harmless_without_its_gate():
    engine, document = engine_with(featureGates={"PriorityBasedScheduling": False}), policy(NEEDS_URGENT)
    decision = judge(document, [cluster(), deployment()], engine=engine)
    assert (decision.findings, decision.facts["assignment"]) == ((), {"a": 1})


@table(
    "tolerations, now, later",
    {
        "not tolerated": ([], {"web": {"b": 4}}, {}),
        "tolerated for a time": ([{"operator": "Exists", "tolerationSeconds": 60}], {}, {"web": {"b": 4}}),
        "tolerated": ([{"operator": "Exists"}], {}, {}),
    },
)
def test_a_no_execute_taint_evicts_only_with_the_gate_and_the_flag(tolerations, now, later):
    holder = policy(clusterAffinity=PROD, replicaScheduling={}, clusterTolerations=tolerations)
    state = [*FLEET, holder, *running(holder, {"a": 2, "b": 2})]
    drained = [labelled("a", taints=[{"key": "drain", "effect": "NoExecute"}])]
    planned = plan(state, drained, engine=engine_with(featureGates={"Failover": True}, noExecuteTaintEviction=True))
    assert (shares(planned), shares(planned, "later")) == (now, later)
    assert shares(plan(state, drained, engine=engine_with(featureGates={"Failover": True}))) == {}


def test_an_unknown_gate_is_an_error():
    with pytest.raises(Exception, match='did you mean "Failover"'):
        engine_with(featureGates={"failover": True})


def other_kind(api_version, kind, spec):
    return deployment() | {"apiVersion": api_version, "kind": kind, "spec": spec}


@table(
    "template, expected, certain",
    {
        "a Job by parallelism": (other_kind("batch/v1", "Job", {"parallelism": 4}), {"a": 2, "b": 2}, True),
        "a Job by completions": (
            other_kind("batch/v1", "Job", {"parallelism": 9, "completions": 2}),
            {"a": 1, "b": 1},
            True,
        ),
        "a DaemonSet goes whole": (other_kind("apps/v1", "DaemonSet", {}), {"a": None, "b": None}, True),
        "a custom kind may have replicas": (other_kind("example.com/v1", "Widget", {}), {"a": None, "b": None}, False),
    },
)
def test_replicas_of_other_kinds(template, expected, certain):
    members = fleet(a=9, b=9)
    for member in members:
        member["status"]["apiEnablements"].append({"groupVersion": "example.com/v1", "resources": [{"kind": "Widget"}]})
    selector = {key: template[key] for key in ("apiVersion", "kind")}
    planned = plan([*members, policy({"resourceSelectors": [selector]}, replicaScheduling={})], [template])
    assert (shares(planned), effect_as_json(planned.effects[0])["certain"]) == ({"web": expected}, certain)


def test_a_dependency_follows_its_workload():
    holder = policy({"propagateDeps": True}, clusterAffinity=named("a"))
    web = deployment(pod={"volumes": [{"configMap": {"name": "settings"}}]})
    state = [
        *FLEET,
        holder,
        *running(holder, {"a": 1}, web),
        config_map(uid="b"),
        attached(config_map(), web="a", api="c"),
    ]
    assert changes.moves(plan(state, [policy({"propagateDeps": True}, clusterAffinity=named("b"))])) == {
        "Deployment/default/web": (["a"], ["b"]),
        "ConfigMap/default/settings": (["a", "c"], ["b", "c"]),
    }


def test_a_new_dependency_follows_the_workload_that_was_waiting_for_it():
    holder = policy({"propagateDeps": True}, clusterAffinity=named("a"))
    web = deployment(pod={"volumes": [{"configMap": {"name": "settings"}}]})
    planned = plan([*FLEET, holder, *running(holder, {"a": 1}, web)], [config_map(), config_map("unused")])
    assert changes.moves(planned) == {"ConfigMap/default/settings": ([], ["a"])}


GUARDED = support.engine_with({"guard": {"clustersLost": 0}}, [FAMILY])


def guard_findings(state, written):
    judged = changes.batch_of(state, written, engine=GUARDED).judge()
    return [found.strip() for each in judged for found in findings(each.decision) if " change." in found]


def mounting(name):
    return deployment(pod={"volumes": [{"configMap": {"name": name}}]})


def with_dependencies(*names):
    return policy({"propagateDeps": True}, clusterAffinity=named(*names))


def followed(web):
    holder = with_dependencies("a")
    return [*FLEET, holder, *running(holder, {"a": 1}, web), config_map(uid="b"), attached(config_map(), web="a")]


@table("edits", {"as it is": [], "edited": [deployment(2)]})
def test_a_follower_that_only_its_binding_shows_goes_on_following(edits):
    planned = plan(followed(deployment()), [with_dependencies("a", "b"), *edits])
    assert changes.moves(planned)["ConfigMap/default/settings"] == (["a"], ["a", "b"])


DRIVERS = ("cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos")


@table(
    "volume",
    {
        "csi": {"csi": {"nodePublishSecretRef": {"name": "settings"}}},
        "azureFile": {"azureFile": {"secretName": "settings"}},
        **{driver: {driver: {"secretRef": {"name": "settings"}}} for driver in DRIVERS},
    },
)
def test_the_secret_of_a_volume_driver_follows(volume):
    holder = with_dependencies("a")
    state = [*FLEET, holder, *running(holder, {"a": 1}, deployment(pod={"volumes": [volume]}))]
    assert changes.moves(plan(state, [config_map() | {"kind": "Secret"}])) == {"Secret/default/settings": ([], ["a"])}


def test_the_guard_lets_a_workload_switch_to_another_dependency():
    state, written = followed(mounting("settings")), [config_map("next"), mounting("next")]
    (dropped,) = (effect for effect in plan(state, written).effects if effect.lost)
    assert (dropped.subject.name, [cause.kind for cause in dropped.causes]) == ("settings", ["Deployment"])
    assert guard_findings(state, written) == []


def test_the_guard_counts_a_dependency_that_a_running_workload_leaves_behind():
    assert "deny change.too-wide" in guard_findings(followed(mounting("settings")), [ON_A])


def test_the_guard_counts_what_a_follower_loses_by_its_own_policy():
    holder = policy(SETTINGS, clusterAffinity=named("a", "b"))
    stored = running(
        holder, {"a": 0, "b": 0}, config_map(), requiredBy=attached(config_map(), web="a")["spec"]["requiredBy"]
    )
    written = [policy(SETTINGS, clusterAffinity=named("a"))]
    assert guard_findings([*FLEET, holder, *stored], written) == ["deny change.too-wide"]


@table(
    "placement, on, is_edited, certain, amounts",
    {
        "divided": ({"replicaScheduling": {}}, "b", True, False, {"b": 1}),
        "spread": ({"spreadConstraints": [by("cluster", 1, 1)]}, "b", True, False, {"b": 1}),
        "duplicated": ({}, "b", True, True, {}),
        "no cluster passes": ({"replicaScheduling": {}}, "z", True, True, {}),
        "not edited": ({"replicaScheduling": {}}, "b", False, True, {"b": 1}),
    },
)
def test_an_edit_of_a_custom_kind_may_change_its_replicas(placement, on, is_edited, certain, amounts):
    members = fleet(a=9, b=9)
    for member in members:
        member["status"]["apiEnablements"].append({"groupVersion": "example.com/v1", "resources": [{"kind": "Widget"}]})
    selects = {"resourceSelectors": [{"apiVersion": "example.com/v1", "kind": "Widget"}]}
    old, new = (policy(selects, clusterAffinity=named(name), **placement) for name in ("a", on))
    small, large = (other_kind("example.com/v1", "Widget", {"size": size}) for size in (1, 9))
    state = [*members, old, *running(old, {"a": 1}, small, replicas=1)]
    (effect,) = plan(state, [new, large] if is_edited else [new]).effects
    assert (effect.after.certain, effect.after.amounts) == (certain, amounts)


@table(
    "written, certain",
    {
        "without the defaults": (deployment(requests={"cpu": "1"}), False),
        "with a quantity spelled otherwise": (deployment(requests={"cpu": "1000m"}), False),
        "with another value": (deployment(2), True),
        "with one more field": (deployment(labels={"team": "red"}), True),
        "an edited copy of the stored object": (deployment(uid="a", resourceVersion="1"), True),
    },
)
def test_a_manifest_that_may_be_no_edit_may_not_activate_a_lazy_policy(written, certain):
    stored, bound = running(ON_A, {"a": 1}, deployment(requests={"cpu": "1"}))
    stored["spec"]["revisionHistoryLimit"] = 10
    state, change = [*FLEET, ON_A, stored, bound], [policy(LAZY, clusterAffinity=named("b")), written]
    assert [effect.after.certain for effect in plan(state, change).effects] == [certain]
    assert guard_findings(state, change) == [f"{'deny' if certain else 'warn'} change.too-wide"]


def test_deleting_a_namespace_removes_what_runs_from_it():
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}}
    planned = plan([*FLEET, namespace, ON_A, *running(ON_A, {"a": 1})], delete=[namespace])
    assert changes.moves(planned) == {"Deployment/default/web": (["a"], [])}


def test_a_job_without_labels_is_selected_by_those_of_its_pods():
    selector = {"apiVersion": "batch/v1", "kind": "Job", "labelSelector": {"matchLabels": {"team": "red"}}}
    job = other_kind("batch/v1", "Job", {"template": {"metadata": {"labels": {"team": "red"}}}})
    holder = policy({"resourceSelectors": [selector]}, clusterAffinity=named("a"))
    assert shares(plan([*FLEET, holder], [job])) == {"web": {"a": 1}}


def test_selecting_a_frozen_object_again_makes_the_scheduler_look_at_it():
    def selecting(team):
        selector = {"apiVersion": "apps/v1", "kind": "Deployment", "labelSelector": {"matchLabels": {"team": team}}}
        return policy({"resourceSelectors": [selector]}, clusterAffinity=PROD)

    stored = running(selecting("red"), {"a": 1}, deployment(labels={"team": "blue"}))
    assert shares(plan([*FLEET, selecting("red"), *stored], [selecting("blue")])) == {"web": {"a": 1, "b": 1}}


def test_with_no_replicas_spread_still_prefers_the_larger_share():
    holder = policy(spreadConstraints=[by("cluster", 1, 1)], replicaScheduling=DYNAMIC)
    state = [*FLEET, holder, *running(holder, {"a": 1, "b": 3})]
    assert shares(plan(state, [deployment(0, pod={})])) == {"web": {"b": 0}}


def test_without_bindings_the_earlier_placement_is_predicted():
    state = [*FLEET, policy(clusterAffinity=PROD), deployment()]
    assert changes.moves(plan(state, [labelled("b", "dev")])) == {"Deployment/default/web": (["a", "b"], ["a"])}


@table(
    "state, written",
    {
        "a Cluster without a status": ([*FLEET, ON_A], cluster("new") | {"status": {}}),
        "a holder that is not in the state": ([*FLEET, *running(ON_A, {"a": 1})], deployment(2)),
        "bindings without any Cluster": ([ON_A, *running(ON_A, {"a": 1})], policy(clusterAffinity=named("a", "b"))),
        "another scheduler": ([*FLEET, deployment(uid="a")], policy({"schedulerName": "other"})),
    },
)
def test_what_cannot_be_predicted_is_not_called_no_change(state, written):
    planned = plan(state, [written])
    assert (planned.effects, planned.without_effect, len(planned.unpredicted)) == ((), (), 1)


TYPO = {"labelSelector": {"matchLabels": {"env": "porod"}}}
SETTINGS = {"resourceSelectors": [{"apiVersion": "v1", "kind": "ConfigMap", "labelSelector": {}}]}


@table("spec, template", {"a Deployment": ({}, None), "a kind that only its binding shows": (SETTINGS, config_map())})
def test_a_typo_that_empties_a_placement_warns_on_a_real_write(spec, template):
    old = policy(spec, clusterAffinity=PROD)
    state = [*FLEET, *running(old, {"a": 1, "b": 1}, template)]
    decision = admit(policy(spec, clusterAffinity=TYPO), state, old, details=())
    assert "warn change.loses-everything " in findings(decision)


def test_an_ordinary_update_is_not_predicted_without_a_guard():
    request = support.request_for(ON_B, ON_A, engine=ENGINE)
    (review,) = support.reviews_of(
        request, support.state_with([*FLEET, ON_A, *running(ON_A, {"a": 1})], ENGINE), ENGINE
    )
    assert not review.may_lose_everything()


def test_the_guard_counts_a_handover_after_a_deletion():
    engine = support.engine_with({"guard": {"clustersLost": 1}}, [FAMILY])
    holder, heir = policy(clusterAffinity=PROD), policy(name="heir", clusterAffinity=named("c"))
    state = [*FLEET, holder, *running(holder, {"a": 1, "b": 1})]
    assert not judge(holder, state, engine, delete=True).denied
    assert findings(judge(holder, [*state, heir], engine, delete=True)) == ["deny change.too-wide "]


def test_the_guard_holds_for_a_policy_with_more_objects_than_admission_can_predict():
    engine = support.engine_with({"guard": {"clustersLost": 1}}, [FAMILY])
    everything = {"resourceSelectors": [{"apiVersion": "apps/v1", "kind": "Deployment"}]}
    old = policy(everything, clusterAffinity=PROD)
    state = [each for i in range(2500) for each in running(old, {"a": 1, "b": 1}, deployment(name=f"d{i}"))]
    decision = admit(policy(everything, clusterAffinity=named("c")), [*FLEET, *state], old, engine, details=())
    assert decision.denied
    assert "change.too-wide" in dict(decision.unchecked)


def test_applying_an_unchanged_manifest_does_not_activate_a_lazy_policy():
    stored, bound = running(ON_A, {"a": 1})
    stored["metadata"]["labels"] = {"propagationpolicy.karmada.io/permanent-id": "1"}
    state = [*FLEET, policy(LAZY, clusterAffinity=named("b")), stored, bound]
    assert shares(plan(state, [deployment()])) == {}
    assert shares(plan(state, [deployment(annotations={"restart": "now"})])) == {"web": {"b": 1}}


def test_a_plan_says_when_a_selected_kind_is_only_partly_known():
    known = Stored(manifests=[Manifest(each, ENGINE) for each in FLEET], every_object=False)
    planned = planning.plan(Batch(ENGINE, [Manifest(policy(SETTINGS), ENGINE)], [], known, support.NOW))
    assert ["ConfigMap" in reason for reason in planned.unpredicted] == [True]


@table("annotation", {"not JSON": "{", "null": "null", "a list": "[1]", "wrong types": '{"clusterAffinity": 1}'})
def test_an_unreadable_applied_placement_means_scheduling_again(annotation):
    stored, bound = running(EQUAL, {"a": 4})
    bound["metadata"]["annotations"]["policy.karmada.io/applied-placement"] = annotation
    planned = plan([*FLEET, EQUAL, stored, bound], [deployment(4, annotations={"restart": "now"})])
    assert shares(planned) == {"web": {"a": 2, "b": 2}}


@table(
    "spec, state",
    {
        "another policy wins it": ({}, [policy({"priority": 1}, name="rival"), deployment(4)]),
        "it asks to preempt": ({"preemption": "Always"}, running(policy(name="rival"), {"a": 4})),
    },
)
def test_a_policy_has_facts_for_a_deployment_that_it_contests(spec, state):
    facts = judge(policy(spec, clusterAffinity=PROD, replicaScheduling={}), [*FLEET, *state]).facts
    assert facts["assignment"] == {"a": 2, "b": 2}
