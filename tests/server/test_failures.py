"""What the route answers when a policy has a bug, or the cache is behind the cluster."""

import json

import pytest
from aiohttp import test_utils

from policies.engine import Ref
from sandbox.replica import admission_review
from tests.engine.toy import CART, CARTS, cart, shop
from tests.support import engine_with, state_with
from webhook.server.admission import Admission

ENGINE = engine_with(None, [shop()])
OTHER = Ref(CART, ("", "other"))


class LiveReads:
    """Stands for a cache whose API server holds `objects`; one that is not among them cannot be read."""

    def __init__(self, objects):
        self.objects = {ref: document and json.dumps(document).encode() for ref, document in objects.items()}

    def notice(self, kind):
        pass

    async def read_live(self, refs):
        return {ref: self.objects[ref] for ref in refs if ref in self.objects}


async def post(admission, document):
    async with test_utils.TestClient(test_utils.RawTestServer(admission.handle)) as client:
        response = await client.post("/validate", json=admission_review(document))
        return response.status, (await response.json())["response"] if response.ok else None


async def test_a_bug_is_a_500_unless_another_rule_denies():
    admission = Admission(ENGINE, state_with([], ENGINE))
    assert await post(admission, cart("bug")) == (500, None)
    status, response = await post(admission, cart("bug", "rotten"))
    assert (status, response["allowed"]) == (200, False)


@pytest.mark.parametrize(
    ("live", "allowed", "warnings"),
    [({OTHER: cart("apple")}, False, 0), ({OTHER: cart("pear")}, True, 0), ({OTHER: None}, True, 0), ({}, True, 1)],
    ids=["unchanged", "changed", "deleted", "unreadable"],
)
async def test_a_denial_holds_only_if_its_object_does_when_read_live(live, allowed, warnings):
    state = state_with([cart("apple", name="other")], ENGINE)
    admission = Admission(ENGINE, state)
    admission.cache = LiveReads(live)
    _, response = await post(admission, cart("apple"))
    assert (response["allowed"], len(response.get("warnings", ()))) == (allowed, warnings)
    assert dict(state.rows(CARTS)) == {OTHER.key: ("apple",)}
