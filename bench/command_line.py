"""What `usher check` takes, from start to exit."""

import compileall
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import yaml

from bench import fleets
from bench.harness import ROUNDS, Bench, ratios, report
from sandbox import ROOT

_USHER = Path(sys.executable).with_name("usher")
_LOAD = "import sys, yaml; list(yaml.load_all(open(sys.argv[1], 'rb'), yaml.CSafeLoader))"


def check(bench: Bench) -> None:
    """`usher check`, from start to exit"""
    # As pip does for an installed package.
    for package in ("policies", "webhook"):
        compileall.compile_dir(ROOT / package, quiet=1)
    imports, one = _seconds(
        [sys.executable, "-c", "import yaml, msgspec, re2"], [_USHER, "check", ROOT / "examples/demo/rack.yaml"], 15
    )
    report("importing yaml, msgspec and re2", [seconds * 1000 for seconds in imports], "ms")
    report("one file", [seconds * 1000 for seconds in one], "ms")
    report(
        "one file, against twice the imports plus 0.1 s",
        ratios(one, [2 * seconds + 0.1 for seconds in imports]),
        most=1,
    )

    templates = [
        json.dumps(review["request"]["object"]) for review in (fleets.policy_review(), fleets.placement_review())
    ]
    documents = [json.loads(template.replace("@N@", str(number))) for number in range(3333) for template in templates]
    documents += (fleets.leaf(f"{number:04}") for number in range(10_000 - len(documents)))
    for document in documents:
        document["metadata"].pop("annotations", None)
    file = bench.folder / "objects.yaml"
    file.write_text(yaml.dump_all(documents, Dumper=yaml.CSafeDumper))
    loading, many = _seconds([sys.executable, "-c", _LOAD, file], [_USHER, "check", file], ROUNDS)
    report("libyaml loads 10,000 racks and placements", loading, "s")
    report("usher judges them", many, "s")
    report("usher against libyaml", ratios(many, loading), most=2)


def _seconds(first: Sequence[object], second: Sequence[object], rounds: int) -> tuple[list[float], list[float]]:
    times: tuple[list[float], list[float]] = [], []
    for _ in range(rounds):
        for command, taken in zip((first, second), times, strict=True):
            started = time.perf_counter()
            subprocess.run([str(part) for part in command], check=True, capture_output=True)
            taken.append(time.perf_counter() - started)
    return times
