"""`make demo`: usher behind a real API server, seen through kubectl."""

import argparse
import os
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

import yaml

from sandbox import ROOT, STAND_IN_CRDS
from sandbox.control_plane import ControlPlane
from sandbox.processes import defer_interrupts, wait_for
from sandbox.replica import Replica, admission_review
from sandbox.replica import usher as run_usher
from sandbox.tools import MissingToolsError

EXAMPLES = Path("examples/demo")
GUARD, SMALLER_SPINE = Path("examples/guard/usher.yaml"), Path("examples/guard/spine.yaml")
# A heading, a manifest, and whether usher should admit it.
DRY_RUNS = (
    ("A gate conflict is refused", "gate-conflict.yaml", False),
    ("An invalid selector is refused", "invalid-selector.yaml", False),
    ("A property expression with two values is refused", "multi-value-property.yaml", False),
    ("A valid rack is admitted, with a preview", "rack.yaml", True),
)


def with_api_server(plane: ControlPlane, crds: Path) -> None:
    plane.install_crds(crds)
    plane.kubectl("apply", "-f", EXAMPLES / "cluster.yaml")
    # A create drops the status.
    member = yaml.safe_load((EXAMPLES / "cluster.yaml").read_text())["items"][-1]
    plane.request("PATCH", f"/apis/{member['apiVersion']}/memberclusters/{member['metadata']['name']}/status", member)
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--config", GUARD) as usher:
        usher.register(plane, "--config", GUARD)
        print("usher is registered. The cluster has five Nodes in two racks.")
        for heading, file, admitted in DRY_RUNS:
            print(f"\n# {heading}")
            _expect(admitted, _kubectl(plane, "apply", "--dry-run=server", "-f", EXAMPLES / file), file)

        print("\n# Each HyperNode counts the Nodes under it")
        for file in ("rack.yaml", "spine.yaml"):
            _kubectl(plane, "apply", "-f", EXAMPLES / file)
        _show_counts(plane, {"rack-a": 2, "rack-b": 3, "spine": 5})

        print("\n# The counts follow a new Node")
        _kubectl(plane, "apply", "-f", EXAMPLES / "new-node.yaml")
        _show_counts(plane, {"rack-a": 3, "rack-b": 3, "spine": 6})

        _plan(["--cluster"], [f"--kubeconfig={plane.kubeconfig}"])

        print(f"\n# The guard in {GUARD} refuses a valid write that takes too many Nodes away")
        _expect(False, _kubectl(plane, "replace", "-f", SMALLER_SPINE), SMALLER_SPINE.name)


def without_api_server(folder: Path) -> None:
    with Replica(folder, "--state", EXAMPLES / "cluster.yaml") as usher:
        for heading, file, admitted in DRY_RUNS:
            print(f"\n# {heading}\nPOST /validate with {EXAMPLES / file}")
            review = admission_review(yaml.safe_load((EXAMPLES / file).read_text()), dryRun=True)
            response = usher.post("/validate", review).json["response"]
            outcome = "admitted" if response["allowed"] else f"denied: {response['status']['message']}"
            _output("\n".join([*(f"Warning: {warning}" for warning in response.get("warnings", ())), outcome]))
            _expect(admitted, response["allowed"], file)
    _plan([f"--state={EXAMPLES / file}" for file in ("cluster.yaml", "rack.yaml", "spine.yaml")])


def _plan(state: Sequence[str], unshown: Sequence[str] = ()) -> None:
    arguments = ["plan", *state, "--label", "node/gpu-a1", "example.com/rack=c"]
    print("\n# What would relabelling a Node do?\n$ usher", *arguments)
    done = run_usher(*arguments, *unshown)
    if done.returncode:
        raise RuntimeError(done.stderr)
    _output(done.stdout)


def _kubectl(plane: ControlPlane, *arguments: object) -> bool:
    print("$ kubectl", *arguments)
    done = plane.kubectl(*arguments, check=False)
    _output(done.stderr + done.stdout)
    return done.returncode == 0


def _show_counts(plane: ControlPlane, expected: dict[str, int]) -> None:
    def are_written() -> bool:
        items = plane.request("GET", "/apis/topology.volcano.sh/v1alpha1/hypernodes").json["items"]
        return {item["metadata"]["name"]: item.get("status", {}).get("nodeCount") for item in items} == expected

    wait_for(are_written, "the node counts")
    _kubectl(plane, "get", "hypernodes")


def _output(text: str) -> None:
    print(textwrap.indent(text.rstrip(), "  "), flush=True)


def _expect(admitted: bool, was_admitted: bool, file: str) -> None:
    if admitted != was_admitted:
        raise RuntimeError(f"{file} should have been {'admitted' if admitted else 'refused'}")


def run(crds: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="usher-demo-") as folder:
        try:
            plane = ControlPlane(Path(folder))
        except MissingToolsError as error:
            print("There is no API server here, so the demo posts the reviews to usher's TLS server itself.")
            without_api_server(Path(folder))
            print(f"\nFor the real thing: {error}")
            return
        print("Starting etcd, kube-apiserver and usher on 127.0.0.1. Your own kubeconfig is not used.", flush=True)
        with plane:
            with_api_server(plane, crds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crds", type=Path, default=STAND_IN_CRDS, help="CRDs to use in place of the stand-ins")
    crds = parser.parse_args().crds.resolve()
    os.chdir(ROOT)
    defer_interrupts()
    try:
        run(crds)
    except KeyboardInterrupt:
        print("\nInterrupted. Everything is stopped and removed.", file=sys.stderr)
        sys.exit(130)
    except (RuntimeError, TimeoutError) as error:
        sys.exit(f"The demo failed: {error}")
    print("\nEverything is stopped and removed.")


if __name__ == "__main__":
    main()
