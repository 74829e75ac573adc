"""Users' policies against the API server's own evaluation of the same documents, and through the webhook."""

import json
from contextlib import contextmanager

import pytest

from sandbox.processes import wait_for
from sandbox.replica import Replica
from tests.custom.function_cases import SWEEPS, sweep_results, sweep_validation
from tests.custom.policy_cases import API_VERSION, CASES, NAMESPACES, PARAMETERS, binding, config_map, policy, rule
from tests.custom.support import decide, judge_policy_case, policy_engine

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
