import asyncio
import json

import pytest
from prometheus_client import REGISTRY

from policies.engine import Ref
from policies.engine.request import FIELD_MANAGER
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from tests.cluster.stub import STALE_AFTER, StubApi, StubCluster, synced_cache
from tests.objects import node, rack, spine
from webhook.controllers.node_count import NodeCounts

pytestmark = pytest.mark.looptime


@pytest.fixture
def cluster():
    cluster = StubCluster([NODE, HYPERNODE])
    cluster.put(node("a1", "a"), node("a2", "a"), rack("a"), spine("top", "a"))
    return cluster


async def counting(start, cluster, api=None, is_wanted=lambda: True):
    cache = await synced_cache(start, api or StubApi(cluster))
    start(NodeCounts(StubApi(cluster), cache.state, is_wanted).run())
    await asyncio.sleep(1)
    return cache


def count_of(cluster, name):
    return cluster.get("hypernodes", name).get("status", {}).get("nodeCount")


def with_count(document, count):
    return document | {"status": {"nodeCount": count}}


def contested():
    return REGISTRY.get_sample_value("usher_node_counts_contested")


async def fight(cluster, seconds):
    """As Volcano's controller does while the mutator is not called."""
    for _ in range(seconds * 2):
        if count_of(cluster, "a") != 7:
            cluster.put(with_count(rack("a"), 7))
        await asyncio.sleep(0.5)


async def test_counts_follow_nodes_with_one_write_for_each_change(start, cluster):
    await counting(start, cluster)
    assert (count_of(cluster, "a"), count_of(cluster, "top")) == (2, 2)
    cluster.put(node("a2", "elsewhere"), node("b1", "elsewhere"))
    await asyncio.sleep(60)
    assert (count_of(cluster, "a"), count_of(cluster, "top")) == (1, 1)
    assert len(cluster.made("patch", "hypernodes")) == 4


async def test_a_what_if_does_not_reach_the_controller(start, cluster, logs):
    cache = await counting(start, cluster)
    writes = cluster.made("patch", "hypernodes")
    what_if = {
        Ref(HYPERNODE, ("", "a")): json.dumps(with_count(rack("a"), 9)).encode(),
        Ref(HYPERNODE, ("", "proposed")): json.dumps(rack("proposed", "a")).encode(),
        Ref(NODE, ("", "a1")): None,
    }
    for _ in range(5):
        with cache.state.assuming(what_if):
            pass
        await asyncio.sleep(1)
    assert (cluster.made("patch", "hypernodes"), logs("another writer"), contested()) == (writes, [], 0)


async def test_it_backs_off_from_a_fight(start, cluster, logs):
    await counting(start, cluster)
    await fight(cluster, 70)
    assert len(cluster.made("patch", "hypernodes")) < 10
    assert (contested(), logs("another writer")[0]["name"]) == (1, "a")


async def test_the_back_off_ends_once_the_mutator_is_called_again(start, cluster):
    await counting(start, cluster)
    await fight(cluster, 70)
    assert count_of(cluster, "a") == 7
    cluster.mutate = lambda stored, query: stored if query["fieldManager"] == FIELD_MANAGER else with_count(stored, 2)
    await asyncio.sleep(4)
    assert (count_of(cluster, "a"), contested()) == (2, 0)


async def test_a_refused_write_is_tried_again(start, cluster):
    cluster.refusals["patch", "hypernodes"] = 500
    await counting(start, cluster)
    await asyncio.sleep(10)
    cluster.refusals.clear()
    await asyncio.sleep(3)
    assert count_of(cluster, "top") == 2


async def test_nothing_is_written_while_the_mutation_is_off_or_the_cache_is_stale(start, cluster):
    api, wanted = StubApi(cluster), []
    await counting(start, cluster, api, lambda: bool(wanted))
    api.connected.clear()
    await asyncio.sleep(STALE_AFTER + 1)
    wanted.append(True)
    await asyncio.sleep(10)
    assert count_of(cluster, "top") is None
    api.connected.set()
    await asyncio.sleep(STALE_AFTER)
    assert count_of(cluster, "top") == 2
