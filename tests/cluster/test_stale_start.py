"""The first list comes from the API server's watch cache, which may lag behind what is stored."""

import asyncio

import msgspec
import pytest

from policies.engine import Ref
from policies.engine.manifest import Manifest
from policies.karpenter.kinds import NODE_POOL
from tests.cluster.stub import StubApi, StubCluster, synced_cache
from tests.karpenter.builders import aks, pool
from tests.objects import node, rack
from tests.support import ENGINE, NOW, ROOT
from webhook.cli.inputs.cases import read_cases, run_case
from webhook.controllers.node_count import NodeCounts
from webhook.controllers.restore import Restorer


@pytest.fixture
def cluster():
    return StubCluster(ENGINE.kinds.values())


@pytest.mark.parametrize("file", sorted((ROOT / "tests" / "cases").glob("*.yaml")), ids=lambda file: file.stem)
def test_a_denial_that_needs_the_cache_holds_only_once_it_is_confirmed(file):
    def denials(request, state):
        findings = ENGINE.validate(request, state, confirmed=(), details=()).findings
        return {finding.rule for finding in findings if finding.severity == "deny"}

    unconfirmed = {}
    for case, _ in read_cases([file]):
        if case.state and case.expect.verdict == "deny":
            request = msgspec.structs.replace(run_case(case, ENGINE, NOW).request, origin="admission")
            cached = ENGINE.new_state(watched_only=True)
            for document in case.state:
                Manifest(document, ENGINE).store(cached)
            cached.complete.update(cached.tables)
            unconfirmed[case.name] = denials(request, cached) - denials(request, ENGINE.new_state(watched_only=True))
    assert {name: rules for name, rules in unconfirmed.items() if rules} == {}


@pytest.mark.looptime
async def test_a_live_read_does_not_use_the_watch_cache(start, cluster):
    cluster.put(pool())
    with cluster.lagging():
        cluster.delete(pool())
        cache = await synced_cache(start, StubApi(cluster))
        ref = Ref(NODE_POOL, ("", pool()["metadata"]["name"]))
        assert ref.key in cache.state.keys(ref.kind)
        assert await cache.read_live([ref]) == {ref: None}


@pytest.mark.looptime
async def test_a_class_is_not_restored_for_a_pool_that_only_the_first_list_still_holds(start, cluster):
    cluster.put(aks(), pool())
    with cluster.lagging():
        cluster.delete(aks())
        cluster.delete(pool())
        cache = await synced_cache(start, StubApi(cluster))
        start(Restorer(StubApi(cluster), cache, lambda: ENGINE.config).run())
        await asyncio.sleep(10)
    await asyncio.sleep(30)
    assert cluster.made("create", "aksnodeclasses") == []


@pytest.mark.looptime
async def test_a_count_from_a_stale_first_list_is_corrected_by_the_watch(start, cluster):
    cluster.put(node("a1", "a"), rack("a"))
    with cluster.lagging():
        cluster.put(node("a2", "a"))
        cache = await synced_cache(start, StubApi(cluster))
        start(NodeCounts(StubApi(cluster), cache.state, lambda: True).run())
        await asyncio.sleep(10)
    await asyncio.sleep(1)
    assert cluster.get("hypernodes", "a")["status"] == {"nodeCount": 2}
