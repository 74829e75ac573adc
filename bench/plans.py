"""What `usher plan` takes on a large cluster, from start to exit."""

import json
import subprocess
import time

from bench import fleets
from bench.harness import Bench, ratios, report
from sandbox.replica import USHER

_NODES = 50_000
_ROUNDS = 3


def topology_plans(bench: Bench) -> None:
    """`usher plan` at 50,000 Nodes, against `usher check` of one file on the same state"""
    state, file = bench.folder / "state.json", bench.folder / "rack.json"
    items = [*map(fleets.node, range(_NODES)), *fleets.hypernodes(_NODES)]
    for number, node in enumerate(items[:_NODES]):
        # The racks then select by label alone, so that relabelling a Node moves it.
        node["metadata"]["name"] = f"node-{number:05}"
    state.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    file.write_text(json.dumps(fleets.leaf("0001", "^spare-")))
    commands: dict[str, list[object]] = {
        "check of one file": ["check", file],
        "plan for one relabelled Node": ["plan", "--label", "node/node-00000", "example.com/rack=r0001"],
        "plan for 5,000 relabelled Nodes": ["plan", "--label", "node/node-0[0-4]*", "example.com/rack-"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(_ROUNDS):
        for name, arguments in commands.items():
            started = time.perf_counter()
            done = subprocess.run([*USHER, *map(str, arguments), f"--state={state}", "-o", "json"], capture_output=True)
            seconds[name].append(time.perf_counter() - started)
            if done.returncode or json.loads(done.stdout).get("effects") == []:
                raise RuntimeError(f"the {name} failed, or found no effect: {done.stderr.decode()}")
    for name, values in seconds.items():
        report(name, values, "s")
    check, one, many = seconds.values()
    report("one Node, against the check", ratios(one, check), most=1.3)
    report("5,000 Nodes, against the check", ratios(many, check), most=3)
