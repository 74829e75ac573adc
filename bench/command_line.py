"""What `usher check` takes, from start to exit."""

import compileall
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import yaml

from bench import fleets
from bench.harness import ROUNDS, Bench, ratios, report
from sandbox import ROOT

_USHER = Path(sys.executable).with_name("usher")
_LOAD = "import sys, yaml; list(yaml.load_all(open(sys.argv[1], 'rb'), yaml.CSafeLoader))"
_EACH_FILE = "import sys, pathlib\nfor file in pathlib.Path(sys.argv[1]).rglob('*.yaml'): "
_READ_ALL = _EACH_FILE + "file.read_text()"
_LOAD_ALL = "import yaml\n" + _EACH_FILE + "list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader))"

_FILES = 20_000
_OTHER_FILES = (
    "replicaCount: 2\nimage: {repository: example.com/app-@N@, tag: '1.0'}\nresources:\n  limits: {cpu: 500m}\n",
    "name: ci-@N@\non: [push]\njobs:\n  test:\n    steps:\n      - run: kind create cluster -n ${{ github.sha }}\n",
    "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}-@N@\n  labels: {{ .Values.labels }}\n",
)
_OTHER_MANIFESTS = (
    "apiVersion: v1\nkind: Service\nmetadata:\n  name: app-@N@\nspec:\n  selector: {app: a}\n  ports: [{port: 80}]\n",
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app-@N@\ndata:\n  LEVEL: info\n  REGION: east\n",
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-@N@\nspec:\n  selector: {matchLabels: {app: a}}\n"
    "  template:\n    metadata: {labels: {app: a}}\n    spec:\n      containers: [{name: app, image: 'app:1'}]\n",
)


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


def repository(bench: Bench) -> None:
    """`usher check` on a repository of 20,000 unrelated files and one HyperNode"""
    for title, texts in (("that hold no manifest", _OTHER_FILES), ("of other manifests", _OTHER_MANIFESTS)):
        root = Path(tempfile.mkdtemp(dir=bench.folder))
        for number in range(_FILES):
            file = root / f"team-{number // 1000}" / f"app-{number // 10}" / f"file-{number}.yaml"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(texts[number % len(texts)].replace("@N@", str(number)))
        shutil.copy(ROOT / "examples/demo/rack.yaml", root)
        _compare(f"files {title}", "Python reads", _READ_ALL, root)
    # A policy may select any manifest, so beside one they are all parsed.
    policy = json.dumps(fleets.policy_review()["request"]["object"]).replace("@N@", "0")
    (root / "policy.yaml").write_text(policy)
    _compare("the same beside a Karmada policy", "libyaml loads", _LOAD_ALL, root)


def _compare(title: str, how: str, script: str, root: Path) -> None:
    reading, checking = _seconds([sys.executable, "-c", script, root], [_USHER, "check", root], 3)
    report(f"{title}: {how} them", reading, "s")
    report(f"{title}: usher checks them", checking, "s")
    report(f"{title}: usher against that", ratios(checking, reading))


def _seconds(first: Sequence[object], second: Sequence[object], rounds: int) -> tuple[list[float], list[float]]:
    times: tuple[list[float], list[float]] = [], []
    for _ in range(rounds):
        for command, taken in zip((first, second), times, strict=True):
            started = time.perf_counter()
            subprocess.run([str(part) for part in command], check=True, capture_output=True)
            taken.append(time.perf_counter() - started)
    return times
