"""`usher snapshot`, and `--state` with and without one."""

import json
import re

import pytest

from policies.engine.batch import Batch, Stored, judge_stored
from policies.engine.manifest import Manifest
from policies.engine.phrasing import effect_as_json
from policies.engine.planning import plan
from tests.changes import ABOUT, plan_of, recorded
from tests.cli.shelves import shelf
from tests.support import ENGINE, NOW, ROOT
from webhook.cli.inputs.cases import read_cases
from webhook.cli.inputs.reading import documents_in
from webhook.cli.inputs.state import KnownState
from webhook.cli.snapshots.document import write_snapshot
from webhook.cli.snapshots.pruning import Pruner

SECRET = "hunter2"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
PRUNER = Pruner(ENGINE, NOW)


def node(number):
    """A GPU Node as feature discovery and a kubelet leave it."""
    labels = {f"feature.node.kubernetes.io/cpu-cpuid.FEATURE{i}": "true" for i in range(80)}
    labels |= {"kubernetes.io/hostname": f"gpu-{number}", "example.com/rack": f"r{number // 8}"}
    metadata = {"name": f"gpu-{number}", "uid": "0" * 36, "labels": labels, "annotations": {"a": "b" * 500}}
    resources = {"cpu": "96", "memory": "1132060Mi", "nvidia.com/gpu": "8", "pods": "110"}
    status = {
        "allocatable": resources,
        "capacity": resources,
        "conditions": [{"type": kind, "status": "True", "message": "m" * 80} for kind in ("Ready", "MemoryPressure")],
        "images": [{"names": ["registry.example.com/image@sha256:" + "0" * 64]}] * 50,
    }
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata | {"managedFields": [{}] * 9}, "status": status}


def rack(name, label):
    members = [{"type": "Node", "selector": {"labelMatch": {"matchLabels": label}}}]
    document = {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": name}}
    return document | {"spec": {"tier": 1, "members": members}}


def deployment(name, image, *arguments, **variables):
    env = [{"name": key, "value": value} for key, value in variables.items()]
    container = {"name": name, "image": image, "args": list(arguments), "env": env}
    template = {"metadata": {"annotations": {"vault": SECRET}}, "spec": {"containers": [container]}}
    metadata = {"name": name, "namespace": "default"}
    document = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": {"template": template}}
    copies = {LAST_APPLIED: json.dumps(document), "kapp.k14s.io/original": json.dumps(document), "note": SECRET}
    return document | {"metadata": metadata | {"annotations": copies}}


@pytest.fixture
def snapshot(usher, write):
    def snapshot(*documents, options=()):
        done = usher("snapshot", "--state", write("dump.json", "".join(map(json.dumps, documents))), *options)
        assert done.exit_code == 0, done.stderr
        write("snapshot.json", done.stdout)
        return done.stdout

    return snapshot


def test_a_node_takes_less_than_a_kilobyte_and_keeps_every_label(snapshot, results, write):
    assert len(snapshot(*map(node, range(64)))) < 64 * 1000
    selectors = {"example.com/rack": "r1"}, {"feature.node.kubernetes.io/cpu-cpuid.FEATURE7": "true"}
    selectors += ({"kubernetes.io/hostname": "gpu-3"},)
    for selector, count in zip(selectors, (8, 64, 1), strict=True):
        [result] = results("check", write("in.yaml", rack("a", selector)), "--state", "snapshot.json")
        assert result["facts"]["nodeCount"] == count


def test_secrets_and_unrelated_values_stay_out(snapshot, results):
    text = snapshot(
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"key": SECRET}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"key": SECRET}},
        deployment("web", "example.com/web:1", f"--password={SECRET}", PASSWORD=SECRET),
        deployment(
            "workspace",
            "mcr.microsoft.com/aks/kaito/workspace:0.8.0",
            "--feature-gates=$(GATES)",
            GATES="vLLM=false",
            CLOUD_PROVIDER="azure",
            AZURE_CLIENT_SECRET=SECRET,
        ),
    )
    assert SECRET not in text
    [whole], [pruned] = (results("audit", "--state", file) for file in ("dump.json", "snapshot.json"))
    assert '"azure"' in text
    assert "vLLM" not in pruned["facts"]["enabled"]
    assert (pruned["facts"], pruned["verdict"]) == (whole["facts"], whole["verdict"])


def test_an_object_that_a_policy_names_keeps_its_labels_and_nothing_else(snapshot):
    selectors = [{"apiVersion": "v1", "kind": kind, "name": "web"} for kind in ("ConfigMap", "Secret")]
    policy = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": {"name": "web"}}
    metadata = {"name": "web", "labels": {"team": "red"}, "annotations": {"note": SECRET}}
    named = [
        {"apiVersion": "v1", "kind": each["kind"], "metadata": metadata, "data": {"a": SECRET}} for each in selectors
    ]
    text = snapshot(policy | {"spec": {"resourceSelectors": selectors}}, *named)
    labels = {each["kind"]: each["metadata"].get("labels") for each in json.loads(text)["objects"]}
    assert (labels, SECRET in text) == ({"ConfigMap": {"team": "red"}, "PropagationPolicy": None}, False)


def test_a_new_table_is_covered_by_its_view(snapshot):
    [kept] = json.loads(snapshot(shelf("a", "x", colour="red", wood=7)))["objects"]
    assert kept["spec"] == {"books": ["x"], "wood": 7}


def test_the_same_cluster_gives_the_same_bytes(snapshot):
    nodes = list(map(node, range(16)))
    assert snapshot(*nodes) == snapshot(*reversed(nodes))


def test_a_kind_that_is_not_covered_is_not_checked(snapshot, results, write):
    snapshot(shelf("b", "w"), options=["--config", write("usher.yaml", {"families": {"shelf": {"enabled": False}}})])
    [result] = results("check", write("in.yaml", shelf("a", "x", standsOn="b")), "--state", "snapshot.json")
    assert (result["findings"], [each["rule"] for each in result["unchecked"]]) == ([], ["shelf.floating"])


def test_a_covered_kind_without_objects_has_none(snapshot, usher, write):
    snapshot(node(1))
    done = usher("check", write("in.yaml", shelf("a", "x", standsOn="b")), "--state", "snapshot.json")
    assert ("shelf.floating" in done.stdout, done.stderr) == (True, "")


def test_manifests_beside_a_snapshot_replace_its_objects(snapshot, findings, write):
    snapshot(shelf("b", "x"))
    arguments = "check", write("in.yaml", shelf("a", "x")), "--state", "snapshot.json"
    assert findings(*arguments) == {"a": [("deny", "shelf.taken")]}
    assert findings(*arguments, "--state", write("more.yaml", shelf("b", "w"))) == {"a": []}


DAMAGE = {
    "later format": ({"formatVersion": 2}, "format version"),
    "no format": ({"formatVersion": None}, "format version"),
    "wrong type": ({"covers": "nodes"}, "not a valid snapshot"),
    "not a manifest": ({"objects": [{"kind": "Node"}]}, "not a valid snapshot"),
    "missing label set": ({"labelSets": []}, "not a valid snapshot"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_snapshot_that_cannot_be_read_is_an_error(snapshot, usher, write, name):
    edit, said = DAMAGE[name]
    write("snapshot.json", json.dumps(json.loads(snapshot(node(1), node(2))) | edit))
    done = usher("audit", "--state", "snapshot.json")
    assert (done.exit_code, said in done.stderr) == (2, True)


def named(api_version, kind, **spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "main"}, "spec": spec}


def node_class(**spec):
    return named("karpenter.k8s.aws/v1", "EC2NodeClass", **spec)


RUN = named(
    "placement.kubernetes-fleet.io/v1", "ClusterStagedUpdateRun", placementName="web", stagedRolloutStrategyName="slow"
)
PROPAGATION = named(
    "policy.karmada.io/v1alpha1",
    "ClusterPropagationPolicy",
    resourceSelectors=[{"apiVersion": "apps/v1", "kind": "Deployment"}],
    placement={"clusterAffinity": {"clusterNames": ["east"]}},
)


@pytest.mark.parametrize(
    ("written", "options", "stored", "lacking"),
    [
        pytest.param(node_class(), ["--delete"], [], "NodePool", id="a class is deleted"),
        pytest.param(node_class(role="b"), [], [node_class(role="a")], "NodeClaim", id="a class is edited"),
        pytest.param(RUN, [], [], "MemberCluster", id="a staged run starts"),
        pytest.param(PROPAGATION, [], [], "Cluster", id="a policy names a cluster"),
    ],
)
def test_a_plain_state_that_lacks_a_kind_which_matters_gets_a_note(usher, write, written, options, stored, lacking):
    done = usher("check", *options, write("in.yaml", written), "--state", write("state.yaml", node(1), *stored))
    [said] = [line for line in done.stderr.splitlines() if "--state holds no" in line]
    assert lacking in re.findall(r"\w+", said)


def through_a_snapshot(documents):
    objects = PRUNER.objects(Manifest(document, ENGINE) for document in documents)
    known = KnownState(ENGINE)
    known.add_files(documents_in("snapshot", write_snapshot(ENGINE, ENGINE.kinds.values(), objects).decode()), None)
    return known


def outcome(planned):
    assert not planned.crashes
    effects = [effect_as_json(effect) for effect in planned.effects]
    return effects, [(each.manifest.identity, each.new, each.resolved) for each in planned.dependents]


def planned_against(known, case):
    written, base = ([Manifest(document, ENGINE) for document in case.get(key, ())] for key in ("apply", "delete"))
    deleted = [each for each in base if each.identity not in {other.identity for other in written}]
    known.manifests = {each.identity: each for each in base} | known.manifests
    return plan(Batch(ENGINE, written, deleted, known.stored(), NOW, base=base))


@pytest.mark.parametrize("name", ABOUT)
def test_recorded_changes_have_the_same_effects_as_on_the_whole_state(name):
    # Two of each type of change.
    sample = {(case["change"], number % 2): case for number, case in enumerate(recorded(name))}
    # In these a new policy selects a ConfigMap that has no binding yet.
    unbound = [case for case in recorded(name) if case["id"] in ("k107", "k127")]
    for case in (*sample.values(), *unbound):
        whole = plan_of(case["state"], case.get("apply", ()), case.get("delete", ()))
        known = through_a_snapshot(case["state"])
        assert outcome(planned_against(known, case)) == outcome(whole), case["id"]


@pytest.mark.parametrize("file", sorted((ROOT / "tests" / "cases").glob("*.yaml")), ids=lambda file: file.stem)
def test_the_objects_of_the_cases_get_the_same_audit_or_are_not_checked(file):
    for case, _ in read_cases([file]):
        whole = {each.identity: each for each in (Manifest(each, ENGINE) for each in (*case.state, case.object))}
        whole_state = Stored(manifests=whole.values(), every_object=True)
        pruned = through_a_snapshot(each.document for each in whole.values()).stored()
        expected = audited(whole_state)
        for identity, decision in audited(pruned).items():
            # A rule that needs whole objects, or those of any kind, says so instead.
            unchecked = {rule for rule, _ in decision.unchecked}
            whole_decision = expected.pop(identity)
            if "karmada.dependency-not-propagated" in unchecked:
                unchecked.add("karmada.dependency-elsewhere")
            checked = [
                each for each in whole_decision.findings if each.rule not in unchecked or each in decision.findings
            ]
            assert (list(decision.findings), decision.facts) == (checked, whole_decision.facts), case.name
        assert not expected, case.name


def audited(stored):
    """An object with a generated name is not stored without one."""
    named = [each for each in stored.manifests if each.key[1] and each.kind in ENGINE.judged_kinds]
    results = judge_stored(ENGINE, named, stored.state(ENGINE), NOW)
    return {each.manifest.identity: each.decision for each in results if each.decision.judged}


def test_a_snapshot_that_is_cut_short_is_an_error_in_a_folder_too(usher, write):
    write("state/prod.json", write_snapshot(ENGINE, [], [])[:100])
    assert usher("audit", "--state", "state").exit_code == 2


def test_a_note_warns_that_user_data_is_kept(usher, write):
    node_class = {"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "a"}}
    dump = write("dump.yaml", node_class | {"spec": {"userData": "echo"}})
    assert "the userData of 1 object" in usher("snapshot", "--state", dump).stderr


def test_a_workload_keeps_the_replicas_that_were_last_applied():
    workload = deployment("web", "web:1", TOKEN=SECRET)
    workload["metadata"]["annotations"] = {LAST_APPLIED: json.dumps(workload)}
    workload["spec"]["replicas"] = 5
    [kept] = PRUNER.objects([Manifest(workload, ENGINE)])
    assert "replicas" not in json.loads(kept["metadata"]["annotations"][LAST_APPLIED])["spec"]
    assert SECRET not in json.dumps(kept)
