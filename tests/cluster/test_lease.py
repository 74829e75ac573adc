import asyncio

import pytest

from tests.cluster.stub import StubApi, StubCluster
from webhook.cluster.api import CALL_SECONDS
from webhook.cluster.lease import DURATION_SECONDS, LEASE, Election
from webhook.cluster.pacing import now
from webhook.server.tasks import BackgroundTasks

pytestmark = pytest.mark.looptime


class Candidate:
    def __init__(self, start, cluster):
        self.api = StubApi(cluster)
        self.election = Election(self.api, "default", "usher")
        self.began = self.ended = None
        self.task = start(self.election.run(self._lead))

    async def _lead(self):
        self.began = now()
        try:
            await asyncio.Future()
        finally:
            self.ended = now()


@pytest.fixture
def cluster():
    return StubCluster([LEASE])


async def leader_and_follower(start, cluster):
    first = Candidate(start, cluster)
    await asyncio.sleep(1)
    second = Candidate(start, cluster)
    await asyncio.sleep(4 * DURATION_SECONDS)
    assert (first.election.is_leader(), first.ended, second.began) == (True, None, None)
    return first, second


async def test_a_leader_that_is_cut_off_stops_before_another_starts(start, cluster):
    first, second = await leader_and_follower(start, cluster)
    first.api.connected.clear()
    await asyncio.sleep(DURATION_SECONDS + 5)
    assert (first.election.is_leader(), second.election.is_leader()) == (False, True)
    assert second.began - first.ended >= CALL_SECONDS


async def test_a_lease_that_is_handed_back_is_taken_at_once(start, cluster):
    first, second = await leader_and_follower(start, cluster)
    first.task.cancel()
    await asyncio.sleep(2.1)
    assert second.election.is_leader()


async def test_the_lease_is_handed_back_also_in_the_middle_of_a_renewal(start, cluster):
    leader = Candidate(start, cluster)
    leader.api.latency = 0.2
    while not cluster.made("update", "leases"):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    leader.task.cancel()
    await asyncio.sleep(1)
    assert cluster.get("leases", "usher", "default")["spec"]["holderIdentity"] == ""


async def test_a_shutdown_right_after_resigning_lets_the_lease_be_handed_back(cluster):
    tasks = BackgroundTasks(on_failure=pytest.fail)
    leader = Candidate(tasks.start, cluster)
    await asyncio.sleep(1)
    leader.api.latency = 0.2
    leader.task.cancel()
    await asyncio.sleep(0.1)
    await tasks.end()
    assert cluster.get("leases", "usher", "default")["spec"]["holderIdentity"] == ""


async def test_a_follower_that_stops_leaves_the_lease_alone(start, cluster):
    _, second = await leader_and_follower(start, cluster)
    second.task.cancel()
    await asyncio.sleep(0.1)
    assert cluster.get("leases", "usher", "default")["spec"]["holderIdentity"]


async def test_a_deleted_lease_does_not_give_two_leaders(start, cluster):
    first, second = await leader_and_follower(start, cluster)
    del cluster.objects["leases", "default", "usher"]
    for _ in range(100):
        await asyncio.sleep(0.3)
        assert first.election.is_leader() + second.election.is_leader() == 1
