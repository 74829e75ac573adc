import time

import pytest

from sandbox.processes import wait_for
from tests.live.helpers import await_count, create, dry_run
from tests.objects import HYPERNODES, NODES, node, rack, spine

# No schema matters here.
pytestmark = pytest.mark.parametrize("plane", ["stand-in"], indirect=True)


def write_count(plane, name, count):
    """As Volcano's controller does: a whole update of the status, where the stored count is not its own."""
    stored = plane.request("GET", f"{HYPERNODES}/{name}").json
    if stored.get("status", {}).get("nodeCount") != count:
        return plane.request(
            "PUT", f"{HYPERNODES}/{name}/status?fieldManager=volcano", stored | {"status": {"nodeCount": count}}
        )
    return None


def test_counts_follow_nodes_and_hypernodes(plane, webhook):
    create(plane, node("a1", "a"), node("a2", "a"), node("b1", "b"), rack("a"), spine("top", "a", "b"))
    await_count(plane, "top", 2)
    create(plane, rack("b"))
    await_count(plane, "top", 3)
    plane.request("PATCH", f"{NODES}/a2", {"metadata": {"labels": {"rack": "b"}}})
    await_count(plane, "b", 2)
    plane.request("DELETE", f"{NODES}/a1")
    await_count(plane, "a", 0)
    await_count(plane, "top", 2)


def test_a_second_writer_comes_to_rest(plane, webhook):
    create(plane, node("c1", "c"), node("c2", "c"), rack("c"), spine("over-c", "c"))
    await_count(plane, "over-c", 2)
    version = plane.request("GET", f"{HYPERNODES}/over-c").json["metadata"]["resourceVersion"]
    for _ in range(5):
        # The times in managedFields are whole seconds, and must not count as a change either.
        time.sleep(0.3)
        stored = write_count(plane, "over-c", 1).json
        # The same version means no event, and without an event Volcano does not write again.
        assert (stored["status"]["nodeCount"], stored["metadata"]["resourceVersion"]) == (2, version)
    assert webhook.metric("usher_node_counts_contested") == 0


def test_a_dry_run_leaves_nothing_behind(plane, webhook):
    create(plane, node("d1", "d"), rack("d"))
    await_count(plane, "d", 1)
    for name in ("first", "second"):
        reply = dry_run(plane, spine(name, "d"))
        assert (reply.status, "preview: 1 Node" in reply.warnings[0]) == (201, True)
    assert plane.request("GET", f"{HYPERNODES}/first").status == 404


def test_the_back_off_from_a_fight_ends_when_the_mutator_is_back(plane, webhook):
    create(plane, node("e1", "e"), rack("e"))
    await_count(plane, "e", 1)
    plane.kubectl("delete", "mutatingwebhookconfiguration", "usher")
    try:
        wait_for(lambda: (write_count(plane, "e", 7), webhook.metric("usher_node_counts_contested"))[1])
    finally:
        webhook.register(plane)
    wait_for(lambda: webhook.logs("is called again"))
    await_count(plane, "e", 1)
