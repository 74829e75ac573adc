"""An edit of the configuration or the policies that changes what has to be watched."""

import asyncio

import pytest

from policies.engine import Family, Object, Settings, Table
from tests.cluster.stub import StubApi, StubCluster, synced_cache
from tests.engine.toy import CART, CARTS, FRUIT, shop
from tests.support import engine_with
from webhook.server.admission import Admission
from webhook.server.reloading import Reloader

pytestmark = pytest.mark.looptime


class Stock(Settings):
    counted: bool = False


COUNTED_FRUITS = Table(FRUIT, Object, lambda _: True, watched=lambda config: config.settings(Stock).counted)
SHOP = Family(name="shop", policies=shop().policies, tables=[CARTS, COUNTED_FRUITS], settings=Stock)


def shop_with(**section):
    return engine_with({"families": {"shop": section}}, [SHOP])


async def after_reload(start, logs, running, edited):
    cluster = StubCluster([CART, FRUIT])
    cluster.put({"kind": "Fruit", "metadata": {"name": "apple"}})
    cache = await synced_cache(start, StubApi(cluster), running)
    admission = Admission(running, cache.state)
    admission.cache = cache
    fingerprints = iter(["as started"])
    start(Reloader(lambda: next(fingerprints, "edited"), lambda: edited).follow(admission))
    # The files are read in a thread, which takes real time.
    while not logs("configuration and policies"):  # noqa: ASYNC110
        await asyncio.sleep(1)
    await asyncio.sleep(3)
    return admission


async def test_a_policy_that_needs_a_new_kind_gets_its_watch(start, logs):
    fruits = Table(FRUIT, Object, lambda _: True, optional=True)
    edited = engine_with(None, [SHOP, Family(name="policy", policies=(), tables=[fruits])])
    admission = await after_reload(start, logs, shop_with(), edited)
    assert (admission.engine, admission.state.knows(fruits)) == (edited, True)
    assert list(admission.state.rows(fruits)) == [("", "apple")]


@pytest.mark.parametrize(
    ("running", "edited", "is_taken"),
    [
        pytest.param({}, {"counted": True}, False, id="a setting that needs a watch"),
        pytest.param({"counted": True}, {}, True, id="a watch that is no longer needed"),
        pytest.param({}, {"enabled": False}, False, id="a family turned off"),
    ],
)
async def test_what_the_cache_cannot_follow_takes_a_restart(start, logs, running, edited, is_taken):
    engine = shop_with(**edited)
    admission = await after_reload(start, logs, shop_with(**running), engine)
    assert (admission.engine is engine) == is_taken
    assert ["takes a restart" in line["reason"] for line in logs("keeping the last good")] == [True] * (not is_taken)
