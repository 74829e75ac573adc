"""`check --crds` against the API server that it stands in for."""

import pytest

from tests.custom.schema_cases import CASES, WIDGETS
from tests.custom.support import schema_engine
from tests.support import documents_in, judge
from webhook.cli.inputs.extensions import load_crds

ENGINE = schema_engine(*documents_in(WIDGETS))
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
