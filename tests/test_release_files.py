"""The action, the workflow and the pinned dependencies."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sandbox import tools
from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
DEMO = ROOT / "examples" / "demo"


def test_every_dependency_is_pinned_within_its_bounds():
    lines = (line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    extras = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
    for requirement in map(Requirement, [*PROJECT["dependencies"], *extras]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_actionlint_accepts_the_workflow():
    actionlint = tools.find("actionlint")
    if actionlint is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("actionlint is not installed")
    done = subprocess.run([actionlint, ".github/workflows/ci.yml"], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture
def pull_request(tmp_path):
    """A shallow clone whose last commit is applied by `change`, and a function that runs the action's plan in it."""

    def git(*arguments, cwd=tmp_path / "origin"):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.run(
            ["git", *settings, *arguments], cwd=cwd, check=True, capture_output=True, text=True
        ).stdout

    def run(change, path="my racks"):
        racks = tmp_path / "origin" / "my racks"
        racks.mkdir(parents=True)
        (racks / "rack.yaml").write_text((DEMO / "rack.yaml").read_text())
        git("init")
        git("add", ".")
        git("commit", "-m", "Base")
        base = git("rev-parse", "HEAD").strip()
        change(racks)
        git("add", ".")
        git("commit", "-m", "Change")
        git("clone", "--depth=1", (tmp_path / "origin").as_uri(), "clone", cwd=tmp_path)
        (tmp_path / "usher").symlink_to(Path(sys.executable).parents[1])
        inputs = {"PATH": path, "STATE": str(DEMO / "cluster.yaml"), "CONFIG": "", "BASE": base, "ARGS": "-n shop"}
        step = ACTION["runs"]["steps"][-1]
        assert step["env"].keys() == {f"USHER_{name}" for name in inputs}
        files = {"GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "output", "RUNNER_TEMP": ""}
        environment = {f"USHER_{name}": value for name, value in inputs.items()}
        environment |= {name: str(tmp_path / file) for name, file in files.items()}
        bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(bash, cwd=tmp_path / "clone", env=os.environ | environment, capture_output=True)
        return done.returncode, (tmp_path / "summary").read_text()

    return run


def test_the_action_writes_the_plan_to_the_summary(pull_request):
    def move(racks):
        (racks / "rack.yaml").write_text((DEMO / "rack.yaml").read_text().replace("rack: a", "rack: b"))

    status, summary = pull_request(move)
    assert (status, "| HyperNode rack-a | 2 -&gt; 3 Nodes" in summary) == (0, True)


def test_the_action_fails_on_a_denial_and_still_writes_the_summary(pull_request):
    def add_folder(racks):
        (racks / "new").mkdir()
        (racks / "new" / "gates.yaml").write_text((DEMO / "gate-conflict.yaml").read_text())

    status, summary = pull_request(add_folder, path="my racks/new")
    assert (status, "volcano.gate-conflict" in summary) == (1, True)
