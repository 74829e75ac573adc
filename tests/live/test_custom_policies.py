"""Users' policies against the API server's own evaluation of the same documents, and through the webhook."""

import json
from contextlib import contextmanager

import pytest

from policies.custom.admission.manifests import as_admitted
from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica, admission_review, usher
from tests.custom.function_cases import SWEEPS, sweep_results, sweep_validation
from tests.custom.manifest_cases import MANIFESTS
from tests.custom.policy_cases import (
    API_VERSION,
    CASES,
    NAMESPACES,
    PARAMETERS,
    PROD,
    binding,
    config_map,
    limited,
    namespace,
    policy,
    rule,
)
from tests.custom.support import decide, judge_policy_case, policy_engine
from tests.live.relay import Relay

CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"


@contextmanager
def stored(plane, collection, document):
    reply = plane.request("POST", collection, document)
    assert reply.ok, reply
    try:
        yield
    finally:
        plane.request("DELETE", f"{collection}/{document['metadata']['name']}")


def labelled(document, name):
    """The object, marked so that only the binding of this name selects it."""
    metadata = document["metadata"]
    return document | {"metadata": metadata | {"labels": metadata.get("labels", {}) | {"case": name}}}


def enforce(plane, name, document, param_ref=None):
    selecting = {"objectSelector": {"matchLabels": {"case": name}}}
    for collection, body in (
        ("validatingadmissionpolicies", document | {"metadata": {"name": name}}),
        ("validatingadmissionpolicybindings", binding("Deny", name=name, matchResources=selecting, paramRef=param_ref)),
    ):
        reply = plane.request("POST", f"/apis/{API_VERSION}/{collection}", body)
        assert reply.ok, reply.text


@pytest.fixture(scope="module")
def enforced(bare_plane):
    """For each case, the name of its policy on the API server."""
    names = {title: f"case-{i}" for i, title in enumerate(CASES)}
    bare_plane.kubectl("create", "-f", "-", stdin="".join(map(json.dumps, [*NAMESPACES[1:], *PARAMETERS])))
    for title, name in names.items():
        enforce(bare_plane, name, CASES[title].policy, CASES[title].param_ref)
    for i, title in enumerate(SWEEPS):
        names[f"sweep {title}"] = f"sweep-{i}"
        enforce(bare_plane, f"sweep-{i}", policy(sweep_validation(title)))
    # Policies take effect in the order of their creation, so once this one does, all do.
    enforce(bare_plane, "last", policy("false"))
    probe = labelled(config_map(), "last")
    wait_for(lambda: not bare_plane.request("POST", f"{CONFIG_MAPS}?dryRun=All", probe).ok, "policies to take effect")
    return names


def write(plane, case, name):
    document = labelled(case.object, name)
    if not (case.old or case.delete):
        namespace = document["metadata"].get("namespace")
        collection = f"/api/v1/namespaces/{namespace}/configmaps" if namespace else "/api/v1/namespaces"
        return plane.request("POST", f"{collection}?dryRun=All", document)
    path = f"{CONFIG_MAPS}/{document['metadata']['name']}"
    if case.delete:
        with stored(plane, CONFIG_MAPS, case.object):
            assert plane.request("PUT", path, document).ok
            reply = plane.request("DELETE", f"{path}?dryRun=All")
            assert plane.request("PUT", path, case.object).ok
            return reply
    # The old object has no mark, so that the policy does not keep it from being stored.
    with stored(plane, CONFIG_MAPS, case.old):
        return plane.request("PUT", f"{path}?dryRun=All", document)


@pytest.mark.parametrize("title", CASES)
def test_same_verdict_as_the_api_server(bare_plane, enforced, title):
    case = CASES[title]
    reply = write(bare_plane, case, enforced[title])
    decision = judge_policy_case(case)
    assert decision.denied != reply.ok, reply
    if decision.denied:
        assert f"ValidatingAdmissionPolicy '{enforced[title]}'" in reply.json["message"]
        assert case.message in reply.json["message"]


@pytest.mark.parametrize("title", SWEEPS)
def test_same_results_as_the_api_server(bare_plane, enforced, title):
    reply = bare_plane.request("POST", f"{CONFIG_MAPS}?dryRun=All", labelled(config_map(), enforced[f"sweep {title}"]))
    [finding] = decide(policy_engine(policy(sweep_validation(title))), config_map()).findings
    assert sweep_results(title, finding.message) == sweep_results(title, reply.json["message"])


@pytest.mark.parametrize("title", MANIFESTS)
def test_a_manifest_gets_the_defaults_of_the_api_server(bare_plane, title):
    collection, manifest = MANIFESTS[title]
    bare_plane.request("POST", "/api/v1/namespaces/default/serviceaccounts", {"metadata": {"name": "default"}})
    reply = bare_plane.request("POST", f"{collection}?dryRun=All", manifest)
    assert reply.ok, reply
    ours = as_admitted(manifest, manifest["apiVersion"].rpartition("/")[0])
    assert part_of(reply.json, like=ours, manifest=manifest) == ours


def part_of(value, like, manifest):
    """Leave out the fields that only the API server fills in."""
    if isinstance(value, list):
        return [part_of(*items) for items in zip(value, like, manifest, strict=True)]
    if not isinstance(value, dict):
        return value
    written = manifest or {}
    return {key: part_of(value[key], like.get(key, {}), written.get(key)) for key in value if key in like | written}


def test_a_policy_brings_its_kind_to_the_webhook(bare_plane, tmp_path):
    path = tmp_path / "policy.json"
    check = {"expression": "object.type != 'Opaque'", "messageExpression": "request.userInfo.username + ' may not'"}
    path.write_text(json.dumps(policy(check, name="typed-secrets", rules=[rule("secrets", "CREATE")])))

    def create(secret_type):
        secret = {"metadata": {"name": "a"}, "type": secret_type}
        return bare_plane.request("POST", "/api/v1/namespaces/default/secrets?dryRun=All", secret)

    with Replica(bare_plane.folder, "--kubeconfig", bare_plane.kubeconfig, "--policy", path) as replica:
        replica.register(bare_plane, "--policy", path)
        assert "admin may not [policy.typed-secrets]" in create("Opaque").json["message"]
        assert create("example.com/token").ok


def test_check_reads_parameters_and_namespaces_from_the_cluster(bare_plane, enforced, tmp_path):
    documents = [limited(match=PROD), binding("Deny", paramRef={"name": "loose"})]
    (tmp_path / "policy.json").write_text("".join(map(json.dumps, documents)))
    (tmp_path / "object.json").write_text(json.dumps(config_map(namespace="shop", a="1")))
    options = ["--policy", tmp_path / "policy.json", "--cluster", "--kubeconfig", bare_plane.kubeconfig]
    done = usher("check", tmp_path / "object.json", *options)
    assert (done.returncode, "policy.test" in done.stdout) == (1, True), done


def test_a_reloaded_policy_reads_namespaces_and_annotates_the_audit_log(new_plane, tmp_path):
    audit = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "Metadata", "verbs": ["create"]}]}
    (tmp_path / "audit.json").write_text(json.dumps(audit))
    log, path, rules = tmp_path / "audit.log", tmp_path / "policy.json", [rule("secrets", "CREATE")]
    path.write_text(json.dumps(policy("true", rules=rules)))
    annotation = {"key": "stage", "valueExpression": "string(namespaceObject.metadata.labels.stage)"}
    with (
        new_plane(f"--audit-policy-file={tmp_path / 'audit.json'}", f"--audit-log-path={log}") as plane,
        Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--policy", path) as replica,
    ):

        def is_refused_in(name, stage):
            plane.request("POST", "/api/v1/namespaces", namespace(name, {"stage": stage}))
            reply = plane.request("POST", f"/api/v1/namespaces/{name}/secrets?dryRun=All", {"metadata": {"name": "a"}})
            return "[policy.test]" in reply.text

        replica.register(plane, "--policy", path)
        path.write_text(json.dumps(policy("false", rules=rules, match=PROD, auditAnnotations=[annotation])))
        wait_for(lambda: is_refused_in("shop", "prod"), "the reloaded policy to deny")
        assert [is_refused_in(f"new-{stage}", stage) for stage in ("prod", "test")] == [True, False]
        wait_for(lambda: '/test.stage":"prod"' in log.read_text(), "the annotation to be logged")


def test_a_denial_on_a_fact_is_confirmed_by_a_live_read(new_plane, tmp_path):
    path = tmp_path / "policy.json"
    path.write_text(json.dumps(policy("facts.nodeCount >= 1", rules=[rule("hypernodes", group="topology.volcano.sh")])))
    member = {"type": "Node", "selector": {"exactMatch": {"name": "late"}}}
    rack = {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": "rack"}}
    review = admission_review(rack | {"spec": {"tier": 1, "members": [member]}})
    with new_plane() as plane, Relay(plane.port) as relay:
        plane.install_crds(STAND_IN_CRDS)
        kubeconfig = plane.write_kubeconfig("relayed", plane.token, relay.port)
        with Replica(plane.folder, "--kubeconfig", kubeconfig, "--policy", path) as replica:
            assert not replica.post("/validate", review).json["response"]["allowed"]
            # The watch of Nodes loses this event and hangs, while new connections work again.
            relay.flowing.clear()
            assert plane.request("POST", "/api/v1/nodes", {"metadata": {"name": "late"}}).ok
            wait_for(lambda: relay.swallowed, "the event to be lost")
            relay.flowing.set()
            answer = replica.post("/validate", review).json["response"]
    # A stale cache would have lowered the denial to a warning instead.
    assert (answer["allowed"], "policy.test" in json.dumps(answer)) == (True, False), answer
