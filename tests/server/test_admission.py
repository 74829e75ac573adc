"""The routes in process, on a toy family: bugs in policies, a cache that lags, and what is logged."""

import json

import pytest
from aiohttp import test_utils
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from policies.engine import Family, Policy, Ref, Rules
from policies.engine.request import FIELD_MANAGER
from sandbox.replica import admission_review
from tests.engine.toy import CART, CARTS, Cart, cart, shop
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


async def post(admission, document, route="/validate", **request):
    async with test_utils.TestClient(test_utils.RawTestServer(admission.handle)) as client:
        response = await client.post(route, json=admission_review(document, **request))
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


async def test_a_bug_in_a_mutation_is_a_500():
    rules = Rules()

    @rules.mutation("shop.buggy-default")
    def buggy(review):
        raise KeyError("bug")

    engine = engine_with(None, [Family(name="shop", policies=[Policy(kinds=[CART], view=Cart, rule_sets=[rules])])])
    assert await post(Admission(engine, state_with([], engine)), cart(), "/mutate") == (500, None)


@pytest.mark.parametrize(
    ("user", "manager", "allowed"),
    [
        pytest.param("usher", FIELD_MANAGER, True, id="usher's own restore"),
        pytest.param("tenant", FIELD_MANAGER, False, id="another user with its field manager"),
        pytest.param("usher", "kubectl", False, id="another tool with its account"),
    ],
)
async def test_only_ushers_own_restore_is_admitted_with_a_fault(user, manager, allowed):
    admission = Admission(ENGINE, state_with([], ENGINE))
    admission.own_user = "usher"
    _, response = await post(admission, cart("rotten"), userInfo={"username": user}, options={"fieldManager": manager})
    assert response["allowed"] == allowed


@pytest.mark.parametrize(
    ("config", "items", "lowered"),
    [
        pytest.param({"rules": {"*": "warn"}}, ["rotten"], 1, id="warn mode"),
        pytest.param({"exceptions": [{"rules": ["shop.*"], "reason": "sale"}]}, ["rotten"], 1, id="exception"),
        pytest.param({"rules": {"*": "warn"}}, ["fresh-fig"], 0, id="only ever a warning"),
    ],
)
async def test_a_lowered_denial_is_logged_with_its_user_and_counted(config, items, lowered):
    def counted():
        return REGISTRY.get_sample_value("usher_would_deny_total", {"rule": "shop.rotten"}) or 0

    engine, before = engine_with(config, [shop()]), counted()
    with capture_logs() as lines:
        _, response = await post(Admission(engine, state_with([], engine)), cart(*items))
    assert (response["allowed"], len(response["warnings"]), counted() - before) == (True, 1, lowered)
    logged = [(line["event"], line["user"], line["object"], line["rules"]) for line in lines]
    assert logged == [("would-deny", "admin", "mine", ("shop.rotten",))] * lowered


async def test_a_denial_shows_each_warning_once():
    _, response = await post(Admission(ENGINE, state_with([], ENGINE)), cart("rotten", "fresh-fig"))
    shown = "\n".join([response["status"]["message"], *response.get("warnings", ())])
    assert (shown.count("[shop.rotten]"), shown.count("[shop.missing]")) == (1, 1)


async def test_nulls_in_the_user_skip_no_rule():
    user = {"username": "admin", "groups": None, "extra": {"scopes": None, "kept": ["a"]}}
    status, response = await post(Admission(ENGINE, state_with([], ENGINE)), cart("rotten"), userInfo=user)
    assert (status, response["allowed"]) == (200, False)
