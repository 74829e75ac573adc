"""Installed outside the checkout, `usher` works. These fetch the dependencies, as a user's pip would."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT
from webhook import __version__


def run(*command, cwd, expect=0):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder / "dist", ROOT, cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    source = folder / "source"
    for package in ("policies", "webhook"):
        shutil.copytree(ROOT / package, source / package)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run("git", *identity, "commit", "-m", "Test", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_usher_works(source, tmp_path):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    usher, demo = tmp_path / "venv/bin/usher", ROOT / "examples" / "demo"

    assert run(usher, "--version", cwd=tmp_path).stdout == f"usher {__version__}\n"
    checked = run(usher, "check", demo / "rack.yaml", "--state", demo / "cluster.yaml", "-o", "json", cwd=tmp_path)
    assert json.loads(checked.stdout)["results"][0]["facts"] == {"nodeCount": 2}
    run(usher, "check", demo / "gate-conflict.yaml", cwd=tmp_path, expect=1)
    run(usher, "certs", "--out", "tls", "--host", "localhost", cwd=tmp_path)
    assert (
        "hypernodes" in run(usher, "manifests", "--url=https://localhost", "--ca-file=tls/ca.crt", cwd=tmp_path).stdout
    )
    assert "--cert-dir" in run(usher, "serve", "--help", cwd=tmp_path).stdout
    # Without the extra, users' policies are a clear error.
    assert (
        "[cel]" in run(usher, "check", demo, "--policy", ROOT / "examples" / "policies", cwd=tmp_path, expect=2).stderr
    )
