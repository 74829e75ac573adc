"""After each way in which a watch can go wrong, the cache is true again, and meanwhile it says that it is not."""

import asyncio
import json
import time

import pytest

from policies.engine import Family, Index, Kind, Object, Ref, Settings, Table
from policies.kube.deployments import DEPLOYMENT
from tests.cluster.stub import STALE_AFTER, StubApi, StubCluster, synced_cache
from tests.engine.toy import CART, CARTS, FRUIT, FRUITS, cart, shop
from tests.support import engine_with, request_for
from webhook.cluster.cache import Cache

pytestmark = pytest.mark.looptime

SHOP = engine_with(None, [shop()])
SHELF = Kind("shop.example", "Shelf", "shelves", ("v1",))


def fruit(name):
    return {"apiVersion": "shop.example/v1", "kind": "Fruit", "metadata": {"name": name}}


def watching(*tables, config=None, **family):
    policies = shop().policies
    return engine_with(config, [Family(name="shop", policies=policies, tables=[CARTS, *tables], **family)])


def fruits(**options):
    return Table(FRUIT, Object, lambda _: True, **options)


def names(cache, table=FRUITS):
    return sorted(name for _, name in cache.state.rows(table))


@pytest.fixture
def cluster():
    cluster = StubCluster([CART, FRUIT, SHELF, DEPLOYMENT])
    cluster.put(fruit("apple"), fruit("pear"))
    return cluster


async def test_rows_follow_a_list_of_several_pages_and_then_events(start, cluster):
    cluster.put(*(fruit(f"plum-{i}") for i in range(2500)))
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    assert len(names(cache)) == 2502
    cluster.delete(fruit("apple"))
    cluster.put(fruit("fig"))
    await asyncio.sleep(1)
    assert names(cache)[:2] == ["fig", "pear"]


async def test_a_quiet_watch_stays_current(start, cluster):
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    await asyncio.sleep(3 * STALE_AFTER)
    assert cache.state.is_current(FRUIT)
    assert len(cluster.made("list", "fruits")) == 1


@pytest.mark.parametrize("compacted", [False, True], ids=["resumed", "listed again"])
async def test_a_silent_watch_goes_stale_and_recovers(start, cluster, compacted):
    api = StubApi(cluster)
    cache = await synced_cache(start, api, SHOP)
    api.connected.clear()
    cluster.delete(fruit("apple"))
    cluster.put(fruit("fig"))
    if compacted:
        cluster.compact()
    await asyncio.sleep(STALE_AFTER + 1)
    assert (cache.state.is_current(FRUIT), cache.synced.is_set()) == (False, True)
    api.connected.set()
    await asyncio.sleep(STALE_AFTER)
    assert (cache.state.is_current(FRUIT), names(cache)) == (True, ["fig", "pear"])
    # Only the first list may come from the API server's own cache.
    from_cache = ["resourceVersion" in call.query for call in cluster.made("list", "fruits")]
    assert from_cache == ([True, False] if compacted else [True])


async def test_a_kind_that_comes_late_and_goes_again(start, cluster):
    cluster.kinds.remove(FRUIT)
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    assert (cache.state.is_complete(FRUIT), names(cache)) == (True, [])
    cluster.kinds.append(FRUIT)
    cache.notice(FRUIT)
    assert not cache.state.is_complete(FRUIT)
    await asyncio.sleep(3)
    assert (cache.state.is_complete(FRUIT), names(cache)) == (True, ["apple", "pear"])
    cluster.kinds.remove(FRUIT)
    await asyncio.sleep(STALE_AFTER)
    assert (cache.state.is_current(FRUIT), names(cache)) == (True, [])


async def test_a_missing_permission_keeps_the_replica_unready(start, cluster, logs):
    cluster.refusals["list", "fruits"] = 403
    cache = Cache(StubApi(cluster), SHOP.new_state(watched_only=True), STALE_AFTER)
    start(cache.run())
    await asyncio.sleep(2 * STALE_AFTER)
    assert (cache.synced.is_set(), cache.awaited()) == (False, [FRUIT])
    assert "fruits" in logs("missing permission")[0]["reason"]
    cluster.refusals.clear()
    await asyncio.wait_for(cache.synced.wait(), 31)


@pytest.mark.parametrize("verbs", [("list", "watch"), ("watch",)], ids=["nothing allowed", "only the audit's list"])
async def test_without_the_permission_for_an_optional_kind_its_rules_go_unchecked(start, cluster, logs, verbs):
    table = fruits(optional=True)
    engine = watching(table)
    cluster.refusals = {(verb, "fruits"): 403 for verb in verbs}
    cache = await synced_cache(start, StubApi(cluster), engine)
    for _ in range(100):
        await asyncio.sleep(1)
        assert (cache.state.is_complete(FRUIT), names(cache, table)) == (False, [])
    decision = engine.validate(request_for(cart("fresh-fig"), engine=engine), cache.state)
    assert (decision.findings, [rule for rule, _ in decision.unchecked]) == ((), ["shop.missing"])
    assert [line["resource"] for line in logs("missing permission")] == ["fruits.shop.example"]
    assert len(cluster.made("list", "fruits")) <= 1

    cluster.refusals.clear()
    await asyncio.sleep(31)
    assert (cache.state.is_current(FRUIT), names(cache, table)) == (True, ["apple", "pear"])


async def test_a_kind_whose_server_is_down_does_not_keep_the_rest_out_of_service(start, cluster):
    cluster.refusals["list", "fruits"] = 503
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    assert (cache.state.is_complete(CART), cache.state.is_complete(FRUIT)) == (True, False)


class Stock(Settings):
    counted: bool = False


@pytest.mark.parametrize(
    ("watched", "counted", "is_watched"),
    [
        pytest.param(False, True, False, id="never"),
        pytest.param(lambda config: config.settings(Stock).counted, False, False, id="setting off"),
        pytest.param(lambda config: config.settings(Stock).counted, True, True, id="setting on"),
    ],
)
async def test_only_what_the_server_needs_is_watched(start, cluster, watched, counted, is_watched):
    engine = watching(fruits(watched=watched), config={"families": {"shop": {"counted": counted}}}, settings=Stock)
    cache = await synced_cache(start, StubApi(cluster), engine)
    assert bool(cluster.made("list", "fruits")) == cache.state.is_complete(FRUIT) == is_watched


async def test_a_table_that_joins_a_running_watch_is_incomplete_until_it_is_filled(start, cluster):
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    late = fruits()
    cache.add(late)
    for _ in range(60):
        assert names(cache, late) == ["apple", "pear"] or not cache.state.knows(late)
        await asyncio.sleep(0.05)
    assert cache.state.knows(late)


async def test_a_namespace_list_narrows_the_watch_of_deployments(start, cluster):
    table = Table(DEPLOYMENT, Object, lambda _: True)
    cluster.put(*({"kind": "Deployment", "metadata": {"name": name, "namespace": name}} for name in ("a", "b", "c")))
    cache = await synced_cache(start, StubApi(cluster), watching(table), deployment_namespaces=["a", "c"])
    assert names(cache, table) == ["a", "c"]


async def test_a_live_read_sees_what_the_watch_has_not_brought(start, cluster):
    cache = await synced_cache(start, StubApi(cluster), SHOP)
    # Behind the back of the watch.
    del cluster.objects["fruits", "", "apple"]
    cluster.objects["fruits", "", "fig"] = fruit("fig")
    apple, fig, pear = (Ref(FRUIT, ("", name)) for name in ("apple", "fig", "pear"))
    live = await cache.read_live([apple, fig])
    assert (live[apple], json.loads(bytes(live[fig]))) == (None, fruit("fig"))
    every = await cache.read_live([Ref.every(FRUIT)])
    assert {ref: text is not None for ref, text in every.items()} == {
        Ref.every(FRUIT): False,
        apple: False,
        fig: True,
        pear: True,
    }
    cluster.refusals["list", "fruits"] = 500
    assert await cache.read_live([apple, Ref.every(FRUIT)]) == {}


async def test_an_object_that_a_table_cannot_digest_stops_no_other(start, cluster, logs):
    table = Table(FRUIT, Object, lambda fruit: {"pear": True}[fruit.metadata.name])
    cache = await synced_cache(start, StubApi(cluster), watching(table))
    assert (names(cache, table), logs("cannot cache")[0]["object"]) == (["pear"], "Fruit apple")


async def test_loading_and_unloading_let_other_tasks_run(start, cluster, monkeypatch):
    """Each row takes a second here, so another task must get a turn between any two."""
    rows_handled, turns_at = [], set()
    monkeypatch.setattr(time, "monotonic", lambda: len(rows_handled))

    class Slow(Index):
        def __init__(self, state):
            state.follow(FRUITS, lambda *_: rows_handled.append(start(note_turn())))

    async def note_turn():
        turns_at.add(len(rows_handled))

    cluster.put(*(fruit(f"plum-{i}") for i in range(8)))
    await synced_cache(start, StubApi(cluster), watching(FRUITS, indexes=[Slow]))
    cluster.put(*(fruit(f"fig-{i}") for i in range(10)))
    await asyncio.sleep(1)
    cluster.kinds.remove(FRUIT)
    await asyncio.sleep(STALE_AFTER)
    assert turns_at == set(range(1, 41))


async def test_work_that_an_index_puts_off_gets_done(start, cluster):
    class Deferring(Index):
        pending = 50

        def catch_up(self):
            self.pending -= self.state.defers_work and self.pending > 0
            return self.pending > 0

    cache = await synced_cache(start, StubApi(cluster), watching(indexes=[Deferring]))
    await asyncio.sleep(0.5)
    assert cache.state.index(Deferring).pending == 0
