import os
import signal
import subprocess
import sys

import pytest

from sandbox import STAND_IN_CRDS, tools
from tests.live.conftest import CRD_SETS
from tests.support import ROOT

DEMO = [sys.executable, "-u", "-m", "sandbox.demo"]


@pytest.fixture
def environment(tmp_path, tool):
    for name in tools.CONTROL_PLANE:
        tool(name)
    (tmp_path / "kubeconfig").write_text("not: [a kubeconfig")
    (tmp_path / "tmp").mkdir()
    return os.environ | {"KUBECONFIG": str(tmp_path / "kubeconfig"), "TMPDIR": str(tmp_path / "tmp")}


def leftovers(tmp_path):
    running = subprocess.run(["ps", "-A", "-ww", "-o", "args"], capture_output=True, text=True, check=True).stdout
    return [
        *(tmp_path / "tmp").glob("usher-demo-*"),
        *(line for line in running.split("\n") if f"{tmp_path}/tmp" in line),
    ]


@pytest.mark.parametrize("crds", CRD_SETS.values(), ids=CRD_SETS)
def test_the_demo_shows_every_line_and_cleans_up(environment, tmp_path, crds):
    done = subprocess.run(
        [*DEMO, "--crds", crds], cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    # The upstream schema refuses a second value before any validating webhook is called.
    two_values = "[fleet.property-value-count]" if crds == STAND_IN_CRDS else "values: Too many"
    for shown in (
        "[volcano.gate-conflict]",
        "[hypernode.invalid-label-selector]",
        two_values,
        "Warning: preview: 2 Nodes",
        "6 -> 5 Nodes; loses gpu-a1",
        "[change.too-wide]",
    ):
        assert shown in done.stdout
    assert [line.split()[2] for line in done.stdout.split("\n") if line.startswith("  spine ")] == ["5", "6"]
    assert leftovers(tmp_path) == []


@pytest.mark.parametrize("moment", ["Starting etcd", "is registered"])
def test_ctrl_c_cleans_up(environment, tmp_path, moment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(DEMO, cwd=ROOT, env=environment, text=True, **pipes) as demo:
        assert any(moment in line for line in demo.stdout)
        demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.communicate()[1]
    assert (demo.returncode, leftovers(tmp_path)) == (130, [])


def test_a_kubectl_that_runs_when_the_signal_comes_is_not_left_behind(environment, tmp_path, tool):
    assets = tmp_path / "assets"
    assets.mkdir()
    for name in ("etcd", "kube-apiserver"):
        (assets / name).symlink_to(tool(name))
    # Like a version manager's wrapper, it leaves the work to a child, which outlives a killed parent.
    (assets / "kubectl").write_text("""#!/bin/sh\nkill -INT $PPID\nsh -c 'sleep 2; exit 1' "$@"\nexit $?\n""")
    (assets / "kubectl").chmod(0o755)
    environment["KUBEBUILDER_ASSETS"] = str(assets)
    done = subprocess.run(DEMO, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, leftovers(tmp_path)) == (130, []), done.stderr


def test_without_the_tools_it_posts_the_same_reviews(monkeypatch, capsys):
    from sandbox import demo

    monkeypatch.setattr(tools, "find", lambda name: None)
    monkeypatch.chdir(ROOT)
    demo.run(STAND_IN_CRDS)
    shown = capsys.readouterr().out
    assert (shown.count("denied: "), "preview: 2 Nodes" in shown, "conda-forge" in shown) == (3, True, True)
