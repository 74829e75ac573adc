import asyncio
import json
from itertools import pairwise

import pytest

from tests.cluster.stub import StubApi, StubCluster, synced_cache
from tests.karpenter.builders import aks, class_ref, pool, reference
from tests.support import ENGINE
from webhook.controllers.restore import Restorer

pytestmark = pytest.mark.looptime

CLASSES = "aksnodeclasses"


@pytest.fixture
def cluster():
    return StubCluster(ENGINE.kinds.values())


async def restorer_for(start, cluster):
    cache = await synced_cache(start, StubApi(cluster))
    return cache, Restorer(StubApi(cluster), cache, lambda: ENGINE.config)


async def restoring(start, cluster):
    cache, restorer = await restorer_for(start, cluster)
    start(restorer.run())
    await asyncio.sleep(1)
    return cache


async def test_a_class_in_use_comes_back_later_each_time(start, cluster):
    cluster.put(aks(osDiskSizeGB=300), pool())
    await restoring(start, cluster)
    for _ in range(80):
        if cluster.get(CLASSES, "gpu"):
            assert cluster.get(CLASSES, "gpu")["spec"] == {"osDiskSizeGB": 300}
            cluster.delete(aks())
        await asyncio.sleep(1)
    times = [call.time for call in cluster.made("create", CLASSES)]
    assert [round(later - earlier) for earlier, later in pairwise(times)] == [10, 20, 40]
    assert len(cluster.made("create", "events")) == 4


async def test_a_class_that_goes_with_its_pool_stays_gone(start, cluster):
    cluster.put(aks(), pool())
    await restoring(start, cluster)
    cluster.delete(aks())
    await asyncio.sleep(0.5)
    cluster.delete(pool())
    await asyncio.sleep(30)
    assert cluster.made("create", CLASSES) == []


async def test_a_what_if_does_not_reach_the_controller(start, cluster):
    """At the end of the block, the proposed class looks like one that was deleted while in use."""
    cluster.put(pool(reference(name="proposed")))
    cache = await restoring(start, cluster)
    with cache.state.assuming({class_ref("proposed"): json.dumps(aks("proposed")).encode()}):
        pass
    await asyncio.sleep(30)
    assert cluster.made("create", CLASSES) == []


async def test_a_new_leader_restores_what_went_in_between_but_not_what_was_free_to_go(start, cluster):
    cluster.put(aks("free"), aks("used"), pool(reference(name="used")))
    _, follower = await restorer_for(start, cluster)
    for step in (lambda: cluster.delete(aks("free")), lambda: cluster.put(pool(reference(name="free"), name="late"))):
        step()
        await asyncio.sleep(1)
    cluster.delete(aks("used"))
    await asyncio.sleep(15)
    start(follower.run())
    await asyncio.sleep(5)
    assert [name for plural, _, name in cluster.objects if plural == CLASSES] == ["used"]


async def test_nothing_is_restored_until_its_users_can_be_read(start, cluster):
    cluster.put(aks(), pool())
    await restoring(start, cluster)
    cluster.refusals["list", "nodepools"] = 500
    cluster.delete(aks())
    await asyncio.sleep(20)
    assert cluster.get(CLASSES, "gpu") is None
    cluster.refusals.clear()
    await asyncio.sleep(6)
    assert cluster.get(CLASSES, "gpu")
