"""What usher costs behind a real API server."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from bench import fleets
from bench.harness import Bench, Load, ratios, report, resident_megabytes, reviews_to
from policies.builtin import FAMILIES
from policies.engine.engine import Engine
from policies.engine.views import Document
from sandbox import STAND_IN_CRDS
from sandbox.control_plane import ControlPlane
from sandbox.processes import wait_for
from webhook.cluster.resources import Resource

_KINDS = Engine(FAMILIES).kinds
_HEARTBEAT_SECONDS = 10


def control_plane(bench: Bench) -> ControlPlane:
    plane = bench.enter_context(ControlPlane(bench.folder))
    plane.install_crds(STAND_IN_CRDS)
    return plane


def path_of(document: Document, *, named: bool = True) -> str:
    group, _, version = document["apiVersion"].rpartition("/")
    kind = _KINDS[group, document["kind"]]
    return Resource(kind, version, "default" if kind.namespaced else "").path(
        document["metadata"]["name"] if named else ""
    )


def create_all(plane: ControlPlane, documents: Iterable[Document]) -> None:
    """With their status, which only a Node may bring along."""
    every = list(documents)

    def create(share: list[Document]) -> None:
        with closing(plane.connect()) as connection:
            for document in share:
                reply = plane.request("POST", path_of(document, named=False), document, connection)
                if reply.ok and "status" in document and document["kind"] != "Node":
                    reply = plane.request("PATCH", f"{path_of(document)}/status", document, connection)
                if not reply.ok:
                    raise RuntimeError(reply)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(create, (every[start::4] for start in range(4))))


@contextmanager
def patching(plane: ControlPlane, per_second: float, patch: Callable[[int], tuple[str, Document]]) -> Iterator[None]:
    """Send the patches in the background, as far as the API server keeps up."""
    stopping = threading.Event()

    def send() -> None:
        started = time.monotonic()
        with closing(plane.connect()) as connection:
            for turn in itertools.count(1):
                if stopping.wait(started + turn / per_second - time.monotonic()):
                    return
                plane.request("PATCH", *patch(turn), connection)

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send)
        try:
            yield
        finally:
            stopping.set()
            sending.result()


def placements(bench: Bench) -> None:
    """Placements over a fleet in which every cluster reports every 10 s"""
    plane = control_plane(bench)
    create_all(plane, [fleets.web_deployment(), fleets.PLACED_NAMESPACE])
    opa = Load(*bench.opa(), fleets.policy_review())
    costs = {}
    for family, cluster, review in (
        ("KubeFleet", fleets.member_cluster, fleets.placement_review()),
        ("Karmada", fleets.karmada_cluster, fleets.policy_review()),
    ):
        for had, size, most in ((0, 100, 3), (100, 1000, 5)):
            create_all(plane, map(cluster, range(had, size)))

            def heartbeat(
                turn: int, cluster: Callable[..., Document] = cluster, size: int = size
            ) -> tuple[str, Document]:
                document = cluster(turn % size, turn)
                return f"{path_of(document)}/status", {"status": document["status"]}

            usher = bench.usher("--kubeconfig", plane.kubeconfig, "--audit-interval=0")
            with patching(plane, size / _HEARTBEAT_SECONDS, heartbeat):
                name = f"{family}, {size:,} clusters"
                measured = bench.compare({name: reviews_to(usher, review), "OPA, stateless": opa})
            usher.process.kill()
            costs[size] = measured[name]
            report(f"{name}, against OPA", ratios(costs[size], measured["OPA, stateless"]), most=most)
        report(f"{family}, 1,000 clusters against 100", ratios(costs[1000], costs[100]), most=10)


def memory(bench: Bench) -> None:
    """Resident memory once synced, with 30 labels and 25 images a Node, and racks, spines and a root"""
    plane = control_plane(bench)
    # The target at 50,000 Nodes is half of the 14 s that version 0.1 took on two cores.
    for had, size, most, most_seconds in ((0, 5_000, 135, None), (5_000, 50_000, 300, 14 / 2)):
        plane.request("DELETE", path_of(fleets.leaf(""), named=False))
        create_all(plane, (fleets.node(number, with_status=True) for number in range(had, size)))
        create_all(plane, fleets.hypernodes(size))
        started = time.monotonic()
        usher = bench.usher("--kubeconfig", plane.kubeconfig)
        report(f"{size:,} Nodes: from start to ready", [time.monotonic() - started], "s", most=most_seconds)
        wait_for(lambda: usher.logs("audited"), "the first audit", 300)  # noqa: B023
        report(f"{size:,} Nodes: resident after the first audit", [resident_megabytes(usher.process)], "MB", most=most)
        usher.process.kill()
