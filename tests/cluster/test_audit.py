import asyncio
import time

import pytest
from prometheus_client import REGISTRY

from tests.cluster.stub import StubApi, StubCluster, synced_cache
from tests.engine.toy import CART, FRUIT, cart, shop
from tests.support import engine_with
from webhook.controllers.audit import Audit
from webhook.controllers.reports import CLUSTER_POLICY_REPORT, POLICY_REPORT

pytestmark = pytest.mark.looptime

INTERVAL = 10


@pytest.fixture
def cluster():
    cluster = StubCluster([CART, FRUIT, POLICY_REPORT, CLUSTER_POLICY_REPORT])
    cluster.put(cart("rotten", name="bad"), cart("fresh-fig", name="doubtful"), cart("apple", name="good"))
    return cluster


async def auditing(start, cluster, config=None):
    engine, api = engine_with(config, [shop()]), StubApi(cluster)
    start(Audit(api, await synced_cache(start, api, engine), lambda: engine, INTERVAL, ()).run())
    await asyncio.sleep(1)


def report(cluster):
    return cluster.get("clusterpolicyreports", "usher")


async def test_each_result_has_a_severity_and_a_time(start, cluster):
    before = int(time.time())
    await auditing(start, cluster)
    results = report(cluster)["results"]
    assert [(result["policy"], result["result"], result["severity"]) for result in results] == [
        ("shop.rotten", "fail", "high"),
        ("shop.missing", "warn", "low"),
    ]
    assert all(before <= result["timestamp"]["seconds"] <= time.time() for result in results)


async def test_an_outage_does_not_look_like_a_clean_cluster(start, cluster):
    await auditing(start, cluster)
    cluster.refusals["list", "carts"] = 500
    await asyncio.sleep(INTERVAL)
    assert report(cluster)["summary"] == {"pass": 1, "fail": 1, "warn": 1}
    assert REGISTRY.get_sample_value("usher_audit_unreadable_kinds") == 1


async def test_an_expired_exception_is_reported_and_ignored(start, cluster, logs):
    exceptions = [
        {"rules": ["shop.rotten"], "mode": "off", "until": "2020-01-01", "reason": "old stock"},
        {"rules": ["shop.missing"], "mode": "off", "until": "2999-01-01", "reason": "on order"},
    ]
    await auditing(start, cluster, {"exceptions": exceptions})
    assert [line["reason"] for line in logs("has expired")] == ["old stock"]
    assert REGISTRY.get_sample_value("usher_audit_expired_exceptions") == 1
    assert [result["policy"] for result in report(cluster)["results"]] == ["shop.rotten"]
