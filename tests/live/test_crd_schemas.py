"""`check --crds` against the API server that it stands in for."""

import copy
import json

import pytest

from sandbox.processes import wait_for
from tests.custom.schema_cases import CASES, REPAIRS, WIDGETS, widget
from tests.custom.support import schema_engine
from tests.support import documents_in, judge
from webhook.cli.inputs.extensions import load_crds

ENGINE = schema_engine(*documents_in(WIDGETS))
GADGETS = "/apis/example.com/v1/namespaces/default/gadgets"
STRICT_DRY_RUN = "?dryRun=All&fieldValidation=Strict"


@pytest.fixture(scope="module")
def server(bare_plane):
    bare_plane.install_crds(WIDGETS)
    return bare_plane


def write(server, case):
    widgets = f"/apis/{case.object['apiVersion']}/namespaces/default/widgets"
    if case.old is None:
        return server.request("POST", widgets + STRICT_DRY_RUN, case.object)
    stored = server.request("POST", widgets, case.old)
    assert stored.ok, stored
    try:
        changed = case.object | {"metadata": stored.json["metadata"]}
        return server.request("PUT", f"{widgets}/one{STRICT_DRY_RUN}", changed)
    finally:
        server.request("DELETE", f"{widgets}/one")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_same_verdict_and_same_defaults(server, case):
    reply = write(server, case)
    assert reply.status in (200, 201, 400, 404, 422), reply
    assert judge(case.object, old=case.old, engine=ENGINE).denied != reply.ok, reply
    if reply.ok and "template" not in case.object["spec"]:
        assert load_crds([WIDGETS]).with_defaults(case.object)["spec"] == reply.json["spec"]


@pytest.fixture(scope="module")
def faulty(server):
    """The names of faulty objects of another kind, which were stored before its CRD got the schema of a Widget."""
    [definition] = documents_in(WIDGETS)
    definition["metadata"]["name"] = "gadgets.example.com"
    definition["spec"]["names"] = {"kind": "Gadget", "plural": "gadgets"}
    lax = copy.deepcopy(definition)
    lax["spec"]["versions"][1]["schema"]["openAPIV3Schema"] = {
        "type": "object",
        "x-kubernetes-preserve-unknown-fields": True,
    }

    def create(name, document, query=""):
        return server.request("POST", GADGETS + query, document | {"kind": "Gadget", "metadata": {"name": name}})

    server.kubectl("apply", "--server-side", "-f", "-", stdin=json.dumps(lax))
    wait_for(lambda: server.request("GET", GADGETS).ok, "the CRD to be served")
    names = {title: f"faulty-{i}" for i, title in enumerate(REPAIRS)}
    assert all(create(name, REPAIRS[title][0]).ok for title, name in names.items())
    server.kubectl("apply", "--server-side", "-f", "-", stdin=json.dumps(definition))
    wait_for(lambda: not create("probe", widget(mode="Slow"), "?dryRun=All").ok, "the schema to take effect")
    return names


@pytest.mark.parametrize("title", REPAIRS)
def test_which_partial_repairs_the_api_server_refuses(server, faulty, title):
    _, new, refused = REPAIRS[title]
    path = f"{GADGETS}/{faulty[title]}"
    reply = server.request("PUT", path + STRICT_DRY_RUN, server.request("GET", path).json | {"spec": new["spec"]})
    assert reply.status == (422 if refused else 200), reply
