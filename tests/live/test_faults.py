"""Two replicas of the chart, failing closed, under a steady stream of writes."""

import itertools
import threading
import time
from contextlib import contextmanager

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from tests.live.helpers import await_count, create, dry_run
from tests.live.release import NAMESPACE, Release
from tests.objects import HYPERNODES, broken_rack, node, rack, spine
from webhook.tls import issuing


class Writes(threading.Thread):
    """Writes whose right answers are known. `wrong` holds the others."""

    def __init__(self, plane, name):
        super().__init__(name=name)
        self.plane, self.wrong, self.done = plane, [], 0
        self.stopping, self.between_writes = threading.Event(), threading.Lock()

    def run(self):
        connection = self.plane.connect()
        for turn in itertools.takewhile(lambda _: not self.stopping.is_set(), itertools.count()):
            name = f"{self.name}-{turn}"
            for expected, *call in (
                (201, "POST", HYPERNODES, rack(name)),
                (200, "PATCH", f"{HYPERNODES}/{name}/status", {"status": {"nodeCount": 0}}),
                (403, "POST", HYPERNODES, broken_rack("broken")),
                (403, "POST", HYPERNODES, spine("second-parent", "a")),
                (200, "DELETE", f"{HYPERNODES}/{name}", None),
            ):
                with self.between_writes:
                    try:
                        reply = self.plane.request(*call, connection=connection)
                    except OSError as error:
                        self.wrong.append(error)
                        continue
                self.done += 1
                if reply.status != expected:
                    self.wrong.append(reply)
                time.sleep(0.01)
        connection.close()


@contextmanager
def steady_writes(plane):
    streams = [Writes(plane, f"stream{i}") for i in range(2)]
    for stream in streams:
        stream.start()

    def some_more():
        before = [stream.done for stream in streams]
        wait_for(lambda: all(stream.done > count + 25 for stream, count in zip(streams, before, strict=True)))

    try:
        some_more()
        yield streams
        some_more()
    finally:
        for stream in streams:
            stream.stopping.set()
            stream.join()
    assert [reply for stream in streams for reply in stream.wrong] == []


@pytest.fixture
def release(new_plane, tool):
    with new_plane() as plane, Release(tool("helm"), plane) as release:
        plane.install_crds(STAND_IN_CRDS)
        create(plane, node("a1", "a"), rack("a"), spine("top", "a"))
        release.install("--set=families.hypernode.failurePolicy=Fail")
        yield release


def start_two(release):
    """Both at once, so that they race for the Secret."""
    pods = [release.pod("--shutdown-delay=4"), release.pod("--shutdown-delay=4")]
    for pod in pods:
        release.put_in_service(pod)
    wait_for(lambda: dry_run(release.plane, broken_rack("probe")).status == 403)
    await_count(release.plane, "top", 1)
    return pods


def leaders(pods):
    return [pod for pod in pods if pod.metric("usher_leader")]


def test_a_rolling_restart(release):
    old = start_two(release)
    with steady_writes(release.plane):
        for pod in old:
            release.put_in_service(release.pod())
            pod.process.popen.terminate()
            # A Service learns of the end of a Pod only after the Pod does.
            time.sleep(1)
            release.service.backends.remove(pod.port)
            assert pod.process.popen.wait(60) == 0
    create(release.plane, node("a2", "a"))
    await_count(release.plane, "top", 2)


def test_a_rotation_of_the_ca_and_the_leaf(release):
    pods = start_two(release)
    first = release.secret()

    def all_serve_the_secret():
        return {(pod.cert_dir / "tls.crt").read_bytes() for pod in pods} == {release.secret()["tls.crt"]}

    assert all_serve_the_secret()
    assert release.bundles() == {first["ca.crt"]}
    with steady_writes(release.plane) as streams:

        def new_handshakes():
            with streams[0].between_writes, streams[1].between_writes:
                release.service.hang_up()
                time.sleep(0.2)
            time.sleep(0.3)
            return True

        release.plane.kubectl("delete", "secret", "usher-tls", "-n", NAMESPACE)
        wait_for(lambda: new_handshakes() and all(len(pod.logs("serving a certificate")) >= 3 for pod in pods))
        new_handshakes()
    second = release.secret()
    new_ca, old_ca = issuing.certificates_in(second["ca.crt"])
    assert issuing.pem(old_ca) == first["ca.crt"]
    assert issuing.is_signed_by(issuing.certificates_in(second["tls.crt"])[0], new_ca)
    assert all_serve_the_secret()
    assert release.bundles() == {second["ca.crt"]}


def test_killing_the_leader(release):
    pods = start_two(release)
    (leader,) = leaders(pods)
    with steady_writes(release.plane) as streams:
        # No server can answer a call that it holds at the instant of its death, so the kill falls between two.
        with streams[0].between_writes, streams[1].between_writes:
            leader.process.kill()
            release.service.backends.remove(leader.port)
            time.sleep(0.2)
        create(release.plane, node("a2", "a"))
        await_count(release.plane, "top", 2)
